//! The steps to another toolkit than the build's.

use std::path::Path;

use super::action::{Action, Step};
use super::packages;
use super::{Fitting, is_broken};
use crate::host;
use crate::model::{Install, Release, Toolkit};

impl Fitting<'_> {
    /// Those that have an nvcc and are here, with the ones that the build names first.
    fn usable(&self) -> impl Iterator<Item = &Install> {
        let all = self.scene.named.iter().chain(&self.machine.installs);
        all.filter(|install| install.has_nvcc)
    }

    /// The nearest installed one of those releases, or else the advice to get one.
    pub(super) fn to_a_toolkit(&self, from: Option<Release>, before: Option<Release>) -> Vec<Step> {
        let wanted = match (from, before) {
            (Some(from), Some(before)) => format!("a CUDA from {from} on and before {before}"),
            (Some(from), None) => format!("CUDA {from} or later"),
            (None, Some(before)) => format!("a CUDA before {before}"),
            (None, None) => return self.to_any_toolkit(),
        };
        let own = self.scene.toolkit.as_ref().filter(|_| self.scene.is_known);
        let fits = |install: &&Install| {
            let release = install.toolkit.release;
            release >= from
                && release.is_some_and(|release| before.is_none_or(|before| release < before))
                && own.is_none_or(|own| own.toolkit.release != release)
        };
        let bound = before.or(from).map_or(0, Release::number);
        let distance = |install: &&Install| {
            install
                .toolkit
                .release
                .map(|it| it.number().abs_diff(bound))
        };
        vec![match self.usable().filter(fits).min_by_key(distance) {
            Some(install) => self.to_use(&install.toolkit),
            None => Step::say(format!(
                "install {wanted}, put its bin folder first on PATH, and point CUDA_HOME at it"
            )),
        }]
    }

    fn to_any_toolkit(&self) -> Vec<Step> {
        match self.usable().next() {
            Some(install) => vec![self.to_use(&install.toolkit)],
            None => packages::any_toolkit(self.machine),
        }
    }

    /// PyTorch takes any toolkit of its own major release.
    pub(super) fn to_pytorchs_toolkit(&self, release: Release) -> Vec<Step> {
        let [from, before] = [0, 1].map(|later| Some(Release::new(release.major + later, 0)));
        let mut steps = self.to_a_toolkit(from, before);
        steps.push(Step::say(
            "or install a PyTorch that is built for your CUDA; pip's --no-build-isolation keeps a build from fetching another",
        ));
        steps
    }

    pub(super) fn to_the_toolkit_in(&self, prefix: &Path) -> Step {
        match Toolkit::under_prefix(self.root(), prefix).first() {
            Some(toolkit) => self.to_use(toolkit),
            None => Step::new(
                format!("build with the CUDA in {}", prefix.display()),
                [self.select(prefix)],
            ),
        }
    }

    /// It may need a fix of its own first.
    fn to_use(&self, toolkit: &Toolkit) -> Step {
        let prefix = toolkit.twin.as_deref().unwrap_or(toolkit.prefix());
        let release = toolkit.release.map(|release| format!(" {release}"));
        let purpose = format!(
            "build with the CUDA{} in {}",
            release.unwrap_or_default(),
            prefix.display()
        );
        let checked = self.adviser.pipeline.run(toolkit, self.adviser.job);
        let broken = checked.survey().filter(|survey| is_broken(survey));
        let Some(mut step) =
            broken.and_then(|it| self.adviser.about(it).to_a_build().into_iter().next())
        else {
            return Step::new(purpose, [self.select(prefix)]);
        };
        if !step
            .actions
            .iter()
            .any(|action| matches!(action, Action::Select(..)))
        {
            step.actions.insert(0, self.select(prefix));
        }
        Step::new(format!("{purpose}, and {}", step.purpose), step.actions)
    }

    fn select(&self, prefix: &Path) -> Action {
        Action::Select(prefix.into(), host::machine::toolkit_variables(self.root()))
    }
}
