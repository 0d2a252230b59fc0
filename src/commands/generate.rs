use std::path::Path;

use super::context::Context;
use super::plan;
use crate::edit::{self, History};
use crate::model::{Error, Header, Result, Status};
use crate::report::Verb;
use crate::store;
use crate::text::quote;

pub fn run(context: &Context, output: Option<&Path>) -> Result<Status> {
    let output = output.filter(|path| *path != Path::new("-"));
    let toolkits = context.toolkits()?;
    if toolkits.len() > 1 {
        let choices: Vec<String> = toolkits
            .iter()
            .map(|toolkit| format!("--cuda {}", quote(&toolkit.include_dir)))
            .collect();
        return Err(Error::new(
            format!(
                "a patch is for one toolkit, and there are {}",
                toolkits.len()
            ),
            format!("choose one with {}", choices.join(" or ")),
        ));
    }
    Ok(
        context.for_each(&toolkits, Verb::Generate { output }, |outcome| {
            let (_, headers) = context.open(&outcome.toolkit, false)?;
            plan::examine(context, outcome, &headers)?;
            let fixed = plan::fix(context, outcome, &headers)?;
            let originals = headers.iter().map(original).collect::<Result<Vec<_>>>()?;
            let changes = edit::changes(&originals, &fixed);
            if !changes.is_empty() {
                let patch = edit::render(&changes);
                output.map_or(Ok(()), |path| store::write_output(path, &patch))?;
                outcome.patch = Some(patch);
            }
            Ok(())
        }),
    )
}

/// A patch starts from the header as shipped, so that it fits other copies of the toolkit.
fn original(header: &Header) -> Result<Header> {
    let layers = header.layers()?;
    Ok(if layers.history == History::Patched {
        layers.base
    } else {
        header.clone()
    })
}
