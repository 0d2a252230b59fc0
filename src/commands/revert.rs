use super::context::Context;
use super::patch_option::PatchOption;
use super::{advice, plan};
use crate::cli::Revert;
use crate::edit::{self, History, PatchFile};
use crate::model::{Advice, Error, Header, Outcome, Result, Status};
use crate::report::Verb;

pub fn run(context: &Context, arguments: &Revert) -> Result<Status> {
    let patch = PatchOption::read(arguments.patch.as_deref())?;
    let toolkits = patch.toolkits(context, PatchFile::revert)?;
    Ok(context.for_each(
        &toolkits,
        Verb::Revert {
            dry_run: arguments.dry_run,
        },
        |outcome| revert(context, arguments, &patch, outcome),
    ))
}

fn revert(
    context: &Context,
    arguments: &Revert,
    patch: &PatchOption,
    outcome: &mut Outcome,
) -> Result<()> {
    let (_lock, headers) = context.open(&outcome.toolkit, !arguments.dry_run)?;
    outcome.state = plan::recorded_state(&headers)?;
    let restored = match &patch.file {
        Some(file) => file.revert(&headers)?,
        None => headers
            .iter()
            .map(|header| restore(context, arguments.force, header, outcome))
            .collect::<Result<_>>()?,
    };
    let changes = edit::changes(&headers, &restored);
    if changes.is_empty() {
        return Ok(());
    }
    if arguments.dry_run {
        outcome.patch = Some(edit::render(&changes));
        return Ok(());
    }
    let verb = if arguments.force {
        "revert --force"
    } else {
        "revert"
    };
    plan::write(context, &patch.after(verb), outcome, &changes)?;
    outcome.state = plan::recorded_state(&restored)?;
    Ok(())
}

fn restore(
    context: &Context,
    force: bool,
    header: &Header,
    outcome: &mut Outcome,
) -> Result<Header> {
    let layers = header.layers()?;
    let cause = match layers.history {
        History::NeverPatched | History::Patched => return Ok(layers.base),
        History::EditedSince => {
            "was edited after it was patched, so reverting would not give the checksum in its stamp"
        }
        History::StampLost => "was edited after it was patched, and has lost its stamp",
    };
    if force {
        outcome.warnings.push(format!(
            "{} keeps the edits made since it was patched",
            header.path.display()
        ));
        return Ok(layers.base);
    }
    outcome.next = vec![Advice::run(
        "or remove only what cuda-hdrfix inserted, and keep the edits",
        advice::writing(context, "revert --force", &outcome.toolkit),
    )];
    Err(Error::in_file(
        &header.path,
        format!("this header {cause}"),
        "reinstall the toolkit to get the original",
    ))
}
