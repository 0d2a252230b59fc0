//! What a toolkit's stamps and added files say about the fixes that it has.

use std::collections::BTreeSet;

use super::FIXES;
use super::compiler::{bridge, default};
use crate::edit::History;
use crate::model::{
    Choice, Comparison, CompilerFacts, Header, Layout, Plan, Result, State, Survey, Tree,
};

pub struct Record {
    /// `Patched` or `Unpatched`.
    pub state: State,
    /// Besides the specifiers. Any part of a fix counts, since an upgrade may have erased the others.
    pub present: BTreeSet<String>,
    pub choice: Option<Choice>,
    pub is_bridged: bool,
}

impl Record {
    pub fn of(files: &[Header], added: &Tree) -> Result<Self> {
        let is_added = |name: &&str| added.keys().any(|path| path.ends_with(name));
        let by_files = FIXES.iter().filter(|fix| fix.adds.iter().any(is_added));
        let mut present = BTreeSet::from_iter(by_files.map(|fix| fix.id.to_owned()));
        let mut is_patched = !added.is_empty();
        for file in files {
            let layers = file.layers()?;
            is_patched |= layers.history != History::NeverPatched;
            present.extend(layers.block.sections.into_keys());
        }
        Ok(Self {
            state: if is_patched {
                State::Patched
            } else {
                State::Unpatched
            },
            choice: default::choice_in(added),
            is_bridged: present.contains(bridge::FIX.id),
            present,
        })
    }
}

/// The toolkit as a survey would find it once `plan` is carried out.
pub fn as_planned(survey: &Survey, plan: &Plan) -> Result<Survey> {
    let (record, facts) = (Record::of(&plan.files, &plan.added)?, &survey.compilers);
    let is_specified = plan
        .made
        .iter()
        .any(|made| made.fix == super::noexcept::FIX.id);
    let mut compilers = CompilerFacts {
        is_bridged: record.is_bridged,
        requested: None,
        ..facts.clone()
    };
    if plan.route.is_whole_build {
        (compilers.default, compilers.chosen) = (plan.route.compiler.clone(), None);
    } else if plan.route.choice != facts.choice {
        (compilers.choice, compilers.chosen) = (record.choice, plan.route.compiler.clone());
        compilers.chosen.take_if(|_| compilers.choice.is_none());
    }
    Ok(Survey {
        files: plan.files.clone(),
        added: plan.added.clone(),
        present: record.present,
        comparison: if is_specified {
            Comparison::default()
        } else {
            survey.comparison.clone()
        },
        compilers,
        layout: Layout {
            unrunnable: BTreeSet::new(),
            ..survey.layout.clone()
        },
        ..survey.clone()
    })
}
