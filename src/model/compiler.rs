//! The host compiler, and the C library that it compiles against.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Arch, Release};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostCompiler {
    pub program: PathBuf,
    /// The option, variable or file that names it.
    pub named_by: &'static str,
    /// It is named as `gcc`, `g++`, `cc` or `c++`, so PATH decides what it is.
    pub is_usual_name: bool,
    /// The options that nvcc gives it and that decide where it finds headers.
    pub search_options: Vec<(&'static str, OsString)>,
    /// False for a program that is part of the toolkit, unless the command runs nvcc anyway.
    pub may_run: bool,
}

impl HostCompiler {
    pub const BY_FIX: &str = "cuda-hdrfix fix";
    pub const INSTALLED: &str = "the supported compilers";

    pub fn new(program: PathBuf, named_by: &'static str) -> Self {
        Self {
            program,
            named_by,
            is_usual_name: false,
            search_options: Vec::new(),
            may_run: true,
        }
    }

    /// The names that its C driver and its C++ driver would have.
    pub fn drivers(program: &Path) -> (PathBuf, PathBuf) {
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let renamed = |old: &str, new: &str| {
            let (start, end) = name.rsplit_once(old)?;
            Some(program.with_file_name(format!("{start}{new}{end}")))
        };
        let pairs = [("clang", "clang++"), ("gcc", "g++"), ("cc", "c++")];
        let from_cxx = pairs
            .iter()
            .find_map(|(c, cxx)| Some((renamed(cxx, c)?, program.to_owned())));
        let from_c = || {
            pairs
                .iter()
                .find_map(|(c, cxx)| Some((program.to_owned(), renamed(c, cxx)?)))
        };
        from_cxx
            .or_else(from_c)
            .unwrap_or((program.to_owned(), program.to_owned()))
    }

    /// conda's gcc, which has a C library of its own.
    pub fn is_condas(program: &Path) -> bool {
        let name = program.file_name().unwrap_or_default();
        name.to_string_lossy().contains("-conda-linux-gnu-")
    }

    /// No flag or variable names it, so a toolkit's own default can take its place.
    pub fn is_default(&self) -> bool {
        matches!(self.named_by, "PATH" | "nvcc --dryrun")
    }

    pub fn sysroot(&self) -> Option<&Path> {
        let last = self
            .search_options
            .iter()
            .rfind(|(name, _)| *name == "--sysroot");
        last.map(|(_, folder)| Path::new(folder))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Gcc,
    Clang,
}

impl Family {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gcc => "gcc",
            Self::Clang => "clang",
        }
    }

    /// What distributions call that version's C++ compiler.
    pub fn program(self, major: impl std::fmt::Display) -> String {
        match self {
            Self::Gcc => format!("g++-{major}"),
            Self::Clang => format!("clang++-{major}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LibcPlace {
    pub math_header: PathBuf,
    pub include_path: Vec<PathBuf>,
    pub arch: Arch,
}

#[derive(Clone, Debug)]
pub enum LibcSource {
    Sysroot(PathBuf),
    Compiler(HostCompiler),
    System,
    /// The compiler is a program of the toolkit, so its C library is inferred without running it.
    Inferred(PathBuf),
}

#[derive(Clone, Debug)]
pub struct LibcUsed {
    pub source: LibcSource,
    pub place: LibcPlace,
    /// Known once its headers have been read, and only for glibc.
    pub version: Option<String>,
    /// The compiler is g++, and takes the toolkit's headers for the system's. It then lets a clash pass.
    pub masks_clash: bool,
}

impl LibcUsed {
    pub fn is_cmakes(&self) -> bool {
        matches!(&self.source, LibcSource::Compiler(compiler) if compiler.named_by == "CUDAHOSTCXX")
    }

    pub fn name(&self) -> String {
        self.version
            .as_ref()
            .map_or("the C library".to_owned(), |version| {
                format!("glibc {version}")
            })
    }

    pub fn describe(&self) -> String {
        let name = if self.version.is_some() {
            self.name()
        } else {
            "a C library other than glibc".to_owned()
        };
        let header = &self.place.math_header;
        let source = match &self.source {
            LibcSource::Sysroot(_) => "from --sysroot".to_owned(),
            LibcSource::Compiler(compiler) => format!(
                "used by {}, from {}",
                compiler.program.display(),
                compiler.named_by
            ),
            LibcSource::System => "the system's".to_owned(),
            LibcSource::Inferred(program) => format!(
                "assumed for {}, which was not run because it is part of the toolkit; --verify runs it",
                program.display()
            ),
        };
        format!(
            "{name} in {} ({source})",
            header.parent().unwrap_or(header).display()
        )
    }
}

/// A host compiler, measured against a toolkit's limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiler {
    pub chosen: HostCompiler,
    pub family: Family,
    /// 0 if it is not known.
    pub major: u32,
    /// The newest of its family that the toolkit accepts.
    pub limit: Option<u32>,
}

impl Compiler {
    pub fn is_past_limit(&self) -> bool {
        self.limit.is_some_and(|limit| self.major > limit)
    }

    /// Both are gcc, in different releases.
    pub fn is_other_gcc_than(&self, other: &Self) -> bool {
        [self.family, other.family] == [Family::Gcc; 2]
            && self.major.min(other.major) > 0
            && self.major != other.major
    }

    /// `gcc 15`
    pub fn label(&self) -> String {
        format!("{} {}", self.family.name(), self.major)
    }

    /// `gcc 15 is too new for this toolkit, which takes up to 14`
    pub fn excess(&self) -> Option<String> {
        let limit = self.limit.filter(|_| self.is_past_limit())?;
        Some(format!(
            "{} is too new for this toolkit, which takes up to {limit}",
            self.label()
        ))
    }
}

/// A clang that a build may use in the place of nvcc.
#[derive(Clone, Debug, Default)]
pub struct Clang {
    pub program: PathBuf,
    pub major: u32,
    /// The options after its name, if `CUDACXX` names it. Otherwise it is merely installed.
    pub named_with: Option<Vec<String>>,
    /// The header that it reads before each CUDA file.
    pub preamble: Arc<Vec<u8>>,
    /// The release of its libstdc++. Only a command that runs compilers learns it.
    pub libstdcxx: Option<u32>,
}

impl Clang {
    pub fn is_named(&self) -> bool {
        self.named_with.is_some()
    }

    /// It uses a header, a template or an option of fatbinary that this release of CUDA has removed.
    pub fn is_too_old_for(&self, release: Option<Release>) -> bool {
        match release.map(|release| release.major) {
            Some(13..) => self.major < 22,
            Some(12) => self.major < 16,
            _ => false,
        }
    }
}
