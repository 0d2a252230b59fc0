//! Walks a folder tree for toolkits. It follows no link, so it cannot loop.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::host::Root;
use crate::host::toolkit::distinct;
use crate::model::Toolkit;

const PROGRESS_EVERY: Duration = Duration::from_secs(2);
const KERNEL_FOLDERS: [&str; 3] = ["proc", "sys", "dev"];

#[derive(Clone, Copy)]
pub struct Reach {
    pub depth: usize,
    pub folders: usize,
}

impl Reach {
    pub const ALL: Self = Self {
        depth: usize::MAX,
        folders: usize::MAX,
    };
    /// Enough for Spack's `opt/spack/ARCH/COMPILER/cuda-HASH/targets/ARCH/include`.
    pub const NEARBY: Self = Self {
        depth: 8,
        folders: 20_000,
    };
}

#[derive(Default)]
pub struct Scan {
    pub toolkits: Vec<Toolkit>,
    pub entries: usize,
    pub unreadable: Vec<PathBuf>,
    /// It ended at the limit on folders.
    pub is_cut_short: bool,
}

/// `top` has no link in it. Shallow folders are read first.
pub fn scan(root: &Root, top: &Path, reach: Reach, progress: &dyn Fn(&Scan)) -> Scan {
    let (mut scan, mut told) = (Scan::default(), Instant::now());
    let mut waiting = std::collections::VecDeque::from([(top.to_owned(), 0)]);
    let kernels = KERNEL_FOLDERS.map(|name| root.join(name));
    for _ in 0..reach.folders {
        let Some((folder, depth)) = waiting.pop_front() else {
            break;
        };
        let Ok(entries) = folder.read_dir() else {
            scan.unreadable.push(folder);
            continue;
        };
        for entry in entries.flatten() {
            scan.entries += 1;
            let name = entry.file_name();
            if name == "crt" {
                scan.toolkits.extend(
                    Toolkit::in_include_dir(root, &folder).filter(|toolkit| !is_cached(toolkit)),
                );
            }
            if depth < reach.depth
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !is_cache(&folder, &name)
            {
                waiting.extend(
                    Some((entry.path(), depth + 1)).filter(|(path, _)| !kernels.contains(path)),
                );
            }
        }
        if told.elapsed() > PROGRESS_EVERY {
            progress(&scan);
            told = Instant::now();
        }
    }
    scan.is_cut_short = !waiting.is_empty();
    scan.toolkits
        .sort_by(|a, b| a.include_dir.cmp(&b.include_dir));
    scan.toolkits = distinct(scan.toolkits);
    scan
}

/// A change there would reach every environment or container that is made from it. `CACHEDIR.TAG`
/// is no sign, since uv and pixi put one in each environment too.
fn is_cache(parent: &Path, name: &OsStr) -> bool {
    let has = |file: &str| parent.join(name).join(file).exists();
    match name.as_encoded_bytes() {
        // conda's, and pixi's.
        b"pkgs" => {
            has("urls.txt") || has("urls") || has("cache") || parent.ends_with("rattler/cache")
        }
        b"overlay2" => parent.ends_with("docker"),
        b"storage" => parent.ends_with("containers"),
        // uv's, pdm's, containerd's, and this program's overlays.
        name => {
            name.starts_with(b"archive-v")
                || name.ends_with(b".whl.cache")
                || name.starts_with(b"io.containerd.")
                || name.starts_with(b"overlay-") && parent.ends_with("cuda-hdrfix")
        }
    }
}

/// Also where the scan began inside a cache, or a conda package is unpacked under any other name.
fn is_cached(toolkit: &Toolkit) -> bool {
    let is_named_so = |folder: &Path| {
        folder
            .parent()
            .zip(folder.file_name())
            .is_some_and(|(parent, name)| is_cache(parent, name))
    };
    toolkit.crt.ancestors().any(is_named_so) || toolkit.prefix().join("info/index.json").exists()
}
