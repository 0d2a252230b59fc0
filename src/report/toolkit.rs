//! The text report on one toolkit.

use anstyle::Style;

use super::findings;
use super::page::{BAD, GOOD, NOTE, Page, STRONG, WARNING};
use crate::fixes::FIXES;
use crate::model::{Declaration, Effect, Mismatch, Outcome, State, Survey, Verdict};
use crate::text::counted;

/// Of nvcc's output, when no rule explains it.
const QUOTED_LINES: usize = 20;

pub fn describe(page: &mut Page, Verdict { outcome, next }: &Verdict) {
    page.spans(&[(STRONG, &outcome.toolkit().label())]);
    let libcs = outcome
        .survey()
        .into_iter()
        .flat_map(|survey| &survey.libcs);
    for (libc, start) in libcs.zip(["compared with", "and, for CMake, with"]) {
        page.line(&format!("{start} {}", libc.describe()));
    }
    if let Outcome::Checked(survey, _) = outcome {
        list_problems(page, survey);
    }
    if let Some((style, label, text)) = summary(outcome) {
        page.labelled(style, &label, &text);
    }
    if outcome.error().is_none() {
        proof(page, outcome);
        page.fixes(next);
    }
}

/// The one line that `--quiet` leaves.
pub fn announce_change(page: &mut Page, outcome: &Outcome) {
    let done = if outcome.state() == State::Unpatched {
        "reverted"
    } else {
        "patched"
    };
    let detail = outcome.survey().and_then(|survey| {
        Some(format!(
            " for {} ({})",
            survey.libcs.first()?.name(),
            survey.functions().join(", ")
        ))
    });
    let (label, detail) = (outcome.toolkit().label(), detail.unwrap_or_default());
    page.line(&format!("cuda-hdrfix: {done} {label}{detail}"));
}

/// Warnings and the error, if any.
pub fn trouble(Verdict { outcome, next }: &Verdict) -> Page {
    let mut page = Page::default();
    for warning in outcome.survey().iter().flat_map(|survey| &survey.warnings) {
        page.labelled(WARNING, "warning", warning);
    }
    if let Some(error) = outcome.error() {
        proof(&mut page, outcome);
        page.error(error).fixes(next);
    }
    page
}

fn list_problems(
    page: &mut Page,
    Survey {
        comparison, state, ..
    }: &Survey,
) {
    // Beside damage, the mismatches would point at lines that are right.
    if *state == State::Mismatched {
        for mismatch in &comparison.mismatches {
            describe_mismatch(page.blank(), mismatch);
        }
        page.blank();
        if let Some(reach) = comparison.incomplete_edit() {
            page.labelled(
                NOTE,
                "note",
                &format!("an earlier edit is incomplete: {reach}"),
            );
        }
    } else if *state == State::Damaged {
        for damage in &comparison.damage {
            page.blank().problem("error", &damage.cause);
            page.gutter("  -->", &damage.site.to_string())
                .gutter("   =", &damage.remedy);
        }
        page.blank();
    }
}

fn describe_mismatch(page: &mut Page, mismatch: &Mismatch) {
    let place = match &mismatch.libc {
        Some(libc) if mismatch.is_partly_fixed => {
            format!("{libc}, but in only some of CUDA's declarations")
        }
        Some(libc) => format!("{libc}, but not in CUDA"),
        None => "only some of CUDA's declarations".to_owned(),
    };
    page.problem(
        "error",
        &format!("`{}` is noexcept in {place}", mismatch.reference.name),
    );
    let (first, others) = mismatch.lacking.split_at(1);
    for declaration in [&mismatch.reference].into_iter().chain(first) {
        page.gutter("  -->", &declaration.site.to_string())
            .gutter("   |", &declaration.text);
    }
    let short = |Declaration { site, .. }: &Declaration| {
        format!(
            "{}:{}",
            site.file.file_name().unwrap_or_default().display(),
            site.line
        )
    };
    if !others.is_empty() {
        let sites: Vec<String> = others.iter().map(short).collect();
        page.gutter("   =", &format!("also at {}", sites.join(" and ")));
    }
}

