use std::path::Path;

use super::{Context, with_option};
use crate::cli::With;
use crate::fixes::HOST_COMPILER;
use crate::model::{Error, Result, Status};
use crate::pipeline::{Destination, Goal, Job};

pub(super) fn run(context: &Context, output: Option<&Path>, with: &With) -> Result<Status> {
    let with = with_option::chosen(&context.pipeline.root, with, None)?;
    if with.iter().any(|fix| fix.id == HOST_COMPILER.id) {
        let cause =
            "`host-compiler` names a compiler of this machine, so it cannot go into a patch file";
        return Err(Error::new(
            cause,
            "run `cuda-hdrfix apply --with host-compiler` where the toolkit is used",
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
