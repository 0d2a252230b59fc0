//! What to do next. Outcomes and cures become typed actions here, and `action.rs` writes those as commands.

mod action;
mod compiler;
mod cure;
mod new_toolkit;
mod next;
mod packages;
mod parts;
mod subject;
mod toolkits;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::host;
use crate::model::{Advice, Cause, Finding, Machine, Outcome, Scene, Survey, Unreached};
use crate::pipeline::{Job, Pipeline};
use action::{Action, Shell, Step, Verb};
use subject::Subject;

#[derive(Clone, Copy)]
pub struct Adviser<'a> {
    pub pipeline: &'a Pipeline<'a>,
    /// The job that was done. For findings, it is that of `check`.
    pub job: Job<'a>,
    /// As the user gave it.
    pub root: Option<&'a Path>,
    pub occasion: Occasion,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Report,
    /// The user is after a build, so `fix` is advised even where `apply` would do.
    Doctor,
    /// The same, and that build will be run again, so advice must last beyond one command.
    Explain,
}

/// What the cures of one finding are fitted to.
struct Fitting<'a> {
    adviser: Adviser<'a>,
    machine: &'a Machine,
    scene: &'a Scene,
    /// What `check` makes of the scene's toolkit, if that is here.
    checked: Option<Outcome>,
}

impl Adviser<'_> {
    /// For several outcomes, the advice for the worst that has any, which also names the toolkits of
    /// the others that ended alike.
    pub fn next(self, outcomes: &[&Outcome]) -> Vec<Advice> {
        let situation = |outcome: &Outcome| {
            let error = outcome.error().map(|error| error.kind);
            (outcome.state(), outcome.has_changed(), error)
        };
        let mut outcomes = outcomes.to_vec();
        outcomes.retain(|outcome| outcome.survey().is_some());
        outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.status()));
        let mut all = outcomes.iter().map(|outcome| {
            let alike = outcomes
                .iter()
                .filter(|other| situation(other) == situation(outcome));
            let surveys = alike.filter_map(|other| other.survey()).collect();
            Subject {
                adviser: self,
                surveys,
            }
            .after(outcome)
        });
        self.written(
            None,
            &all.find(|steps| !steps.is_empty()).unwrap_or_default(),
        )
    }

    /// For builds that fail although plain nvcc works.
    pub fn to_reach(self, survey: &Survey, unreached: &[Unreached]) -> Vec<Advice> {
        self.written(None, &self.about(survey).to_reach(unreached))
    }

    pub fn to_doctor(self, purpose: &str) -> Vec<Advice> {
        self.written(
            None,
            &[Step::new(purpose, [Action::run(Verb::Doctor, Vec::new())])],
        )
    }

    pub fn findings(self, machine: &Machine, causes: Vec<Cause>) -> Vec<Finding> {
        let build = machine
            .build
            .clone()
            .or_else(|| self.extensions_build(machine));
        let mut given = BTreeSet::new();
        let advised = |Cause { finding, scene, .. }: Cause| {
            let steps = cure::steps(self, machine, &scene, &finding.fixes);
            let mut fixes = self.written(build.as_deref(), &steps);
            for fix in &mut fixes {
                fix.is_repeat = fix
                    .command
                    .clone()
                    .is_some_and(|command| !given.insert(command));
            }
            let Finding {
                id,
                title,
                is_certain,
                evidence,
                cause,
                ..
            } = finding;
            Finding {
                id,
                title,
                is_certain,
                evidence,
                cause,
                fixes,
            }
        };
        causes.into_iter().map(advised).collect()
    }

    /// An extension must see the PyTorch that is installed.
    fn extensions_build(self, machine: &Machine) -> Option<String> {
        let target = match host::build::usual_command(&self.pipeline.root) {
            "pip install ." => ".",
            "BUILD_COMMAND" => "PACKAGE",
            _ => return None,
        };
        let uv = if machine.uses_uv { "uv " } else { "" };
        machine
            .pytorch
            .map(|_| format!("{uv}pip install --no-build-isolation {target}"))
    }

    fn written(self, build: Option<&str>, steps: &[Step]) -> Vec<Advice> {
        if steps.is_empty() {
            return Vec::new();
        }
        let root = &self.pipeline.root;
        let shell = Shell {
            distribution: host::machine::distribution(root),
            build: build.unwrap_or(host::build::usual_command(root)).to_owned(),
        };
        steps.iter().map(|step| shell.advice(step)).collect()
    }

    fn select(self, prefix: impl Into<PathBuf>) -> Action {
        let variables = host::machine::toolkit_variables(&self.pipeline.root);
        Action::Select(prefix.into(), variables)
    }

    fn is_after_a_build(self) -> bool {
        self.occasion != Occasion::Report && self.pipeline.root.is_live
    }
}

impl<'a> Adviser<'a> {
    fn about(self, survey: &'a Survey) -> Subject<'a> {
        Subject {
            adviser: self,
            surveys: vec![survey],
        }
    }
}

fn is_broken(survey: &Survey) -> bool {
    survey.needs.iter().any(|need| !need.is_masked)
}
