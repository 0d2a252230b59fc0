//! The PyTorch that a build here would use, and what its extensions need. Python is not run.

use std::path::PathBuf;

use super::python::{PACKAGE_FOLDERS, prefixes_in_use};
use crate::host::{Root, version};
use crate::model::{Part, Release, Toolkit};

/// With the release of the CUDA that it is built for. A build for the CPU has none.
pub fn in_use(root: &Root) -> Option<Part> {
    let (path, cuda) = folder_and_cuda(root)?;
    Some(Part {
        name: "PyTorch",
        release: Release::parse(&cuda)?,
        path,
    })
}

pub fn without_cuda(root: &Root) -> Option<PathBuf> {
    let (path, cuda) = folder_and_cuda(root)?;
    (cuda == "None").then_some(path)
}

fn folder_and_cuda(root: &Root) -> Option<(PathBuf, String)> {
    let in_prefix = |prefix: PathBuf| {
        let mut each = PACKAGE_FOLDERS.iter();
        each.find_map(|packages| {
            root.matching(&prefix, &format!("{packages}/torch/version.py"))
                .pop()
        })
    };
    let file = prefixes_in_use(root).into_iter().find_map(in_prefix)?;
    let text = version::start_of(root, &file)?;
    let (_, value) = text
        .lines()
        .find(|line| line.starts_with("cuda"))?
        .split_once('=')?;
    let cuda = value.trim().trim_matches(['\'', '"']);
    Some((file.parent()?.to_owned(), cuda.to_owned()))
}

/// The newest gcc that its `BuildExtension` takes as `CXX` with that CUDA. The table has lines such as
/// `'12.8': ((6, 0, 0), (15, 0)),` whose second bound is itself refused.
pub fn gcc_limit(root: &Root, release: Release) -> Option<u32> {
    let text = builder(root)?;
    let table = text.split_once("CUDA_GCC_VERSIONS")?.1.split_once('}')?.0;
    let row = table
        .split_once(&format!("'{release}':"))?
        .1
        .lines()
        .next()?;
    let bound = Release::parse(row.rsplit_once('(')?.1.split(')').next()?)?;
    bound.major.checked_sub((bound.minor == 0).into())
}

/// The source of its `BuildExtension`, with one kind of quote.
fn builder(root: &Root) -> Option<String> {
    let source = in_use(root)?.path.join("utils/cpp_extension.py");
    let bytes = root.read_start(&source, crate::limits::FILE_BYTES).ok()?;
    Some(String::from_utf8_lossy(&bytes).replace('"', "'"))
}

/// The C++ that it compiles extensions as, such as 17. `None` if it cannot build any.
pub fn dialect(root: &Root) -> Option<u32> {
    let text = builder(root)?;
    text.split_once("'-std=c++")?.1.get(..2)?.parse().ok()
}

/// The folder with the `Python.h` of its Python.
pub fn python_headers(root: &Root) -> Option<PathBuf> {
    let packages = in_use(root)?.path;
    let python = packages.ancestors().nth(2)?.file_name()?.to_str()?;
    let programs = ["python3", "python"].map(|name| root.resolve(&which::which(name).ok()?).ok());
    let bases = programs
        .iter()
        .flatten()
        .filter_map(|real| real.ancestors().nth(2));
    let mut prefixes = prefixes_in_use(root)
        .into_iter()
        .chain(bases.map(Into::into));
    let pattern = format!("include/{python}*/Python.h");
    let header = prefixes.find_map(|prefix| root.matching(&prefix, &pattern).pop())?;
    Some(header.parent()?.to_owned())
}

/// PyTorch builds extensions only with its own major release. Of those toolkits, this is the nearest.
pub fn best_toolkit<'a>(
    wanted: Release,
    toolkits: impl IntoIterator<Item = &'a Toolkit>,
) -> Option<&'a Toolkit> {
    let rated = toolkits.into_iter().filter_map(|toolkit| {
        let release = toolkit.release.filter(|it| it.major == wanted.major)?;
        let is_usable = toolkit.nvcc().exists() && toolkit.foreign_target().is_none();
        is_usable.then_some((release.minor.abs_diff(wanted.minor), toolkit))
    });
    Some(rated.min_by_key(|(distance, _)| *distance)?.1)
}
