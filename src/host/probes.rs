//! Single questions to this machine, by which `explain` and `doctor` confirm a cause.

use std::path::{Path, PathBuf};

use crate::host::{Root, nvcc, process, trust, version};
use crate::limits;
use crate::model::{Part, Release, Toolkit};

/// From the folder that holds a toolkit's `include`. CUDA 13 moved CCCL, and 12.9 left NVTX only in `nvtx3`.
const HEADER_FOLDERS: [&str; 3] = ["include", "include/cccl", "include/nvtx3"];
/// The driver's stubs come last.
const LIBRARY_FOLDERS: [&str; 8] = [
    "lib64",
    "lib",
    "lib/x86_64-linux-gnu",
    "lib/aarch64-linux-gnu",
    "lib64/stubs",
    "lib/stubs",
    "lib/x86_64-linux-gnu/stubs",
    "lib/aarch64-linux-gnu/stubs",
];
/// The toolkit's own headers start so. Debian keeps them among all others.
const OWN_HEADERS: [&str; 8] = [
    "cu*",
    "sm_*",
    "nv*",
    "npp*",
    "driver_*",
    "library_*",
    "texture_*",
    "crt/*",
];

/// The toolkit's own folders, then those of the other wheels. Before CUDA 13, each has its own.
fn folders(root: &Root, toolkit: &Toolkit, names: &[&str]) -> Vec<PathBuf> {
    let packages = toolkit.site_packages().into_iter();
    let wheels = packages.flat_map(|packages| root.matching(packages, "nvidia/*"));
    let own = toolkit.include_dir.parent().map(Path::to_owned);
    let each = own.into_iter().chain(wheels);
    each.flat_map(|base| Vec::from_iter(names.iter().map(|name| base.join(name))))
        .collect()
}

/// The folder from which `#include <name>` finds it.
pub fn header_folder(root: &Root, toolkit: &Toolkit, name: &str) -> Option<PathBuf> {
    let mut folders = folders(root, toolkit, &HEADER_FOLDERS).into_iter();
    folders.find(|folder| root.resolve(&folder.join(name)).is_ok())
}

/// The first of its libraries whose file has this name, which may end in `*`.
pub fn library(root: &Root, toolkit: &Toolkit, name: &str) -> Option<PathBuf> {
    let folders = folders(root, toolkit, &LIBRARY_FOLDERS);
    let mut files = folders
        .iter()
        .flat_map(|folder| root.matching(folder, name));
    files.find(|file| root.resolve(file).is_ok())
}

/// A header that has `name` outside its comments, as `#include` would name it. `space` is `thrust` or `cub`.
pub fn header_with(
    root: &Root,
    toolkit: &Toolkit,
    space: Option<&str>,
    name: &str,
) -> Option<PathBuf> {
    let (folder, patterns) = match space {
        Some(space) => (
            header_folder(root, toolkit, space)?,
            ["*", "*/*", "*/*/*", "*/*/*/*"]
                .map(|depth| format!("{space}/{depth}"))
                .into(),
        ),
        None => (
            toolkit.include_dir.clone(),
            Vec::from(OWN_HEADERS.map(String::from)),
        ),
    };
    let mut headers = patterns
        .iter()
        .flat_map(|pattern| root.matching(&folder, pattern));
    let has_name = |header: &PathBuf| {
        let text = root
            .read_start(header, limits::FILE_BYTES)
            .unwrap_or_default();
        memchr::memmem::find_iter(&text, name).any(|start| is_code(&text, start, name.len()))
    };
    Some(
        headers
            .find(has_name)?
            .strip_prefix(&folder)
            .ok()?
            .to_owned(),
    )
}

/// Whether a whole word stands there, outside a comment. NVIDIA starts each line of one with a star.
fn is_code(text: &[u8], start: usize, length: usize) -> bool {
    let is_letter =
        |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'_');
    let line = memchr::memrchr(b'\n', &text[..start]).map_or(0, |end| end + 1);
    let before = text[line..start].trim_ascii_start();
    let is_comment =
        before.starts_with(b"*") || before.windows(2).any(|two| two == b"/*" || two == b"//");
    !is_comment && !is_letter(before.last()) && !is_letter(text.get(start + length))
}

fn ask_nvcc(root: &Root, toolkit: &Toolkit, option: &str) -> Option<String> {
    let may_run = root.is_live && trust::objection(root, toolkit).is_none();
    may_run.then(|| process::ask(&toolkit.nvcc(), &[option]))?
}

