//! Changes a toolkit's files so that each is always whole, and a failure leaves all as they were.
//!
//! A file's own name is never resolved. It may be a link into a package cache, and only the link
//! is to be replaced.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, symlink};
use std::path::Path;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tempfile::TempPath;

use super::write_error;
use crate::analysis::Files;
use crate::host::Root;
use crate::host::layout::runnable;
use crate::model::{Change, Entry, Error, Result};

pub const TEMPORARY_PREFIX: &str = ".cuda-hdrfix-";
/// With the random part.
const TEMPORARY_LENGTH: usize = TEMPORARY_PREFIX.len() + 6;

/// Removes what a killed run left behind. The caller holds the exclusive lock.
pub fn remove_leftovers(root: &Root, folder: &Path) {
    for leftover in root.matching(folder, &format!("{TEMPORARY_PREFIX}*")) {
        if leftover
            .file_name()
            .is_some_and(|name| name.len() == TEMPORARY_LENGTH)
        {
            // One that cannot be removed does no harm.
            let _ = fs_err::remove_file(leftover);
        }
    }
}

/// Makes the changes in their order, once all are staged.
pub fn replace(root: &Root, changes: &[Change]) -> Result<()> {
    let stage_new = |change| stage(root, change, change.after.as_ref());
    let staged = changes.iter().map(stage_new).collect::<Result<Vec<_>>>()?;
    for change in changes {
        expect_unchanged(root, &change.path, change)?;
    }

    let mut displaced = Vec::new();
    for (change, new) in changes.iter().zip(staged) {
        let swapped = swap(root, change, new).and_then(|old| {
            // Whatever was written up to the instant of the swap is in the displaced file.
            let unchanged = old
                .as_ref()
                .map_or(Ok(()), |old| expect_unchanged(root, old, change));
            displaced.push((old, change));
            unchanged
        });
        if let Err(error) = swapped {
            return Err(put_back(displaced, error));
        }
    }
    drop(displaced);
    let folders: std::collections::BTreeSet<&Path> = changes
        .iter()
        .filter_map(|change| change.path.parent())
        .collect();
    for folder in folders {
        // The files have changed for good or ill, and not every file system can sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// `entry`, synced, beside the change's path. With none, a name to move the old file to.
fn stage(root: &Root, change: &Change, entry: Option<&Entry>) -> Result<TempPath> {
    let folder = change.path.parent().unwrap_or(&change.path);
    let write = || -> io::Result<TempPath> {
        if !folder.exists() {
            std::fs::create_dir(folder)?;
            std::fs::set_permissions(folder, Permissions::from_mode(0o755))?;
        }
        let mut beside = tempfile::Builder::new();
        beside.prefix(TEMPORARY_PREFIX);
        let link = |target: &Path| {
            Ok(beside
                .make_in(folder, |path| symlink(target, path))?
                .into_temp_path())
        };
        let (entry, bytes) = match entry {
            Some(entry @ Entry::File(bytes)) => (entry, bytes),
            Some(Entry::Link(target)) => return link(target),
            None => return link(Path::new("nothing")),
        };
        let (mut file, path) = beside.tempfile_in(folder)?.into_parts();
        file.write_all(bytes)?;
        match change.before {
            Some(Entry::File(_)) => imitate(&root.reach(&change.path)?, &file, entry.is_script())?,
            // Every user of the toolkit needs it, whatever root's umask is.
            _ => file.set_permissions(Permissions::from_mode(if entry.is_script() {
                0o755
            } else {
                0o644
            }))?,
        }
        file.sync_all()?;
        Ok(path)
    };
    write().map_err(|error| write_error(&change.path, &error))
}

/// Gives `file` the mode, owner and extended attributes of `original`. A script must also run.
fn imitate(original: &Path, file: &File, is_script: bool) -> io::Result<()> {
    let (model, created) = (original.metadata()?, file.metadata()?);
    if (created.uid(), created.gid()) != (model.uid(), model.gid()) {
        fchown(file, Some(model.uid()), Some(model.gid()))?;
    }
    super::attributes::copy(original, file)?;
    let mode = model.mode();
    file.set_permissions(Permissions::from_mode(if is_script {
        runnable(mode)
    } else {
        mode
    }))
}

/// Makes one change, and returns what stood there.
fn swap(root: &Root, change: &Change, new: TempPath) -> Result<Option<TempPath>> {
    let path = &change.path;
    let failed = |error: io::Error| write_error(path, &error);
    match (&change.before, &change.after) {
        (None, _) => new
            .persist_noclobber(path)
            .map(|()| None)
            .map_err(|failure| failed(failure.error)),
        (_, None) => std::fs::rename(path, &new)
            .map(|()| Some(new))
            .map_err(failed),
        (before, _) => match renameat_with(CWD, &*new, CWD, path, RenameFlags::EXCHANGE) {
            Ok(()) => Ok(Some(new)),
            // NFS, for one, cannot exchange two files. A copy then stands in for the displaced one.
            Err(Errno::INVAL | Errno::NOSYS | Errno::OPNOTSUPP) => {
                let copy = stage(root, change, before.as_ref())?;
                expect_unchanged(root, path, change)?;
                new.persist(path)
                    .map(|()| Some(copy))
                    .map_err(|failure| failed(failure.error))
            }
            Err(errno) => Err(failed(errno.into())),
        },
    }
}

fn expect_unchanged(root: &Root, file: &Path, change: &Change) -> Result<()> {
    let is_unchanged = match &change.before {
        Some(Entry::File(bytes)) => root.read(file).is_ok_and(|found| found == *bytes),
        Some(Entry::Link(target)) => file.read_link().is_ok_and(|found| found == *target),
        None => !root.exists(file),
    };
    if is_unchanged {
        return Ok(());
    }
    let cause = match change.before {
        Some(_) => "another program changed this header meanwhile, so it was left alone",
        None => "something that cuda-hdrfix did not write stands here, so it was left alone",
    };
    Err(Error::in_file(
        &change.path,
        cause,
        "look at it, then run the command again",
    ))
}

fn put_back(displaced: Vec<(Option<TempPath>, &Change)>, mut error: Error) -> Error {
    for (old, change) in displaced.into_iter().rev() {
        let restored = match old {
            Some(old) => old.persist(&change.path).map_err(|failure| failure.error),
            None => std::fs::remove_file(&change.path),
        };
        if let Err(failure) = restored {
            error = error.with_help(format!(
                "{} has been replaced and could not be put back ({failure}); running the command \
                 again finishes the job",
                change.path.display(),
            ));
        }
    }
    error
}
