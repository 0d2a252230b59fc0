//! `--patch FILE`, for `apply` and `revert`.

use std::io::Read;
use std::path::Path;

use super::Context;
use crate::edit::PatchFile;
use crate::limits::PATCH_BYTES;
use crate::model::{Error, Outcome, Result, Toolkit};
use crate::pipeline::{Goal, Job};
use crate::{fixes, host};

pub fn read(path: &Path) -> Result<PatchFile> {
    let help = "give `--patch` a file made by `cuda-hdrfix generate`";
    let mut bytes = Vec::new();
    let read = host::open_input(path)
        .and_then(|file| file.take(PATCH_BYTES as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Error::new(error, help))? > PATCH_BYTES {
        let cause = format!(
            "larger than {} MiB, which no real patch is",
            PATCH_BYTES >> 20
        );
        return Err(Error::in_file(path, cause, help));
    }
    PatchFile::parse(path, &bytes, fixes::COMPARED_FILES.into())
}

/// Of the toolkits that a search finds, a patch is meant for those that it fits, if any.
pub(super) fn toolkits(context: &Context, goal: Goal) -> Result<Vec<Toolkit>> {
    let all = context.toolkits()?;
    if context.toolkits_are_named() || !matches!(goal, Goal::ApplyPatch(_) | Goal::RevertPatch(_)) {
        return Ok(all);
    }
    let fits = |toolkit: &&Toolkit| {
        matches!(
            context.pipeline.run(
                toolkit,
                Job {
                    goal,
                    ..context.check
                }
            ),
            Outcome::Done(_)
        )
    };
    let fitting: Vec<Toolkit> = all.iter().filter(fits).cloned().collect();
    Ok(if fitting.is_empty() { all } else { fitting })
}
