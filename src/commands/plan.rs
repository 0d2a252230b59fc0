//! The steps from reading headers to writing them, of which each verb takes some.

use super::advice;
use super::context::Context;

use crate::edit::History;
use crate::model::{Change, Damage, Error, Header, Outcome, Result, Site, State};
use crate::store;

/// Compares the headers with the C library, and records the result in `outcome`.
pub fn examine(context: &Context, outcome: &mut Outcome, headers: &[Header]) -> Result<()> {
    let histories = headers
        .iter()
        .map(|header| Ok(header.layers()?.history))
        .collect::<Result<Vec<_>>>()?;
    let choices = context.libcs(&outcome.toolkit)?;
    outcome.warnings.extend(choices.warnings.clone());
    let (libcs, mut comparison) = context.compare(&outcome.toolkit, headers)?;
    for (header, history) in headers.iter().zip(&histories) {
        match history {
            History::EditedSince => outcome.warnings.push(format!(
                "{} was edited after it was patched; the edit is kept, and reverting \
                 needs `--force`",
                header.path.display()
            )),
            History::StampLost => {
                comparison
                    .damage
                    .retain(|damage| damage.site.file != header.path);
                comparison.damage.insert(Damage {
                    site: Site {
                        file: header.path.clone(),
                        line: 1,
                    },
                    cause: "this header has cuda-hdrfix's specifiers, but its stamp was deleted"
                        .into(),
                    remedy: "revert with `--force`, then apply again".into(),
                });
            }
            History::NeverPatched | History::Patched => {}
        }
    }
    outcome.state = if !comparison.damage.is_empty() {
        State::Damaged
    } else if comparison.mismatches.is_empty() {
        if histories
            .iter()
            .all(|history| *history == History::NeverPatched)
        {
            State::Compatible
        } else {
            State::Patched
        }
    } else if choices.all().all(|choice| choice.masks_clash) {
        State::Masked
    } else {
        State::Mismatched
    };
    (outcome.libc, outcome.cmake_libc) = (libcs.first().cloned(), libcs.get(1).cloned());
    outcome.comparison = comparison;
    Ok(())
}

/// The headers with the mismatches in `outcome` mended, and proved to be by a second analysis.
pub fn fix(context: &Context, outcome: &Outcome, headers: &[Header]) -> Result<Vec<Header>> {
    if let Some(first) = outcome.comparison.damage.first() {
        let mut error = Error::at_line(
            &first.site.file,
            first.site.line,
            &first.cause,
            &first.remedy,
        );
        let others = outcome.comparison.damage.iter().skip(1);
        error
            .help
            .extend(others.map(|damage| {
                format!("also {}: {}; {}", damage.site, damage.cause, damage.remedy)
            }));
        return Err(error);
    }
    if outcome.comparison.mismatches.is_empty() {
        return Ok(headers.to_vec());
    }
    let mend =
        |header: &Header| header.with_specifiers(&outcome.comparison.offsets_in(&header.path));
    let fixed = headers.iter().map(mend).collect::<Result<Vec<_>>>()?;

    let (_, remaining) = context.compare(&outcome.toolkit, &fixed)?;
    let unmended = remaining
        .mismatches
        .iter()
        .map(|mismatch| &mismatch.lacking[0].site)
        .chain(remaining.damage.iter().map(|damage| &damage.site))
        .next();
    match unmended {
        Some(site) => Err(Error::in_file(
            &site.file,
            "inserting specifiers would not mend this header, so nothing was written",
            "reinstall the toolkit, then apply again",
        )),
        None => Ok(fixed),
    }
}

/// A masked toolkit belongs to the distribution and compiles as it is, so it must be asked for.
pub fn is_left_alone(context: &Context, outcome: &Outcome) -> bool {
    outcome.state == State::Masked && !context.toolkits_are_named()
}

/// The state as far as the headers alone tell it.
pub fn recorded_state(headers: &[Header]) -> Result<State> {
    let mut state = State::Unpatched;
    for header in headers {
        if header.layers()?.history != History::NeverPatched {
            state = State::Patched;
        }
    }
    Ok(state)
}

/// Makes the changes, or records in `outcome` how else `verb` could be run.
pub fn write(
    context: &Context,
    verb: &str,
    outcome: &mut Outcome,
    changes: &[Change],
) -> Result<()> {
    store::replace(&context.root, &outcome.toolkit.crt, changes).map_err(|mut error| {
        outcome.next = advice::after_write_error(context, verb, &outcome.toolkit, &error);
        // Those commands say more than the error's own first line of help.
        if !outcome.next.is_empty() {
            error.help.remove(0);
        }
        error
    })?;
    outcome.changed = true;
    Ok(())
}
