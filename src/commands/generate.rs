use std::path::Path;

use super::Context;
use crate::model::{Error, Result, Status, Toolkit};
use crate::pipeline::{Destination, Goal, Job};
use crate::text::quote;

pub(super) fn run(context: &Context, output: Option<&Path>) -> Result<Status> {
    let toolkits = context.toolkits()?;
    if toolkits.len() > 1 {
        let choice = |toolkit: &Toolkit| format!("--cuda {}", quote(&toolkit.include_dir));
        let choices: Vec<String> = toolkits.iter().map(choice).collect();
        return Err(Error::new(
            format!(
                "a patch is for one toolkit, and there are {}",
                choices.len()
            ),
            format!("choose one with {}", choices.join(" or ")),
        ));
    }
    let job = Job {
        goal: Goal::Mend {
            even_if_masked: true,
        },
        proof: None,
        destination: Destination::PatchFile(output.filter(|path| *path != Path::new("-"))),
    };
    Ok(context.run(&toolkits, job))
}
