//! From a list of fixes to the files and additions that carry them out.
//!
//! Every fix is made afresh, also one that the toolkit has. That brings an old or half-erased fix up
//! to date, and needs no knowledge of the text that it once had.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Edit, FIXES, Fix, PROFILE, named, settings, text};
use crate::edit::{Block, Place};
use crate::model::{Entry, Made, Plan, Result, Route, Survey};

type Blocks = BTreeMap<(&'static str, Place), Block>;

/// The plan with the fixes `asked`, those of the route, and those that the toolkit has.
pub fn mended(survey: &Survey, route: &Route, asked: &[&'static Fix]) -> Result<Plan> {
    let mut plan = Plan {
        files: survey.files.clone(),
        route: route.clone(),
        ..Plan::default()
    };
    let (before, manifest) = (blocks_in(survey)?, (survey.manifest().name, Place::Usual));
    let mut blocks = before.clone();
    for block in blocks.values_mut() {
        // A later release's fix is left as it is.
        block.sections.retain(|id, _| named(id).is_none());
    }
    let mut wanted = Vec::from_iter(asked.iter().map(|fix| fix.id));
    for fix in FIXES {
        let is_wanted =
            fix.is_of_route() || wanted.contains(&fix.id) || survey.present.contains(fix.id);
        let remedy = is_wanted.then(|| (fix.remedy)(survey, route)).flatten();
        let (change, edits) = match remedy {
            Some(remedy) => (remedy.change, remedy.edits),
            None => ("is no longer needed, so it goes".into(), Vec::new()),
        };
        let mut put = |place, lines: String| {
            blocks
                .entry(place)
                .and_modify(|block| *block.sections.entry(fix.id.into()).or_default() += &lines);
        };
        if edits.iter().any(|edit| !matches!(edit, Edit::Specifiers)) {
            put(manifest, String::new());
        }
        let mut is_changed = false;
        for edit in edits {
            match edit {
                Edit::Specifiers => {
                    for file in &mut plan.files {
                        *file = file.with_specifiers(&survey.comparison.offsets_in(&file.path))?;
                    }
                    is_changed = true;
                }
                Edit::Section(name, lines) => put((name, Place::Usual), lines),
                Edit::Add(name, entry) => {
                    is_changed |= survey.added.get(&name) != Some(&entry)
                        || survey.layout.unrunnable.contains(&name);
                    plan.added.insert(name, entry);
                }
                Edit::Marker => {
                    let folder = survey.layout.own_folder.as_ref();
                    let name = folder.map(|folder| folder.join(fix.adds[0]));
                    let text =
                        text::marked("# It has this fix made again after an upgrade of CUDA.\n");
                    // A patch file that changes only headers leaves none, and that is no fault.
                    let is_due = |name: &_| {
                        wanted.contains(&fix.id)
                            || survey.added.contains_key(name)
                            || before[&manifest].added.contains_key(name)
                    };
                    if let Some(name) = name.filter(is_due) {
                        is_changed |= survey.added.get(&name) != Some(&text);
                        plan.added.insert(name, text);
                    }
                }
                Edit::Setting(setting) if plan.settings.contains(&setting) => {}
                Edit::Setting(setting) => {
                    for (place, lines) in settings::profile_lines(&setting, survey) {
                        put((PROFILE, place), lines);
                    }
                    plan.settings.push(setting);
                }
                Edit::Also(other) => wanted.push(other.id),
            }
        }
        let is_dropped = |path: &PathBuf| {
            fix.adds.iter().any(|name| path.ends_with(name)) && !plan.added.contains_key(path)
        };
        let sections = |blocks: &Blocks| {
            Vec::from_iter(
                blocks
                    .values()
                    .map(|block| block.sections.get(fix.id).cloned()),
            )
        };
        if is_changed
            || survey.added.keys().any(is_dropped)
            || sections(&before) != sections(&blocks)
        {
            plan.made.push(Made {
                fix: fix.id,
                change,
            });
        }
    }
    let target = |entry: &Entry| match entry {
        Entry::Link(target) => Some(target.clone()),
        Entry::File(_) => None,
    };
    let added = plan
        .added
        .iter()
        .map(|(name, entry)| (name.clone(), target(entry)));
    blocks.entry(manifest).or_default().added = added.collect();
    for ((name, place), block) in blocks {
        for file in plan.files.iter_mut().filter(|file| file.name == name) {
            *file = file.with_block(place, block.clone())?;
        }
    }
    Ok(plan)
}

fn blocks_in(survey: &Survey) -> Result<Blocks> {
    let mut blocks = Blocks::new();
    for file in &survey.files {
        let layers = file.layers()?;
        blocks.insert((file.name, Place::Usual), layers.block);
        blocks.insert((file.name, Place::ProfileTop), layers.top_block);
    }
    Ok(blocks)
}
