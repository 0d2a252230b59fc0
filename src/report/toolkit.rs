//! The text report on one toolkit.

use anstyle::Style;

use super::findings;
use super::page::{BAD, GOOD, NOTE, Page, STRONG, WARNING};
use crate::fixes;
use crate::model::{
    Advice, Comparison, Effect, Input, Mismatch, Outcome, State, Survey, Unreached, Verdict,
};
use crate::text::counted;

/// Of nvcc's output, when no rule explains it.
const QUOTED_LINES: usize = 20;

pub fn describe(page: &mut Page, verdict: &Verdict, verbose: bool) {
    let Verdict { outcome, next, .. } = verdict;
    page.spans(&[(STRONG, &outcome.toolkit().label())]);
    if let Some(survey) = outcome.survey().filter(|survey| !survey.libcs.is_empty()) {
        let others = survey.libcs[1..].iter().map(|libc| {
            format!(
                " and{} with {}",
                if libc.is_cmakes() { ", for CMake," } else { "" },
                libc.describe()
            )
        });
        page.line(&format!(
            "compared with {}{}",
            survey.libcs[0].describe(),
            others.collect::<String>()
        ));
    }
    if let Outcome::Checked(survey, _) = outcome {
        list_problems(page, survey, verbose);
    }
    if let Some((style, label, text)) = summary(outcome) {
        page.labelled(style, &label, &text);
    }
    if lists_fixes(outcome) {
        for made in outcome.made() {
            page.gutter(&format!("  {}:", made.fix), &made.change);
        }
    }
    if outcome.error().is_none() {
        proof(page, verdict);
        unreached(page, outcome.unreached());
        if let Some(text) = obstacles(outcome) {
            page.labelled(WARNING, "warning", &text);
        }
        page.briefly(next);
    }
}

/// The specifiers alone are told by naming their functions.
fn lists_fixes(outcome: &Outcome) -> bool {
    is_proved(outcome) && !outcome.made().is_empty()
        || outcome.made().iter().any(|made| !is_basic(made.fix))
}

fn is_basic(id: &str) -> bool {
    fixes::basic().any(|fix| fix.id == id)
}

pub fn unreached(page: &mut Page, kinds: &[Unreached]) {
    for kind in kinds {
        page.labelled(
            WARNING,
            "not fixed",
            &format!("{}, because {}", kind.builds(), kind.reason()),
        );
    }
}

fn is_proved(outcome: &Outcome) -> bool {
    outcome
        .proof()
        .is_some_and(|proof| proof.passed && proof.input == Input::Program)
}

/// Why nvcc fails even with headers that agree with the C library.
fn obstacles(outcome: &Outcome) -> Option<String> {
    let needs = outcome.needs().iter().filter(|need| !need.is_basic);
    let reasons: Vec<&str> = needs.map(|need| need.reason.as_str()).collect();
    let is_told = matches!(outcome.effect(), Effect::Generated(..)) || reasons.is_empty();
    (!is_told).then(|| format!("nvcc will still fail: {}", reasons.join("; ")))
}

/// For a list of several toolkits.
pub fn one_line(page: &mut Page, outcome: &Outcome) {
    let (style, label, text) =
        summary(outcome).unwrap_or((BAD, "failed".into(), "see the error".into()));
    let proof = outcome.proof().map_or("", |proof| {
        if proof.passed {
            "; verified"
        } else {
            "; nvcc fails"
        }
    });
    let obstacles = obstacles(outcome)
        .filter(|_| outcome.error().is_none())
        .or_else(|| {
            Some(format!(
                "not fixed: {}",
                outcome.unreached().first()?.builds()
            ))
        })
        .map(|text| format!("; {text}"))
        .unwrap_or_default();
    page.labelled(
        style,
        &label,
        &format!("{} ({text}{proof}{obstacles})", outcome.toolkit().label()),
    );
}

pub fn total(verdicts: &[Verdict], next: &[Advice]) -> Page {
    let mut counts = std::collections::BTreeMap::<String, usize>::new();
    for Verdict { outcome, .. } in verdicts {
        *counts
            .entry(summary(outcome).map_or("failed".into(), |(_, label, _)| label))
            .or_default() += 1;
    }
    let counts: Vec<String> = counts
        .iter()
        .map(|(label, count)| format!("{count} {label}"))
        .collect();
    let mut page = Page::default();
    let text = format!("{} (--verbose shows each in full)", counts.join(", "));
    page.labelled(STRONG, &counted(verdicts.len(), "toolkit"), &text)
        .briefly(next);
    page
}

