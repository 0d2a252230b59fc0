use super::context::Context;
use super::patch_option::PatchOption;
use super::{advice, plan, verify};
use crate::cli::Apply;
use crate::edit::{self, PatchFile};
use crate::host::Probe;
use crate::model::{Advice, Change, Error, Header, Outcome, Result, State, Status};
use crate::report::Verb;
use crate::store;

pub fn run(context: &Context, arguments: &Apply) -> Result<Status> {
    let patch = PatchOption::read(arguments.patch.as_deref())?;
    let toolkits = patch.toolkits(context, PatchFile::apply)?;
    Ok(context.for_each(
        &toolkits,
        Verb::Apply {
            dry_run: arguments.dry_run,
        },
        |outcome| apply(context, arguments, &patch, outcome),
    ))
}

fn apply(
    context: &Context,
    arguments: &Apply,
    patch: &PatchOption,
    outcome: &mut Outcome,
) -> Result<()> {
    let toolkit = outcome.toolkit.clone();
    let (_lock, headers) = context.open(&toolkit, !arguments.dry_run)?;
    let fixed = fixed_headers(context, patch, outcome, &headers)?;
    let mut changes = edit::changes(&headers, &fixed);
    if !arguments.dry_run && plan::recorded_state(&fixed)? == State::Patched {
        let links = toolkit.links_leading_to(&context.root, &fixed).into_iter();
        changes.splice(
            ..0,
            links.map(|before| Change {
                after: before.bytes.clone(),
                before,
            }),
        );
    }
    let probe = verify::probe(context, &toolkit, &arguments.verify)?;

    if arguments.dry_run || changes.is_empty() {
        outcome.patch = (!changes.is_empty()).then(|| edit::render(&changes));
        if let Some(probe) = probe {
            outcome.verification = Some(verify::run_on_copy(
                context, &probe, &toolkit, &fixed, &changes,
            )?);
        }
    } else {
        let state_before = outcome.state;
        plan::write(context, &patch.after("apply"), outcome, &changes)?;
        outcome.state = plan::recorded_state(&fixed)?;
        if let Some(probe) = probe {
            keep_or_roll_back(context, &probe, outcome, &changes, state_before)?;
        }
        if outcome.changed && outcome.state == State::Patched && !outcome.has_problem() {
            outcome.next = vec![Advice::run(
                "to undo this",
                advice::writing(context, "revert", &toolkit),
            )];
        }
    }
    if patch.file.is_some() && plan::recorded_state(&fixed)? == State::Patched {
        expect_enough(context, outcome, &fixed)?;
    }
    match &outcome.verification {
        Some(verification) if !verification.passed => {
            Err(verify::failure(verification, outcome.changed))
        }
        _ => Ok(()),
    }
}

/// A patch file may be for an older glibc. Where there is no C library, it is taken on trust.
fn expect_enough(context: &Context, outcome: &mut Outcome, fixed: &[Header]) -> Result<()> {
    let mut after = Outcome::new(&outcome.toolkit);
    match plan::examine(context, &mut after, fixed) {
        Err(error) if context.options.sysroot.is_some() || context.options.ccbin.is_some() => {
            return Err(error);
        }
        Ok(()) if after.state == State::Mismatched => {}
        _ => return Ok(()),
    }
    let cause = format!(
        "this patch is not enough: {} still clash",
        after.functions().join(", ")
    );
    (outcome.state, outcome.libc, outcome.comparison) = (after.state, after.libc, after.comparison);
    outcome.next = advice::how_to_patch(context, &outcome.toolkit);
    Err(Error::in_file(
        &outcome.toolkit.crt,
        cause,
        "plain `apply` adds what is missing",
    ))
}

fn fixed_headers(
    context: &Context,
    patch: &PatchOption,
    outcome: &mut Outcome,
    headers: &[Header],
) -> Result<Vec<Header>> {
    if let Some(file) = &patch.file {
        outcome.state = plan::recorded_state(headers)?;
        return file.apply(headers);
    }
    plan::examine(context, outcome, headers)?;
    if plan::is_left_alone(context, outcome) {
        outcome.next = advice::when_masked(context, &outcome.toolkit);
        return Ok(headers.to_vec());
    }
    plan::fix(context, outcome, headers)
}

/// When nvcc rejects the patched headers, it is tried on the old ones to see what is to blame.
fn keep_or_roll_back(
    context: &Context,
    probe: &Probe,
    outcome: &mut Outcome,
    changes: &[Change],
    state_before: State,
) -> Result<()> {
    let kept = |error: Error| error.with_help("the patch was kept");
    let mut after = verify::run(context, probe, None).map_err(kept)?;
    if !after.passed {
        let reversed: Vec<Change> = changes.iter().map(Change::reversed).collect();
        store::replace(&context.root, &outcome.toolkit.crt, &reversed).map_err(kept)?;
        let patched = (
            std::mem::replace(&mut outcome.state, state_before),
            std::mem::take(&mut outcome.changed),
        );
        after.rolled_back =
            verify::run(context, probe, None).is_ok_and(|before| verify::is_worse(&before, &after));
        if !after.rolled_back {
            store::replace(&context.root, &outcome.toolkit.crt, changes)?;
            (outcome.state, outcome.changed) = patched;
        }
    }
    outcome.verification = Some(after);
    Ok(())
}
