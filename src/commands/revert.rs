use super::{Context, patch_option, toolkit_unless};
use crate::cli::Revert;

use crate::model::{Result, Status};
use crate::pipeline::{Goal, Job};

pub(super) fn run(context: &Context, arguments: &Revert) -> Result<Status> {
    let patch = arguments
        .patch
        .as_deref()
        .map(patch_option::read)
        .transpose()?;
    let force = arguments.force;
    let job = Job {
        goal: patch
            .as_ref()
            .map_or(Goal::Revert { force }, Goal::RevertPatch),
        destination: toolkit_unless(arguments.dry_run),
        ..context.check
    };
    Ok(context.run(&patch_option::toolkits(context, job.goal)?, job))
}