/// A label and a sentence on how it ended. An error says that by itself.
fn summary(outcome: &Outcome) -> Option<(Style, String, String)> {
    let survey = outcome.survey();
    let functions = survey.map(Survey::functions).unwrap_or_default();
    let listed = if functions.is_empty() {
        "the headers".to_owned()
    } else {
        functions.join(", ")
    };
    let (style, label, text) = match outcome.effect() {
        Effect::Generated(_, file) => (GOOD, "wrote", file.as_ref()?.display().to_string()),
        Effect::Proposed(_, state) => {
            let label = if *state == State::Unpatched {
                "would revert"
            } else {
                "would patch"
            };
            (
                NOTE,
                label,
                format!("{listed} (dry run: nothing was changed)"),
            )
        }
        Effect::Written(State::Patched) => (GOOD, "patched", listed),
        Effect::Written(State::Unpatched) if survey?.warnings.is_empty() => (
            GOOD,
            "reverted",
            "the headers have their earlier bytes again, confirmed by checksum".to_owned(),
        ),
        Effect::Written(State::Unpatched) => (
            GOOD,
            "reverted",
            "cuda-hdrfix's insertions are gone".to_owned(),
        ),
        Effect::NothingToGenerate => (
            GOOD,
            "compatible",
            "no mismatch, so no patch was written".to_owned(),
        ),
        Effect::Nothing if outcome.error().is_some() => return None,
        Effect::Nothing if outcome.state() == State::Patched && survey?.libcs.is_empty() => (
            GOOD,
            "patched",
            "this patch file changes nothing here".to_owned(),
        ),
        _ => {
            let (style, text) = meaning(outcome.state(), &functions);
            return Some((style, outcome.state().name(), text));
        }
    };
    Some((style, label.to_owned(), text))
}

fn meaning(state: State, functions: &[&str]) -> (Style, String) {
    let (count, listed) = (counted(functions.len(), "function"), functions.join(", "));
    let (style, text) = match state {
        State::Compatible => (GOOD, "no mismatch; nothing to do"),
        State::Patched => (GOOD, "already done; nothing more to do"),
        State::Unpatched => (GOOD, "nothing to revert"),
        State::Mismatched => (BAD, &*format!("{count} to fix: {listed}")),
        State::Masked => (
            WARNING,
            &*format!(
                "{listed} lack noexcept. g++ lets that pass in a system include folder; \
             clang as host compiler does not"
            ),
        ),
        State::Overlaid => (
            GOOD,
            "builds in this shell get fixed headers from exec or env; the toolkit itself is unpatched",
        ),
        State::Shadowed => (
            BAD,
            "NVCC_PREPEND_FLAGS holds headers that were fixed for another toolkit or C library",
        ),
        State::Damaged => (
            BAD,
            "inserting cannot mend these headers, so apply will not touch them",
        ),
        State::Skipped => (NOTE, "there are no C library headers to compare with"),
        State::Unknown => (BAD, "could not be read"),
    };
    (style, text.to_owned())
}

fn proof(page: &mut Page, outcome: &Outcome) {
    let Some(proof) = outcome.proof() else { return };
    if proof.passed {
        page.labelled(GOOD, "verified", "nvcc compiles a test kernel");
        return;
    }
    page.labelled(BAD, "not verified", "nvcc fails to compile a test kernel");
    if proof.findings.is_empty() || matches!(outcome, Outcome::Refused(..)) {
        let lines = proof.output.lines().filter(|line| !line.trim().is_empty());
        for line in lines.take(QUOTED_LINES) {
            page.gutter("   |", &line.replace('\t', " "));
        }
        return;
    }
    // What `check` has just reported needs no second telling from nvcc's output.
    let reported = FIXES
        .iter()
        .filter(|fix| matches!(outcome, Outcome::Checked(survey, _) if survey.needs(fix.id)));
    let told: Vec<&str> = reported
        .flat_map(|fix| fix.rules)
        .map(|rule| rule.id)
        .collect();
    for finding in proof
        .findings
        .iter()
        .filter(|finding| !told.contains(&finding.id))
    {
        findings::describe(page, finding);
    }
}
