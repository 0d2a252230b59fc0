//! The second stage: what each file is to become. Nothing is written.

use super::mend::{completed, mended};
use super::replay::{with_patch, without_patch};
use super::{Goal, Job, Pipeline};
use crate::edit::History;
use crate::fixes::{self, Fix, NEWER_GCC, NOEXCEPT};
use crate::model::{Error, ErrorKind, Header, Plan, Result, State, Survey};

impl Pipeline<'_> {
    pub(super) fn plan(&self, survey: &Survey, job: Job) -> Result<Plan> {
        let with_files = |files| Plan {
            files,
            added: survey.added.clone(),
            ..Plan::default()
        };
        let plan = match job.goal {
            Goal::Mend {
                with,
                even_if_masked,
            } if even_if_masked || survey.state != State::Masked => {
                return self.plan_with(survey, &[&[&NOEXCEPT], with].concat());
            }
            Goal::Build {
                allow_unsupported,
                even_if_masked,
            } => {
                return self.plan_with(survey, &needed(survey, allow_unsupported, even_if_masked));
            }
            Goal::Check | Goal::Mend { .. } => with_files(survey.files.clone()),
            Goal::ApplyPatch(patch) if patch.fixes.is_empty() => {
                with_files(patch.apply(&survey.files)?)
            }
            Goal::RevertPatch(patch) if patch.fixes.is_empty() => {
                with_files(patch.revert(&survey.files)?)
            }
            Goal::ApplyPatch(patch) => with_patch(survey, patch)?,
            Goal::RevertPatch(patch) => without_patch(survey, patch)?,
            Goal::Revert { force } => {
                let mut warnings = Vec::new();
                let files = survey
                    .files
                    .iter()
                    .map(|file| restored(file, force, &mut warnings));
                Plan {
                    files: files.collect::<Result<_>>()?,
                    warnings,
                    ..Plan::default()
                }
            }
        };
        completed(survey, plan)
    }

    /// With `fixes` made, and shown to have no mismatch by a second analysis.
    pub(super) fn plan_with(&self, survey: &Survey, fixes: &[&'static Fix]) -> Result<Plan> {
        let mut damage = survey.comparison.damage.iter();
        if let Some(first) = damage.next() {
            let mut error = Error::at_line(
                &first.site.file,
                first.site.line,
                &first.cause,
                &first.remedy,
            );
            error.help.extend(damage.map(|damage| {
                format!("also {}: {}; {}", damage.site, damage.cause, damage.remedy)
            }));
            return Err(error);
        }
        let plan = completed(survey, mended(survey, fixes)?)?;
        if plan.made.iter().all(|made| made.fix != NOEXCEPT.id) {
            return Ok(plan);
        }
        let (_, left) = self.compare(survey, &plan.files)?;
        let lacking = left
            .mismatches
            .iter()
            .map(|mismatch| &mismatch.lacking[0].site);
        match lacking
            .chain(left.damage.iter().map(|damage| &damage.site))
            .next()
        {
            Some(site) => Err(Error::in_file(
                &site.file,
                "inserting specifiers would not mend this header, so nothing was written",
                "reinstall the toolkit, then apply again",
            )),
            None => Ok(plan),
        }
    }

    /// A patch file may be for an older glibc. Where there is no C library, it is taken on trust.
    pub(super) fn survey_after_patch(
        &self,
        survey: &Survey,
        plan: &Plan,
        job: Job,
    ) -> Option<(Survey, Option<Error>)> {
        if !matches!(job.goal, Goal::ApplyPatch(_)) || plan.state != State::Patched {
            return None;
        }
        let (state, present) = super::mend::recorded(&plan.files).ok()?;
        let patched = Survey {
            files: plan.files.clone(),
            state,
            present,
            ..survey.clone()
        };
        match self.compared(patched.clone(), job) {
            Ok(after) => {
                let cause = format!(
                    "this patch is not enough: {} still clash",
                    after.functions().join(", ")
                );
                let error = Error::in_file(
                    &survey.toolkit.crt,
                    cause,
                    "plain `apply` adds what is missing",
                );
                let is_short = after.state == State::Mismatched;
                Some((after, is_short.then_some(error)))
            }
            Err(error) => job
                .request
                .sysroot
                .or(job.request.ccbin)
                .map(|_| (patched, Some(error))),
        }
    }
}

/// Leaving NVIDIA's list of supported compilers takes the user's word.
pub fn needed(survey: &Survey, allow_unsupported: bool, even_if_masked: bool) -> Vec<&'static Fix> {
    let is_wanted = |fix: &&Fix| {
        (fix.id != NEWER_GCC.id || allow_unsupported)
            && (fix.id != NOEXCEPT.id || even_if_masked || survey.state != State::Masked)
    };
    survey
        .needs
        .iter()
        .filter_map(|need| fixes::named(need.fix))
        .filter(is_wanted)
        .collect()
}

fn restored(file: &Header, force: bool, warnings: &mut Vec<String>) -> Result<Header> {
    let layers = file.layers()?;
    let cause = match layers.history {
        History::NeverPatched | History::Patched => return Ok(layers.base),
        History::EditedSince => "so reverting would not give the checksum in its stamp",
        History::StampLost => "and has lost its stamp",
    };
    if force {
        warnings.push(format!(
            "{} keeps the edits made since it was patched",
            file.path.display()
        ));
        return Ok(layers.base);
    }
    let cause = format!("this header was edited after it was patched, {cause}");
    Err(Error::in_file(
        &file.path,
        cause,
        "reinstall the toolkit to get the original",
    )
    .with_kind(ErrorKind::EditedSince))
}
