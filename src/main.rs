mod analysis;
mod cli;
mod commands;
mod cpp;
mod diagnose;
mod edit;
mod fixes;
mod host;
mod interrupt;
mod limits;
mod model;
mod pipeline;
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
