//! The commands that a report tells the user to run next.

use std::path::Path;

use super::context::Context;
use crate::model::{Advice, Error, ErrorKind, LibcSource, Toolkit};
use crate::store;
use crate::text::quote;

/// `cuda-hdrfix VERB` for this toolkit, with all that the environment decided spelled out,
/// because sudo drops the environment.
fn command(context: &Context, verb: &str, toolkit: &Toolkit, with_sudo: bool) -> String {
    let option = |name: &str, path: &Path| format!(" {name} {}", quote(path));
    // sudo has its own PATH too.
    let program = std::env::current_exe()
        .ok()
        .filter(|program| with_sudo && !program.starts_with("/usr/bin"));
    let mut command = format!(
        "{}{} {verb}",
        if with_sudo { "sudo " } else { "" },
        program.map_or("cuda-hdrfix".to_owned(), quote)
    );
    command.extend(
        context
            .options
            .root
            .iter()
            .map(|root| option("--root", root)),
    );
    command += &option("--cuda", &toolkit.include_dir);
    if !verb.starts_with("revert") && !verb.contains("--patch") {
        match &context.newest_libc(toolkit) {
            Ok(LibcSource::Sysroot(folder)) => command += &option("--sysroot", folder),
            Ok(LibcSource::Compiler(compiler)) => match compiler.sysroot() {
                Some(folder) => command += &option("--sysroot", folder),
                None => command += &option("--ccbin", &compiler.program),
            },
            _ => {}
        }
    }
    command
}

/// The command for a verb that writes to the toolkit.
pub fn writing(context: &Context, verb: &str, toolkit: &Toolkit) -> String {
    command(
        context,
        verb,
        toolkit,
        !store::is_writable(&toolkit.crt) && !rustix::process::geteuid().is_root(),
    )
}

fn build_without_writing(context: &Context, toolkit: &Toolkit) -> Advice {
    Advice::run(
        "or leave the toolkit as it is, and build through exec",
        command(context, "exec", toolkit, false) + " -- make",
    )
}

pub fn how_to_patch(context: &Context, toolkit: &Toolkit) -> Vec<Advice> {
    let mut fixes = vec![Advice::run(
        "patch the headers (add --dry-run to see the change first)",
        writing(context, "apply", toolkit),
    )];
    if !store::is_writable(&toolkit.crt) {
        fixes.push(build_without_writing(context, toolkit));
    }
    fixes
}

pub fn when_masked(context: &Context, toolkit: &Toolkit) -> Vec<Advice> {
    vec![Advice::run(
        "if you build with clang as host compiler, patch it by name",
        writing(context, "apply", toolkit),
    )]
}

pub fn when_shadowed(context: &Context, toolkit: &Toolkit) -> Vec<Advice> {
    vec![Advice::run(
        "set this shell up for this toolkit",
        format!("eval \"$({})\"", command(context, "env", toolkit, false)),
    )]
}

/// What to try after `verb` has failed to write.
pub fn after_write_error(
    context: &Context,
    verb: &str,
    toolkit: &Toolkit,
    error: &Error,
) -> Vec<Advice> {
    let mut fixes = Vec::new();
    if matches!(error.kind, ErrorKind::Denied | ErrorKind::ReadOnly) {
        let advice = if error.kind == ErrorKind::Denied {
            "with root"
        } else {
            "once it is writable, with root"
        };
        fixes.push(Advice::run(advice, command(context, verb, toolkit, true)));
        fixes.extend(
            verb.starts_with("apply")
                .then(|| build_without_writing(context, toolkit)),
        );
    }
    fixes
}
