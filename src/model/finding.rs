//! A cause of failure, and what to do about it.

use std::path::PathBuf;

use super::{Cure, Install};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding<Fix = Advice> {
    pub id: &'static str,
    pub title: &'static str,
    pub is_certain: bool,
    pub evidence: Vec<Evidence>,
    pub cause: String,
    pub fixes: Vec<Fix>,
}

/// A finding whose cures have yet to be turned into commands for this machine.
#[derive(Clone, Debug)]
pub struct Cause {
    pub finding: Finding<Cure>,
    pub scene: Scene,
    /// The message says only that a builder's test of nvcc failed.
    pub is_vague: bool,
}

/// What one message and its own command show of the build.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub toolkit: Option<Install>,
    /// The build used that toolkit. Otherwise it is only the one that a build here would use.
    pub is_known: bool,
    /// The toolkit of the nvcc that ran, which need not be that of the headers.
    pub nvcc: Option<Install>,
    /// Each toolkit that they name.
    pub named: Vec<Install>,
    pub sysroot: Option<PathBuf>,
    /// The build gives nvcc a host compiler of its own choosing.
    pub names_compiler: bool,
}

impl Scene {
    pub fn of(toolkit: Install) -> Self {
        Self {
            toolkit: Some(toolkit),
            is_known: true,
            ..Self::default()
        }
    }

    /// The toolkit, if it is on this machine.
    pub fn here(&self) -> Option<&Install> {
        self.toolkit.as_ref().filter(|install| install.is_here)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// A further log, which the first one names.
    pub file: Option<PathBuf>,
    /// In the log. Facts about the set-up have none.
    pub line: Option<usize>,
    pub text: String,
}

impl Evidence {
    pub fn fact(text: String) -> Self {
        Self {
            file: None,
            line: None,
            text,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub advice: String,
    pub command: Option<String>,
    /// An earlier finding of the same report has this command too.
    pub is_repeat: bool,
}

impl std::fmt::Display for Advice {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.advice)?;
        self.command
            .iter()
            .try_for_each(|command| write!(formatter, ": {command}"))
    }
}

/// Why a build that nothing explains has failed, as far as is known.
#[derive(Debug, Default)]
pub struct Unexplained {
    pub first_error: Option<Evidence>,
    /// Whether the set-up passed `doctor`'s trials, if they were run.
    pub is_ready: Option<bool>,
    pub next: Vec<Advice>,
}
