//! Fits a log's findings to this machine as it is now, so that advice does not repeat what is done.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command_line::{Commands, selecting};
use super::{Context, doctor};
use crate::diagnose::situation::MENTIONS_CUDA;
use crate::diagnose::{Clues, remedies};
use crate::fixes::advice::{self, Verbs};
use crate::fixes::route;
use crate::host::{self, nvcc_flags::OVERLAY_PREFIX, origin::Origin};
use crate::model::{Advice, Finding, Outcome, State, Symptom, Terms, Toolkit, Unreached, Verdict};
use crate::text::quote;

const TRIAL_LIMIT: Duration = Duration::from_secs(300);

pub(super) fn fitted(context: &Context, clues: &Clues, mut findings: Vec<Finding>) -> Vec<Finding> {
    let Some(toolkit) = toolkit_of(context, clues) else {
        return findings;
    };
    let is_hidden = clues.machine.build.is_some()
        && clues.has(MENTIONS_CUDA)
        && findings
            .iter()
            .all(|finding| finding.symptom == Symptom::Vague);
    if is_hidden && let Some(found) = by_trials(context, clues, &toolkit) {
        findings = found;
    }
    if findings
        .iter()
        .all(|finding| matches!(finding.symptom, Symptom::Vague | Symptom::Other))
    {
        return findings;
    }
    let verdict = context.verdict(&toolkit, context.check);
    for finding in &mut findings {
        if let Some((reason, cures)) = cure(context, clues, &verdict, finding) {
            finding.cause += &reason;
            finding.fixes = cures;
        }
    }
    findings
}

/// The one that the build used, if that is on this machine.
fn toolkit_of(context: &Context, clues: &Clues) -> Option<Toolkit> {
    let root = &context.pipeline.root;
    let known = |include_dir: &Path| {
        let real = root.resolve(include_dir).ok()?;
        let mut installs = clues
            .machine
            .installs
            .iter()
            .map(|install| &install.toolkit);
        installs
            .find(|toolkit| toolkit.include_dir == real)
            .cloned()
            .or_else(|| Toolkit::in_include_dir(root, &real))
    };
    let toolkit = match clues
        .include_dir()
        .filter(|folder| !folder.to_string_lossy().contains(OVERLAY_PREFIX))
    {
        Some(folder) => known(&folder),
        None if clues.machine.build.is_some()
            || clues.nvcc_root().is_some()
            || clues
                .machine
                .installs
                .iter()
                .any(|install| install.toolkit.twin.is_some()) =>
        {
            known(&clues.install()?.toolkit.include_dir)
        }
        None => None,
    };
    toolkit.filter(|toolkit| root.is_live && (toolkit.twin.is_some() || toolkit.nvcc().exists()))
}

/// CMake's `check_language` and configure scripts run nvcc, and show only that it failed.
fn by_trials(context: &Context, clues: &Clues, toolkit: &Toolkit) -> Option<Vec<Finding>> {
    let is_compilers = clues
        .first_error()
        .is_some_and(|error| error.text.contains("): error"));
    if is_compilers || which::which("nvcc").is_err() && clues.nvcc_root().is_none() {
        return None;
    }
    let examined = doctor::examine(context, vec![toolkit.clone()], true, TRIAL_LIMIT);
    let mut findings = examined.findings;
    if examined.setup.proof?.passed {
        let is_named = |kind: &&Unreached| {
            matches!(kind, Unreached::Naming(_))
                && (kind.is_foreseen() || names_compiler(context, clues))
        };
        let likely = |kind| Finding {
            is_certain: false,
            ..advice::finding(kind, examined.cures.clone())
        };
        findings = examined
            .setup
            .unreached
            .iter()
            .filter(is_named)
            .map(likely)
            .collect();
        findings.extend(
            cached_nvcc(context, clues)
                .filter(|nvcc| !nvcc.is_absolute() && findings.is_empty())
                .map(|_| advice::cached_failure(&clues.machine)),
        );
    }
    Some(findings).filter(|findings| !findings.is_empty())
}

