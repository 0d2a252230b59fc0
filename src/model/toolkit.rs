//! One toolkit, which here means one include folder with CUDA's headers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Release;

#[derive(Clone, Debug, Default)]
pub struct Toolkit {
    pub include_dir: PathBuf,
    /// With links resolved, so it identifies the toolkit.
    pub crt: PathBuf,
    pub release: Option<Release>,
    pub found: Found,
    /// The twin through which it was found, or which it is part of.
    pub twin: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Found {
    /// With `--cuda`, by which the user vouches for its programs.
    ByName,
    #[default]
    InUsualPlace,
    /// In a Python folder or the like. It counts last where only one toolkit can be taken.
    Further,
}

impl Toolkit {
    /// The name of its folder in `targets`.
    fn target(&self) -> Option<&OsStr> {
        let folder = self.include_dir.parent()?;
        folder.file_name().filter(|_| {
            folder
                .parent()
                .is_some_and(|parent| parent.ends_with("targets"))
        })
    }

    pub fn arch(&self) -> Arch {
        self.target()
            .and_then(|target| Arch::from_target(target.to_str()?))
            .unwrap_or(Arch::NATIVE)
    }

    pub fn foreign_target(&self) -> Option<&OsStr> {
        self.target().filter(|_| self.arch() != Arch::NATIVE)
    }

    /// The folder that holds `bin`.
    pub fn prefix(&self) -> &Path {
        let levels = if self.target().is_some() { 3 } else { 1 };
        self.include_dir
            .ancestors()
            .nth(levels)
            .unwrap_or(&self.include_dir)
    }

    /// The folder that its wheels are installed in, if it came from wheels.
    pub fn site_packages(&self) -> Option<&Path> {
        self.prefix()
            .parent()
            .filter(|folder| folder.ends_with("nvidia"))?
            .parent()
    }

    pub fn nvcc(&self) -> PathBuf {
        self.prefix().join("bin/nvcc")
    }

    /// One of its paths, from its prefix. `crt` may be a link that leads elsewhere.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let path = match path.strip_prefix(&self.crt) {
            Ok(name) => self.include_dir.join("crt").join(name),
            Err(_) => path.to_owned(),
        };
        path.strip_prefix(self.prefix())
            .unwrap_or(&path)
            .components()
            .collect()
    }

    /// `CUDA 12.8 in /usr/local/cuda-12.8/include`
    pub fn label(&self) -> String {
        let version = self
            .release
            .map(|version| format!(" {version}"))
            .unwrap_or_default();
        format!("CUDA{version} in {}", self.include_dir.display())
    }
}

#[derive(Clone, Debug)]
pub struct Header {
    /// As in a patch file, such as `crt/math_functions.h`.
    pub name: &'static str,
    pub path: PathBuf,
    pub bytes: Arc<Vec<u8>>,
}

impl Header {
    pub fn with_bytes(&self, bytes: impl Into<Arc<Vec<u8>>>) -> Self {
        Self {
            name: self.name,
            path: self.path.clone(),
            bytes: bytes.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    File(Arc<Vec<u8>>),
    Link(PathBuf),
}

impl Entry {
    pub fn text(text: impl Into<Vec<u8>>) -> Self {
        Self::File(text.into().into())
    }

    /// Of a link, its target.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::File(bytes) => bytes,
            Self::Link(target) => target.as_os_str().as_encoded_bytes(),
        }
    }

    pub fn is_script(&self) -> bool {
        matches!(self, Self::File(bytes) if bytes.starts_with(b"#!"))
    }
}

/// Files and links, by their path within some folder.
pub type Tree = std::collections::BTreeMap<PathBuf, Entry>;

/// What stands at a path, and what is to stand there. `None` is nothing.
#[derive(Clone, Debug)]
pub struct Change {
    /// That of the `Header`, or empty for something that a fix adds.
    pub name: &'static str,
    pub path: PathBuf,
    pub before: Option<Entry>,
    pub after: Option<Entry>,
}

impl Change {
    pub fn edit(before: &Header, after: &Header) -> Self {
        Self {
            name: before.name,
            path: before.path.clone(),
            before: Some(Entry::File(before.bytes.clone())),
            after: Some(Entry::File(after.bytes.clone())),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    X86_64,
    Aarch64,
    Ppc64le,
}

impl Arch {
    pub const NATIVE: Self = if cfg!(target_arch = "aarch64") {
        Self::Aarch64
    } else if cfg!(target_arch = "powerpc64") {
        Self::Ppc64le
    } else {
        Self::X86_64
    };

    /// As a GNU triple starts.
    pub fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Aarch64 => "aarch64",
            Self::Ppc64le => "powerpc64le",
        }
    }

    pub fn conda_platform(self) -> &'static str {
        match self {
            Self::X86_64 => "linux-64",
            Self::Aarch64 => "linux-aarch64",
            Self::Ppc64le => "linux-ppc64le",
        }
    }

    /// From a GNU triple or the name of one of CUDA's `targets` folders.
    pub fn from_target(target: &str) -> Option<Self> {
        match target
            .split_once('-')
            .filter(|_| target.contains("-linux"))?
            .0
        {
            "x86_64" => Some(Self::X86_64),
            "aarch64" | "sbsa" => Some(Self::Aarch64),
            "powerpc64le" | "ppc64le" => Some(Self::Ppc64le),
            _ => None,
        }
    }

    /// From the innermost folder of `path` that is named after a target.
    pub fn from_path(path: &Path) -> Option<Self> {
        path.iter()
            .rev()
            .find_map(|folder| Self::from_target(folder.to_str()?))
    }
}
