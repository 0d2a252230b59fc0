//! The last stage: a plan becomes a patch, an overlay, or the toolkit's own files.

use super::{Destination, Pipeline};
use crate::edit::{self, History};
use crate::model::{Change, Effect, Header, Plan, Result, State, Survey, Toolkit};
use crate::{host, store};

impl Pipeline<'_> {
    pub(super) fn commit(
        &self,
        survey: &Survey,
        plan: &Plan,
        destination: Destination,
    ) -> Result<Effect> {
        let toolkit = &survey.toolkit;
        let changes = match destination {
            Destination::PatchFile(_) => {
                let shipped = survey
                    .files
                    .iter()
                    .map(as_shipped)
                    .collect::<Result<Vec<_>>>()?;
                edit::changes(&shipped, &plan.files)
            }
            Destination::Toolkit if plan.state == State::Patched => {
                let links = toolkit
                    .links_leading_to(&self.root, &plan.files)
                    .into_iter();
                let copies = links.map(|link| Change::edit(&link, &link));
                copies.chain(plan.changes.clone()).collect()
            }
            _ => plan.changes.clone(),
        };
        Ok(match destination {
            Destination::PatchFile(_) if changes.is_empty() => Effect::NothingToGenerate,
            _ if changes.is_empty() => Effect::Nothing,
            Destination::DryRun => {
                Effect::Proposed(edit::render(toolkit, &changes, &[]), plan.state)
            }
            Destination::PatchFile(output) => {
                let patch = edit::render(toolkit, &changes, &[]);
                output.map_or(Ok(()), |path| store::write_output(path, &patch))?;
                Effect::Generated(patch, output.map(Into::into))
            }
            Destination::Overlay => Effect::Overlay(store::cached_overlay(
                toolkit,
                &plan.files,
                &self.release(toolkit),
            )?),
            Destination::Toolkit => {
                store::replace(&self.root, &changes)?;
                Effect::Written(plan.state)
            }
        })
    }

    /// That of its nvcc, or else of its headers.
    fn release(&self, toolkit: &Toolkit) -> Vec<u32> {
        let stated = self
            .root
            .is_live
            .then(|| host::nvcc::release(&toolkit.nvcc()))
            .flatten();
        let of_headers = toolkit
            .version
            .iter()
            .flat_map(|version| version.split('.'));
        stated.unwrap_or_else(|| {
            of_headers
                .filter_map(|number| number.parse().ok())
                .collect()
        })
    }
}

/// A patch starts from these, so that it fits other copies of the toolkit.
fn as_shipped(file: &Header) -> Result<Header> {
    let layers = file.layers()?;
    Ok(if layers.history == History::Patched {
        layers.base
    } else {
        file.clone()
    })
}
