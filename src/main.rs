mod analysis;
mod cli;
mod commands;
mod declarations;
mod diagnose;
mod error;
mod host;
mod interrupt;
mod limits;
mod mismatch;
mod model;
mod outcome;
mod patch;
mod preprocess;
mod report;
#[cfg(test)]
mod seeded;
mod store;
mod text;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    ExitCode::from(commands::run(&cli::Cli::parse()) as u8)
}
