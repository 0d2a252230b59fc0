//! What the first stages of the pipeline return: a toolkit as it is, and as it is to be.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Change, Comparison, Compiler, Header, LibcUsed, State, Toolkit, Tree};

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
    pub compiler: Option<Compiler>,
    /// If that compiler is not nvcc's default, and is to become it.
    pub new_default: Option<NewDefault>,
    /// The C library's headers use aarch64's vector types.
    pub has_vector_types: bool,
    pub needs: Vec<Need>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewDefault {
    /// The user's choice.
    Named,
    /// An older release of the default one.
    Substitute,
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
    pub gcc_limit: Option<u32>,
    /// Some packages delete the `#error` behind the limit.
    pub is_limit_enforced: bool,
}

/// A fix that a toolkit lacks, and why it needs it.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Need {
    pub fix: &'static str,
    pub reason: String,
}

/// A fix that was made, and what it changed.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Made {
    pub fix: &'static str,
    pub change: String,
}

/// Something that nvcc must be told of. Each path is from the toolkit's prefix.
#[derive(Clone, Debug)]
pub enum Setting {
    CompilerFolder(PathBuf),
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
    pub state: State,
    pub warnings: Vec<String>,
}

impl Survey {
    /// The one header that every toolkit has. Its stamp names each fix, and all that was added.
    pub fn manifest(&self) -> &Header {
        &self.files[0]
    }

    pub fn needs(&self, fix: &str) -> bool {
        self.needs.iter().any(|need| need.fix == fix)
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
