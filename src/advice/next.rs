//! The steps after each way in which the pipeline can end.

use super::action::{Action, Flag, Step, Verb};
use super::subject::{Subject, consent, flag};
use crate::fixes;
use crate::model::{Done, Effect, ErrorKind, Outcome, State};
use crate::pipeline::{Destination, Goal};

impl Subject<'_> {
    pub(super) fn after(&self, outcome: &Outcome) -> Vec<Step> {
        match (outcome, outcome.effect()) {
            (Outcome::Refused(.., error), _) => self.after_refusal(error.kind),
            _ if outcome
                .error()
                .is_some_and(|error| error.kind == ErrorKind::NoCompiler) =>
            {
                self.to_a_compiler()
            }
            (_, Effect::Generated(..)) => Vec::new(),
            (_, Effect::Twin(folder, _)) => {
                let purpose = match self.surveys[0].named_clang() {
                    Some(_) => {
                        "to build with it (outside CMake, also give clang that folder as --cuda-path)"
                    }
                    None => "to build with it",
                };
                let select = Step::new(purpose, [self.adviser.select(folder)]);
                [vec![select], self.to_reach(outcome.unreached())].concat()
            }
            _ if outcome.state() == State::Shadowed => {
                let env = self.run(Verb::Env, Vec::new(), false);
                vec![Step::new("set this shell up for this toolkit", [env])]
            }
            _ if outcome.state() == State::Stale => Vec::from_iter(self.for_stale_twin()),
            _ => {
                let mut open = outcome.needs().iter().filter(|need| !need.is_masked);
                let prefers_fix = self.adviser.is_after_a_build() || self.is_in_store();
                let for_headers = self.for_headers(outcome);
                if !open.any(|need| !need.is_basic || prefers_fix) {
                    return [self.to_reach(outcome.unreached()), for_headers].concat();
                }
                // Someone who is after a build gains nothing by `apply` while the compiler is refused.
                let is_enough = outcome.needs().iter().all(|need| need.is_basic);
                let is_useful =
                    !self.is_in_store() && (is_enough || !self.adviser.is_after_a_build());
                let apply = for_headers.into_iter().take(is_useful.into());
                self.to_a_build().into_iter().chain(apply).collect()
            }
        }
    }

    fn for_headers(&self, outcome: &Outcome) -> Vec<Step> {
        let is_reverting = matches!(
            self.adviser.job.goal,
            Goal::Revert { .. } | Goal::RevertPatch(_)
        );
        let writing = |purpose: &str, verb| {
            Step::new(purpose, [self.run(verb, Vec::new(), self.needs_sudo())])
        };
        let is_written = matches!(outcome.effect(), Effect::Written(_));
        let is_checked = matches!(outcome, Outcome::Checked(..));
        let fell_short = matches!(
            outcome,
            Outcome::Done(Done {
                proof: None,
                shortfall: Some(_),
                ..
            })
        );
        match outcome.state() {
            _ if is_written && is_reverting => Vec::from_iter(self.after_revert()),
            State::Patched if is_written && outcome.error().is_none() => {
                vec![writing("to undo this", Verb::Revert)]
            }
            State::Mismatched if is_checked || fell_short => {
                let purpose = "patch the headers (add --dry-run to see the change first)";
                let exec = self.through_exec().filter(|_| !self.is_writable());
                [writing(purpose, Verb::Apply)]
                    .into_iter()
                    .chain(exec)
                    .collect()
            }
            State::NvccOnly if is_checked => {
                vec![writing("patch the headers for clang", Verb::Apply)]
            }
            State::Outdated if is_checked => {
                vec![writing("bring its fixes up to date", Verb::Apply)]
            }
            State::Masked if matches!(outcome.effect(), Effect::Nothing) => {
                vec![writing(
                    "if you build with clang as host compiler, patch it anyway",
                    Verb::Apply,
                )]
            }
            _ => Vec::new(),
        }
    }

    /// CMake caches the path of the g++ that nvcc links with, which may have been an added script.
    fn after_revert(&self) -> Option<Step> {
        let purpose = "a CMake folder that was configured meanwhile must find its compilers again; in that folder, run";
        let forget = Action::Text("rm -r CMakeFiles/[0-9]* && cmake .".to_owned());
        fixes::has_linker(&self.surveys[0].added).then(|| Step::new(purpose, [forget]))
    }

    fn after_refusal(&self, kind: ErrorKind) -> Vec<Step> {
        let when = match kind {
            ErrorKind::Denied => "with root",
            ErrorKind::ReadOnly => "once it is writable, with root",
            ErrorKind::EditedSince => {
                let purpose = "or remove only what cuda-hdrfix inserted, and keep the edits";
                let revert = self.run(Verb::Revert, vec![("--force", None)], self.needs_sudo());
                return vec![Step::new(purpose, [revert])];
            }
            ErrorKind::NoCompiler => return self.to_a_compiler(),
            ErrorKind::NoBuild => return Vec::from_iter(self.to_an_untried_gcc()),
            _ => return Vec::new(),
        };
        let (verb, flags) = self.typed_again();
        let again = Step::new(when, [self.run(verb, flags, true)]);
        match self.adviser.job.goal {
            _ if matches!(self.adviser.job.destination, Destination::Twin(_)) => Vec::new(),
            Goal::Revert { .. } | Goal::RevertPatch(_) => vec![again],
            _ if self.is_in_store() => self
                .to_a_build()
                .into_iter()
                .chain(self.through_exec())
                .collect(),
            Goal::Build { .. } if self.needs_twin() => self.to_a_build(),
            Goal::Build { .. } => vec![again],
            _ => [again].into_iter().chain(self.through_exec()).collect(),
        }
    }

    fn typed_again(&self) -> (Verb, Vec<Flag>) {
        let with = self.adviser.job.goal.with().iter();
        let with = Vec::from_iter(with.map(|fix| flag("--with", fix.id)));
        match self.adviser.job.goal {
            Goal::Check => (Verb::Check, Vec::new()),
            Goal::Mend { .. } => (Verb::Apply, with),
            Goal::Build { .. } => (Verb::Fix, [self.consent(), with].concat()),
            Goal::Revert { force } => (
                Verb::Revert,
                Vec::from_iter(force.then_some(("--force", None))),
            ),
            Goal::ApplyPatch(patch) => (Verb::Apply, vec![flag("--patch", &patch.path)]),
            Goal::RevertPatch(patch) => (Verb::Revert, vec![flag("--patch", &patch.path)]),
        }
    }

    pub(super) fn for_stale_twin(&self) -> Option<Step> {
        let (twin, original) = self.twin_and_original()?;
        let needs_consent =
            fixes::needs_consent(self.surveys[0].present.iter().map(String::as_str));
        Some(match original.exists() {
            true => Step::new("make it again", self.fix(consent(needs_consent))),
            false => Step::say(format!(
                "install that toolkit again, or delete {} and make a fixed copy of another",
                twin.display()
            )),
        })
    }

    pub(super) fn through_exec(&self) -> Option<Step> {
        let purpose = "or leave the toolkit as it is, and build through exec";
        (self.surveys.len() == 1).then(|| Step::new(purpose, [self.exec(Vec::new())]))
    }
}
