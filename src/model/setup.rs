//! What `doctor` sees: compilers, their versions, and where the environment points.

use std::path::PathBuf;

use super::{Compiler, Machine, Proof, Release, Toolkit, Unreached};

#[derive(Debug, Default)]
pub struct Setup {
    /// False under `--root`, where only the toolkits are known.
    pub is_live: bool,
    /// The set-up is live, and no toolkit is named, so it is PATH's nvcc that counts.
    pub goes_by_path: bool,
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
    /// The PyTorch that a build here would use, with the release of its CUDA.
    pub pytorch: Option<Part>,
    /// The C++ that it compiles extensions as.
    pub dialect: Option<u32>,
    pub has_python_headers: bool,
    pub machine: Machine,
    /// What the nvcc in use made of a test program.
    pub proof: Option<Proof>,
    pub has_clang_built: bool,
    pub unreached: Vec<Unreached>,
    /// `mpif90`, and the compiler behind it.
    pub mpi_fortran: Option<(PathBuf, Option<String>)>,
}

#[derive(Debug)]
pub struct Nvcc {
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub release: Option<Release>,
    pub toolkit: Option<Toolkit>,
}

#[derive(Debug)]
pub struct Variable {
    pub name: &'static str,
    pub value: PathBuf,
    /// It names a clang, as the CUDA compiler.
    pub is_clang: bool,
    pub toolkit: Option<Toolkit>,
}

#[derive(Debug)]
pub struct Part {
    pub name: &'static str,
    pub path: PathBuf,
    pub release: Release,
}

/// A folder on a library path that holds a CUDA runtime.
#[derive(Debug)]
pub struct Runtime {
    pub variable: &'static str,
    pub folder: PathBuf,
    /// It has a file that `-lcudart` or `-lcudart_static` finds.
    pub can_be_linked: bool,
    pub release: Release,
    /// A file such as `libcudart.so.12` tells only the major number.
    pub is_minor_known: bool,
}

impl Runtime {
    pub fn label(&self) -> String {
        match self.is_minor_known {
            true => self.release.to_string(),
            false => self.release.major.to_string(),
        }
    }
}
