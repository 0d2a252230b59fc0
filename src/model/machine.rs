//! What advice must know of the machine that it is to be followed on.

use std::path::{Path, PathBuf};

use super::{Distribution, Release, Toolkit};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The one that a build would use comes first.
    pub installs: Vec<Install>,
    pub distribution: Distribution,
    /// The major version of plain `gcc`.
    pub gcc: Option<u32>,
    /// `conda`, or the program that stands in for it.
    pub conda: &'static str,
    /// The Python environment in use is uv's.
    pub uses_uv: bool,
    /// The CUDA that the PyTorch in use is built for.
    pub pytorch: Option<Release>,
    /// The first nvcc on PATH, if it is a link through which nvcc does not find its own toolkit.
    pub stranded_nvcc: Option<PathBuf>,
    /// The folder of the PyTorch in use, if that is built without CUDA.
    pub pytorch_without_cuda: Option<PathBuf>,
    /// Each variable that adds to a compiler's include path, with its folders.
    pub include_variables: Vec<(&'static str, Vec<PathBuf>)>,
    /// The log is of a build on this machine, with its first toolkit unless a command names another.
    pub has_built: bool,
    /// The command that failed, quoted for a shell, if this program ran it.
    pub build: Option<String>,
    /// The CMake folder that such a build uses.
    pub cmake_folder: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Install {
    pub toolkit: Toolkit,
    pub source: Source,
    pub has_nvcc: bool,
    /// It is on this machine. Of another's, only the path in the log is known.
    pub is_here: bool,
}

/// Where a toolkit came from, which decides how more of it is installed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    Nvidia,
    Distribution,
    Conda,
    Pixi,
    Pip,
    /// Nix's or Guix's, which nobody may write to.
    Store,
    #[default]
    Unknown,
}

impl Source {
    /// As far as the text of a toolkit's path tells.
    pub fn of(prefix: &Path) -> Self {
        let text = prefix.to_string_lossy();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let is_condas = |name: &str| {
            let name = name.trim_end_matches(char::is_numeric);
            name.ends_with("conda")
                || name.starts_with("conda")
                || name.contains("mamba")
                || name == "miniforge"
        };
        match () {
            _ if has(&["/nix/store/", "/gnu/store/"]) => Self::Store,
            _ if has(&["-packages/nvidia/"]) => Self::Pip,
            _ if has(&["/.pixi/"]) => Self::Pixi,
            _ if text.split('/').any(is_condas) => Self::Conda,
            _ if has(&["/usr/local/cuda"]) => Self::Nvidia,
            _ if has(&["nvidia-cuda-toolkit"])
                || text.ends_with("/usr")
                || text.ends_with("/opt/cuda") =>
            {
                Self::Distribution
            }
            _ => Self::Unknown,
        }
    }
}
