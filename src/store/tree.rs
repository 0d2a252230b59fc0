//! A folder of files and links that is made to match a description.

use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::edit::Checksum;
use crate::host::layout::can_all_readers_run;
use crate::model::{Entry, Tree};

pub fn checksum(tree: &Tree) -> Checksum {
    let mut key = Vec::new();
    for (name, entry) in tree {
        key.extend([name.as_os_str().as_encoded_bytes(), entry.bytes(), b""].join(&0));
    }
    Checksum::of(&key)
}

/// Only adds and renames, so a build that is using the folder never misses a file. Cache cleaners
/// remove single files, so each is looked at. Tells whether it had to write.
pub fn fill(folder: &Path, tree: &Tree) -> io::Result<bool> {
    let mut has_written = false;
    for (name, entry) in tree {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        let mut beside = tempfile::Builder::new();
        beside.prefix(super::replace::TEMPORARY_PREFIX);
        let staged = match entry {
            Entry::Link(target) if path.read_link().is_ok_and(|found| found == *target) => continue,
            Entry::File(bytes)
                if !path.is_symlink()
                    && (!entry.is_script()
                        || path
                            .metadata()
                            .is_ok_and(|found| can_all_readers_run(found.mode())))
                    && std::fs::read(&path).is_ok_and(|found| *found == **bytes) =>
            {
                continue;
            }
            Entry::Link(target) => {
                std::fs::create_dir_all(parent)?;
                beside
                    .make_in(parent, |path| std::os::unix::fs::symlink(target, path))?
                    .into_temp_path()
            }
            Entry::File(bytes) => {
                std::fs::create_dir_all(parent)?;
                // The umask takes its part off this.
                let mut file = beside
                    .permissions(PermissionsExt::from_mode(if entry.is_script() {
                        0o777
                    } else {
                        0o666
                    }))
                    .tempfile_in(parent)?;
                file.write_all(bytes)?;
                file.into_temp_path()
            }
        };
        staged.persist(&path)?;
        has_written = true;
    }
    Ok(has_written)
}
