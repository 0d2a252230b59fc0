//! The compilers of a machine, and the ways from them to one that nvcc works with.

use std::path::PathBuf;

use super::Compiler;

#[derive(Clone, Debug, Default)]
pub struct CompilerFacts {
    /// What nvcc runs when nothing names a compiler and no fix chooses one.
    pub default: Option<Compiler>,
    /// What an earlier fix put in its place.
    pub choice: Option<Choice>,
    /// The compiler of that choice, unless it has been uninstalled.
    pub chosen: Option<Compiler>,
    /// From `--ccbin`, where that asks for a new default.
    pub requested: Option<Compiler>,
    /// `requested` is the default under another name.
    pub is_default_requested: bool,
    /// The one that nvcc's variables or its command line name. It beats any default.
    pub in_shell: Option<Compiler>,
    /// Those that build systems would name, in the order of `BUILDER_VARIABLES` and `BUILDER_NAMES`.
    pub builders: Vec<Compiler>,
    /// Each `g++-N` and `clang++-N`, newest first, and then conda's gccs.
    pub installed: Vec<Compiler>,
    pub is_bridged: bool,
    /// The toolkit has a profile, in which a fix can tell nvcc of another default.
    pub can_choose: bool,
    /// The newest gcc that the PyTorch in use takes with this toolkit.
    pub pytorch_limit: Option<u32>,
}

pub const BUILDER_VARIABLES: [&str; 3] = ["CUDAHOSTCXX", "CXX", "CC"];
pub const USUAL_NAMES: [&str; 4] = ["gcc", "g++", "cc", "c++"];
pub const BUILDER_NAMES: [&str; 3] = ["g++", "c++", "cc"];

/// A compiler in the place of nvcc's default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub program: PathBuf,
    /// `None` if the user named it. It then holds whatever the default is.
    pub substitute: Option<Substitute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Substitute {
    pub major: u32,
    /// A gcc that it replaces because a proof said so, and not by the limit. 0 is one that does not answer.
    pub also_for: Option<u32>,
}

/// One way to a working compiler: keep it, bridge it, or use another.
#[derive(Clone, Debug, Default)]
pub struct Route {
    pub choice: Option<Choice>,
    pub is_bridged: bool,
    /// The one that plain nvcc then runs.
    pub compiler: Option<Compiler>,
    /// Every file of the build gets that compiler, and not only the CUDA files.
    pub is_whole_build: bool,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Debug)]
pub enum Obstacle {
    /// The toolkit refuses this compiler, which the route would leave in use.
    PastLimit(Compiler),
    /// Leaving NVIDIA's support matrix takes the user's word.
    NoConsent,
    /// A program would hold this gcc's work too, and their standard libraries disagree.
    MixesLibraries(Compiler),
}

/// What a command may do on the way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    pub has_consent: bool,
    /// It runs the build, and so can give all of it one compiler.
    pub owns_build: bool,
    /// nvcc will judge each route.
    pub can_prove: bool,
}

/// A kind of build that still fails although plain nvcc works.
#[derive(Clone, Debug, PartialEq)]
pub enum Unreached {
    /// Those that name one of these, which are all the same compiler.
    Naming(Vec<Compiler>),
    /// PyTorch refuses this `CXX`, whatever nvcc does.
    PyTorch(Compiler, u32),
    /// Those that put the work of two gccs into one program.
    Mixing(Pair),
}

/// Two releases of gcc in one build.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub for_cuda: Compiler,
    pub for_others: Compiler,
    /// The shell names the first, in nvcc's variables or in CMake's.
    pub is_named: bool,
    /// The first is a substitute, whose script stops a compile that would give wrong values.
    pub is_guarded: bool,
}

impl Pair {
    /// gcc 16 changed `std::variant`. Earlier libraries differ only from C++20 on.
    pub fn breaks_cxx17(&self) -> bool {
        self.for_cuda.major.max(self.for_others.major) >= 16
    }
}

impl CompilerFacts {
    /// Those that may compile a project's plain C++ files. The first is the most likely.
    pub fn for_cxx_files(&self) -> impl Iterator<Item = &Compiler> {
        let is_cxx = |named: &&Compiler| {
            named.chosen.named_by == "CXX"
                || named.chosen.is_default() && !named.chosen.program.ends_with("cc")
        };
        self.builders.iter().filter(is_cxx)
    }
}

impl Unreached {
    pub fn pair(&self) -> Option<&Pair> {
        match self {
            Self::Mixing(pair) => Some(pair),
            _ => None,
        }
    }

    /// This shell is set up for such a build.
    pub fn is_foreseen(&self) -> bool {
        match self {
            Self::Naming(compilers) => compilers
                .iter()
                .any(|named| named.chosen.named_by == "CUDAHOSTCXX"),
            Self::PyTorch(..) => true,
            Self::Mixing(pair) => pair.breaks_cxx17(),
        }
    }

    pub fn builds(&self) -> String {
        let compilers = match self {
            Self::Naming(compilers) => compilers,
            Self::PyTorch(..) => {
                return "PyTorch extensions that are built through setup.py".to_owned();
            }
            Self::Mixing(pair) => {
                let dialect = if pair.breaks_cxx17() { "" } else { "C++20 " };
                let other = pair.for_others.label();
                return format!("{dialect}programs whose other C++ files {other} compiles");
            }
        };
        let name = |named: &Compiler| match named.chosen.is_default() {
            true => named
                .chosen
                .program
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string(),
            false => format!("${}", named.chosen.named_by),
        };
        let names = Vec::from_iter(compilers.iter().map(name)).join(" or ");
        let kinds = match compilers
            .iter()
            .all(|named| named.chosen.named_by == "CUDAHOSTCXX")
        {
            true => "CMake",
            false => {
                "a Makefile with -ccbin, CMake with a host compiler set, FindCUDA, Rust's cc crate or PyTorch with CC set"
            }
        };
        format!("builds that tell nvcc to use {names} (such as {kinds})")
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Naming(compilers) => compilers[0]
                .excess()
                .unwrap_or_else(|| format!("nvcc fails with {}", compilers[0].label())),
            Self::PyTorch(compiler, limit) => format!(
                "{} is too new for this PyTorch, which takes up to {limit}",
                compiler.label()
            ),
            Self::Mixing(pair) => {
                let effect = match (pair.is_guarded, pair.breaks_cxx17()) {
                    (true, false) => "nvcc stops at such a file",
                    (false, false) => {
                        "such a program can compute wrong values, as can any whose classes the two lay out differently"
                    }
                    (_, true) => "such a program can compute wrong values",
                };
                let used = pair.for_cuda.label();
                format!("nvcc uses {used}, and the two standard libraries disagree; {effect}")
            }
        }
    }
}
