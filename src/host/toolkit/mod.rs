//! One toolkit, which here means one include folder with CUDA's math headers.

pub mod build;
pub mod discover;
pub mod layout;
pub mod limit;
pub mod named;
pub mod nvcc;
pub mod origin;
pub mod profile;
pub mod scan;
pub mod trust;
pub mod version;

use std::path::{Path, PathBuf};

use crate::analysis::Files;
use crate::host::Root;
use crate::model::{Header, Result, Toolkit};

/// What makes an include folder a toolkit's. Some wheels hold nothing but `crt`.
pub const SIGN: &str = "crt/math_functions.h";

impl Toolkit {
    pub fn in_include_dir(root: &Root, folder: &Path) -> Option<Self> {
        if !root.exists(&folder.join(SIGN)) {
            return None;
        }
        let include_dir = root.resolve(folder).ok()?;
        let mut toolkit = Self {
            crt: root.resolve(&include_dir.join("crt")).ok()?,
            include_dir,
            ..Self::default()
        };
        toolkit.twin = origin::twin_at(toolkit.prefix());
        toolkit.release = version::of_toolkit(root, &toolkit);
        Some(toolkit)
    }

    /// As reached through `folder`. The twin of Debian's nvcc leads on to the original's headers.
    pub fn through(self, folder: &Path) -> Self {
        Self {
            twin: origin::twin_at(folder).or(self.twin),
            ..self
        }
    }

    /// Every target of the installation at `prefix`, this machine's first.
    pub fn under_prefix(root: &Root, prefix: &Path) -> Vec<Self> {
        let folders = ["include", "targets/*/include"]
            .into_iter()
            .flat_map(|pattern| root.matching(prefix, pattern));
        let mut toolkits = distinct(
            folders.filter_map(|folder| Some(Self::in_include_dir(root, &folder)?.through(prefix))),
        );
        toolkits.sort_by_key(|toolkit| toolkit.foreign_target().is_some());
        toolkits
    }

    /// Those of the files called `names` that it has. The one outside `crt` is nvcc's profile.
    pub fn read_files(
        &self,
        root: &Root,
        names: impl Iterator<Item = &'static str>,
    ) -> Result<Vec<Header>> {
        let read = |name: &'static str| {
            let path = match name.strip_prefix("crt/") {
                Some(name) => self.crt.join(name),
                None => nvcc::profile_of(root, &self.nvcc())
                    .filter(|path| path.starts_with(self.prefix()))?,
            };
            (name == SIGN || root.exists(&path)).then(|| {
                Ok(Header {
                    name,
                    bytes: root.read(&path)?,
                    path,
                })
            })
        };
        names.filter_map(read).collect()
    }

    /// The other headers through which nvcc may come to include `edited`.
    fn paths_beside(&self, root: &Root, edited: &[Header]) -> Vec<PathBuf> {
        let mut paths = root.matching(&self.crt, "*");
        paths.push(self.include_dir.join("cuda_runtime.h"));
        paths.retain(|path| edited.iter().all(|header| header.path != *path));
        paths
    }

    pub fn neighbours_of(&self, root: &Root, edited: &[Header]) -> Vec<Header> {
        let read = |path: PathBuf| {
            Some(Header {
                name: "",
                bytes: root.read(&path).ok()?,
                path,
            })
        };
        let paths = self.paths_beside(root, edited);
        paths.into_iter().filter_map(read).collect()
    }

    /// The headers that are links, and through which nvcc comes to include `edited`. g++ resolves
    /// such a link, and then reads the unedited neighbours of its target.
    pub fn links_leading_to(&self, root: &Root, edited: &[Header]) -> Vec<Header> {
        if !self
            .paths_beside(root, edited)
            .iter()
            .any(|path| path.is_symlink())
        {
            return Vec::new();
        }
        let mut others = self.neighbours_of(root, edited);
        let (mut reached, mut next) = (edited.to_vec(), 0);
        while let Some(name) = reached.get(next).and_then(|header| header.path.file_name()) {
            let mentions =
                ["\"", "\"crt/"].map(|start| format!("#include {start}{}\"", name.display()));
            let includes = |header: &mut Header| {
                mentions
                    .iter()
                    .any(|line| memchr::memmem::find(&header.bytes, line.as_bytes()).is_some())
            };
            reached.extend(others.extract_if(.., includes));
            next += 1;
        }
        reached
            .into_iter()
            .skip(edited.len())
            .filter(|header| header.path.is_symlink())
            .collect()
    }
}

/// Each toolkit once, in the order of its first appearance.
pub fn distinct(toolkits: impl IntoIterator<Item = Toolkit>) -> Vec<Toolkit> {
    let mut seen = std::collections::BTreeSet::new();
    toolkits
        .into_iter()
        .filter(|toolkit| seen.insert(toolkit.crt.clone()))
        .collect()
}
