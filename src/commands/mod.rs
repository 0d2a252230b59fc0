//! One file for each verb, and the steps that verbs share.

mod advice;
mod apply;
mod check;
mod context;
mod doctor;
mod exec;
mod explain;
mod generate;
mod patch_option;
mod plan;
mod revert;
mod verify;

use crate::cli::{Cli, Command};
use crate::model::{Error, Result, Status};
use crate::report::Reporter;
use context::{Context, forgives};

pub fn run(cli: &Cli) -> Status {
    let lists_findings = matches!(cli.command, Command::Doctor | Command::Explain { .. });
    let reporter = Reporter::new(&cli.options, lists_findings);
    let status = dispatch(cli, &reporter).unwrap_or_else(|error| {
        if forgives(&cli.options, &error) {
            reporter.note(&format!("nothing to do: {}", error.message));
            return Status::Fine;
        }
        reporter.error(&error);
        Status::Failed
    });
    reporter.finish().max(status)
}

fn dispatch(cli: &Cli, reporter: &Reporter) -> Result<Status> {
    refuse_programs_under_root(cli)?;
    let context = Context::new(cli, reporter)?;
    match &cli.command {
        Command::Check(verify) => check::run(&context, verify),
        Command::Apply(arguments) => apply::run(&context, arguments),
        Command::Revert(arguments) => revert::run(&context, arguments),
        Command::Generate { output } => generate::run(&context, output.as_deref()),
        Command::Exec { command } => exec::run(&context, command),
        Command::Env => exec::print_environment(&context),
        Command::Doctor => doctor::run(&context),
        Command::Explain { log } => explain::run(reporter, log.as_deref()),
    }
}

/// clap sees no conflict between a global option before the verb and a flag after it.
fn refuse_programs_under_root(cli: &Cli) -> Result<()> {
    let option = match &cli.command {
        _ if cli.options.root.is_none() => return Ok(()),
        _ if cli.options.ccbin.is_some() => "--ccbin",
        Command::Check(verify) | Command::Apply(crate::cli::Apply { verify, .. })
            if verify.verify =>
        {
            "--verify"
        }
        _ => return Ok(()),
    };
    Err(Error::new(
        format!("`{option}` runs a program, which `--root` rules out"),
        "leave out one of them, or run inside that system with chroot",
    ))
}
