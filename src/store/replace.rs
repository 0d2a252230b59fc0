//! Replaces headers so that each is always whole, and a failure leaves all as they were.
//!
//! A header's own name is never resolved. It may be a link into a package cache, and only the
//! link is to be replaced.

use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tempfile::TempPath;

use super::write_error;
use crate::analysis::Files;
use crate::host::Root;
use crate::model::{Change, Error, Header, Result};

pub const TEMPORARY_PREFIX: &str = ".cuda-hdrfix-";

/// Removes what a killed run left behind. The caller holds the exclusive lock.
pub fn remove_leftovers(root: &Root, folder: &Path) {
    for leftover in root.matching(folder, &format!("{TEMPORARY_PREFIX}*")) {
        // One that cannot be removed does no harm.
        let _ = fs_err::remove_file(leftover);
    }
}

pub fn replace(root: &Root, folder: &Path, changes: &[Change]) -> Result<()> {
    let staged = changes
        .iter()
        .map(|change| stage(root, folder, &change.before, &change.after))
        .collect::<Result<Vec<_>>>()?;
    for change in changes {
        expect_unchanged(root, &change.before.path, &change.before)?;
    }

    let mut displaced = Vec::new();
    for (change, new) in changes.iter().zip(staged) {
        let header = &change.before;
        let swapped = swap(root, folder, header, new).and_then(|old| {
            // Whatever was written up to the instant of the swap is in the displaced file.
            let unchanged = expect_unchanged(root, &old, header);
            displaced.push((old, header));
            unchanged
        });
        if let Err(error) = swapped {
            return Err(put_back(displaced, error));
        }
    }
    drop(displaced);
    // The headers have changed for good or ill, and not every file system can sync a folder.
    let _ = fs_err::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A synced file beside `header`, with its mode, owner and extended attributes.
fn stage(root: &Root, folder: &Path, header: &Header, bytes: &[u8]) -> Result<TempPath> {
    let write = || -> io::Result<TempPath> {
        let original = root.reach(&header.path)?;
        let model = original.metadata()?;
        let (mut file, path) = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .tempfile_in(folder)?
            .into_parts();
        file.write_all(bytes)?;
        let created = file.metadata()?;
        if (created.uid(), created.gid()) != (model.uid(), model.gid()) {
            fchown(&file, Some(model.uid()), Some(model.gid()))?;
        }
        super::attributes::copy(&original, &file)?;
        file.set_permissions(model.permissions())?;
        file.sync_all()?;
        Ok(path)
    };
    write().map_err(|error| write_error(&header.path, &error))
}

/// Puts `new` in the header's place, and returns what stood there.
fn swap(root: &Root, folder: &Path, header: &Header, new: TempPath) -> Result<TempPath> {
    match renameat_with(CWD, &*new, CWD, &header.path, RenameFlags::EXCHANGE) {
        Ok(()) => Ok(new),
        // NFS, for one, cannot exchange two files. A copy then stands in for the displaced one.
        Err(Errno::INVAL | Errno::NOSYS | Errno::OPNOTSUPP) => {
            let copy = stage(root, folder, header, &header.bytes)?;
            expect_unchanged(root, &header.path, header)?;
            new.persist(&header.path)
                .map_err(|failure| write_error(&header.path, &failure.error))?;
            Ok(copy)
        }
        Err(errno) => Err(write_error(&header.path, &errno.into())),
    }
}

fn expect_unchanged(root: &Root, file: &Path, header: &Header) -> Result<()> {
    if root.read(file).is_ok_and(|bytes| bytes == header.bytes) {
        return Ok(());
    }
    Err(Error::in_file(
        &header.path,
        "another program changed this header meanwhile, so it was left alone",
        "run the command again",
    ))
}

fn put_back(displaced: Vec<(TempPath, &Header)>, mut error: Error) -> Error {
    for (old, header) in displaced {
        if let Err(failure) = old.persist(&header.path) {
            error = error.with_help(format!(
                "{} has been replaced and could not be put back ({}); running the command \
                 again finishes the job",
                header.path.display(),
                failure.error
            ));
        }
    }
    error
}
