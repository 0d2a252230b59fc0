//! Everything that writes.

mod attributes;
mod lock;
mod mirror;
pub mod overlay;
mod replace;
mod tree;
pub mod twin;

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub use lock::Lock;
pub use mirror::NvccRelease;

use crate::model::{Error, ErrorKind, Result};
pub use replace::{remove_leftovers, replace};

pub fn is_writable(folder: &Path) -> bool {
    expect_writable(folder).is_ok()
}

pub fn can_run_from(folder: &Path) -> bool {
    !rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC))
}

/// The error that writing to `folder` would give for want of permission.
pub fn expect_writable(folder: &Path) -> Result<()> {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)
        .map_err(|errno| write_error(folder, &errno.into()))
}

/// Removes the folder for added files once the last of them is gone.
pub fn remove_if_empty(folder: &Path) {
    let _ = std::fs::remove_dir(folder);
}

/// Writes a patch file so that a failure leaves an earlier one whole.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A rename would replace a link, or /dev/stdout, instead of writing to it.
        if path
            .symlink_metadata()
            .is_ok_and(|metadata| !metadata.is_file())
        {
            return std::fs::write(path, bytes);
        }
        let mut file = tempfile::Builder::new()
            .permissions(PermissionsExt::from_mode(0o666))
            .tempfile_in(path.parent().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| write_error(path, &error))
}

fn write_error(path: &Path, error: &io::Error) -> Error {
    let (kind, help) = match error.kind() {
        io::ErrorKind::PermissionDenied => (ErrorKind::Denied, "run as a user who may write there"),
        io::ErrorKind::ReadOnlyFilesystem => (ErrorKind::ReadOnly, "make the file system writable"),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => (
            ErrorKind::Other,
            "free some space there, then run the command again",
        ),
        _ => (
            ErrorKind::Other,
            "check the folder and its disk, then run the command again",
        ),
    };
    // tempfile appends the name of its own file, which means nothing to the user.
    let cause = error.to_string();
    Error::in_file(
        path,
        format!(
            "cannot write: {}",
            cause.split(" at path ").next().unwrap_or(&cause)
        ),
        help,
    )
    .with_kind(kind)
}
