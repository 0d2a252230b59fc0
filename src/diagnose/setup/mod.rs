//! What `doctor` finds without a log: in each toolkit, in the shell around it, and in its trials.

mod environment;
mod toolkit;
mod trials;

use super::rule::title_of;
use crate::host::{Root, machine, probes, pytorch};
use crate::model::{Cause, Cure, Evidence, Finding, Outcome, Scene, Setup, Toolkit};
pub use trials::{cached_failure, of_unreached};

/// `checked` has the result of `check` for each of the set-up's toolkits.
pub fn causes(root: &Root, setup: &Setup, checked: &[&Outcome]) -> Vec<Cause> {
    let about = |toolkit, finding| about(root, toolkit, finding);
    // No fix helps while the parts do not belong together, or nvcc is not found.
    let around = environment::findings(setup).into_iter();
    let mut causes = Vec::from_iter(around.map(|finding| about(setup.toolkits.first(), finding)));
    for survey in checked.iter().filter_map(|outcome| outcome.survey()) {
        let findings = toolkit::findings(survey).into_iter();
        causes.extend(findings.map(|finding| about(Some(&survey.toolkit), finding)));
    }
    let survey = checked.first().and_then(|outcome| outcome.survey());
    trials::add_to(&mut causes, root, setup, survey, |finding| {
        about(setup.toolkits.first(), finding)
    });
    // Mending a toolkit that PyTorch refuses would lead nowhere.
    if let Some(pytorch) = &setup.pytorch {
        for cause in &mut causes {
            let release = cause.scene.here().and_then(|it| it.toolkit.release);
            let is_refused = release.is_some_and(|it| it.major != pytorch.release.major);
            if is_refused && cause.finding.fixes != [Cure::PythonHeaders] {
                cause.finding.fixes = vec![Cure::Pytorch(pytorch.release)];
            }
        }
    }
    causes
}

/// Those that stop a build with `toolkit`, because its wheels or its PyTorch are of other releases.
pub fn other_releases(root: &Root, toolkit: &Toolkit, is_for_pytorch: bool) -> Vec<Cause> {
    let parts = toolkit
        .site_packages()
        .map(|_| probes::parts(root, toolkit));
    let uneven = parts.and_then(|parts| environment::uneven_parts(&parts));
    let pytorch = is_for_pytorch.then(|| pytorch::in_use(root)).flatten();
    let refused = pytorch.and_then(|it| environment::against_pytorch(&it, toolkit));
    let findings = refused.or(uneven).into_iter();
    findings
        .map(|finding| about(root, Some(toolkit), finding))
        .collect()
}

fn about(root: &Root, toolkit: Option<&Toolkit>, finding: Finding<Cure>) -> Cause {
    let install = toolkit.map(|toolkit| machine::install(root, toolkit));
    Cause {
        finding,
        scene: install.map(Scene::of).unwrap_or_default(),
        is_vague: false,
    }
}

fn finding(
    id: &'static str,
    facts: impl IntoIterator<Item = String>,
    cause: impl Into<String>,
    cures: Vec<Cure>,
) -> Finding<Cure> {
    Finding {
        id,
        title: title_of(id),
        is_certain: true,
        evidence: facts.into_iter().map(Evidence::fact).collect(),
        cause: cause.into(),
        fixes: cures,
    }
}

/// An empty value unsets it.
fn setting(say: impl Into<String>, variable: &str, value: impl ToString) -> Cure {
    Cure::Set {
        say: say.into(),
        set: [(variable.to_owned(), value.to_string())].into(),
    }
}
