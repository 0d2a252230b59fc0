//! Declarations, and how two sets of them disagree.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A function that is global or has C linkage. Name and parameter types identify it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    pub parameters: Vec<String>,
    pub specifier: Specifier,
    pub site: Site,
    /// The offset after the parameter list in the site's file, unless a macro generates the list.
    pub specifier_offset: Option<usize>,
    /// With macros expanded and attributes left out.
    pub text: String,
    pub has_body: bool,
    /// Only the host compiler sees it, in the last pass, and nvcc's own front end does not.
    pub is_for_host_only: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Specifier {
    Absent,
    NonThrowing,
    /// One that allows exceptions or hangs on an expression, as written.
    Other(String),
    /// What follows the parameter list where that is not C++, such as two specifiers.
    Malformed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub file: PathBuf,
    pub line: usize,
}

impl std::fmt::Display for Site {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file.display(), self.line)
    }
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    /// A declaration that has the specifier: libc's, or else one in CUDA's own headers.
    pub reference: Declaration,
    /// The name of the C library that it is from.
    pub libc: Option<String>,
    /// Some of CUDA's declarations have the specifier already.
    pub is_partly_fixed: bool,
    /// CUDA's declarations that lack it, in file order. Never empty.
    pub lacking: Vec<Declaration>,
    pub fails: Fails,
}

/// The builds that a mismatch stops. g++ forgives some, so an incomplete edit can go unnoticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Fails {
    pub with_gxx: bool,
    pub with_clang: bool,
    /// With g++ and a C library that lacks the function.
    pub on_older_libc: bool,
}

/// A fault that inserting cannot mend.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Damage {
    pub site: Site,
    pub cause: String,
    pub remedy: String,
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub mismatches: Vec<Mismatch>,
    pub damage: BTreeSet<Damage>,
}

impl Comparison {
    /// The builds that an incomplete earlier edit stops, if there is one.
    pub fn incomplete_edit(&self) -> Option<String> {
        let edited = || {
            self.mismatches
                .iter()
                .filter(|mismatch| mismatch.is_partly_fixed)
                .map(|mismatch| mismatch.fails)
        };
        edited().next()?;
        Some(match (edited().any(|fails| fails.with_clang), edited().any(|fails| fails.on_older_libc)) {
            _ if edited().any(|fails| fails.with_gxx) => "it fails on this glibc",
            (true, true) => "g++ accepts it here, but it fails with clang as host compiler and on an older glibc",
            (true, false) => "g++ accepts it here, but it fails with clang as host compiler",
            (false, _) => "it compiles here, but fails on an older glibc",
        }.to_owned())
    }

    /// Adds what a comparison with another C library found.
    pub fn merge(&mut self, other: Self) {
        self.damage.extend(other.damage);
        for mismatch in other.mismatches {
            let function = |mismatch: &Mismatch| {
                (
                    mismatch.reference.name.clone(),
                    mismatch.reference.parameters.clone(),
                )
            };
            if let Err(index) = self
                .mismatches
                .binary_search_by_key(&function(&mismatch), function)
            {
                self.mismatches.insert(index, mismatch);
            }
        }
    }

    /// Where `file` needs specifiers.
    pub fn offsets_in(&self, file: &Path) -> BTreeSet<usize> {
        let lacking = self
            .mismatches
            .iter()
            .flat_map(|mismatch| &mismatch.lacking);
        lacking
            .filter(|declaration| declaration.site.file == file)
            .filter_map(|declaration| declaration.specifier_offset)
            .collect()
    }
}
