//! The `cuda-hdrfix` program. This library offers no interface: use the command line and its JSON.

// Each module may use only those above it, which a test checks.
mod model;

mod interrupt;
mod limits;
#[cfg(test)]
mod seeded;
mod text;

mod cpp;

mod analysis;
mod edit;

mod host;

mod fixes;
mod store;

mod pipeline;

mod advice;
mod diagnose;

mod cli;

mod report;

mod commands;

#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    commands::run(&clap::Parser::parse()).into()
}

/// For this project's fuzz targets and manual pages. It may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::analysis::{Analyst, Files};
    pub use crate::cli::Cli;
    pub use crate::edit::{History, PatchFile};
    pub use crate::model::{Arch, Header, LibcPlace, Result};
}
