//! The one error type: what went wrong, and what to do next.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub help: Vec<String>,
}

/// The failures that a caller treats differently from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// No toolkit or no libc headers, which `--missing-ok` forgives.
    Missing,
    /// The user lacks permission, so `sudo` would help.
    Denied,
    ReadOnly,
    /// No compiler that the toolkit supports is installed.
    NoCompiler,
    /// nvcc fails with a compiler that the toolkit supports.
    NoBuild,
    /// A file was edited after patching, which `revert --force` accepts.
    EditedSince,
    Other,
}

impl Error {
    pub fn new(message: impl Display, help: impl Display) -> Self {
        Self {
            kind: ErrorKind::Other,
            message: message.to_string(),
            help: vec![help.to_string()],
        }
    }

    pub fn in_file(path: &Path, cause: impl Display, help: impl Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()), help)
    }

    pub fn at_line(path: &Path, line: usize, cause: impl Display, help: impl Display) -> Self {
        Self::new(format!("{}:{line}: {cause}", path.display()), help)
    }

    pub fn no_thread(error: std::io::Error) -> Self {
        Self::new(
            format!("cannot start a thread: {error}"),
            "raise the limit on processes, then run the command again",
        )
    }

    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub fn with_help(mut self, help: impl Display) -> Self {
        self.help.push(help.to_string());
        self
    }
}

/// The next step for any header that is not fit to read.
pub const REINSTALL: &str =
    "restore this file, for example by reinstalling the package it came from";
