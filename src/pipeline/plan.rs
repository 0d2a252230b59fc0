//! The second stage: what each file is to become. Nothing is written.

use super::replay::{with_patch, without_patch};
use super::{Destination, Goal, Job, Pipeline, completed};
use crate::edit::History;
use crate::fixes::{self, Fix};
use crate::host::programs;
use crate::model::{Error, ErrorKind, Header, Plan, Result, Route, State, Survey, Tree};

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
            } => {
                let asked = match even_if_masked || survey.state != State::Masked {
                    true => {
                        let due = fixes::basic().chain(fixes::for_any_clang_build(survey));
                        Vec::from_iter(due.chain(with.iter().copied()))
                    }
                    false => Vec::new(),
                };
                let mut route = fixes::route_with(survey, &asked);
                // It names a program of this machine.
                route
                    .choice
                    .take_if(|_| matches!(job.destination, Destination::PatchFile(_)));
                return self.plan_with(survey, &route, &asked);
            }
            Goal::Check | Goal::Build { .. } => {
                self.expect_programs(survey, &survey.added)?;
                with_files(survey.files.clone())
            }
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

    pub(super) fn expect_programs(&self, survey: &Survey, added: &Tree) -> Result<()> {
        match fixes::front_end::is_among(added) {
            true => programs::expect_for(&self.root, &survey.toolkit.nvcc()),
            false => Ok(()),
        }
    }

    /// With the fixes `asked` and those of the route made, and shown to have no mismatch by a second analysis.
    pub(super) fn plan_with(
        &self,
        survey: &Survey,
        route: &Route,
        asked: &[&'static Fix],
    ) -> Result<Plan> {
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
        let plan = completed(survey, fixes::mended(survey, route, asked)?)?;
        if survey.comparison.mismatches.is_empty() || asked.iter().all(|fix| !fix.is_basic()) {
            return Ok(plan);
        }
        let (_, left) = self.compare(survey, &plan.files, &|| ())?;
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
                "adding noexcept would not repair this header, so nothing was written",
                "reinstall the toolkit, then apply again",
            )),
            None => Ok(plan),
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
