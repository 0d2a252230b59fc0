//! From a list of fixes to the files and additions that carry them out.

use std::collections::{BTreeSet, VecDeque};

use crate::edit::{self, Block, History};
use crate::fixes::{Edit, Fix};
use crate::model::{Entry, Header, Made, Plan, Result, State, Survey, Tree};

/// The plan with `fixes` made, on top of what the toolkit has already.
pub fn mended(survey: &Survey, fixes: &[&'static Fix]) -> Result<Plan> {
    let mut plan = Plan {
        files: survey.files.clone(),
        added: survey.added.clone(),
        ..Plan::default()
    };
    let (mut waiting, mut present) = (VecDeque::from(fixes.to_vec()), survey.present.clone());
    while let Some(fix) = waiting.pop_front() {
        let Some(remedy) = (fix.remedy)(survey) else {
            continue;
        };
        let (files, added) = (plan.files.clone(), plan.added.clone());
        for edit in remedy.edits {
            present.extend((!matches!(edit, Edit::Specifiers)).then(|| fix.id.to_owned()));
            match edit {
                Edit::Specifiers => {
                    for file in &mut plan.files {
                        *file = file.with_specifiers(&survey.comparison.offsets_in(&file.path))?;
                    }
                }
                Edit::Section(name, lines) => {
                    if let Some(file) = plan.files.iter_mut().find(|file| file.name == name) {
                        *file = file.with_block(|block| {
                            drop(block.sections.insert(fix.id.into(), lines))
                        })?;
                    }
                }
                Edit::Add(name, entry) => drop(plan.added.insert(name, entry)),
                Edit::Setting(setting) => plan.settings.push(setting),
                Edit::Also(other) => waiting.push_back(other),
            }
        }
        if plan.added != added || !edit::changes(&files, &plan.files).is_empty() {
            plan.made.push(Made {
                fix: fix.id,
                change: remedy.change,
            });
        }
    }
    if !present.is_empty() {
        // The first release reads only this file, and must see from it that it cannot revert the rest.
        let target = |entry: &Entry| match entry {
            Entry::Link(target) => Some(target.clone()),
            Entry::File(_) => None,
        };
        let record = Block {
            sections: present.into_iter().map(|id| (id, String::new())).collect(),
            added: plan
                .added
                .iter()
                .map(|(name, entry)| (name.clone(), target(entry)))
                .collect(),
        };
        plan.files[0] = plan.files[0].with_block(|block| *block = record)?;
    }
    Ok(plan)
}

/// The plan with its changes and its state worked out from its files.
pub fn completed(survey: &Survey, plan: Plan) -> Result<Plan> {
    let mut changes = edit::changes(&survey.files, &plan.files);
    changes.extend(edit::additions(
        survey.toolkit.prefix(),
        &survey.added,
        &plan.added,
    ));
    Ok(Plan {
        changes,
        state: recorded(&plan.files)?.0,
        ..plan
    })
}

/// The state as far as the stamps alone tell it, and the fixes that they name.
pub fn recorded(files: &[Header]) -> Result<(State, BTreeSet<String>)> {
    let (mut state, mut present) = (State::Unpatched, BTreeSet::new());
    for (index, file) in files.iter().enumerate() {
        let layers = file.layers()?;
        if layers.history != History::NeverPatched {
            state = State::Patched;
        }
        // An upgrade may have erased the section of a fix that the first file still names.
        let is_backed = |id: &String| {
            index > 0 || crate::fixes::named(id).is_none_or(|fix| fix.files.is_empty())
        };
        present.extend(layers.block.sections.into_keys().filter(is_backed));
    }
    Ok((state, present))
}

/// The toolkit as it came. A file that was edited after patching stays as it is.
pub fn as_shipped(survey: &Survey) -> Result<Survey> {
    let base = |file: &Header| {
        let layers = file.layers()?;
        Ok(if layers.history == History::Patched {
            layers.base
        } else {
            file.clone()
        })
    };
    let files = survey.files.iter().map(base).collect::<Result<_>>()?;
    Ok(Survey {
        files,
        added: Tree::new(),
        present: BTreeSet::new(),
        ..survey.clone()
    })
}

/// The patch file for the changes from `survey` to `plan`.
pub fn rendered(survey: &Survey, plan: &Plan) -> Result<Vec<u8>> {
    let mut fixes = survey.present.clone();
    fixes.extend(plan.files[0].layers()?.block.sections.into_keys());
    fixes.extend(survey.files[0].layers()?.block.sections.into_keys());
    Ok(edit::render(
        &survey.toolkit,
        &plan.changes,
        &Vec::from_iter(fixes),
    ))
}
