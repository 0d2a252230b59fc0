//! The commands that a report tells the user to run next.

use std::path::Path;

use crate::cli::Options;
use crate::model::{Advice, Effect, ErrorKind, LibcSource, Outcome, State, Survey};
use crate::pipeline::{Goal, Job};
use crate::store;
use crate::text::quote;

/// For several outcomes, the advice for the first that has any, which also names the toolkits of
/// the others that ended alike.
pub fn next(options: &Options, job: Job, outcomes: &[&Outcome]) -> Vec<Advice> {
    let situation = |outcome: &Outcome| {
        (
            outcome.state(),
            outcome.has_changed(),
            outcome.error().map(|error| error.kind),
        )
    };
    let mut outcomes = outcomes.to_vec();
    outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.status()));
    let mut all = outcomes.iter().map(|outcome| {
        let alike = outcomes
            .iter()
            .filter(|other| situation(other) == situation(outcome));
        let surveys = alike.filter_map(|other| other.survey()).collect();
        Commands { options, surveys }.after(job, outcome)
    });
    all.find(|advice| !advice.is_empty()).unwrap_or_default()
}

struct Commands<'a> {
    options: &'a Options,
    surveys: Vec<&'a Survey>,
}

impl Commands<'_> {
    fn after(&self, job: Job, outcome: &Outcome) -> Vec<Advice> {
        let writing = |advice: &str, verb| Advice::run(advice, self.line(verb, self.needs_sudo()));
        let exec = Advice::run(
            "or leave the toolkit as it is, and build through exec",
            self.line("exec", false) + " -- make",
        );
        let exec = Some(exec).filter(|_| self.surveys.len() == 1);
        let is_reverting = matches!(job.goal, Goal::Revert { .. } | Goal::RevertPatch(_));
        let (first, second) = match (outcome, outcome.state()) {
            (Outcome::Refused(.., error), _) => match error.kind {
                ErrorKind::Denied | ErrorKind::ReadOnly => {
                    let when = if error.kind == ErrorKind::Denied {
                        ""
                    } else {
                        "once it is writable, "
                    };
                    let again = self.line(&verb_of(job.goal), true);
                    (
                        Advice::run(format!("{when}with root"), again),
                        exec.filter(|_| !is_reverting),
                    )
                }
                ErrorKind::EditedSince => (
                    writing(
                        "or remove only what cuda-hdrfix inserted, and keep the edits",
                        "revert --force",
                    ),
                    None,
                ),
                _ => return Vec::new(),
            },
            (Outcome::Done(_, _, Effect::Written(_), None), State::Patched) if !is_reverting => {
                (writing("to undo this", "revert"), None)
            }
            (Outcome::Checked(..) | Outcome::Done(_, None, _, Some(_)), State::Mismatched) => (
                writing(
                    "patch the headers (add --dry-run to see the change first)",
                    "apply",
                ),
                exec.filter(|_| !self.is_writable()),
            ),
            (Outcome::Checked(..) | Outcome::Done(_, _, Effect::Nothing, _), State::Masked) => (
                writing(
                    "if you build with clang as host compiler, patch it by name",
                    "apply",
                ),
                None,
            ),
            (_, State::Shadowed) => {
                let command = format!("eval \"$({})\"", self.line("env", false));
                (
                    Advice::run("set this shell up for this toolkit", command),
                    None,
                )
            }
            _ => return Vec::new(),
        };
        [first].into_iter().chain(second).collect()
    }

    fn is_writable(&self) -> bool {
        self.surveys
            .iter()
            .all(|survey| store::is_writable(&survey.toolkit.crt))
    }

    fn needs_sudo(&self) -> bool {
        !self.is_writable() && !rustix::process::geteuid().is_root()
    }

    /// `cuda-hdrfix VERB`, with all that the environment decided spelled out, because sudo drops
    /// the environment and has its own PATH.
    fn line(&self, verb: &str, with_sudo: bool) -> String {
        let program = std::env::current_exe()
            .ok()
            .filter(|program| with_sudo && !program.starts_with("/usr/bin"));
        let sudo = if with_sudo { "sudo " } else { "" };
        let mut options: Vec<(&str, &Path)> =
            Vec::from_iter(self.options.root.as_deref().map(|root| ("--root", root)));
        let toolkits = self
            .surveys
            .iter()
            .take(if verb == "env" { 1 } else { usize::MAX });
        options.extend(toolkits.map(|survey| ("--cuda", &*survey.toolkit.include_dir)));
        // A patch for the newest C library serves the others too.
        let libcs = self
            .surveys
            .iter()
            .flat_map(|survey| &survey.libcs)
            .filter(|_| !verb.starts_with("revert"));
        options.extend(
            libcs
                .rev()
                .max_by_key(|libc| &libc.version)
                .and_then(|libc| match &libc.source {
                    LibcSource::Sysroot(folder) => Some(("--sysroot", &**folder)),
                    LibcSource::Compiler(compiler) => Some(
                        compiler
                            .sysroot()
                            .map_or(("--ccbin", &*compiler.program), |folder| {
                                ("--sysroot", folder)
                            }),
                    ),
                    _ => None,
                }),
        );
        let options: String = options
            .iter()
            .map(|(name, path)| format!(" {name} {}", quote(path)))
            .collect();
        format!(
            "{sudo}{} {verb}{options}",
            program.map_or("cuda-hdrfix".to_owned(), quote)
        )
    }
}

/// As it would be typed again.
fn verb_of(goal: Goal) -> String {
    match goal {
        Goal::Check | Goal::Mend { .. } => "apply".to_owned(),
        Goal::Revert { force: false } => "revert".to_owned(),
        Goal::Revert { force: true } => "revert --force".to_owned(),
        Goal::ApplyPatch(patch) => format!("apply --patch {}", quote(&patch.path)),
        Goal::RevertPatch(patch) => format!("revert --patch {}", quote(&patch.path)),
    }
}
