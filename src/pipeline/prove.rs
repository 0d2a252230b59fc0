//! The third stage: real nvcc judges a plan on a private twin, which no other build can see.

use std::path::Path;

use super::{Approved, Goal, Job, Pipeline, Stop, refused};
use crate::edit::SPECIFIER;
use crate::host::{Probe, Request, overlay};
use crate::interrupt::Scratch;
use crate::model::{
    Effect, Error, Machine, Outcome, Plan, Proof, Result, Setup, Survey, Toolkit, Trial,
};
use crate::{fixes, store};

impl Pipeline<'_> {
    /// A plan that nvcc rejects is still approved, unless the plan is to blame.
    pub(super) fn prove(&self, survey: Survey, plan: Plan, job: Job) -> Result<Approved, Stop> {
        if job.proof.is_none() {
            return Ok(Approved {
                survey,
                plan,
                proof: None,
            });
        }
        (self.note)(&format!(
            "compiling a test kernel with {}",
            survey.toolkit.nvcc().display()
        ));
        let twin = private_twin(&survey, &plan).map_err(refused(&survey))?;
        let compile = |twin: Option<&Scratch>| {
            self.try_out(&survey.toolkit, twin.map(Scratch::path), job, Trial::Kernel)
        };
        let after = compile(twin.as_ref()).map_err(refused(&survey))?;
        if !after.passed
            && twin.is_some()
            && compile(None).is_ok_and(|before| is_worse(&plan, &before, &after))
        {
            let error = Error::in_file(
                &after.nvcc,
                "the patch would make things worse for this nvcc, so it was not written",
                "please report this, with nvcc's output and that of `cuda-hdrfix doctor`",
            );
            return Err(Box::new(Outcome::Refused(survey, Some(after), error)));
        }
        Ok(Approved {
            survey,
            plan,
            proof: Some(after),
        })
    }

    pub(super) fn try_out(
        &self,
        toolkit: &Toolkit,
        twin: Option<&Path>,
        job: Job,
        trial: Trial,
    ) -> Result<Proof> {
        self.run_probe(probe(toolkit, job, trial), twin)
    }

    /// For `doctor`: what a build in this shell would meet. `None` if there is no nvcc to run.
    pub fn prove_setup(&self, setup: &Setup, job: Job) -> Result<Option<Proof>> {
        let Some(toolkit) = setup.toolkits.first().filter(|_| setup.is_live) else {
            return Ok(None);
        };
        let nvcc = match setup.nvccs.first() {
            _ if !setup.goes_by_path => toolkit.nvcc(),
            Some(nvcc) => nvcc.path.clone(),
            None => return Ok(None),
        };
        (self.note)(&format!("building a test program with {}", nvcc.display()));
        let run = |request, trial| {
            let nvcc = nvcc.clone();
            self.run_probe(
                Probe {
                    nvcc,
                    request,
                    ..probe(toolkit, job, trial)
                },
                None,
            )
        };
        // A sysroot may hold only headers.
        let proof = run(
            Request {
                sysroot: None,
                ..job.request
            },
            Trial::Program,
        )?;
        if proof.passed && job.request.sysroot.is_some() {
            return run(job.request, Trial::Kernel).map(Some);
        }
        Ok(Some(proof))
    }

    fn run_probe(&self, probe: Probe, twin: Option<&Path>) -> Result<Proof> {
        let mut proof = probe.run(&self.root, twin)?;
        if !proof.passed {
            let machine = Machine::survey(&self.root, std::slice::from_ref(probe.toolkit));
            proof.findings = fixes::explain(&proof.output, machine).unwrap_or_default();
        }
        Ok(proof)
    }
}

fn probe<'a>(toolkit: &'a Toolkit, job: Job<'a>, trial: Trial) -> Probe<'a> {
    Probe {
        toolkit,
        nvcc: toolkit.nvcc(),
        request: job.request,
        trial,
        limit: job.proof.unwrap_or_default(),
        keeps_overlay: matches!(job.goal, Goal::Check) && overlay::in_force().is_some(),
    }
}

/// `None` if the plan changes nothing, so that the toolkit itself can be tried.
pub fn private_twin(survey: &Survey, plan: &Plan) -> Result<Option<Scratch>> {
    if plan.changes.is_empty() {
        return Ok(None);
    }
    let folder = Scratch::new()
        .map_err(|error| Error::new(error, "set TMPDIR to a folder that you can write to"))?;
    store::twin::make(folder.path(), survey, plan, None)?;
    Ok(Some(folder))
}

fn is_worse(plan: &Plan, before: &Proof, after: &Proof) -> bool {
    let edited = || {
        plan.changes
            .iter()
            .map(|change| change.name)
            .filter(|name| !name.is_empty())
    };
    let blames_edits = |proof: &Proof| {
        let mut errors = proof
            .output
            .lines()
            .filter_map(|line| line.split_once(": error"));
        errors.any(|(place, message)| {
            message.contains(SPECIFIER) || edited().any(|name| place.contains(name))
        })
    };
    before.passed || blames_edits(after) && !blames_edits(before)
}

/// The error for a failed proof that the plan is not to blame for.
pub fn shortfall(proof: &Proof, effect: &Effect) -> Option<Error> {
    let cause = match effect {
        _ if proof.passed => return None,
        Effect::Written(_) => "this nvcc still fails, for another reason; the patch was kept",
        _ => "this nvcc fails to compile a test kernel",
    };
    Some(Error::in_file(
        &proof.nvcc,
        cause,
        "mend that, then run `cuda-hdrfix check --verify`",
    ))
}
