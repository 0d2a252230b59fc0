//! A stand-in for a toolkit's include folder: links to all its files, but for the fixed headers.
//!
//! A folder with only those two would not do, because their neighbours include them by quoted name.

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Lock, write_error};
use crate::error::{Error, Result};
use crate::host::nvcc_flags::{OVERLAY_PREFIX, is_shell_syntax};
use crate::host::{Toolkit, variable};
use crate::patch::{Checksum, Header};

pub fn user_cache() -> Result<PathBuf> {
    let configured = variable("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    let cache = configured.or_else(|| Some(Path::new(&variable("HOME")?).join(".cache")));
    let cache = cache.ok_or_else(|| {
        Error::new(
            "there is no cache folder for the fixed headers",
            "set HOME or XDG_CACHE_HOME",
        )
    })?;
    // nvcc also splits lists at commas.
    if cache
        .as_os_str()
        .as_bytes()
        .iter()
        .any(|byte| is_shell_syntax(byte) || *byte == b',' || byte.is_ascii_control())
    {
        return Err(Error::in_file(
            &cache,
            "nvcc cannot take a path with any of \" $ ` \\ , in it",
            "set XDG_CACHE_HOME to another folder",
        ));
    }
    Ok(cache.join("cuda-hdrfix"))
}

/// The overlay of `toolkit` with `fixed` headers, created in `cache` unless it is there.
pub fn overlay_in(cache: &Path, toolkit: &Toolkit, fixed: &[Header]) -> Result<PathBuf> {
    let unusable = |error: io::Error| {
        Error::new(
            write_error(cache, &error).message,
            "set XDG_CACHE_HOME to a folder that you can write to",
        )
    };
    let links = links(toolkit, fixed)
        .map_err(|error| Error::new(error, "run as a user who may read the toolkit"))?;
    let mut key = Vec::new();
    for part in links
        .iter()
        .map(|link| link.target.as_os_str().as_bytes())
        .chain([toolkit.crt.as_os_str().as_bytes()])
        .chain(fixed.iter().map(|header| &*header.bytes))
    {
        key.extend_from_slice(part);
        key.push(0);
    }
    let overlay = cache.join(format!("{OVERLAY_PREFIX}{:.24}", Checksum::of(&key)));

    // Cache cleaners remove single files, so being there is not enough.
    let is_complete = || {
        links
            .iter()
            .all(|link| overlay.join(&link.name).is_symlink())
            && fixed.iter().all(|header| {
                fs_err::read(overlay.join("crt").join(header.name))
                    .is_ok_and(|bytes| *bytes == *header.bytes)
            })
    };
    if !is_complete() {
        fs_err::create_dir_all(cache).map_err(unusable)?;
        let _lock = Lock::acquire(cache, true, || {})?;
        if !is_complete() {
            fill(&overlay, &links, fixed).map_err(unusable)?;
        }
    }
    Ok(overlay)
}

struct Link {
    name: PathBuf,
    target: PathBuf,
}

fn links(toolkit: &Toolkit, fixed: &[Header]) -> io::Result<Vec<Link>> {
    let mut links = Vec::new();
    for (folder, prefix) in [(&toolkit.include_dir, ""), (&toolkit.crt, "crt")] {
        for entry in fs_err::read_dir(folder)? {
            let entry = entry?;
            links.push(Link {
                name: Path::new(prefix).join(entry.file_name()),
                target: entry.path(),
            });
        }
    }
    links.retain(|link| {
        link.name != Path::new("crt") && fixed.iter().all(|header| header.path != link.target)
    });
    links.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(links)
}

/// Only adds and renames, so a build that is using the overlay never misses a file.
fn fill(overlay: &Path, links: &[Link], fixed: &[Header]) -> io::Result<()> {
    let crt = overlay.join("crt");
    fs_err::create_dir_all(&crt)?;
    for link in links {
        match fs_err::os::unix::fs::symlink(&link.target, overlay.join(&link.name)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
    }
    for header in fixed {
        let mut file = tempfile::NamedTempFile::new_in(&crt)?;
        file.write_all(&header.bytes)?;
        file.persist(crt.join(header.name))?;
    }
    Ok(())
}
