//! The text report on one toolkit.

use super::page::{BAD, GOOD, NOTE, Page, STRONG, WARNING};
use super::{Verb, findings};
use crate::model::{Declaration, Mismatch, Outcome, State, Verification};
use crate::text::counted;

/// Of nvcc's output, when no rule explains it.
const QUOTED_LINES: usize = 20;

pub fn describe(page: &mut Page, verb: Verb, outcome: &Outcome) {
    page.spans(&[(STRONG, &outcome.toolkit.label())]);
    if let Some(libc) = &outcome.libc {
        page.line(&format!("compared with {}", libc.describe()));
    }
    if let Some(libc) = &outcome.cmake_libc {
        page.line(&format!("and, for CMake, with {}", libc.describe()));
    }
    if matches!(verb, Verb::Check) && matches!(outcome.state, State::Mismatched | State::Damaged) {
        list_problems(page, outcome);
    }
    if outcome.error.is_none() || outcome.changed || outcome.patch.is_some() {
        summarise(page, verb, outcome);
    }
    match &outcome.verification {
        Some(verification) if verification.passed => {
            page.labelled(GOOD, "verified", "nvcc compiles a test kernel");
        }
        Some(verification) if outcome.error.is_none() => {
            verification_failure(page, verification, outcome.state == State::Mismatched)
        }
        _ => {}
    }
    if outcome.error.is_none() {
        page.fixes(&outcome.next);
    }
}

/// The one line that `--quiet` leaves.
pub fn announce_change(page: &mut Page, outcome: &Outcome) {
    let done = if outcome.state == State::Unpatched {
        "reverted"
    } else {
        "patched"
    };
    let detail = outcome
        .libc
        .as_ref()
        .map(|libc| format!(" for {} ({})", libc.name(), outcome.functions().join(", ")));
    page.line(&format!(
        "cuda-hdrfix: {done} {}{}",
        outcome.toolkit.label(),
        detail.unwrap_or_default()
    ));
}

/// Warnings and the error, if any.
pub fn trouble(outcome: &Outcome) -> Page {
    let mut page = Page::default();
    for warning in &outcome.warnings {
        page.labelled(WARNING, "warning", warning);
    }
    if let Some(error) = &outcome.error {
        if let Some(verification) = &outcome.verification {
            verification_failure(&mut page, verification, false);
        }
        page.error(error).fixes(&outcome.next);
    }
    page
}

fn list_problems(page: &mut Page, outcome: &Outcome) {
    let comparison = &outcome.comparison;
    // Beside damage, the mismatches would point at lines that are right.
    for mismatch in comparison
        .mismatches
        .iter()
        .filter(|_| comparison.damage.is_empty())
    {
        describe_mismatch(page.blank(), mismatch);
    }
    for damage in &comparison.damage {
        page.blank().problem("error", &damage.cause);
        page.gutter("  -->", &damage.site.to_string())
            .gutter("   =", &damage.remedy);
    }
    if !comparison.mismatches.is_empty() || !comparison.damage.is_empty() {
        page.blank();
    }
    if let Some(reach) = comparison
        .incomplete_edit()
        .filter(|_| comparison.damage.is_empty())
    {
        page.labelled(
            NOTE,
            "note",
            &format!("an earlier edit is incomplete: {reach}"),
        );
    }
}

fn describe_mismatch(page: &mut Page, mismatch: &Mismatch) {
    let name = &mismatch.reference.name;
    let title = match &mismatch.libc {
        Some(libc) if mismatch.is_partly_fixed => {
            format!("`{name}` is noexcept in {libc}, but in only some of CUDA's declarations")
        }
        Some(libc) => format!("`{name}` is noexcept in {libc}, but not in CUDA"),
        None => format!("`{name}` is noexcept in only some of CUDA's declarations"),
    };
    page.problem("error", &title);
    let (first, others) = mismatch.lacking.split_at(1);
    for declaration in [&mismatch.reference].into_iter().chain(first) {
        page.gutter("  -->", &declaration.site.to_string())
            .gutter("   |", &declaration.text);
    }
    if !others.is_empty() {
        page.gutter(
            "   =",
            &format!(
                "also at {}",
                others
                    .iter()
                    .map(short_site)
                    .collect::<Vec<_>>()
                    .join(" and ")
            ),
        );
    }
}

