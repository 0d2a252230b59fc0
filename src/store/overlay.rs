//! Fixed headers in a cache folder, which one `-I` option puts in front of a toolkit's.
//!
//! That option beats the project's own, so the folder that it names holds as little as can be:
//! `crt` and `cuda_runtime.h`, where nvcc enters the headers. They include their neighbours by
//! quoted name, so they lead into a mirror of the whole include folder, which is on no path.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::tree::{self};
use super::write_error;
use crate::host::nvcc_flags::{OVERLAY_PREFIX, is_shell_syntax};
use crate::host::overlay::{IDENTITY, identity};
use crate::host::variable;
use crate::model::{Entry, Error, Header, Result, Toolkit, Tree};

const ENTRY_HEADER: &str = "cuda_runtime.h";

/// The folder for `-I`, made in the user's cache or, failing that, among the temporary files.
/// `release` is that of the toolkit's nvcc, as far as it is known.
pub fn cached_overlay(toolkit: &Toolkit, fixed: &[Header], release: &[u32]) -> Result<PathBuf> {
    let tree = describe(toolkit, fixed, release)?;
    let name = format!("{OVERLAY_PREFIX}{:.24}", tree::checksum(&tree));
    let fill = |cache: &Path| {
        // nvcc also splits lists at commas.
        let is_unfit =
            |byte: &u8| is_shell_syntax(byte) || *byte == b',' || byte.is_ascii_control();
        if cache.as_os_str().as_bytes().iter().any(is_unfit) {
            return Err(io::Error::other(
                "nvcc cannot take a path with any of \" $ ` \\ , in it",
            ));
        }
        tree::fill(&cache.join(&name), &tree).map(|()| cache.join(&name).join("include"))
    };
    let configured = variable("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    let cache =
        configured.or_else(|| Some(std::path::absolute(variable("HOME")?).ok()?.join(".cache")));
    if let Some(overlay) = cache.and_then(|cache| fill(&cache.join("cuda-hdrfix")).ok()) {
        return Ok(overlay);
    }
    let user = rustix::process::geteuid().as_raw();
    let spare = std::env::temp_dir().join(format!("cuda-hdrfix-{user}"));
    let filled = std::path::absolute(&spare)
        .and_then(|spare| claim(&spare, user).and_then(|()| fill(&spare)));
    filled.map_err(|error| {
        Error::new(
            write_error(&spare, &error).message,
            "set XDG_CACHE_HOME to a folder that you can write to",
        )
    })
}

/// Anyone can create a folder of that name, and would then choose what this user compiles.
fn claim(folder: &Path, user: u32) -> io::Result<()> {
    let _ = std::os::unix::fs::DirBuilderExt::mode(&mut std::fs::DirBuilder::new(), 0o755)
        .create(folder);
    let found = folder.symlink_metadata()?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0 {
        return Ok(());
    }
    Err(io::Error::other("another user can change this folder"))
}

/// An overlay in `folder`, for a single run of nvcc.
pub fn overlay_in(folder: &Path, toolkit: &Toolkit, fixed: &[Header]) -> Result<PathBuf> {
    tree::fill(folder, &describe(toolkit, fixed, &[])?)
        .map_err(|error| write_error(folder, &error))?;
    Ok(folder.join("mirror"))
}

fn describe(toolkit: &Toolkit, fixed: &[Header], release: &[u32]) -> Result<Tree> {
    let mut tree = mirror(toolkit)
        .map_err(|error| Error::new(error, "run as a user who may read the toolkit"))?;
    for header in fixed {
        tree.insert(
            Path::new("mirror").join(header.name),
            Entry::File(header.bytes.clone()),
        );
    }
    let include = Path::new("include");
    tree.insert(
        include.join(ENTRY_HEADER),
        Entry::File(entry_header(release).into_bytes().into()),
    );
    tree.insert(include.join("crt"), Entry::Link("../mirror/crt".into()));
    tree.insert(
        include.join(IDENTITY),
        Entry::File(identity(toolkit).into()),
    );
    Ok(tree)
}

/// g++ resolves a link to a system header, and would then find the unpatched neighbours. So the
/// headers that lead to the fixed ones are copies.
fn mirror(toolkit: &Toolkit) -> io::Result<Tree> {
    let mut tree = Tree::new();
    for (folder, copy) in [
        (&toolkit.include_dir, "mirror"),
        (&toolkit.crt, "mirror/crt"),
    ] {
        for entry in fs_err::read_dir(folder)? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            let is_copied = (*folder == toolkit.crt || name == ENTRY_HEADER) && path.is_file();
            let entry = if is_copied {
                Entry::File(fs_err::read(&path)?.into())
            } else {
                Entry::Link(path)
            };
            tree.insert(Path::new(copy).join(name), entry);
        }
    }
    tree.remove(Path::new("mirror/crt"));
    Ok(tree)
}

/// Only this pass is told nvcc's release. The host pass is not, so another nvcc cannot be led to
/// its own headers, and must be stopped.
fn entry_header(release: &[u32]) -> String {
    let differences: Vec<String> = ["MAJOR", "MINOR", "BUILD"]
        .iter()
        .zip(release)
        .map(|(part, number)| format!(" || __CUDACC_VER_{part}__ != {number}"))
        .collect();
    let release: Vec<String> = release.iter().map(u32::to_string).collect();
    format!(
        "#if defined(__CUDACC_VER_MAJOR__) && (0{})
#error \"cuda-hdrfix: NVCC_PREPEND_FLAGS holds the fixed headers of CUDA {}, and this nvcc is \
another release. Use cuda-hdrfix exec or env again, with --cuda naming this nvcc.\"
#else
/* A project may have silenced the toolkit's warnings with -isystem. */
#pragma GCC system_header
#include \"../mirror/{ENTRY_HEADER}\"
#endif
",
        differences.concat(),
        release.join("."),
    )
}
