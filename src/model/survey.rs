//! What the first stages of the pipeline return: a toolkit as it is, and as it is to be.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{
    Change, Clang, Comparison, Compiler, CompilerFacts, Header, LibcUsed, Route, Site, State,
    Toolkit, Tree,
};

#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub toolkit: Toolkit,
    /// Those that any fix edits. The first is the manifest.
    pub files: Vec<Header>,
    /// What fixes have added, by its path from the toolkit's prefix.
    pub added: Tree,
    /// The fixes that it has already, besides the specifiers.
    pub present: BTreeSet<String>,
    pub layout: Layout,
    pub state: State,
    /// Those that builds use, plain nvcc's first. Empty if nothing was compared.
    pub libcs: Vec<LibcUsed>,
    pub comparison: Comparison,
    /// The macros that the headers, as they came, use as specifiers and never define for clang.
    pub undefined_specifiers: BTreeMap<String, Site>,
    pub compilers: CompilerFacts,
    /// The one that nvcc runs in this shell.
    pub compiler: Option<Compiler>,
    /// The C library's headers use aarch64's vector types.
    pub has_vector_types: bool,
    /// A supported gcc that nvcc may run has `__builtin_ia32_ldtilecfg` in its headers.
    pub has_tile_builtins: bool,
    /// Those that may compile CUDA files with this toolkit. The one in `CUDACXX` is first.
    pub clangs: Vec<Clang>,
    pub needs: Vec<Need>,
    /// For a twin that no longer stands for its toolkit: why not.
    pub staleness: Option<String>,
    pub warnings: Vec<String>,
}

/// How a toolkit's programs and libraries are arranged.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// For the files that fixes add, from the prefix. It lies beside `nvcc.profile`, if there is one.
    pub own_folder: Option<PathBuf>,
    /// nvcc finds the headers from the path that it is called by, so a tree of links can stand in.
    pub is_relocatable: bool,
    /// The links that the linker would look for, and that the toolkit came without.
    pub link_names: Tree,
    /// nvcc's own library path leads nowhere.
    pub cannot_link: bool,
    /// From the prefix: the program that `bin/nvcc` starts, where that lies elsewhere, as Debian's does.
    pub real_nvcc: Option<PathBuf>,
    /// From the prefix: where Debian's package has a `gcc` script that looks for a supported compiler.
    pub gcc_wrapper_folder: Option<PathBuf>,
    /// From the prefix: the added scripts that have lost their execute bit.
    pub unrunnable: BTreeSet<PathBuf>,
    pub gcc_limit: Option<u32>,
    pub clang_limit: Option<u32>,
    /// Some packages delete the `#error` behind the limit.
    pub is_limit_enforced: bool,
}

/// A fix that a toolkit lacks, and why it needs it.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Need {
    pub fix: &'static str,
    pub reason: String,
    /// The id of the finding that its absence gives, if any.
    #[serde(skip)]
    pub finding: Option<&'static str>,
    /// The compilers that are in use build without it.
    #[serde(skip)]
    pub is_masked: bool,
    /// Plain `apply` meets it.
    #[serde(skip)]
    pub is_basic: bool,
    /// The toolkit has the fix, but not whole, or not as it is made today.
    #[serde(skip)]
    pub is_outdated: bool,
}

/// A fix that was made, and what it changed.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Made {
    pub fix: &'static str,
    pub change: String,
}

/// Something that nvcc must be told of. Each path is from the toolkit's prefix.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// The added scripts in this folder come before the programs that nvcc would run.
    Scripts(PathBuf),
    SpecFile(PathBuf),
    LibraryFolder(PathBuf),
}

#[derive(Debug, Default)]
pub struct Plan {
    pub files: Vec<Header>,
    pub added: Tree,
    /// From the survey's files and additions to these.
    pub changes: Vec<Change>,
    pub made: Vec<Made>,
    /// What the edited `nvcc.profile` and the links say, for an overlay, which has neither.
    pub settings: Vec<Setting>,
    pub route: Route,
    pub state: State,
    pub warnings: Vec<String>,
}

impl Plan {
    /// The header whose stamp names each fix, as in the survey.
    pub fn manifest(&self) -> &Header {
        &self.files[0]
    }
}

impl Survey {
    /// The one header that every toolkit has. Its stamp names each fix, and all that was added.
    pub fn manifest(&self) -> &Header {
        &self.files[0]
    }

    /// As pip's toolkits do, so that `-lcudart` finds nothing.
    pub fn lacks_link_names(&self) -> bool {
        let mut names = self.layout.link_names.keys();
        names.any(|name| !self.added.contains_key(name))
    }

    /// The one that `CUDACXX` names.
    pub fn named_clang(&self) -> Option<&Clang> {
        self.clangs.first().filter(|clang| clang.is_named())
    }

    pub fn functions(&self) -> Vec<&str> {
        let names = self
            .comparison
            .mismatches
            .iter()
            .map(|mismatch| mismatch.reference.name.as_str());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }
}
