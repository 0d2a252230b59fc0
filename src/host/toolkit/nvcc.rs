//! From an `nvcc` to its toolkit, through links and wrapper scripts, without running it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::analysis::Files;
use crate::host::{Root, variable};
use crate::model::{Release, Toolkit};

const MOST_HOPS: usize = 16;
const WRAPPER_BYTES: usize = 4096;
const PROGRAM_BYTES: usize = 128 << 20;
pub const ELF: &[u8] = b"\x7fELF";

pub fn on_path() -> Vec<PathBuf> {
    let mut seen = std::collections::BTreeSet::new();
    let all = which::which_all("nvcc").into_iter().flatten();
    all.filter(|nvcc| seen.insert(nvcc.parent().and_then(|folder| folder.canonicalize().ok())))
        .collect()
}

fn is_cache_link(program: &Path) -> bool {
    program.is_symlink()
        && program
            .canonicalize()
            .is_ok_and(|real| real.ends_with("ccache") || real.ends_with("sccache"))
}

/// A link to ccache starts the first other program of the link's name in `folders`.
pub fn behind_cache(program: &Path, folders: Option<OsString>) -> Option<PathBuf> {
    if !is_cache_link(program) {
        return Some(program.to_owned());
    }
    which::which_in_global(program.file_name()?, folders)
        .ok()?
        .find(|other| !is_cache_link(other))
}

/// `nvcc`, then whatever each link or wrapper leads to.
fn hops(root: &Root, nvcc: &Path) -> Vec<PathBuf> {
    let next = |hop: &PathBuf| {
        if root.is_live && is_cache_link(hop) {
            return behind_cache(hop, variable("PATH"));
        }
        let target = hop.read_link().ok().or_else(|| wrapped_by(root, hop))?;
        root.resolve_folder_of(&if target.is_absolute() {
            root.join(target)
        } else {
            hop.with_file_name(target)
        })
    };
    std::iter::successors(root.resolve_folder_of(nvcc), next)
        .take(MOST_HOPS)
        .collect()
}

/// The words on each line of `script`. There are none if it is another kind of file.
fn script_lines(root: &Root, script: &Path) -> Vec<Vec<Vec<u8>>> {
    let text = root
        .read_start(script, WRAPPER_BYTES)
        .ok()
        .filter(|text| text.starts_with(b"#!"));
    text.unwrap_or_default()
        .split(|byte| *byte == b'\n')
        .filter_map(shlex::bytes::split)
        .collect()
}

/// The commands that `script` may `exec`, in order, less those behind a `[ -x FILE ]` that fails.
pub fn started_by(root: &Root, script: &Path) -> Vec<Vec<OsString>> {
    let exists = |file: &[u8]| root.resolve(&root.join(OsStr::from_bytes(file))).is_ok();
    let command = |line: Vec<Vec<u8>>| {
        let (tests, command) = line.split_at(line.iter().position(|word| word == b"exec")?);
        let is_reached = tests
            .windows(2)
            .all(|pair| pair[0] != b"-x" || exists(&pair[1]));
        is_reached.then(|| {
            command[1..]
                .iter()
                .map(|word| OsStr::from_bytes(word).into())
                .collect()
        })
    };
    script_lines(root, script)
        .into_iter()
        .filter_map(command)
        .collect()
}

/// The nvcc that a script such as Debian's starts.
fn wrapped_by(root: &Root, script: &Path) -> Option<PathBuf> {
    let mut words = script_lines(root, script).into_iter().flatten();
    let path = words.find(|word| word.starts_with(b"/") && word.ends_with(b"/nvcc"))?;
    Some(OsStr::from_bytes(&path).into())
}

/// nvcc reads the profile beside the path that it was called by, without resolving a link.
pub fn profile_of(root: &Root, nvcc: &Path) -> Option<PathBuf> {
    let mut profiles = hops(root, nvcc)
        .into_iter()
        .map(|hop| hop.with_file_name("nvcc.profile"));
    profiles.find(|profile| root.exists(profile))
}

/// Whether `nvcc` is a link straight to the program, in a folder without the profile.
pub fn is_stranded(root: &Root, nvcc: &Path) -> bool {
    let start = root.read_start(nvcc, ELF.len());
    nvcc.is_symlink()
        && !is_cache_link(nvcc)
        && start.is_ok_and(|start| start == ELF)
        && !root.exists(&nvcc.with_file_name("nvcc.profile"))
        && profile_of(root, nvcc).is_some()
}

/// Releases up to 12.4 ignore `NVCC_CCBIN`. Those that read it have its name in them.
pub fn reads_variable(root: &Root, nvcc: &Path, name: &str) -> bool {
    let program = root
        .read_start(&real_place(root, nvcc), PROGRAM_BYTES)
        .unwrap_or_default();
    !program.starts_with(ELF) || memchr::memmem::find(&program, name.as_bytes()).is_some()
}

pub fn real_place(root: &Root, nvcc: &Path) -> PathBuf {
    hops(root, nvcc).pop().unwrap_or_else(|| nvcc.to_owned())
}

/// The first hop with headers beside it wins: a link may lead on into a package cache, which
/// must be left alone. A wrapper's own surroundings count last.
pub fn toolkits_of(root: &Root, nvcc: &Path) -> Vec<Toolkit> {
    let mut hops = hops(root, nvcc);
    hops.sort_by_key(|hop| {
        is_cache_link(hop) || !hop.is_symlink() && wrapped_by(root, hop).is_some()
    });
    let beside = |hop: &PathBuf| match hop.ancestors().nth(2) {
        // Debian keeps the programs here, and the headers with the system's.
        Some(prefix) if prefix.ends_with("usr/lib/nvidia-cuda-toolkit") => {
            Toolkit::under_prefix(root, &prefix.join("../.."))
        }
        Some(prefix) => Toolkit::under_prefix(root, prefix),
        None => Vec::new(),
    };
    let found = hops
        .iter()
        .map(beside)
        .find(|toolkits| !toolkits.is_empty());
    let prefix = nvcc.ancestors().nth(2).unwrap_or(nvcc);
    found
        .into_iter()
        .flatten()
        .map(|toolkit| toolkit.through(prefix))
        .collect()
}

/// Its release and its build number, such as 12.8 and 93, as nvcc itself states them.
pub fn release(nvcc: &Path) -> Option<(Release, Option<u32>)> {
    let answer = crate::host::process::ask(nvcc, &["--version"])?;
    let numbers = answer.split_once(", V")?.1.split_whitespace().next()?;
    let build = numbers
        .split('.')
        .nth(2)
        .and_then(|build| build.parse().ok());
    Some((Release::parse(numbers)?, build))
}
