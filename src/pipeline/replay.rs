//! Plans from a patch file that names fixes. Today's fixes are made, whichever release wrote it.

use super::mend::{as_shipped, completed, mended, rendered};
use crate::edit::{Layers, PatchFile};
use crate::fixes::{self, Fix};
use crate::model::{Error, Header, Plan, Result, Survey};

/// A patch that has been checked against a toolkit.
struct Replay {
    fixes: Vec<&'static Fix>,
    /// For each of the survey's files.
    results: Vec<Layers>,
    is_migrated: bool,
}

/// A generated patch starts from the toolkit as it came, and a dry run's from how it is now.
pub fn with_patch(survey: &Survey, patch: &PatchFile) -> Result<Plan> {
    let replay = Replay::of(&as_shipped(survey)?, patch)
        .or_else(|error| Replay::of(survey, patch).map_err(|_| error))?;
    let mut plan = replay.plan(survey)?;
    plan.warnings.extend(replay.is_migrated.then(|| {
        let path = patch.path.display();
        format!("{path} is from another release, so its fixes were made as this one makes them")
    }));
    Ok(plan)
}

pub fn without_patch(survey: &Survey, patch: &PatchFile) -> Result<Plan> {
    let shipped = as_shipped(survey)?;
    let replay = Replay::of(&shipped, patch)?;
    let mut has_others = survey.present.iter().any(|id| !replay.names(id));
    for (file, result) in survey.files.iter().zip(&replay.results) {
        let offsets = file.layers()?.offsets;
        has_others |= !offsets.is_empty() && offsets != result.offsets;
    }
    if has_others {
        let cause = "the toolkit has other fixes than those of this patch";
        return Err(Error::in_file(
            &patch.path,
            cause,
            "plain `revert` undoes them all",
        ));
    }
    Ok(Plan {
        files: shipped.files,
        ..Plan::default()
    })
}

impl Replay {
    fn of(start: &Survey, patch: &PatchFile) -> Result<Self> {
        let known = |id: &String| {
            let cause = format!("the patch has the unknown fix `{id}`");
            fixes::named(id)
                .ok_or_else(|| Error::in_file(&patch.path, cause, "install a newer cuda-hdrfix"))
        };
        let result = |file: &Header| patch.result_for(&start.toolkit.relative(&file.path), file);
        let replay = Self {
            fixes: patch.fixes.iter().map(known).collect::<Result<_>>()?,
            results: start.files.iter().map(result).collect::<Result<_>>()?,
            is_migrated: false,
        };
        let plan = completed(start, replay.plan(start)?)?;
        let ours = rendered(start, &plan)?;
        let is_migrated = !patch.has_checksums_of(&ours);
        let made = plan.files[0].layers()?.block.sections;
        let is_sound = match is_migrated {
            true => {
                replay.results[0].block.sections.keys().eq(&patch.fixes)
                    && patch.fixes.iter().all(|id| made.contains_key(id))
            }
            false => patch.is(&ours),
        };
        match is_sound {
            true => Ok(Self {
                is_migrated,
                ..replay
            }),
            false => Err(patch.unlike_ours()),
        }
    }

    fn names(&self, id: &str) -> bool {
        self.fixes.iter().any(|fix| fix.id == id)
    }

    fn plan(&self, survey: &Survey) -> Result<Plan> {
        let mut specified = survey.clone();
        for (file, result) in specified.files.iter_mut().zip(&self.results) {
            if fixes::NOEXCEPT.files.contains(&file.name) {
                *file = file.with_specifiers_in_base(&result.offsets)?;
            }
        }
        mended(&specified, &self.fixes)
    }
}
