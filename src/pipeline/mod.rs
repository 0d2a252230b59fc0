//! Survey, plan, prove, commit. The verbs differ only in where they stop and where they commit.

mod choose;
mod commit;
mod links;
mod plan;
mod prove;
mod replay;
mod survey;
mod trials;

use std::path::Path;
use std::time::Duration;

use crate::analysis::Analyst;
use crate::edit::{self, PatchFile};
use crate::fixes::{self, Fix, Record};
use crate::host::{Request, Root};
use crate::model::{
    Done, Effect, Error, Input, Outcome, Plan, Proof, Result, State, Survey, Terms, Toolkit,
    Unreached,
};
use crate::store::Lock;

pub struct Pipeline<'a> {
    pub root: Root,
    /// Tells the user what is taking time.
    pub note: &'a dyn Fn(&str),
    pub analyst: Analyst,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub goal: Goal<'a>,
    pub request: Request<'a>,
    /// Let nvcc judge, and give it this long.
    pub proof: Option<Duration>,
    pub destination: Destination<'a>,
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Check,
    /// The specifiers, and the fixes `with`. A masked toolkit belongs to the distribution and
    /// compiles as it is, so it must be asked for.
    Mend {
        with: &'a [&'static Fix],
        even_if_masked: bool,
    },
    /// Whatever it takes for nvcc to build, and the fixes `with`.
    Build {
        with: &'a [&'static Fix],
        allow_unsupported: bool,
        even_if_masked: bool,
    },
    Revert {
        force: bool,
    },
    ApplyPatch(&'a PatchFile),
    RevertPatch(&'a PatchFile),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination<'a> {
    DryRun,
    /// A patch for the toolkit as it was shipped, for this file or else standard output.
    PatchFile(Option<&'a Path>),
    Overlay,
    Twin(&'a Path),
    Toolkit,
}

/// A plan that may be committed, and what nvcc said of it if it was asked.
struct Approved {
    survey: Survey,
    plan: Plan,
    proof: Option<Proof>,
    unreached: Vec<Unreached>,
    /// Why nvcc fails even so.
    shortfall: Option<Error>,
}

impl Approved {
    fn new(survey: Survey, plan: Plan, proof: Option<Proof>) -> Self {
        Self {
            survey,
            plan,
            proof,
            unreached: Vec::new(),
            shortfall: None,
        }
    }
}

impl<'a> Goal<'a> {
    /// The fixes that the user has asked for by their ids.
    pub fn with(self) -> &'a [&'static Fix] {
        match self {
            Self::Mend { with, .. } | Self::Build { with, .. } => with,
            _ => &[],
        }
    }
}

impl Job<'_> {
    pub fn terms(&self) -> Terms {
        Terms {
            has_consent: matches!(
                self.goal,
                Goal::Build {
                    allow_unsupported: true,
                    ..
                }
            ),
            owns_build: self.destination == Destination::Overlay,
            can_prove: self.proof.is_some(),
        }
    }
}

/// The outcome at which the pipeline stopped.
type Stop = Box<Outcome>;

fn refused(survey: &Survey) -> impl Fn(Error) -> Stop {
    |error| Box::new(Outcome::Refused(survey.clone(), None, error))
}

/// The plan with its changes and its state worked out from its files.
fn completed(survey: &Survey, plan: Plan) -> Result<Plan> {
    let mut changes = edit::changes(&survey.files, &plan.files);
    changes.extend(edit::additions(
        survey.toolkit.prefix(),
        &survey.added,
        &plan.added,
        &survey.layout.unrunnable,
    ));
    Ok(Plan {
        changes,
        state: Record::of(&plan.files, &plan.added)?.state,
        ..plan
    })
}

impl Pipeline<'_> {
    pub fn run(&self, toolkit: &Toolkit, job: Job) -> Outcome {
        self.stages(toolkit, job).unwrap_or_else(|stop| *stop)
    }

    fn stages(&self, toolkit: &Toolkit, job: Job) -> Result<Outcome, Stop> {
        let unread = |error| Box::new(Outcome::Unread(toolkit.clone(), error));
        let announce = || {
            (self.note)(&format!(
                "waiting for another process to finish with {}",
                toolkit.crt.display()
            ))
        };
        let _lock = Lock::acquire(
            &toolkit.crt,
            job.destination == Destination::Toolkit,
            announce,
        )
        .map_err(unread)?;
        let survey = self.survey(toolkit, job).map_err(unread)?;
        let approved = match job.goal {
            Goal::Build { .. } => self.choose(survey, job)?,
            _ => {
                let plan = self.plan(&survey, job).map_err(refused(&survey))?;
                self.prove(survey, plan, job)?
            }
        };
        if matches!(job.goal, Goal::Check) {
            return Ok(Outcome::Checked(approved.survey, approved.proof));
        }
        let effect = self.commit(&approved.survey, &approved.plan, job.destination);
        let effect = effect.map_err(refused(&approved.survey))?;
        let planned = fixes::as_planned(&approved.survey, &approved.plan)
            .map_err(refused(&approved.survey))?;
        Ok(Outcome::Done(self.conclude(approved, planned, effect, job)))
    }

    /// Says what is left to do. `planned` is the toolkit as the plan leaves it.
    fn conclude(&self, approved: Approved, planned: Survey, effect: Effect, job: Job) -> Done {
        let Approved {
            survey,
            plan,
            proof,
            unreached,
            shortfall,
        } = approved;
        let is_built = proof
            .as_ref()
            .is_some_and(|proof| proof.passed && proof.input == Input::Program);
        let done = Done {
            needs: if is_built || survey.libcs.is_empty() {
                Vec::new()
            } else {
                fixes::needs(&planned, &[])
            },
            warnings: [survey.warnings.clone(), plan.warnings].concat(),
            shortfall: shortfall.or_else(|| prove::shortfall(proof.as_ref()?, &effect)),
            route: plan.route,
            made: plan.made,
            survey,
            proof,
            unreached,
            effect,
        };
        match job.goal {
            Goal::ApplyPatch(_) if plan.state == State::Patched => {
                self.checked_after_patch(done, planned, job)
            }
            _ => done,
        }
    }
}
