//! The commands that a report tells the user to run next.

use super::Context;
use super::command_line::{Commands, selecting};
use crate::fixes::advice::{self, CONSENT, Verbs};
use crate::fixes::{self, route};
use crate::host::{environment::PYTORCH_WAIVER, machine};
use crate::model::{Advice, Done, Effect, ErrorKind, Outcome, Pair, State, Terms, Unreached};
use crate::pipeline::{Destination, Goal, Job};
use crate::text::quote;

/// For several outcomes, the advice for the worst that has any, which also names the toolkits of
/// the others that ended alike.
pub(super) fn next(context: &Context, job: Job, outcomes: &[&Outcome]) -> Vec<Advice> {
    let situation = |outcome: &Outcome| {
        (
            outcome.state(),
            outcome.has_changed(),
            outcome.error().map(|error| error.kind),
        )
    };
    let mut outcomes = outcomes.to_vec();
    outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.status()));
    let mut all = outcomes
        .iter()
        .filter(|outcome| outcome.survey().is_some())
        .map(|outcome| {
            let alike = outcomes
                .iter()
                .filter(|other| situation(other) == situation(outcome));
            let surveys = alike.filter_map(|other| other.survey()).collect();
            Commands {
                context,
                job,
                surveys,
            }
            .after(outcome)
        });
    all.find(|advice| !advice.is_empty()).unwrap_or_default()
}

