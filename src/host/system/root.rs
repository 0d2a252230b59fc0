//! The file system of the system being worked on, which `--root` moves into a folder.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use fs_err::os::unix::fs::OpenOptionsExt;
use rustix::fs::OFlags;

use crate::analysis::Files;
use crate::limits;
use crate::model::{Error, REINSTALL, Result};

/// As in Linux.
pub const MOST_LINKS: usize = 40;

pub struct Root {
    folder: PathBuf,
    /// The environment and this machine's programs apply, which they do not under `--root`.
    pub is_live: bool,
}

impl Root {
    pub fn new(folder: Option<&Path>) -> Result<Self> {
        let Some(folder) = folder else {
            return Ok(Self {
                folder: "/".into(),
                is_live: true,
            });
        };
        let folder = fs_err::canonicalize(folder.join(""))
            .map_err(|error| Error::new(error, "give `--root` the top folder of a system"))?;
        Ok(Self {
            folder,
            is_live: false,
        })
    }

    /// Where that system's `path` is on this machine.
    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.folder.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// A path that the user typed, which may or may not start with the root. It never leads out of it.
    pub fn enclose(&self, typed: &Path) -> PathBuf {
        let absolute = std::path::absolute(typed).unwrap_or_else(|_| typed.to_owned());
        let start = Vec::from_iter(absolute.ancestors())
            .into_iter()
            .rfind(|start| start.canonicalize().is_ok_and(|start| start == self.folder));
        self.join(
            start
                .and_then(|start| absolute.strip_prefix(start).ok())
                .unwrap_or(typed),
        )
    }

    /// Follows all links, as a process confined to the root would.
    pub fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let Some(inside) = self.confined(path) else {
            return path.canonicalize();
        };
        let mut resolved = self.folder.clone();
        let mut rest = inside.to_owned();
        let mut links = 0;
        while let Some(component) = rest.components().next() {
            let mut remainder: PathBuf = rest.components().skip(1).collect();
            match component {
                Component::RootDir => resolved.clone_from(&self.folder),
                Component::ParentDir if resolved != self.folder => drop(resolved.pop()),
                Component::Normal(name) if resolved.join(name).symlink_metadata()?.is_symlink() => {
                    links += 1;
                    if links > MOST_LINKS {
                        return Err(rustix::io::Errno::LOOP.into());
                    }
                    remainder = resolved.join(name).read_link()?.join(remainder);
                }
                Component::Normal(name) => resolved.push(name),
                _ => {}
            }
            rest = remainder;
        }
        Ok(resolved)
    }

    /// Follows links in the folder part only.
    pub fn resolve_folder_of(&self, path: &Path) -> Option<PathBuf> {
        Some(self.resolve(path.parent()?).ok()?.join(path.file_name()?))
    }

    /// `path` as the system itself names it, if links in it need this type's care.
    fn confined<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(&self.folder)
            .ok()
            .filter(|_| self.folder.parent().is_some())
    }

    /// A path that this machine's kernel opens as the system's own would open `path`.
    pub fn reach(&self, path: &Path) -> io::Result<PathBuf> {
        if self.confined(path).is_some() {
            self.resolve(path)
        } else {
            Ok(path.to_owned())
        }
    }

    /// The existing paths below `base` that match `pattern`, in which a name may end in `*`.
    pub fn matching(&self, base: &Path, pattern: &str) -> Vec<PathBuf> {
        let mut paths = vec![base.to_owned()];
        for name in pattern.split('/') {
            paths = match name.strip_suffix('*') {
                Some(start) => paths
                    .iter()
                    .flat_map(|folder| self.entries_starting_with(folder, start))
                    .collect(),
                None => paths
                    .iter()
                    .map(|folder| folder.join(name))
                    .filter(|path| self.exists(path))
                    .collect(),
            };
        }
        paths
    }

    fn entries_starting_with(&self, folder: &Path, start: &str) -> Vec<PathBuf> {
        let entries = self
            .reach(folder)
            .and_then(|folder| folder.read_dir())
            .into_iter()
            .flatten()
            .flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.file_name())
            .filter(|name| name.as_encoded_bytes().starts_with(start.as_bytes()))
            .collect();
        names.sort();
        names.iter().map(|name| folder.join(name)).collect()
    }

    /// Refuses anything but a regular file.
    pub fn open(&self, path: &Path) -> io::Result<fs_err::File> {
        let named = |cause: &dyn std::fmt::Display| {
            io::Error::other(format!("{}: {cause}", path.display()))
        };
        let reached = self.reach(path).map_err(|error| named(&error))?;
        // Opening a FIFO would otherwise wait for a writer.
        let file = fs_err::OpenOptions::new()
            .read(true)
            .custom_flags(OFlags::NONBLOCK.bits() as i32)
            .open(reached)?;
        if !file.metadata()?.is_file() {
            return Err(named(
                &"this is a folder, FIFO or device, not a regular file",
            ));
        }
        Ok(file)
    }

    /// At most `length` bytes of a regular file.
    pub fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        let file = self.open(path)?;
        let mut bytes = Vec::with_capacity(length.min(file.metadata()?.len() as usize) + 1);
        file.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Files for Root {
    /// A dangling link exists, so that reading it can say what is wrong.
    fn exists(&self, path: &Path) -> bool {
        match self.confined(path) {
            Some(_) => self
                .resolve_folder_of(path)
                .is_some_and(|path| path.symlink_metadata().is_ok()),
            None => path.symlink_metadata().is_ok(),
        }
    }

    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        let bytes = self
            .read_start(path, limits::STAMPED_FILE_BYTES + 1)
            .map_err(|error| match error.kind() {
                io::ErrorKind::PermissionDenied => {
                    Error::new(error, "run as a user who may read it")
                }
                _ => Error::new(error, REINSTALL),
            })?;
        if crate::edit::is_too_large(&bytes) {
            return Err(Error::in_file(
                path,
                format!(
                    "larger than {} MiB, which no real header is",
                    limits::FILE_BYTES >> 20
                ),
                REINSTALL,
            ));
        }
        Ok(bytes.into())
    }
}
