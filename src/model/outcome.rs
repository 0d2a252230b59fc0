//! What a command found and did for one toolkit, as plain data for the reports.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Advice, Comparison, Error, Finding, LibcUsed, Toolkit};

/// The exit status. Over several toolkits, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    ProblemFound = 1,
    Failed = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum State {
    Compatible,
    Mismatched,
    Patched,
    /// Mismatched, but in a system include folder, where g++ lets that pass.
    Masked,
    /// Mismatched, but this environment has fixed headers from `exec` or `env` in front.
    Overlaid,
    /// This environment has another toolkit's fixed headers in front.
    Shadowed,
    Damaged,
    /// Has none of our insertions. It was not compared with a C library.
    Unpatched,
    /// There are no libc headers, and `--missing-ok` forgives that.
    Skipped,
    /// Could not be read or analysed.
    #[default]
    Unknown,
}

impl State {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug)]
pub struct Verification {
    pub nvcc: PathBuf,
    pub passed: bool,
    pub rolled_back: bool,
    pub output: String,
    pub findings: Vec<Finding>,
}

#[derive(Debug)]
pub struct Outcome {
    pub toolkit: Toolkit,
    pub libc: Option<LibcUsed>,
    pub cmake_libc: Option<LibcUsed>,
    /// When the command has ended.
    pub state: State,
    pub changed: bool,
    /// When the command began.
    pub comparison: Comparison,
    /// What `--dry-run` or `generate` made.
    pub patch: Option<Vec<u8>>,
    pub verification: Option<Verification>,
    pub warnings: Vec<String>,
    pub error: Option<Error>,
    pub next: Vec<Advice>,
}

impl Outcome {
    pub fn new(toolkit: &Toolkit) -> Self {
        Self {
            toolkit: toolkit.clone(),
            libc: None,
            cmake_libc: None,
            state: State::Unknown,
            changed: false,
            comparison: Comparison::default(),
            patch: None,
            verification: None,
            warnings: Vec::new(),
            error: None,
            next: Vec::new(),
        }
    }

    pub fn functions(&self) -> Vec<&str> {
        let names: BTreeSet<&str> = self
            .comparison
            .mismatches
            .iter()
            .map(|mismatch| mismatch.reference.name.as_str())
            .collect();
        names.into_iter().collect()
    }

    pub fn has_problem(&self) -> bool {
        matches!(
            self.state,
            State::Mismatched | State::Damaged | State::Shadowed
        ) || self
            .verification
            .as_ref()
            .is_some_and(|verification| !verification.passed)
    }
}
