//! What overlays and twins share: a toolkit's folders as links, with copies where it matters.

use std::io;
use std::path::{Path, PathBuf};

use crate::fixes::{Record, basic};
use crate::host::nvcc_flags::is_shell_syntax;
use crate::host::origin::Origin;
use crate::model::{Entry, Error, Plan, Release, Result, Toolkit, Tree};

/// That of the nvcc which a copy of the headers is for, with its build number, as far as they are known.
pub type NvccRelease = Option<(Release, Option<u32>)>;

/// nvcc includes this one first.
pub const ENTRY_HEADER: &str = "cuda_runtime.h";

/// The include folder with the plan's headers. g++ resolves a link to a system header, and would
/// then find the unfixed neighbours, so the headers that lead to the fixed ones are copies.
pub fn headers(toolkit: &Toolkit, plan: &Plan) -> Result<Tree> {
    let mut tree = Tree::new();
    for (folder, within) in [(&toolkit.include_dir, ""), (&toolkit.crt, "crt")] {
        for (name, path) in entries(folder)? {
            let is_copied = (within == "crt" || name == Path::new(ENTRY_HEADER)) && path.is_file();
            let entry = if is_copied {
                Entry::text(fs_err::read(&path).map_err(unreadable)?)
            } else {
                Entry::Link(path)
            };
            tree.insert(Path::new(within).join(name), entry);
        }
    }
    tree.remove(Path::new("crt"));
    let fixed = plan
        .files
        .iter()
        .filter(|file| file.path.starts_with(&toolkit.crt));
    tree.extend(fixed.map(|file| (file.name.into(), Entry::File(file.bytes.clone()))));
    Ok(tree)
}

/// The name and the path of each, but for this program's own hidden files.
pub fn entries(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let entries = fs_err::read_dir(folder)
        .and_then(Iterator::collect::<io::Result<Vec<_>>>)
        .map_err(unreadable)?;
    let theirs = entries.iter().filter(|entry| {
        !entry
            .file_name()
            .to_string_lossy()
            .starts_with(super::replace::TEMPORARY_PREFIX)
    });
    Ok(theirs
        .map(|entry| (entry.file_name().into(), entry.path()))
        .collect())
}

/// The record of a stand-in that carries out `plan`, and holds `names`.
pub fn origin(toolkit: &Toolkit, plan: &Plan, names: Vec<PathBuf>) -> Result<Origin> {
    let mut fixes = Record::of(&plan.files, &plan.added)?.present;
    fixes.extend(
        plan.made
            .iter()
            .map(|made| made.fix.to_owned())
            .filter(|id| basic().any(|fix| fix.id == id)),
    );
    Ok(Origin::of(toolkit, Vec::from_iter(fixes), names))
}

fn unreadable(error: io::Error) -> Error {
    Error::new(error, "run as a user who may read the toolkit")
}

/// An `#if` that is left open, and stops an nvcc of another release than `RELEASE` in `complaint`.
pub fn release_guard(release: NvccRelease, complaint: &str) -> String {
    let numbers = release.map(|(release, build)| [Some(release.major), Some(release.minor), build]);
    let release = Vec::from_iter(numbers.into_iter().flatten().flatten());
    let parts = ["MAJOR", "MINOR", "BUILD"].iter().zip(&release);
    let differences: String = parts
        .map(|(part, number)| format!(" || __CUDACC_VER_{part}__ != {number}"))
        .collect();
    let release: Vec<String> = release.iter().map(u32::to_string).collect();
    let complaint = error_line(&complaint.replacen("RELEASE", &release.join("."), 1));
    format!("#if defined(__CUDACC_VER_MAJOR__) && (0{differences})\n{complaint}")
}

pub fn error_line(complaint: &str) -> String {
    format!(
        "#error \"cuda-hdrfix: {}\"\n",
        complaint.replace('\\', "\\\\").replace('"', "\\\"")
    )
}

pub fn expect_fit_for_nvcc(folder: &Path) -> io::Result<()> {
    // nvcc also splits lists at commas, and PATH is split at colons.
    let is_unfit =
        |byte: &u8| is_shell_syntax(byte) || b",:".contains(byte) || byte.is_ascii_control();
    if folder.as_os_str().as_encoded_bytes().iter().any(is_unfit) {
        return Err(io::Error::other(
            "nvcc cannot take a path with any of \" $ ` \\ , : in it",
        ));
    }
    Ok(())
}
