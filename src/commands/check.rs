use super::context::Context;
use super::{advice, plan, verify};
use crate::cli::Verify;
use crate::error::Result;
use crate::outcome::{Outcome, State, Status};
use crate::report::Verb;

pub fn run(context: &Context, arguments: &Verify) -> Result<Status> {
    Ok(
        context.for_each(&context.toolkits()?, Verb::Check, |outcome| {
            check(context, outcome)?;
            if let Some(probe) = verify::probe(context, &outcome.toolkit, arguments)? {
                outcome.verification = Some(verify::run(context, &probe, None)?);
            }
            Ok(())
        }),
    )
}

pub fn check(context: &Context, outcome: &mut Outcome) -> Result<()> {
    let (_, headers) = context.open(&outcome.toolkit, false)?;
    plan::examine(context, outcome, &headers)?;
    outcome.next = match outcome.state {
        State::Mismatched => advice::how_to_patch(context, &outcome.toolkit),
        State::Masked => advice::when_masked(context, &outcome.toolkit),
        _ => Vec::new(),
    };
    Ok(())
}
