//! From an `nvcc` to its toolkit, through links and wrapper scripts, without running it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Root, Toolkit, variable};

const MOST_HOPS: usize = 16;
const WRAPPER_BYTES: usize = 4096;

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

/// The nvcc that a script such as Debian's starts.
fn wrapped_by(root: &Root, script: &Path) -> Option<PathBuf> {
    let text = root
        .read_start(script, WRAPPER_BYTES)
        .ok()
        .filter(|text| text.starts_with(b"#!"))?;
    let mut words = text
        .split(|byte| *byte == b'\n')
        .filter_map(shlex::bytes::split)
        .flatten();
    let path = words.find(|word| word.starts_with(b"/") && word.ends_with(b"/nvcc"))?;
    Some(OsStr::from_bytes(&path).into())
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
    hops.iter()
        .map(beside)
        .find(|toolkits| !toolkits.is_empty())
        .unwrap_or_default()
}
