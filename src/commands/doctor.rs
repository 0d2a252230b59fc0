use super::Context;
use crate::model::{Result, Setup, Status, Verdict};
use crate::{diagnose, fixes};

pub(super) fn run(context: &Context) -> Result<Status> {
    // With no toolkit, the table of compilers and variables is all the more worth seeing.
    let found = context.toolkits();
    let setup = Setup::survey(
        &context.pipeline.root,
        found.clone().unwrap_or_default(),
        context.toolkits_are_named(),
        context.options.ccbin.as_deref(),
    );
    let check = |toolkit| context.verdict(toolkit, context.check);
    let checked: Vec<Verdict> = setup.toolkits.iter().map(check).collect();
    context.reporter.setup(&setup, &checked);
    found?;

    let mut nothing = "found nothing wrong with this set-up";
    for error in checked.iter().filter_map(|verdict| verdict.outcome.error()) {
        context.reporter.error(error);
        nothing = "found nothing else wrong";
    }
    let findings = diagnose::examine(&fixes::rules(), &setup, &checked);
    context.reporter.findings(&findings, nothing);
    Ok(Status::of(&findings))
}
