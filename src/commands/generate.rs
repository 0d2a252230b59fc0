use std::path::Path;

use super::{Context, with_option};
use crate::cli::With;
use crate::model::{Error, Result, Status};
use crate::pipeline::{Destination, Goal, Job};

pub(super) fn run(context: &Context, output: Option<&Path>, with: &With) -> Result<Status> {
    let with = with_option::chosen(&context.pipeline.root, with, None)?;
    if let Some(local) = with.iter().find(|fix| !fix.is_portable) {
        return Err(Error::new(
            format!(
                "`{}` names a program of this machine, so it cannot go into a patch file",
                local.id
            ),
            format!(
                "run `cuda-hdrfix apply --with {}` where the toolkit is used",
                local.id
            ),
        ));
    }
    let job = Job {
        goal: Goal::Mend {
            with: &with,
            even_if_masked: true,
        },
        destination: Destination::PatchFile(output.filter(|path| *path != Path::new("-"))),
        ..context.check
    };
    Ok(context.run(&[Context::only_one(context.toolkits()?, "a patch")?], job))
}
