//! Survey, plan, prove, commit. The verbs differ only in where they stop and where they commit.

mod choose;
mod commit;
mod links;
mod mend;
mod plan;
mod prove;
mod replay;
mod survey;

use std::path::Path;
use std::time::Duration;

use crate::analysis::Analyst;
use crate::edit::PatchFile;
use crate::fixes::Fix;
use crate::host::{Request, Root};
use crate::model::{Done, Effect, Error, Outcome, Plan, Proof, Result, Survey, Toolkit, Trial};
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
    /// Whatever it takes for nvcc to build.
    Build {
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
}

/// The outcome at which the pipeline stopped.
type Stop = Box<Outcome>;

fn refused(survey: &Survey) -> impl Fn(Error) -> Stop {
    |error| Box::new(Outcome::Refused(survey.clone(), None, error))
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
        let approved = match (job.goal, job.proof) {
            (
                Goal::Build {
                    allow_unsupported, ..
                },
                Some(_),
            ) => self.choose(survey, job, allow_unsupported)?,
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
        Ok(Outcome::Done(self.conclude(approved, effect, job)))
    }

    /// Says what is left to do.
    fn conclude(
        &self,
        Approved {
            mut survey,
            plan,
            proof,
        }: Approved,
        mut effect: Effect,
        job: Job,
    ) -> Done {
        let mut shortfall = proof
            .as_ref()
            .and_then(|proof| prove::shortfall(proof, &effect));
        if let Some((after, error)) = self.survey_after_patch(&survey, &plan, job) {
            if let Effect::Written(state) = &mut effect {
                *state = if error.is_some() { after.state } else { *state };
            }
            survey.needs = after.needs.clone();
            if error.is_some() {
                (survey, shortfall) = (after, error);
            }
        }
        survey.warnings.extend(plan.warnings);
        crate::fixes::strike_off(
            &mut survey,
            &Vec::from_iter(plan.made.iter().map(|made| made.fix)),
        );
        if proof
            .as_ref()
            .is_some_and(|proof| proof.passed && proof.trial == Trial::Program)
        {
            survey.needs.clear();
        }
        Done {
            survey,
            proof,
            made: plan.made,
            effect,
            shortfall,
        }
    }
}
