//! The third stage: real nvcc judges a plan on a private copy, which no other build can see.

use std::path::Path;
use std::time::Duration;

use super::{Goal, Job, Pipeline};
use crate::edit::SPECIFIER;
use crate::host::{Probe, overlay};
use crate::interrupt::Scratch;
use crate::model::{Effect, Error, Plan, Proof, Result, Survey, Toolkit};
use crate::{fixes, store};

impl Pipeline<'_> {
    pub(super) fn prove(&self, survey: &Survey, plan: &Plan, job: Job) -> Result<Option<Proof>> {
        let (toolkit, Some(limit)) = (&survey.toolkit, job.proof) else {
            return Ok(None);
        };
        if plan.changes.is_empty() {
            let in_force = overlay::in_force(toolkit).filter(|_| matches!(job.goal, Goal::Check));
            return self
                .compile(
                    toolkit,
                    in_force.as_ref().map(|overlay| &*overlay.folder),
                    limit,
                )
                .map(Some);
        }
        let folder = Scratch::new()
            .map_err(|error| Error::new(error, "set TMPDIR to a folder that you can write to"))?;
        let copy = store::overlay_in(folder.path(), toolkit, &plan.files)?;
        self.compile(toolkit, Some(&copy), limit).map(Some)
    }

    fn compile(&self, toolkit: &Toolkit, overlay: Option<&Path>, limit: Duration) -> Result<Proof> {
        (self.note)(&format!(
            "compiling a test kernel with {}",
            toolkit.nvcc().display()
        ));
        let mut proof = Probe {
            toolkit,
            request: self.request,
            limit,
        }
        .run(overlay)?;
        if !proof.passed {
            proof.findings = fixes::explain(proof.output.as_bytes()).unwrap_or_default();
        }
        Ok(proof)
    }

    /// When nvcc rejects a plan, it is tried on the toolkit as it is, to see if the plan is to blame.
    pub(super) fn harm(
        &self,
        survey: &Survey,
        plan: &Plan,
        job: Job,
        after: &Proof,
    ) -> Option<Error> {
        let limit = job
            .proof
            .filter(|_| !after.passed && !plan.changes.is_empty())?;
        let before = self.compile(&survey.toolkit, None, limit).ok()?;
        let blames_edits = |proof: &Proof| {
            let mut errors = proof
                .output
                .lines()
                .filter_map(|line| line.split_once(": error"));
            errors.any(|(place, message)| {
                message.contains(SPECIFIER)
                    || plan
                        .changes
                        .iter()
                        .any(|change| place.contains(change.name))
            })
        };
        (before.passed || blames_edits(after) && !blames_edits(&before)).then(|| {
            Error::in_file(
                &after.nvcc,
                "the patch would make things worse for this nvcc, so it was not written",
                "please report this, with nvcc's output and that of `cuda-hdrfix doctor`",
            )
        })
    }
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