fn names_compiler(context: &Context, clues: &Clues) -> bool {
    clues.names_compiler()
        || clues.machine.build.is_some() && host::build::names_compiler(&context.pipeline.root)
}

fn cached_nvcc(context: &Context, clues: &Clues) -> Option<PathBuf> {
    host::build::in_cmake_cache(&context.pipeline.root, clues.machine.cmake_folder.as_ref()?)
}

/// A sentence for the finding's cause, and the advice to give in place of its own.
fn cure(
    context: &Context,
    clues: &Clues,
    verdict: &Verdict,
    finding: &Finding,
) -> Option<(String, Vec<Advice>)> {
    let Outcome::Checked(survey, _) = &verdict.outcome else {
        return None;
    };
    if survey.state == State::Stale && finding.symptom != Symptom::Other {
        return Some((
            format!(
                " The build used a twin, and {}.",
                survey.staleness.as_ref()?
            ),
            verdict.next.clone(),
        ));
    }
    let symptom = Some(finding.symptom)
        .filter(|symptom| finding.is_curable() || *symptom == Symptom::OwnLimit)?;
    let (facts, commands) = (
        &survey.compilers,
        Commands {
            context,
            job: context.check,
            surveys: vec![survey],
        },
    );
    let is_broken = survey.needs.iter().any(|need| !need.is_masked);
    let is_too_new = !facts.is_bridged
        && facts
            .default
            .as_ref()
            .is_some_and(|default| default.is_past_limit());
    let is_named = is_too_new
        && (names_compiler(context, clues) || !is_broken && symptom == Symptom::PastLimit);
    let (reason, mut cures) = match twin_of(clues, &survey.toolkit).filter(|_| is_broken) {
        _ if symptom == Symptom::OwnLimit => {
            let has_route = route::usable(
                facts,
                Terms {
                    owns_build: true,
                    ..Terms::default()
                },
            )
            .next()
            .is_some();
            let consent = if has_route { "" } else { advice::CONSENT };
            let command = format!(
                "eval \"$({})\"",
                commands.line(&format!("env{consent}"), false)
            );
            (
                "",
                vec![Advice::run("set this shell up for that build", command)],
            )
        }
        Some(twin) => (
            " This build used the original, not your twin.",
            vec![Advice::run("build with the twin", selecting(&quote(twin)))],
        ),
        None if is_named => {
            let mut cures = vec![advice::bridge("bridge nvcc to that compiler", &commands)];
            let has_supported = route::has_whole_build(facts);
            let advice = "or, if the build names it without a path, give the whole build a supported compiler";
            cures.extend(has_supported.then(|| Advice::run(advice, commands.exec())));
            (
                " This build names its own compiler, so another default does not reach it.",
                cures,
            )
        }
        None if is_broken => ("", verdict.next.clone()),
        None => return None,
    };
    // CMake remembers which nvcc it found, and also that it found none.
    let changes_nvcc = cures
        .first()?
        .command
        .as_ref()?
        .contains("export CUDA_HOME=");
    if cached_nvcc(context, clues).is_some_and(|nvcc| changes_nvcc || !nvcc.is_absolute()) {
        let forget = remedies::forget_compilers(clues.machine.cmake_folder.as_deref());
        cures[0].command = cures[0]
            .command
            .take()
            .map(|command| format!("{command} && {forget}"));
        return Some((
            format!("{reason} This CMake folder has cached the old choice."),
            cures,
        ));
    }
    Some((reason.to_owned(), cures))
}

fn twin_of(clues: &Clues, original: &Toolkit) -> Option<PathBuf> {
    let found = clues
        .machine
        .installs
        .iter()
        .filter_map(|install| install.toolkit.twin.clone());
    let usual = host::variable("HOME").map(|home| Path::new(&home).join("cuda-fixed"));
    let is_its = |twin: &PathBuf| {
        Origin::read(twin)
            .is_some_and(|origin| origin.include_dir == original.include_dir && origin.is_current())
    };
    found
        .chain(usual)
        .filter(|twin| original.twin.as_ref() != Some(twin))
        .find(is_its)
}
