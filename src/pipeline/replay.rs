//! Between plans and patch files. Where one names fixes, today's are made, whichever release wrote it.

use super::{Job, Pipeline, completed};
use crate::edit::{self, History, Layers, PatchFile};
use crate::fixes::{self, Fix};
use crate::model::{CompilerFacts, Done, Effect, Error, Header, Plan, Result, State, Survey};

/// A patch that has been checked against a toolkit.
struct Replay {
    fixes: Vec<&'static Fix>,
    /// For each of the survey's files.
    results: Vec<Layers>,
    is_migrated: bool,
    is_for_any_layout: bool,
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
        let (mut start, is_for_any_layout) = (start.clone(), patch.is_for_any_layout());
        if is_for_any_layout {
            start.toolkit.include_dir = start.toolkit.prefix().join("include");
        }
        let start = &start;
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
            is_for_any_layout,
        };
        let plan = completed(start, replay.plan(start)?)?;
        let ours = rendered(start, &plan)?;
        let is_migrated = !patch.has_checksums_of(&ours);
        let made = plan.manifest().layers()?.block.sections;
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
            if fixes::COMPARED_FILES.contains(&file.name) {
                *file = file.with_specifiers_in_base(&result.offsets)?;
            }
        }
        // A fix that counts as present is made without a file to mark it, as in that patch.
        let (present, asked) = match self.is_for_any_layout {
            true => (&self.fixes[..], &[][..]),
            false => (&[][..], &self.fixes[..]),
        };
        specified
            .present
            .extend(present.iter().map(|fix| fix.id.to_owned()));
        fixes::mended(&specified, &fixes::route_with(survey, &self.fixes), asked)
    }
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
    Ok(Survey {
        files: survey.files.iter().map(base).collect::<Result<_>>()?,
        added: Default::default(),
        present: Default::default(),
        compilers: CompilerFacts::default(),
        ..survey.clone()
    })
}

/// The patch file for the changes from `survey` to `plan`.
pub fn rendered(survey: &Survey, plan: &Plan) -> Result<Vec<u8>> {
    let mut fixes = survey.present.clone();
    fixes.extend(plan.manifest().layers()?.block.sections.into_keys());
    Ok(edit::render(
        &survey.toolkit,
        &plan.changes,
        &Vec::from_iter(fixes),
    ))
}

impl Pipeline<'_> {
    /// A patch file may be for an older glibc. Where there is no C library, it is taken on trust.
    pub(super) fn checked_after_patch(&self, done: Done, patched: Survey, job: Job) -> Done {
        let patched = Survey {
            state: State::Patched,
            ..patched
        };
        let after = match self.examined(patched, job) {
            Ok(after) if after.state == State::Mismatched => after,
            Ok(after) => {
                return Done {
                    needs: after.needs,
                    ..done
                };
            }
            Err(_) if job.request.sysroot.or(job.request.ccbin).is_none() => return done,
            Err(error) => {
                return Done {
                    shortfall: Some(error),
                    ..done
                };
            }
        };
        let cause = format!(
            "this patch is not enough: {} still clash",
            after.functions().join(", ")
        );
        Done {
            shortfall: Some(Error::in_file(
                &after.toolkit.crt,
                cause,
                "plain `apply` adds what is missing",
            )),
            effect: match done.effect {
                Effect::Written(_) => Effect::Written(after.state),
                effect => effect,
            },
            needs: after.needs.clone(),
            survey: after,
            ..done
        }
    }
}
