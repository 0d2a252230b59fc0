//! `exec` and `env`: building on an overlay, with the toolkit untouched.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::context::{Context, forgives};
use super::plan;
use crate::error::{Error, Result};
use crate::host::nvcc_flags::{self, VARIABLE};
use crate::host::{self, Toolkit};
use crate::outcome::{Outcome, Status};
use crate::patch;
use crate::store;

pub fn run(context: &Context, words: &[OsString]) -> Result<Status> {
    let program = Path::new(&words[0]);
    let mut command = Command::new(program);
    command.args(&words[1..]);
    if let Some(flags) = new_flags(context, Some(program))? {
        command.env(VARIABLE, flags);
    }
    let error = command.exec();
    Err(Error::in_file(
        program,
        format!("cannot run this command: {error}"),
        "put the build command after `--`, as in `cuda-hdrfix exec -- make`",
    ))
}

pub fn print_environment(context: &Context) -> Result<Status> {
    let flags = new_flags(context, None)?;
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
fn new_flags(context: &Context, program: Option<&Path>) -> Result<Option<OsString>> {
    let overlay =
        match toolkit_of_build(context, program).and_then(|toolkit| overlay(context, &toolkit)) {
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
fn toolkit_of_build(context: &Context, program: Option<&Path>) -> Result<Toolkit> {
    if context.options.cuda.len() > 1 {
        return Err(Error::new(
            "a build can use the headers of only one toolkit",
            "give `--cuda` once",
        ));
    }
    let nvcc = program.filter(|program| program.ends_with("nvcc") && !context.toolkits_are_named());
    let (of_command, _) = host::named_toolkits(&context.root, nvcc.map(Path::to_owned).as_slice());
    let is_certain = !of_command.is_empty() || context.toolkits_are_named();
    let mut toolkits = if of_command.is_empty() {
        context.toolkits()?
    } else {
        of_command
    };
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
    let is_needed = !patch::changes(&headers, &fixed).is_empty();
    let overlay = is_needed
        .then(|| store::overlay_in(&store::user_cache()?, toolkit, &fixed))
        .transpose()?;
    context.reporter.record(&outcome);
    Ok(overlay)
}
