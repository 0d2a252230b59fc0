use super::{Context, patch_option, time_limit, toolkit_unless, with_option};
use crate::cli::Apply;
use crate::model::{Result, Status};
use crate::pipeline::{Goal, Job};

pub(super) fn run(context: &Context, arguments: &Apply) -> Result<Status> {
    let patch = arguments
        .patch
        .as_deref()
        .map(patch_option::read)
        .transpose()?;
    // A mistake in the hooks' file must not cost the toolkit its specifiers.
    let with = with_option::chosen(
        &context.pipeline.root,
        &arguments.with,
        arguments.config.as_deref(),
    );
    let with = with
        .inspect_err(|error| context.reporter.error(error))
        .unwrap_or_default();
    let mend = Goal::Mend {
        with: &with,
        even_if_masked: context.toolkits_are_named(),
    };
    let job = Job {
        goal: patch.as_ref().map_or(mend, Goal::ApplyPatch),
        proof: time_limit(&arguments.verify),
        destination: toolkit_unless(arguments.dry_run),
        ..context.check
    };
    Ok(context.run(&patch_option::toolkits(context, job.goal)?, job))
}
