//! The second stage: what each file is to become. Nothing is written.

use super::survey::recorded_state;
use super::{Goal, Job, Pipeline};
use crate::edit::{self, History};
use crate::fixes::FIXES;
use crate::model::{Error, ErrorKind, Header, Plan, Result, State, Survey};

impl Pipeline<'_> {
    pub(super) fn plan(&self, survey: &Survey, job: Job) -> Result<Plan> {
        let mut warnings = Vec::new();
        let files = match job.goal {
            Goal::Mend { even_if_masked } if even_if_masked || survey.state != State::Masked => {
                self.mended(survey)?
            }
            Goal::Check | Goal::Mend { .. } => survey.files.clone(),
            Goal::ApplyPatch(patch) => patch.apply(&survey.files)?,
            Goal::RevertPatch(patch) => patch.revert(&survey.files)?,
            Goal::Revert { force } => survey
                .files
                .iter()
                .map(|file| restored(file, force, &mut warnings))
                .collect::<Result<_>>()?,
        };
        Ok(Plan {
            changes: edit::changes(&survey.files, &files),
            state: recorded_state(&files)?,
            files,
            warnings,
        })
    }

    /// The files with each needed fix made, and shown to have no mismatch by a second analysis.
    fn mended(&self, survey: &Survey) -> Result<Vec<Header>> {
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
        let mut files = survey.files.clone();
        for fix in FIXES.iter().filter(|fix| survey.needs(fix.id)) {
            for file in files
                .iter_mut()
                .filter(|file| fix.files.contains(&file.name))
            {
                *file = (fix.edit)(survey, file)?;
            }
        }
        if survey.comparison.mismatches.is_empty() {
            return Ok(files);
        }
        let (_, left) = self.compare(survey, &files)?;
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
            None => Ok(files),
        }
    }

    /// A patch file may be for an older glibc. Where there is no C library, it is taken on trust.
    pub(super) fn clash_left_by_patch(
        &self,
        survey: &Survey,
        plan: &Plan,
        job: Job,
    ) -> Option<(Survey, Error)> {
        if !matches!(job.goal, Goal::ApplyPatch(_)) || plan.state != State::Patched {
            return None;
        }
        let patched = Survey {
            files: plan.files.clone(),
            state: plan.state,
            ..survey.clone()
        };
        match self.compared(patched.clone(), job) {
            Ok(after) if after.state == State::Mismatched => {
                let cause = format!(
                    "this patch is not enough: {} still clash",
                    after.functions().join(", ")
                );
                Some((
                    after,
                    Error::in_file(
                        &survey.toolkit.crt,
                        cause,
                        "plain `apply` adds what is missing",
                    ),
                ))
            }
            Err(error) if self.request.sysroot.or(self.request.ccbin).is_some() => {
                Some((patched, error))
            }
            _ => None,
        }
    }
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
