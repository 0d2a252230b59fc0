//! `exec` and `env`: building on an overlay, with the toolkit untouched.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use super::{Context, forgives};
use crate::cli::{Consent, Shell};
use crate::fixes::{obstacle, route};
use crate::host::environment::{self, LIBRARY_VARIABLES, PYTORCH_WAIVER, Variables};
use crate::host::nvcc_flags::{APPENDED, VARIABLE};
use crate::host::{self, pytorch};
use crate::model::{
    BUILDER_VARIABLES, Done, Effect, Error, Family, Outcome, Result, Status, Toolkit,
};
use crate::pipeline::{Destination, Goal, Job};

pub(super) fn run(context: &Context, words: &[OsString], consent: &Consent) -> Result<Status> {
    let variables = variables(context, words, consent)?;
    let cannot_run = |error: &dyn Display| cannot_run(&words[0], error, "exec");
    let path = variables
        .get("PATH")
        .cloned()
        .flatten()
        .or_else(|| host::variable("PATH"));
    which::which_in(&words[0], path, ".").map_err(|error| cannot_run(&error))?;
    context.reporter.environment(&variables, None);
    context.reporter.finish();
    let mut command = Command::new(&words[0]);
    for (name, value) in variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Err(cannot_run(&command.args(&words[1..]).exec()))
}

pub(super) fn cannot_run(program: &OsStr, error: &dyn Display, verb: &str) -> Error {
    Error::in_file(
        program.as_ref(),
        format!("cannot run this command: {error}"),
        format!("put the build command after `--`, as in `cuda-hdrfix {verb} -- make`"),
    )
}

pub(super) fn print_environment(
    context: &Context,
    shell: Shell,
    consent: &Consent,
) -> Result<Status> {
    context
        .reporter
        .environment(&variables(context, &[], consent)?, Some(shell));
    Ok(Status::Fine)
}

/// Those that must change.
fn variables(context: &Context, command: &[OsString], consent: &Consent) -> Result<Variables> {
    let mut variables = context.withdrawn.clone();
    let done = match toolkit_of_build(context, command) {
        Err(error) if forgives(context.options, &error) => None,
        toolkit => prepare(context, &toolkit?, consent)?,
    };
    let Some(done) = done else {
        return Ok(variables);
    };
    let (root, toolkit) = (&context.pipeline.root, &done.survey.toolkit);
    let is_for_pytorch = context.check.request.may_run_python && pytorch::in_use(root).is_some();
    let needs_home = is_for_pytorch || toolkit.site_packages().is_some();
    variables.extend(environment::selecting(root, toolkit, needs_home));
    context.warn_of_other_releases(toolkit, is_for_pytorch);
    if host::clang::in_variable().is_some() {
        let note =
            "CUDACXX names clang, and only nvcc gets these fixes; for clang, run `cuda-hdrfix fix`";
        context.reporter.note(note);
    }
    let path = variables.get("PATH").cloned().flatten();
    let facts = &done.survey.compilers;
    let mut set = |name, value: OsString| drop(variables.insert(name, Some(value)));
    let joined = |parts: [Option<OsString>; 2], separator: &str| {
        Vec::from_iter(parts.into_iter().flatten()).join(separator.as_ref())
    };
    if let Effect::Overlay(overlay) = done.effect {
        let [first, last] = overlay
            .flags
            .map(|flags| Some(flags).filter(|flags| !flags.is_empty()));
        if first.is_some() {
            set(VARIABLE, joined([first, host::variable(VARIABLE)], " "));
        }
        if last.is_some() {
            set(APPENDED, joined([host::variable(APPENDED), last], " "));
        }
        let libraries = std::env::join_paths(&overlay.library_folders).ok();
        if let Some(libraries) = libraries.filter(|list| !list.is_empty()) {
            for name in LIBRARY_VARIABLES {
                set(
                    name,
                    joined([Some(libraries.clone()), host::variable(name)], ":"),
                );
            }
        }
        if let Some(folder) = overlay.compiler_folder {
            let rest = path.or_else(|| host::variable("PATH"));
            set("PATH", joined([Some(folder.clone().into()), rest], ":"));
            for name in BUILDER_VARIABLES {
                let named = facts
                    .builders
                    .iter()
                    .find(|named| named.chosen.named_by == name);
                if named.is_none_or(|named| named.family == Family::Gcc || named.is_past_limit()) {
                    let script = folder.join(if name == "CC" { "gcc" } else { "g++" });
                    set(name, with_compiler(host::variable(name), &script));
                }
            }
        }
    }
    if route::needs_pytorchs_waiver(&done.route, facts) {
        set(PYTORCH_WAIVER, "1".into());
    }
    Ok(variables)
}

