use super::check;
use super::context::Context;
use crate::diagnose;
use crate::model::{Outcome, Result, Setup, Status};

pub fn run(context: &Context) -> Result<Status> {
    // With no toolkit, the table of compilers and variables is all the more worth seeing.
    let found = context.toolkits();
    let setup = Setup::survey(
        &context.root,
        found.clone().unwrap_or_default(),
        context.toolkits_are_named(),
        context.options.ccbin.as_deref(),
    );
    let examine = |toolkit| context.attempt(toolkit, |outcome| check::check(context, outcome));
    let headers: Vec<Outcome> = setup.toolkits.iter().map(examine).collect();
    context.reporter.setup(&setup, &headers);
    found?;

    let errors: Vec<_> = headers
        .iter()
        .filter_map(|outcome| outcome.error.as_ref())
        .collect();
    let nothing = if errors.is_empty() {
        "found nothing wrong with this set-up"
    } else {
        "found nothing else wrong"
    };
    for error in errors {
        context.reporter.error(error);
    }
    Ok(context
        .reporter
        .findings(&diagnose::examine(&setup, &headers), nothing))
}
