//! `exec` and `env`: building on an overlay, with the toolkit untouched.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{Context, forgives};
use crate::host;
use crate::host::nvcc_flags::{self, VARIABLE};
use crate::model::{Effect, Error, Result, Status, Toolkit};
use crate::pipeline::{Destination, Goal, Job};

pub(super) fn run(context: &Context, words: &[OsString]) -> Result<Status> {
    let flags = new_flags(context, words)?;
    let cannot_run = |error: &dyn std::fmt::Display| {
        let help = "put the build command after `--`, as in `cuda-hdrfix exec -- make`";
        Error::in_file(
            words[0].as_ref(),
            format!("cannot run this command: {error}"),
            help,
        )
    };
    which::which(&words[0]).map_err(|error| cannot_run(&error))?;
    context
        .reporter
        .environment(VARIABLE, flags.as_deref(), b"");
    context.reporter.finish();
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .envs(flags.map(|flags| (VARIABLE, flags)));
    Err(cannot_run(&command.exec()))
}

pub(super) fn print_environment(context: &Context) -> Result<Status> {
    let flags = new_flags(context, &[])?;
    let quoted = flags
        .iter()
        .filter_map(|flags| shlex::bytes::try_quote(flags.as_bytes()).ok());
    let lines = quoted
        .flat_map(|quoted| [format!("export {VARIABLE}=").as_bytes(), &quoted, b"\n"].concat());
    context
        .reporter
        .environment(VARIABLE, flags.as_deref(), &lines.collect::<Vec<_>>());
    Ok(Status::Fine)
}

/// `None` if nvcc's flags can stay as they are.
fn new_flags(context: &Context, command: &[OsString]) -> Result<Option<OsString>> {
    let current = host::variable(VARIABLE).unwrap_or_default();
    let flags = nvcc_flags::without_overlay(&current);
    let toolkit = match toolkit_of_build(context, command) {
        Err(error) if forgives(context.options, &error) => {
            return Ok((flags != current).then_some(flags));
        }
        toolkit => toolkit?,
    };
    let goal = Goal::Mend {
        even_if_masked: context.toolkits_are_named(),
    };
    let verdict = context.verdict(
        &toolkit,
        Job {
            goal,
            proof: None,
            destination: Destination::Overlay,
        },
    );
    verdict.outcome.error().cloned().map_or(Ok(()), Err)?;
    context.reporter.record(&verdict);
    if let Effect::Overlay(folder) = verdict.outcome.effect() {
        return Ok(Some(nvcc_flags::with_overlay(&flags, folder)));
    }
    Ok((flags != current).then_some(flags))
}

/// The flags reach every nvcc, so there can be only one overlay, and it must be that nvcc's.
fn toolkit_of_build(context: &Context, command: &[OsString]) -> Result<Toolkit> {
    if context.options.cuda.len() > 1 {
        return Err(Error::new(
            "a build can use the headers of only one toolkit",
            "give `--cuda` once",
        ));
    }
    let (root, is_named) = (&context.pipeline.root, context.toolkits_are_named());
    if !is_named
        && !command.is_empty()
        && root.is_live
        && let Some(toolkit) = host::build::toolkit_of(root, command)
    {
        return Ok(toolkit);
    }
    let mut toolkits = context.toolkits()?;
    let toolkit = toolkits.remove(0);
    if !is_named
        && toolkits
            .iter()
            .any(|other| other.prefix() != toolkit.prefix())
    {
        let label = toolkit.label();
        context.reporter.note(&format!(
            "taking the build to use {label}; name another toolkit with `--cuda`"
        ));
    }
    Ok(toolkit)
}
