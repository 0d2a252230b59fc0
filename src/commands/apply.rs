use super::{Context, patch_option, time_limit, toolkit_unless};
use crate::cli::Apply;
use crate::edit::PatchFile;
use crate::model::{Result, Status};
use crate::pipeline::{Goal, Job};

pub(super) fn run(context: &Context, arguments: &Apply) -> Result<Status> {
    let patch = arguments
        .patch
        .as_deref()
        .map(patch_option::read)
        .transpose()?;
    let mend = Goal::Mend {
        even_if_masked: context.toolkits_are_named(),
    };
    let job = Job {
        goal: patch.as_ref().map_or(mend, Goal::ApplyPatch),
        proof: time_limit(&arguments.verify),
        destination: toolkit_unless(arguments.dry_run),
    };
    Ok(context.run(
        &patch_option::toolkits(context, patch.as_ref(), PatchFile::apply)?,
        job,
    ))
}
