use super::check;
use super::context::Context;
use crate::diagnose;
use crate::error::Result;
use crate::host::setup::Setup;
use crate::outcome::{Outcome, State, Status};

pub fn run(context: &Context) -> Result<Status> {
    let toolkits = context.toolkits()?;
    let setup = Setup::survey(
        &context.root,
        toolkits,
        context.toolkits_are_named(),
        context.options.ccbin.as_deref(),
    );
    let examine = |toolkit| {
        let mut outcome = Outcome::new(toolkit);
        match check::check(context, &mut outcome) {
            Err(error) if context.forgives(error.kind) => outcome.state = State::Skipped,
            result => outcome.error = result.err(),
        }
        outcome
    };
    let headers: Vec<Outcome> = setup.toolkits.iter().map(examine).collect();
    context.reporter.setup(&setup, &headers);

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
