//! `exec` and `env`: building on an overlay, with the toolkit untouched.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::context::{Context, forgives};
use super::plan;
use crate::edit;
use crate::host::nvcc_flags::{self, VARIABLE};
use crate::host::{self};
use crate::model::{Error, Outcome, Result, Status, Toolkit};
use crate::store;

pub fn run(context: &Context, words: &[OsString]) -> Result<Status> {
    let program = Path::new(&words[0]);
    let mut command = Command::new(program);
    command.args(&words[1..]);
    let flags = new_flags(context, words)?;
    command.envs(flags.iter().map(|flags| (VARIABLE, flags)));
    let program = which::which(program)
        .map(|_| program)
        .map_err(|error| cannot_run(program, &error))?;
    context
        .reporter
        .environment(VARIABLE, flags.as_deref(), b"");
    context.reporter.finish();
    Err(cannot_run(program, &command.exec()))
}

fn cannot_run(program: &Path, error: &dyn std::fmt::Display) -> Error {
    Error::in_file(
        program,
        format!("cannot run this command: {error}"),
        "put the build command after `--`, as in `cuda-hdrfix exec -- make`",
    )
}

pub fn print_environment(context: &Context) -> Result<Status> {
    let flags = new_flags(context, &[])?;
    let line = match &flags {
        Some(flags) => {
            let quoted = shlex::bytes::try_quote(flags.as_bytes())
                .map_err(|error| Error::new(error, format!("correct {VARIABLE}")))?;
            [format!("export {VARIABLE}=").as_bytes(), &quoted, b"\n"].concat()
        }
        None => Vec::new(),
    };
    context
        .reporter
        .environment(VARIABLE, flags.as_deref(), &line);
    Ok(Status::Fine)
}

/// `None` if nvcc's flags can stay as they are.
fn new_flags(context: &Context, command: &[OsString]) -> Result<Option<OsString>> {
    let overlay =
        match toolkit_of_build(context, command).and_then(|toolkit| overlay(context, &toolkit)) {
            Err(error) if forgives(context.options, &error) => None,
            result => result?,
        };
    let current = host::variable(VARIABLE).unwrap_or_default();
    let mut flags = nvcc_flags::without_overlay(&current);
    if let Some(overlay) = overlay {
        flags = nvcc_flags::with_overlay(&flags, &overlay);
    } else if flags == current {
        return Ok(None);
    }
    Ok(Some(flags))
}

/// The flags reach every nvcc, so there can be only one overlay, and it must be that nvcc's.
fn toolkit_of_build(context: &Context, command: &[OsString]) -> Result<Toolkit> {
    if context.options.cuda.len() > 1 {
        return Err(Error::new(
            "a build can use the headers of only one toolkit",
            "give `--cuda` once",
        ));
    }
    let is_certain = context.toolkits_are_named();
    let may_tell = !is_certain && !command.is_empty() && context.root.is_live;
    if let Some(toolkit) = may_tell
        .then(|| host::build::toolkit_of(&context.root, command))
        .flatten()
    {
        return Ok(toolkit);
    }
    let mut toolkits = context.toolkits()?;
    let toolkit = toolkits.remove(0);
    if !is_certain
        && toolkits
            .iter()
            .any(|other| other.prefix() != toolkit.prefix())
    {
        context.reporter.note(&format!(
            "taking the build to use {}; name another toolkit with `--cuda`",
            toolkit.label()
        ));
    }
    Ok(toolkit)
}

fn overlay(context: &Context, toolkit: &Toolkit) -> Result<Option<PathBuf>> {
    let mut outcome = Outcome::new(toolkit);
    let (_, headers) = context.open(toolkit, false)?;
    plan::examine(context, &mut outcome, &headers)?;
    let fixed = if plan::is_left_alone(context, &outcome) {
        headers.clone()
    } else {
        plan::fix(context, &outcome, &headers)?
    };
    let is_needed = !edit::changes(&headers, &fixed).is_empty();
    let overlay = is_needed
        .then(|| store::cached_overlay(toolkit, &fixed, &release(context, toolkit)))
        .transpose()?;
    context.reporter.record(&outcome);
    Ok(overlay)
}

fn release(context: &Context, toolkit: &Toolkit) -> Vec<u32> {
    let stated = context
        .root
        .is_live
        .then(|| host::nvcc::release(&toolkit.nvcc()))
        .flatten();
    let of_headers = toolkit
        .version
        .iter()
        .flat_map(|version| version.split('.'));
    stated.unwrap_or_else(|| {
        of_headers
            .filter_map(|number| number.parse().ok())
            .collect()
    })
}
