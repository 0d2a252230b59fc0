//! The last stage: a plan becomes a patch, an overlay, a twin, or the toolkit's own files.

use super::replay::{as_shipped, rendered};
use super::{Destination, Pipeline, completed, links};
use crate::fixes::whole_build;
use crate::host::{libstdcxx, nvcc};
use crate::model::{Change, Compiler, Effect, Family, Plan, Result, State, Survey, Toolkit};
use crate::store::{self, NvccRelease, overlay};

/// The order of writing. A crash must leave a record of all that is there, and nothing that names
/// a missing file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    WriteManifest,
    AddFiles,
    EditFiles,
    RemoveFiles,
    RestoreManifest,
}

impl Step {
    fn of(change: &Change, survey: &Survey, plan: &Plan) -> Self {
        let is_manifest = change.path == survey.manifest().path;
        match change {
            _ if is_manifest && plan.state == State::Patched => Self::WriteManifest,
            _ if is_manifest => Self::RestoreManifest,
            Change { before: None, .. } => Self::AddFiles,
            Change { after: None, .. } => Self::RemoveFiles,
            _ => Self::EditFiles,
        }
    }
}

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
            _ if plan.changes.is_empty() && !plan.route.is_whole_build => Effect::Nothing,
            Destination::DryRun => Effect::Proposed(rendered(survey, plan)?, plan.state),
            Destination::Overlay => {
                Effect::Overlay(overlay::cached(toolkit, plan, self.extras(survey, plan))?)
            }
        })
    }

    fn extras(&self, survey: &Survey, plan: &Plan) -> overlay::Extras {
        let release = self.release(&survey.toolkit);
        let Some(compiler) = plan
            .route
            .compiler
            .as_ref()
            .filter(|_| plan.route.is_whole_build)
        else {
            return overlay::Extras {
                release,
                ..Default::default()
            };
        };
        let facts = &survey.compilers;
        let system = facts
            .builders
            .iter()
            .filter(|system| system.chosen.is_default())
            .max_by_key(|system| system.major);
        let newer = system
            .filter(|system| system.family == compiler.family && system.major > compiler.major);
        let borrowed = newer
            .map(|newer| libstdcxx::to_borrow(&compiler.chosen.program, &newer.chosen.program));
        // A clang that the user names does the linking, and is no gcc to keep apart.
        let first = facts.for_cxx_files().next();
        let system = system.filter(|_| first.is_none_or(|first| first.family == Family::Gcc));
        let is_settled = |default: &Compiler| {
            default.chosen.program == compiler.chosen.program || default.chosen.is_first_on_path()
        };
        overlay::Extras {
            release,
            compiler: whole_build::folder(compiler, system, &borrowed.unwrap_or_default()),
            needs_ccbin: facts.in_shell.is_none()
                && !facts.default.as_ref().is_some_and(is_settled),
        }
    }

    fn write(&self, survey: &Survey, plan: &Plan) -> Result<Effect> {
        let toolkit = &survey.toolkit;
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

        let mut changes = links::changes_on_disk(&self.root, survey, plan)?;
        changes.sort_by_key(|change| Step::of(change, survey, plan));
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
