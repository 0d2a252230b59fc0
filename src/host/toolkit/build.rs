//! Which toolkit a build command will use, as far as its words and its surroundings show.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::host::discover::TOOLKIT_VARIABLES;
use crate::host::named::at;
use crate::host::{Root, variable};
use crate::limits;
use crate::model::Toolkit;

const PYTHONS: [&str; 6] = ["python", "pip", "pytest", "torchrun", "uv", "vllm"];

pub fn toolkit_of(root: &Root, command: &[OsString]) -> Option<Toolkit> {
    // CMake takes the nvcc on PATH whatever these say. Makefiles and PyTorch obey them.
    let is_cmake = programs(command, &["cmake"]).next().is_some();
    let homes = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter(|_| !is_cmake);
    let environments = programs(command, &PYTHONS)
        .filter_map(|python| Some(which::which(python).ok()?.ancestors().nth(2)?.to_owned()))
        .filter(|prefix| !matches!(prefix.to_str(), Some("/usr" | "/")));
    chosen_by(root, command)
        .or_else(|| first_at(root, homes.filter_map(variable).map(PathBuf::from)))
        .or_else(|| {
            environments
                .flat_map(|prefix| at(root, &prefix))
                .find(|toolkit| toolkit.nvcc().exists())
        })
}

/// The one that the command names, or that its CMake folder has on record.
pub fn chosen_by(root: &Root, command: &[OsString]) -> Option<Toolkit> {
    let folders = command.iter().skip(1).map(Path::new);
    let configured = folders
        .chain([Path::new(".")])
        .filter_map(|folder| in_cmake_cache(root, folder))
        .filter(|nvcc| nvcc.is_absolute());
    first_at(root, words(command).filter_map(named_in).chain(configured))
}

pub fn runs_python(command: &[OsString]) -> bool {
    programs(command, &PYTHONS).next().is_some()
}

fn first_at(root: &Root, mut places: impl Iterator<Item = PathBuf>) -> Option<Toolkit> {
    places.find_map(|place| {
        let place = which::which(&place).unwrap_or_else(|_| root.enclose(&place));
        at(root, &place).into_iter().next()
    })
}

/// `sh -c` takes a whole command in one word, so each word's pieces count too.
fn words(command: &[OsString]) -> impl Iterator<Item = &[u8]> {
    let whole = command.iter().map(|word| word.as_bytes());
    let pieces = whole
        .clone()
        .flat_map(|word| word.split(|byte| b" \t\n;&|()".contains(byte)));
    whole.chain(pieces)
}

/// The words that are one of these programs, with any version after its name.
fn programs(command: &[OsString], names: &[&str]) -> impl Iterator<Item = PathBuf> {
    words(command).map(path).filter(|program| {
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        names.contains(&name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
    })
}

/// The one that the command names, or else the working folder or its `build`.
pub fn cmake_folder(command: &[OsString]) -> Option<PathBuf> {
    let words = command.iter().flat_map(|word| {
        word.as_bytes()
            .split(u8::is_ascii_whitespace)
            .chain([word.as_bytes()])
    });
    let named = words
        .filter(|word| !word.is_empty())
        .map(|word| path(word.strip_prefix(b"-B").unwrap_or(word)));
    named
        .chain([".".into(), "build".into()])
        .find(|folder| folder.join("CMakeCache.txt").is_file())
}

/// Whether the project in the working folder gives nvcc a compiler of its own choosing.
pub fn names_compiler(root: &Root) -> bool {
    let signs = [
        "-ccbin",
        "--compiler-bindir",
        "CMAKE_CUDA_HOST_COMPILER",
        "find_package(CUDA ",
        "find_package(CUDA)",
    ];
    let has_sign = |file: &str| {
        let text = root
            .read_start(file.as_ref(), limits::FILE_BYTES)
            .unwrap_or_default();
        signs
            .iter()
            .any(|sign| memchr::memmem::find(&text, sign.as_bytes()).is_some())
    };
    ["Makefile", "CMakeLists.txt", "setup.py", "configure"]
        .into_iter()
        .any(has_sign)
}

/// How the project in the working folder is built, to be shown in advice.
pub fn usual_command(root: &Root) -> &'static str {
    let signs = [
        ("Cargo.toml", "cargo build"),
        ("pyproject.toml", "pip install ."),
        ("setup.py", "pip install ."),
        ("build.ninja", "ninja"),
        (
            "CMakeLists.txt",
            "sh -c 'cmake -B build && cmake --build build'",
        ),
        (
            "meson.build",
            "sh -c 'meson setup build && meson compile -C build'",
        ),
        ("Makefile", "make"),
    ];
    let mut found = signs
        .into_iter()
        .filter(|(file, _)| root.is_live && Path::new(file).exists());
    found.next().map_or("BUILD_COMMAND", |(_, command)| command)
}

fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// An nvcc, or the value in a word such as `NVCC=…/nvcc`, `CUDA_HOME=…` or `-DCUDAToolkit_ROOT=…`.
fn named_in(word: &[u8]) -> Option<PathBuf> {
    let mut parts = word.splitn(2, |byte| *byte == b'=');
    let (name, value) = (parts.next()?, path(parts.next().unwrap_or(word)));
    let name = name.strip_prefix(b"-D").unwrap_or(name);
    let is_root = TOOLKIT_VARIABLES
        .iter()
        .chain(&["CUDA_TOOLKIT_ROOT_DIR"])
        .any(|known| name.starts_with(known.as_bytes()));
    (is_root || value.ends_with("nvcc")).then_some(value)
}

/// The nvcc that it has found, or `NOTFOUND`.
pub fn in_cmake_cache(root: &Root, folder: &Path) -> Option<PathBuf> {
    let cache = root
        .read_start(&folder.join("CMakeCache.txt"), limits::FILE_BYTES)
        .ok()?;
    cache
        .split(|byte| *byte == b'\n')
        .filter(|line| {
            line.starts_with(b"CMAKE_CUDA_COMPILER:") || line.starts_with(b"CUDA_NVCC_EXECUTABLE:")
        })
        .find_map(|line| Some(path(line.splitn(2, |byte| *byte == b'=').nth(1)?)))
}
