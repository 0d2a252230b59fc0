use super::context::Context;
use super::{advice, plan, verify};
use crate::cli::Verify;
use crate::host::overlay::{self, Overlay};
use crate::model::{Outcome, Result, State, Status, Toolkit};
use crate::report::Verb;

pub fn run(context: &Context, arguments: &Verify) -> Result<Status> {
    Ok(
        context.for_each(&context.toolkits()?, Verb::Check, |outcome| {
            check(context, outcome)?;
            if let Some(mut probe) = verify::probe(context, &outcome.toolkit, arguments)? {
                probe.keeps_overlay = true;
                outcome.verification = Some(verify::run(context, &probe, None)?);
            }
            Ok(())
        }),
    )
}

pub fn check(context: &Context, outcome: &mut Outcome) -> Result<()> {
    let (_, headers) = context.open(&outcome.toolkit, false)?;
    plan::examine(context, outcome, &headers)?;
    let toolkit = &outcome.toolkit;
    if outcome.state == State::Patched
        && !toolkit.links_leading_to(&context.root, &headers).is_empty()
    {
        let warning = "g++ can follow this toolkit's links to unpatched headers, and then fails on an older glibc; `apply` mends that";
        outcome.warnings.push(warning.to_owned());
    }
    match overlay::in_force(toolkit).filter(|_| context.root.is_live) {
        Some(Overlay::Foreign) => outcome.state = State::Shadowed,
        Some(Overlay::Own(crt)) => {
            let copy = Toolkit {
                crt,
                ..toolkit.clone()
            }
            .read_headers(&context.root)?;
            let in_place: Vec<_> = headers
                .iter()
                .zip(copy)
                .map(|(header, copy)| header.with_bytes(copy.bytes))
                .collect();
            let is_enough = context.compare(toolkit, &in_place)?.1.mismatches.is_empty();
            match outcome.state {
                _ if !is_enough => outcome.state = State::Shadowed,
                State::Mismatched | State::Masked => outcome.state = State::Overlaid,
                _ => {}
            }
        }
        None => {}
    }
    outcome.next = match outcome.state {
        State::Shadowed => advice::when_shadowed(context, &outcome.toolkit),
        State::Mismatched => advice::how_to_patch(context, &outcome.toolkit),
        State::Masked => advice::when_masked(context, &outcome.toolkit),
        _ => Vec::new(),
    };
    Ok(())
}