fn short_site(declaration: &Declaration) -> String {
    let site = &declaration.site;
    format!(
        "{}:{}",
        site.file.file_name().unwrap_or_default().display(),
        site.line
    )
}

fn summarise(page: &mut Page, verb: Verb, outcome: &Outcome) {
    let functions = outcome.functions();
    let listed = if functions.is_empty() {
        "the headers".to_owned()
    } else {
        functions.join(", ")
    };
    let state = &*outcome.state.name();
    let (style, label, text) = match (verb, outcome.state) {
        (Verb::Generate { output: Some(path) }, _) if outcome.patch.is_some() => {
            (GOOD, "wrote", path.display().to_string())
        }
        (Verb::Generate { .. }, _) if outcome.patch.is_some() => return,
        (Verb::Generate { .. }, State::Compatible) => (
            GOOD,
            state,
            "no mismatch, so no patch was written".to_owned(),
        ),
        (Verb::Revert { .. }, _) if outcome.patch.is_some() => (
            NOTE,
            "would revert",
            format!("{listed} (dry run: nothing was changed)"),
        ),
        // A patch file can be the reverse of another.
        (_, State::Unpatched) if outcome.changed => {
            (GOOD, "reverted", restored(outcome).to_owned())
        }
        (Verb::Revert { .. }, State::Patched) if !outcome.changed => (
            GOOD,
            state,
            "but not with this patch file; nothing to revert".to_owned(),
        ),
        _ if outcome.patch.is_some() => (
            NOTE,
            "would patch",
            format!("{listed} (dry run: nothing was changed)"),
        ),
        (_, State::Patched) if outcome.changed => (GOOD, state, listed),
        (_, State::Compatible) => (GOOD, state, "no mismatch; nothing to do".to_owned()),
        (_, State::Patched) => (GOOD, state, "already done; nothing more to do".to_owned()),
        (_, State::Unpatched) => (GOOD, state, "nothing to revert".to_owned()),
        (_, State::Mismatched) => (
            BAD,
            state,
            format!("{} to fix: {listed}", counted(functions.len(), "function")),
        ),
        (_, State::Masked) => (
            WARNING,
            state,
            format!(
                "{listed} lack noexcept. g++ lets that pass in a system include folder; \
                 clang as host compiler does not"
            ),
        ),
        (_, State::Overlaid) => (GOOD, state, "builds in this shell get fixed headers from exec or env; the toolkit itself is unpatched".to_owned()),
        (_, State::Shadowed) => (BAD, state, "NVCC_PREPEND_FLAGS holds headers that were fixed for another toolkit or C library".to_owned()),
        (_, State::Damaged) => (
            BAD,
            state,
            "inserting cannot mend these headers, so apply will not touch them".to_owned(),
        ),
        (_, State::Skipped) => (
            NOTE,
            state,
            "there are no C library headers to compare with".to_owned(),
        ),
        (_, State::Unknown) => return,
    };
    page.labelled(style, label, &text);
}

fn restored(outcome: &Outcome) -> &'static str {
    if outcome.warnings.is_empty() {
        "the headers have their earlier bytes again, confirmed by checksum"
    } else {
        "cuda-hdrfix's insertions are gone"
    }
}

/// `is_clash_listed`: the report has shown the mismatches already, so nvcc's view of them adds nothing.
fn verification_failure(page: &mut Page, verification: &Verification, is_clash_listed: bool) {
    page.labelled(BAD, "not verified", "nvcc fails to compile a test kernel");
    if verification.findings.is_empty() || verification.rolled_back {
        for line in verification
            .output
            .lines()
            .filter(|line| !line.trim().is_empty())
            .take(QUOTED_LINES)
        {
            page.gutter("   |", &line.replace('\t', " "));
        }
        return;
    }
    for finding in verification
        .findings
        .iter()
        .filter(|finding| !(is_clash_listed && finding.is_about_headers()))
    {
        findings::describe(page, finding);
    }
}
