//! Survey, plan, prove, commit. The verbs differ only in where they stop and where they commit.

mod commit;
mod plan;
mod prove;
mod survey;

use std::path::Path;
use std::time::Duration;

use crate::analysis::Analyst;
use crate::edit::PatchFile;
use crate::host::{Request, Root};
use crate::model::{Effect, Outcome, Result, Toolkit};
use crate::store::{self, Lock};

pub struct Pipeline<'a> {
    pub root: Root,
    pub request: Request<'a>,
    /// Tells the user what is taking time.
    pub note: &'a dyn Fn(&str),
    pub analyst: Analyst,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub goal: Goal<'a>,
    /// Let nvcc judge, and give it this long.
    pub proof: Option<Duration>,
    pub destination: Destination<'a>,
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Check,
    /// A masked toolkit belongs to the distribution and compiles as it is, so it must be asked for.
    Mend {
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
    Toolkit,
}

impl Pipeline<'_> {
    pub fn run(&self, toolkit: &Toolkit, job: Job) -> Outcome {
        let surveyed = self
            .lock(toolkit, job)
            .and_then(|lock| Ok((lock, self.survey(toolkit, job)?)));
        let (_lock, mut survey) = match surveyed {
            Ok(surveyed) => surveyed,
            Err(error) => return Outcome::Unread(toolkit.clone(), error),
        };
        let proved = self
            .plan(&survey, job)
            .and_then(|plan| Ok((self.prove(&survey, &plan, job)?, plan)));
        let (proof, plan) = match proved {
            Ok((proof, _)) if matches!(job.goal, Goal::Check) => {
                return Outcome::Checked(survey, proof);
            }
            Ok(proved) => proved,
            Err(error) => return Outcome::Refused(survey, None, error),
        };
        if let Some(error) = proof
            .as_ref()
            .and_then(|proof| self.harm(&survey, &plan, job, proof))
        {
            return Outcome::Refused(survey, proof, error);
        }
        let mut effect = match self.commit(&survey, &plan, job.destination) {
            Ok(effect) => effect,
            Err(error) => return Outcome::Refused(survey, None, error),
        };
        survey.warnings.extend(plan.warnings.clone());
        let mut shortfall = proof
            .as_ref()
            .and_then(|proof| prove::shortfall(proof, &effect));
        if let Some((after, error)) = self.clash_left_by_patch(&survey, &plan, job) {
            if let Effect::Written(state) = &mut effect {
                *state = after.state;
            }
            (survey, shortfall) = (after, Some(error));
        }
        Outcome::Done(survey, proof, effect, shortfall)
    }

    fn lock(&self, toolkit: &Toolkit, job: Job) -> Result<Lock> {
        let (crt, writes) = (&toolkit.crt, job.destination == Destination::Toolkit);
        let announce = || {
            (self.note)(&format!(
                "waiting for another process to finish with {}",
                crt.display()
            ))
        };
        let lock = Lock::acquire(crt, writes, announce)?;
        if writes {
            store::remove_leftovers(&self.root, crt);
        }
        Ok(lock)
    }
}