/// The one line that `--quiet` leaves.
pub fn announce_change(page: &mut Page, outcome: &Outcome) {
    let done = if outcome.state() == State::Unpatched {
        "reverted"
    } else {
        "patched"
    };
    let detail = outcome.survey().and_then(|survey| {
        if lists_fixes(outcome) {
            return Some(format!(" ({})", fix_ids(outcome)));
        }
        Some(format!(
            " for {} ({})",
            survey.libcs.first()?.name(),
            survey.functions().join(", ")
        ))
    });
    let (label, detail) = (outcome.toolkit().label(), detail.unwrap_or_default());
    let done = if matches!(outcome.effect(), Effect::Twin(..)) {
        "made a fixed copy of"
    } else {
        done
    };
    let left = obstacles(outcome)
        .map(|text| format!("; {text}; run `cuda-hdrfix fix`"))
        .unwrap_or_default();
    page.line(&format!("cuda-hdrfix: {done} {label}{detail}{left}"));
}

fn fix_ids(outcome: &Outcome) -> String {
    outcome
        .made()
        .iter()
        .map(|made| made.fix)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Warnings and the error, if any.
pub fn trouble(verdict: &Verdict) -> Page {
    let Verdict { outcome, next, .. } = verdict;
    let mut page = Page::default();
    for warning in outcome.warnings() {
        page.labelled(WARNING, "warning", warning);
    }
    if let Some(error) = outcome.error() {
        proof(&mut page, verdict);
        page.error(error).fixes(next);
    }
    page
}

fn list_problems(page: &mut Page, survey: &Survey, verbose: bool) {
    let Comparison { mismatches, damage } = &survey.comparison;
    let mut remedies = Vec::new();
    for damage in damage {
        page.gutter("  -->", &format!("{}: {}", damage.site, damage.cause));
        remedies.extend(Some(&damage.remedy).filter(|remedy| !remedies.contains(remedy)));
    }
    for remedy in remedies {
        page.gutter("   =", remedy);
    }
    if survey.state == State::NvccOnly {
        let needs = survey.needs.iter().filter(|need| need.is_basic);
        for (need, site) in needs.zip(survey.undefined_specifiers.values()) {
            let (style, label) = if need.is_masked {
                (WARNING, "warning")
            } else {
                (BAD, "error")
            };
            page.labelled(style, label, &need.reason)
                .gutter("  -->", &site.to_string());
        }
    }
    // Beside damage, the mismatches would point at lines that are right.
    if survey.state == State::Mismatched && verbose {
        mismatches
            .iter()
            .for_each(|mismatch| describe_mismatch(page.blank(), mismatch, usize::MAX));
        page.blank();
    } else if survey.state == State::Mismatched {
        let edited = mismatches.iter().find(|mismatch| mismatch.is_partly_fixed);
        describe_mismatch(page, edited.unwrap_or(&mismatches[0]), 1);
    }
}

/// With at most `shown` of the declarations that lack the specifier.
fn describe_mismatch(page: &mut Page, mismatch: &Mismatch, shown: usize) {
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
    for declaration in [&mismatch.reference]
        .into_iter()
        .chain(mismatch.lacking.iter().take(shown))
    {
        page.gutter("  -->", &declaration.site.to_string())
            .gutter("   |", &declaration.text);
    }
}

/// A label and a sentence on how it ended. An error says that by itself.
fn summary(outcome: &Outcome) -> Option<(Style, String, String)> {
    let survey = outcome.survey();
    let functions = survey.map(Survey::functions).unwrap_or_default();
    let listed = if lists_fixes(outcome) {
        fix_ids(outcome)
    } else if functions.is_empty() {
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
        Effect::Twin(folder, true) => (GOOD, "made a fixed copy", folder.display().to_string()),
        Effect::Twin(folder, false) => (
            GOOD,
            "up to date",
            format!("the fixed copy in {}", folder.display()),
        ),
        Effect::Written(State::Patched) => (
            GOOD,
            if is_proved(outcome) {
                "fixed"
            } else {
                "patched"
            },
            listed,
        ),
        Effect::Nothing if is_proved(outcome) && !outcome.unreached().is_empty() => {
            (NOTE, "unchanged", "plain nvcc needs no change".to_owned())
        }
        Effect::Nothing if is_proved(outcome) => {
            (GOOD, "ready", "nothing needs changing".to_owned())
        }
        Effect::Written(State::Unpatched) if outcome.warnings().is_empty() => (
            GOOD,
            "reverted",
            "the original files are back, and their checksums confirm it".to_owned(),
        ),
        Effect::Written(State::Unpatched) => (
            GOOD,
            "reverted",
            "all that cuda-hdrfix added is gone".to_owned(),
        ),
        Effect::NothingToGenerate => (
            GOOD,
            "compatible",
            "the headers need no patch, so none was written".to_owned(),
        ),
        Effect::Nothing if outcome.error().is_some() => return None,
        Effect::Nothing if outcome.state() == State::Patched && survey?.libcs.is_empty() => (
            GOOD,
            "patched",
            "this patch file changes nothing here".to_owned(),
        ),
        _ => {
            let (style, mut text) = meaning(outcome.state(), &functions);
            if obstacles(outcome).is_some()
                && matches!(outcome.state(), State::Compatible | State::Patched)
            {
                text = "the headers agree with the C library".to_owned();
            }
            if let Some(staleness) = survey.and_then(|survey| survey.staleness.clone()) {
                text = staleness;
            }
            let edit = survey
                .filter(|survey| survey.state == State::Mismatched)
                .and_then(|survey| survey.comparison.incomplete_edit());
            text.extend(edit.map(|reach| format!("; an earlier edit is incomplete: {reach}")));
            return Some((style, outcome.state().name(), text));
        }
    };
    Some((style, label.to_owned(), text))
}

fn meaning(state: State, functions: &[&str]) -> (Style, String) {
    let (count, listed) = (counted(functions.len(), "function"), functions.join(", "));
    let (style, text) = match state {
        State::Compatible => (GOOD, "the headers agree with the C library; nothing to do"),
        State::Patched => (GOOD, "its fixes are in place; nothing to do"),
        State::Unpatched => (GOOD, "nothing to revert"),
        State::Mismatched => (BAD, &*format!("{count} to fix: {listed}")),
        State::Masked => (
            WARNING,
            &*format!(
                "{listed} lack noexcept. g++ lets that pass in a system include folder; \
             clang as host compiler does not"
            ),
        ),
        State::NvccOnly => (WARNING, "nvcc can use these headers, but clang cannot"),
        State::Overlaid => (
            GOOD,
            "builds in this shell get fixed headers from `cuda-hdrfix exec` or `env`; the toolkit itself is unpatched",
        ),
        State::Shadowed => (
            BAD,
            "`cuda-hdrfix exec` or `env` set this shell up for another toolkit or C library",
        ),
        State::Damaged => (
            BAD,
            "these headers were edited in a way that apply cannot repair, so it will not touch them",
        ),
        State::Stale => (BAD, "the toolkit that this copy was made from has changed"),
        State::Outdated => (
            BAD,
            "an upgrade of CUDA removed part of a fix, or another release of cuda-hdrfix made it",
        ),
        State::Skipped => (NOTE, "there are no C library headers to compare with"),
        State::Unknown => (BAD, "could not be read"),
    };
    (style, text.to_owned())
}

fn proof(page: &mut Page, Verdict { outcome, news, .. }: &Verdict) {
    let Some(proof) = outcome.proof() else { return };
    let (success, failure) = match proof.input {
        Input::Types => (
            "the compilers agree on the standard types",
            "the compilers disagree on the standard types",
        ),
        Input::Kernel => (
            "nvcc compiles a test kernel",
            "nvcc fails to compile a test kernel",
        ),
        Input::Clang => (
            "clang compiles and links a test program",
            "clang fails to build a test program",
        ),
        _ if outcome.survey().and_then(Survey::named_clang).is_some() => (
            "plain nvcc and your clang both compile and link a test program",
            "nvcc fails to build a test program",
        ),
        _ => (
            "plain nvcc compiles and links a test program",
            "nvcc fails to build a test program",
        ),
    };
    if proof.passed {
        page.labelled(GOOD, "verified", success);
        return;
    }
    page.labelled(BAD, "not verified", failure);
    let Some(news) = news else {
        let lines = proof.output.lines().filter(|line| !line.trim().is_empty());
        for line in lines.take(QUOTED_LINES) {
            page.gutter("   |", &line.replace('\t', " "));
        }
        return;
    };
    news.iter().for_each(|it| findings::describe(page, it));
}
