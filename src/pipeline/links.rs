//! Files of a toolkit that are links. An edit replaces the link, since its target may be shared,
//! and `revert` brings it back.

use std::path::{Path, PathBuf};

use crate::analysis::Files;
use crate::edit::History;
use crate::host::Root;
use crate::model::{Change, Entry, Header, Plan, Result, State, Survey};

/// The plan's changes as the disk needs them. Surveys and plans see files without their link stamps.
pub fn changes_on_disk(root: &Root, survey: &Survey, plan: &Plan) -> Result<Vec<Change>> {
    let toolkit = &survey.toolkit;
    let is_patched = plan.state == State::Patched;
    let neighbours = match is_patched {
        true => toolkit.links_leading_to(root, &plan.files),
        false => toolkit.neighbours_of(root, &plan.files),
    };
    let mut changes = Vec::new();
    for stored in &neighbours {
        let (inner, _) = stored.without_link_stamp();
        changes.extend(rewritten(root, stored, &inner, is_patched));
    }
    let pairs = survey.files.iter().zip(&plan.files);
    for (before, after) in pairs.filter(|(before, after)| before.bytes != after.bytes) {
        let stored = before.with_bytes(root.read(&before.path)?);
        if stored.without_link_stamp().0.bytes != before.bytes {
            // Another program has changed it since the survey, so writing will refuse this.
            changes.push(Change::edit(before, after));
        } else if after.layers()?.history != History::NeverPatched {
            changes.extend(rewritten(root, &stored, after, true));
        } else if before.layers()?.history == History::Patched {
            changes.extend(rewritten(root, &stored, after, false));
        } else {
            // `--force` keeps edits, which a link would lose.
            changes.push(Change::edit(&stored, after));
        }
    }
    let additions = plan.changes.iter().filter(|change| change.name.is_empty());
    Ok(changes.into_iter().chain(additions.cloned()).collect())
}

/// From `stored` to `content`: as a file of its own if `is_own`, and else as the link that it was.
fn rewritten(root: &Root, stored: &Header, content: &Header, is_own: bool) -> Option<Change> {
    let former = stored.without_link_stamp().1;
    let after = match former.clone().or_else(|| stored.path.read_link().ok()) {
        Some(target) if is_own => Entry::File(content.with_link_stamp(&target).bytes),
        // A package cache may have been cleaned since.
        Some(target)
            if former.is_some() && root.resolve(&place_of(root, stored, &target)).is_ok() =>
        {
            Entry::Link(target)
        }
        _ => Entry::File(content.bytes.clone()),
    };
    let change = Change {
        after: Some(after),
        ..Change::edit(stored, stored)
    };
    (change.before != change.after).then_some(change)
}

fn place_of(root: &Root, link: &Header, target: &Path) -> PathBuf {
    match target.is_absolute() {
        true => root.join(target),
        false => link.path.with_file_name(target),
    }
}
