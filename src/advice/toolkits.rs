//! The steps to another toolkit than the build's.

use std::path::Path;

use super::action::{Action, Step, Verb};
use super::{Fitting, is_broken};
use crate::fixes::route;
use crate::host::pytorch;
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
        match (self.machine.pytorch, self.usable().next()) {
            (Some(release), _) => self.to_pytorchs_toolkit(release),
            (None, Some(install)) => vec![self.to_use(&install.toolkit)],
            (None, None) => self.to_a_first_toolkit(),
        }
    }

    /// PyTorch takes any toolkit of its own major release.
    pub(super) fn to_pytorchs_toolkit(&self, release: Release) -> Vec<Step> {
        let installed = self.usable().map(|install| &install.toolkit);
        let mut steps = match pytorch::best_toolkit(release, installed) {
            _ if release.major >= 13 && self.has_early_gpu() => {
                return vec![Step::say(
                    "CUDA 13 has dropped this machine's GPU, so first install a PyTorch that is built for CUDA 12.6, then run `cuda-hdrfix doctor` again",
                )];
            }
            Some(toolkit) => self.through_exec(toolkit),
            None => self.to_a_toolkit_for_pytorch(release),
        };
        let other = "or install a PyTorch that is built for your CUDA; pip's --no-build-isolation keeps a build from fetching another";
        let has_other = self.usable().any(|it| {
            it.toolkit
                .release
                .is_some_and(|it| it.major != release.major)
        });
        steps.extend(has_other.then(|| Step::say(other)));
        steps
    }

    /// `exec` and `env` select it, complete it, and fix it.
    fn through_exec(&self, toolkit: &Toolkit) -> Vec<Step> {
        let checked = self.adviser.pipeline.run(toolkit, self.adviser.job);
        let Some(survey) = checked.survey() else {
            return vec![self.to_use(toolkit)];
        };
        let subject = self.adviser.about(survey);
        if route::of_exec(&survey.compilers).next().is_none() {
            return subject.to_a_compiler();
        }
        let [env, exec] = [Verb::Env, Verb::Exec].map(|verb| subject.run(verb, Vec::new(), false));
        vec![
            Step::new(
                format!(
                    "set this shell up for {}, which PyTorch takes",
                    toolkit.label()
                ),
                [env],
            ),
            Step::new("or only one build", [exec]),
        ]
    }

    pub(super) fn to_the_toolkit_in(&self, prefix: &Path) -> Step {
        match Toolkit::under_prefix(self.root(), prefix).first() {
            Some(toolkit) => self.to_use(toolkit),
            None => Step::new(
                format!("build with the CUDA in {}", prefix.display()),
                [self.adviser.select(prefix)],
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
            return Step::new(purpose, [self.adviser.select(prefix)]);
        };
        if !step
            .actions
            .iter()
            .any(|action| matches!(action, Action::Select(..)))
        {
            step.actions.insert(0, self.adviser.select(prefix));
        }
        Step::new(format!("{purpose}, and {}", step.purpose), step.actions)
    }
}
