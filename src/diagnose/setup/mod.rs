//! What `doctor` finds without a log: in each toolkit, in the shell around it, and in its trials.

mod environment;
mod toolkit;
mod trials;

use super::rule::title_of;
use crate::host::Root;
use crate::model::{Cause, Cure, Evidence, Finding, Outcome, Scene, Setup, Toolkit};
pub use trials::{cached_failure, of_unreached};

/// `checked` has the result of `check` for each of the set-up's toolkits.
pub fn causes(root: &Root, setup: &Setup, checked: &[&Outcome]) -> Vec<Cause> {
    let about = |toolkit: Option<&Toolkit>, finding| {
        let install = toolkit.map(|toolkit| crate::host::machine::install(root, toolkit));
        Cause {
            finding,
            scene: install.map(Scene::of).unwrap_or_default(),
            is_vague: false,
        }
    };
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
    causes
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
