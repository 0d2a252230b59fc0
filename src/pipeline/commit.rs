//! The last stage: a plan becomes a patch, an overlay, a twin, or the toolkit's own files.

use super::mend::{as_shipped, completed, rendered};
use super::{Destination, Pipeline};
use crate::host::{nvcc, nvcc_flags};
use crate::model::{Change, Effect, Plan, Result, Setting, State, Survey, Toolkit};
use crate::store::{self, NvccRelease, overlay};

impl Pipeline<'_> {
    pub(super) fn commit(
        &self,
        survey: &Survey,
        plan: &Plan,
        destination: Destination,
    ) -> Result<Effect> {
        let toolkit = &survey.toolkit;
        Ok(match destination {
            Destination::Toolkit => self.write(survey, plan)?,
            Destination::Twin(folder) => Effect::Twin(
                folder.into(),
                store::twin::make(folder, survey, plan, self.release(toolkit))?,
            ),
            Destination::PatchFile(output) => {
                // It starts from the toolkit as it came, so that it fits other copies.
                let shipped = as_shipped(survey)?;
                let whole = completed(
                    &shipped,
                    Plan {
                        files: plan.files.clone(),
                        added: plan.added.clone(),
                        ..Plan::default()
                    },
                )?;
                if whole.changes.is_empty() {
                    return Ok(Effect::NothingToGenerate);
                }
                let patch = rendered(&shipped, &whole)?;
                output.map_or(Ok(()), |path| store::write_output(path, &patch))?;
                Effect::Generated(patch, output.map(Into::into))
            }
            _ if plan.changes.is_empty() => Effect::Nothing,
            Destination::DryRun => Effect::Proposed(rendered(survey, plan)?, plan.state),
            Destination::Overlay => {
                let sets_compiler = plan
                    .settings
                    .iter()
                    .any(|setting| matches!(setting, Setting::CompilerFolder(_)));
                let driver = overlay::Driver {
                    release: self.release(toolkit),
                    reads_ccbin_variable: sets_compiler
                        && nvcc::reads_variable(
                            &self.root,
                            &toolkit.nvcc(),
                            nvcc_flags::CCBIN_VARIABLE,
                        ),
                };
                Effect::Overlay(overlay::cached(toolkit, plan, &driver)?)
            }
        })
    }

    fn write(&self, survey: &Survey, plan: &Plan) -> Result<Effect> {
        let (toolkit, record) = (&survey.toolkit, &survey.files[0].path);
        let own_folder = survey
            .layout
            .own_folder
            .as_ref()
            .map(|folder| toolkit.prefix().join(folder));
        let beside_nvcc = own_folder
            .iter()
            .flat_map(|folder| folder.ancestors().take(2))
            .map(Into::into);
        let of_links = survey
            .layout
            .link_names
            .keys()
            .filter_map(|name| Some(toolkit.prefix().join(name.parent()?)));
        let folders = [toolkit.crt.clone(), toolkit.include_dir.clone()]
            .into_iter()
            .chain(beside_nvcc)
            .chain(of_links);
        folders.for_each(|folder| store::remove_leftovers(&self.root, &folder));

        let mut changes = Vec::new();
        if plan.state == State::Patched {
            changes.extend(
                toolkit
                    .links_leading_to(&self.root, &plan.files)
                    .iter()
                    .map(|link| Change::edit(link, link)),
            );
        }
        changes.extend(plan.changes.clone());
        // A crash must leave a record of all that is there, and nothing that names a missing file.
        changes.sort_by_key(|change| match change {
            _ if change.path == *record && plan.state == State::Patched => 0,
            _ if change.path == *record => 4,
            Change { before: None, .. } => 1,
            Change { after: None, .. } => 3,
            _ => 2,
        });
        let written = store::replace(&self.root, &changes);
        own_folder
            .iter()
            .for_each(|folder| store::remove_if_empty(folder));
        written.map(|()| {
            if changes.is_empty() {
                Effect::Nothing
            } else {
                Effect::Written(plan.state)
            }
        })
    }

    /// That of its nvcc, or else of its headers.
    fn release(&self, toolkit: &Toolkit) -> NvccRelease {
        let may_run =
            self.root.is_live && crate::host::trust::objection(&self.root, toolkit).is_none();
        let stated = may_run.then(|| nvcc::release(&toolkit.nvcc())).flatten();
        stated.or(toolkit.release.map(|release| (release, None)))
    }
}