/// A variable's value with `program` as its compiler. A cache before that and options after it stay.
fn with_compiler(value: Option<OsString>, program: &Path) -> OsString {
    let value = value
        .filter(|value| !Path::new(value).exists())
        .unwrap_or_default();
    let mut words = Vec::from_iter(
        value
            .as_bytes()
            .split(|byte| *byte == b' ')
            .map(OsStr::from_bytes),
    );
    let is_compiler = |word: &&mut &OsStr| !word.as_bytes().ends_with(b"ccache");
    match words.iter_mut().find(is_compiler) {
        Some(word) => *word = program.as_os_str(),
        None => words.push(program.as_os_str()),
    }
    words.join(" ".as_ref())
}

fn prepare(context: &Context, toolkit: &Toolkit, consent: &Consent) -> Result<Option<Done>> {
    let goal = Goal::Build {
        with: &[],
        allow_unsupported: consent.allow_unsupported_compiler,
        even_if_masked: context.toolkits_are_named(),
    };
    let job = Job {
        goal,
        destination: Destination::Overlay,
        ..context.check
    };
    let verdict = context.verdict(toolkit, job);
    verdict.outcome.error().cloned().map_or(Ok(()), Err)?;
    context.reporter.record(&verdict);
    let Outcome::Done(done) = verdict.outcome else {
        return Ok(None);
    };
    let facts = &done.survey.compilers;
    if let Some(compiler) = done
        .route
        .compiler
        .as_ref()
        .filter(|_| done.route.is_whole_build)
    {
        let (label, program) = (compiler.label(), compiler.chosen.program.display());
        context.reporter.note(&format!(
            "the whole build gets {label} ({program}) as gcc, g++, cc and c++"
        ));
    }
    let refused =
        obstacle::refused(facts).filter(|_| route::usable(facts, job.terms()).next().is_none());
    if let Some((excess, refused)) = refused.and_then(|refused| Some((refused.excess()?, refused)))
    {
        let way_out = if route::lacks_consent(facts, job.terms()) {
            ", or add --allow-unsupported-compiler"
        } else {
            ""
        };
        let reason = obstacle::reason(facts, job.terms(), &refused);
        context.reporter.note(&format!(
            "{excess}, and {reason}; use a supported one{way_out}"
        ));
    }
    Ok(Some(done))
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
    if !is_named && root.is_live {
        let of_build = (!command.is_empty()).then(|| host::build::toolkit_of(root, command));
        let of_build = of_build.flatten();
        if let Some(toolkit) = for_pytorch(context, command, of_build.as_ref()).or(of_build) {
            return Ok(toolkit);
        }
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
            "assuming that the build uses {label}; name another toolkit with `--cuda`"
        ));
    }
    Ok(toolkit)
}

/// One that the PyTorch in use takes, if it would refuse the usual one.
fn for_pytorch(
    context: &Context,
    command: &[OsString],
    usual: Option<&Toolkit>,
) -> Option<Toolkit> {
    let root = &context.pipeline.root;
    let is_open = context.check.request.may_run_python
        && (command.is_empty() || host::build::chosen_by(root, command).is_none());
    let wanted = is_open.then(|| pytorch::in_use(root))??.release;
    let all = context.toolkits().ok()?;
    if pytorch::best_toolkit(wanted, usual.or(all.first())).is_some() {
        return None;
    }
    let best = pytorch::best_toolkit(wanted, &all)?;
    let note = format!(
        "PyTorch is built for CUDA {wanted}, so the build gets {}",
        best.label()
    );
    context.reporter.note(&note);
    Some(best.clone())
}