impl Commands<'_> {
    fn after(&self, outcome: &Outcome) -> Vec<Advice> {
        match outcome {
            Outcome::Refused(.., error) => self.after_refusal(error.kind),
            Outcome::Done(Done {
                shortfall: Some(error),
                ..
            }) if error.kind == ErrorKind::NoCompiler => self.to_a_compiler(),
            Outcome::Done(Done {
                effect: Effect::Generated(..),
                ..
            }) => Vec::new(),
            Outcome::Done(Done {
                effect: Effect::Twin(folder, _),
                ..
            }) => {
                let select = Advice::run("to build with it", selecting(&quote(folder)));
                [vec![select], self.to_reach(outcome.unreached())].concat()
            }
            _ if outcome.state() == State::Shadowed => {
                vec![Advice::run(
                    "set this shell up for this toolkit",
                    format!("eval \"$({})\"", self.line("env", false)),
                )]
            }
            _ if outcome.state() == State::Stale => self.for_stale_twin(),
            _ => {
                let mut open = outcome.needs().iter().filter(|need| !need.is_masked);
                let is_fix_due = open
                    .any(|need| !need.is_basic || self.context.prefers_fix || self.is_in_store());
                let for_headers = self.for_headers(outcome);
                match is_fix_due {
                    true => self
                        .to_a_build()
                        .into_iter()
                        .chain(
                            for_headers
                                .into_iter()
                                .take(1)
                                .filter(|_| !self.is_in_store()),
                        )
                        .collect(),
                    false => [self.to_reach(outcome.unreached()), for_headers].concat(),
                }
            }
        }
    }

    fn for_headers(&self, outcome: &Outcome) -> Vec<Advice> {
        let is_reverting = matches!(self.job.goal, Goal::Revert { .. } | Goal::RevertPatch(_));
        let writing = |advice: &str, verb| Advice::run(advice, self.line(verb, self.needs_sudo()));
        match (outcome, outcome.state()) {
            (
                Outcome::Done(Done {
                    effect: Effect::Written(_),
                    shortfall: None,
                    ..
                }),
                State::Patched,
            ) if !is_reverting => {
                vec![writing("to undo this", "revert")]
            }
            (
                Outcome::Done(
                    done @ Done {
                        effect: Effect::Written(_),
                        ..
                    },
                ),
                _,
            ) if is_reverting => Vec::from_iter(advice::after_revert(&done.survey)),
            (
                Outcome::Checked(..)
                | Outcome::Done(Done {
                    proof: None,
                    shortfall: Some(_),
                    ..
                }),
                State::Mismatched,
            ) => {
                let apply = writing(
                    "patch the headers (add --dry-run to see the change first)",
                    "apply",
                );
                [apply]
                    .into_iter()
                    .chain(self.through_exec().filter(|_| !self.is_writable()))
                    .collect()
            }
            (Outcome::Checked(..), State::Outdated) => {
                vec![writing("bring its fixes up to date", "apply")]
            }
            (
                Outcome::Checked(..)
                | Outcome::Done(Done {
                    effect: Effect::Nothing,
                    ..
                }),
                State::Masked,
            ) => {
                vec![writing(
                    "if you build with clang as host compiler, patch it by name",
                    "apply",
                )]
            }
            _ => Vec::new(),
        }
    }

    /// The first of these makes nvcc build.
    pub(super) fn to_a_build(&self) -> Vec<Advice> {
        let terms = Terms {
            can_prove: true,
            ..self.job.terms()
        };
        let is_blocked = route::usable(&self.surveys[0].compilers, terms)
            .next()
            .is_none();
        match self.context.options.root {
            Some(_) if !self.is_in_store() => {
                let consent = fixes::consent_for(self.surveys[0].needs.iter().map(|need| need.fix));
                vec![Advice::run(
                    "to make nvcc build, run this inside that system",
                    format!("cuda-hdrfix fix{consent}"),
                )]
            }
            _ if is_blocked => self.to_a_compiler(),
            _ if self.needs_twin() => {
                let twin = Advice::run(
                    "make a fixed twin of the toolkit, which needs no root, and use it",
                    self.fix(self.consent()),
                );
                [twin]
                    .into_iter()
                    .chain(self.with_root(&format!("fix{}", self.consent())))
                    .collect()
            }
            _ => vec![Advice::run(
                "make nvcc build, and prove it",
                self.fix(self.consent()),
            )],
        }
    }

    /// The blocked routes, each with the step that opens it.
    fn to_a_compiler(&self) -> Vec<Advice> {
        let terms = Terms {
            can_prove: true,
            ..self.job.terms()
        };
        let system = machine::distribution(&self.context.pipeline.root);
        let Some(cures) = advice::cures(&self.surveys[0].compilers, terms, system, self) else {
            return Vec::new();
        };
        // Only `fix` itself leads with a package: elsewhere the first command must work as things are.
        let may_install = !self.needs_twin() || cures.bridge.is_none();
        let supported = cures
            .at_hand
            .or(cures.by_installing.filter(|_| may_install));
        let is_supported_first = cures.is_lasting && matches!(self.job.goal, Goal::Build { .. });
        let as_root = cures
            .bridge
            .as_ref()
            .and_then(|_| self.with_root(&format!("fix{CONSENT}")));
        let ways = if is_supported_first {
            [supported, cures.bridge]
        } else {
            [cures.bridge, supported]
        };
        let mut ways = Vec::from_iter(ways.into_iter().flatten());
        ways.iter_mut()
            .skip(1)
            .for_each(|way| way.advice.insert_str(0, "or "));
        ways.extend(as_root);
        ways
    }

    /// For builds that fail although plain nvcc works.
    pub(super) fn to_reach(&self, unreached: &[Unreached]) -> Vec<Advice> {
        let facts = &self.surveys[0].compilers;
        let terms = Terms {
            has_consent: true,
            ..Terms::default()
        };
        let can_bridge = !self.job.terms().has_consent
            && route::usable(facts, terms).any(|route| route.is_bridged && !facts.is_bridged);
        let exec = |advice: &str| Advice::run(advice, self.exec());
        let mut ways = Vec::new();
        let (guarded, own): (Vec<&Pair>, _) = unreached
            .iter()
            .filter_map(Unreached::pair)
            .partition(|pair| pair.is_guarded);
        let is_bridged = facts.is_bridged || self.job.terms().has_consent;
        for pair in own {
            ways.extend(advice::to_one_compiler(pair, facts, is_bridged));
        }
        if !guarded.is_empty()
            || unreached
                .iter()
                .any(|kind| matches!(kind, Unreached::Naming(_)))
        {
            let has_supported = route::has_whole_build(facts);
            ways.extend(can_bridge.then(|| {
                advice::bridge("to reach every build, bridge nvcc to that compiler", self)
            }));
            ways.extend(has_supported.then(|| {
                exec(&format!(
                    "{}give a whole build one supported compiler",
                    if can_bridge { "or " } else { "" }
                ))
            }));
        }
        if unreached
            .iter()
            .any(|kind| matches!(kind, Unreached::PyTorch(..)))
        {
            ways.push(match is_bridged {
                true => Advice::run(
                    "have PyTorch leave the compiler to nvcc",
                    format!("export {PYTORCH_WAIVER}=1"),
                ),
                false => exec("build PyTorch's extensions with one supported compiler"),
            });
        }
        ways
    }

    fn after_refusal(&self, kind: ErrorKind) -> Vec<Advice> {
        let when = match kind {
            ErrorKind::Denied => "with root",
            ErrorKind::ReadOnly => "once it is writable, with root",
            ErrorKind::EditedSince => {
                let advice = "or remove only what cuda-hdrfix inserted, and keep the edits";
                return vec![Advice::run(
                    advice,
                    self.line("revert --force", self.needs_sudo()),
                )];
            }
            ErrorKind::NoCompiler => return self.to_a_compiler(),
            _ => return Vec::new(),
        };
        let again = Advice::run(when, self.line(&self.verb(), true));
        match self.job.goal {
            _ if matches!(self.job.destination, Destination::Twin(_)) => Vec::new(),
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

    fn for_stale_twin(&self) -> Vec<Advice> {
        let consent = fixes::consent_for(self.surveys[0].present.iter().map(String::as_str));
        Vec::from_iter(
            self.twin_and_original()
                .map(|(twin, original)| match original.exists() {
                    true => Advice::run("make it again", self.fix(consent)),
                    false => Advice::say(format!(
                        "install that toolkit again, or delete {} and make a twin of another",
                        twin.display()
                    )),
                }),
        )
    }

    fn with_root(&self, verb: &str) -> Option<Advice> {
        let is_possible = self.needs_twin() && self.needs_sudo() && !self.is_in_store();
        is_possible.then(|| {
            Advice::run(
                "or change the toolkit itself, with root",
                self.line(verb, true),
            )
        })
    }

    fn through_exec(&self) -> Option<Advice> {
        (self.surveys.len() == 1).then(|| {
            Advice::run(
                "or leave the toolkit as it is, and build through exec",
                self.exec(),
            )
        })
    }
}