/// `option` is without its dashes and its value. `None` if nvcc does not answer.
pub fn knows_option(root: &Root, toolkit: &Toolkit, option: &str) -> Option<bool> {
    let help = ask_nvcc(root, toolkit, "--help")?;
    let headings = help.lines().filter(|line| line.starts_with("--"));
    let mut names = headings.flat_map(|line| line.split([' ', '(', ')']));
    Some(names.any(|name| name.starts_with('-') && name.trim_start_matches('-') == option))
}

/// `number` is 86 for `sm_86`. `None` if nvcc does not answer.
pub fn knows_architecture(root: &Root, toolkit: &Toolkit, number: &str) -> Option<bool> {
    let list = ask_nvcc(root, toolkit, "--list-gpu-arch")?;
    Some(
        list.lines()
            .any(|line| line.strip_prefix("compute_") == Some(number)),
    )
}

/// The compute capability of the first GPU, such as 8.6.
pub fn gpu(root: &Root) -> Option<Release> {
    let program = which::which("nvidia-smi").ok();
    let program = program.filter(|program| root.is_live && trust::may_run(program))?;
    let options = ["--query-gpu=compute_cap", "--format=csv,noheader"];
    Release::parse(process::ask(&program, &options)?.lines().next()?)
}

/// The major release of the `g++` on PATH.
pub fn gcc(root: &Root) -> Option<u32> {
    let program = which::which("g++").ok();
    let program = program.filter(|program| root.is_live && trust::may_run(program))?;
    Some(Release::parse(&process::ask(&program, &["-dumpversion"])?)?.major)
}

/// Whether apt has a list of Debian's non-free packages.
pub fn has_non_free(root: &Root) -> bool {
    let lists = root.matching(&root.join("var/lib/apt/lists"), "*");
    lists
        .iter()
        .any(|list| list.to_string_lossy().contains("_non-free_binary"))
}

/// The release of the CMake that has configured `folder`.
pub fn cmake_release(root: &Root, folder: &Path) -> Option<Release> {
    let cache = root
        .read_start(&folder.join("CMakeCache.txt"), limits::FILE_BYTES)
        .ok()?;
    let cache = String::from_utf8_lossy(&cache);
    let number = |part| {
        let (_, rest) = cache.split_once(&format!("CMAKE_CACHE_{part}_VERSION:INTERNAL="))?;
        rest.lines().next()?.parse().ok()
    };
    Some(Release::new(number("MAJOR")?, number("MINOR")?))
}

pub fn release_of(program: &Path) -> Option<Release> {
    Release::parse(
        process::ask(program, &["--version"])?
            .split_once(", release ")?
            .1,
    )
}

/// nvcc, then the other parts of its toolkit, each with its release.
pub fn parts(root: &Root, toolkit: &Toolkit) -> Vec<Part> {
    let real_nvcc = nvcc::real_place(root, &toolkit.nvcc());
    let may_run = root.is_live && trust::objection(root, toolkit).is_none();
    let Some(release) = may_run.then(|| release_of(&toolkit.nvcc())).flatten() else {
        return Vec::new();
    };
    // nvcc looks for its tools beside itself first, then on PATH.
    let tool = |name| {
        let beside = [toolkit.nvcc(), real_nvcc.clone()].map(|nvcc| nvcc.with_file_name(name));
        let path = beside
            .into_iter()
            .find(|path| path.exists())
            .or_else(|| which::which(name).ok().filter(|path| trust::may_run(path)))?;
        Some(Part {
            name,
            release: release_of(&path)?,
            path,
        })
    };
    let wheel = |name, wheel, path| {
        Some(Part {
            name,
            path,
            release: version::of_wheel(root, toolkit, wheel)?,
        })
    };
    let parts = [
        Some(Part {
            name: "nvcc",
            path: toolkit.nvcc(),
            release,
        }),
        tool("ptxas"),
        tool("nvlink"),
        tool("fatbinary"),
        toolkit.release.map(|release| Part {
            name: "headers",
            path: toolkit.include_dir.clone(),
            release,
        }),
        wheel("crt headers", "nvidia_cuda_crt-", toolkit.crt.clone()),
        wheel("nvvm", "nvidia_nvvm-", toolkit.prefix().join("nvvm")),
    ];
    parts.into_iter().flatten().collect()
}
