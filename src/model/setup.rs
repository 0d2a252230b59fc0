//! What `doctor` sees: compilers, their versions, and where the environment points.

use std::path::PathBuf;

use super::{Compiler, Toolkit};

#[derive(Debug, Default)]
pub struct Setup {
    /// False under `--root`, where only the toolkits are known.
    pub is_live: bool,
    /// In the order of PATH.
    pub nvccs: Vec<Nvcc>,
    pub variables: Vec<Variable>,
    /// The toolkits that a build may use, the likeliest first.
    pub toolkits: Vec<Toolkit>,
    /// nvcc, then the other parts of the first toolkit.
    pub parts: Vec<Part>,
    pub library_paths: Vec<(&'static str, Vec<PathBuf>)>,
    pub runtimes: Vec<Runtime>,
    pub compiler: Option<Compiler>,
    /// `mpif90`, and the compiler behind it.
    pub mpi_fortran: Option<(PathBuf, Option<String>)>,
}

#[derive(Debug)]
pub struct Nvcc {
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub version: Option<String>,
    pub toolkit: Option<Toolkit>,
}

#[derive(Debug)]
pub struct Variable {
    pub name: &'static str,
    pub value: PathBuf,
    pub toolkit: Option<Toolkit>,
}

#[derive(Debug)]
pub struct Part {
    pub name: &'static str,
    pub path: PathBuf,
    pub version: String,
}

/// A folder on a library path that holds a CUDA runtime.
#[derive(Debug)]
pub struct Runtime {
    pub variable: &'static str,
    pub folder: PathBuf,
    /// A release, or only its major number.
    pub version: String,
}
