use std::time::Duration;

use super::Context;
use crate::diagnose;
use crate::model::{Cause, Error, Result, Setup, Status, Toolkit, Verdict};
use crate::pipeline::Job;

/// A set-up, and what a test build on it has shown.
pub(super) struct Examination {
    pub setup: Setup,
    pub causes: Vec<Cause>,
    checked: Vec<Verdict>,
    failure: Option<Error>,
}

pub(super) fn run(context: &Context, time_limit: Duration) -> Result<Status> {
    // With no toolkit, the table of compilers and variables is all the more worth seeing.
    let found = context.toolkits();
    let toolkits = found.clone().unwrap_or_default();
    let Examination {
        setup,
        causes,
        checked,
        failure,
    } = examine(context, toolkits, context.toolkits_are_named(), time_limit);
    let (adviser, machine) = (context.adviser(check(context)), &setup.machine);
    let failed = setup.proof.iter().filter(|proof| !proof.passed);
    let of_proof = failed
        .flat_map(|proof| diagnose::causes_in(&context.pipeline.root, machine, &proof.output));
    context.reporter.setup(
        &setup,
        &checked,
        &adviser.findings(machine, of_proof.collect()),
    );
    if found.is_err() && context.options.missing_ok {
        return found.map(|_| Status::Fine);
    }

    let of_toolkits = checked.iter().filter_map(|verdict| verdict.outcome.error());
    let errors = Vec::from_iter(
        found
            .as_ref()
            .err()
            .into_iter()
            .chain(of_toolkits)
            .chain(&failure),
    );
    errors
        .iter()
        .for_each(|error| context.reporter.error(error));
    let findings = adviser.findings(machine, causes);
    context.reporter.findings(&findings);
    let first = findings.first().and_then(|finding| finding.fixes.first());
    let next = first.map(|fix| fix.command.as_ref().unwrap_or(&fix.advice));
    let next = next.or(errors.first().map(|error| &error.help[0]));
    let survey = checked.first().and_then(|verdict| verdict.outcome.survey());
    let cures = survey.map(|survey| adviser.to_reach(survey, &setup.unreached));
    context
        .reporter
        .conclusion(&setup, &cures.unwrap_or_default(), next.cloned());
    Ok(Status::of(&findings))
}

/// `check`, for a verb that runs nvcc anyway.
fn check<'a>(context: &Context<'a>) -> Job<'a> {
    let mut check = context.check;
    check.request.may_run_nvcc = true;
    check
}

pub(super) fn examine(
    context: &Context,
    toolkits: Vec<Toolkit>,
    are_named: bool,
    time_limit: Duration,
) -> Examination {
    let (root, check) = (&context.pipeline.root, check(context));
    let mut setup = Setup::survey(root, toolkits, are_named, context.options.ccbin.as_deref());
    let checked = Vec::from_iter(
        setup
            .toolkits
            .iter()
            .map(|toolkit| context.verdict(toolkit, check)),
    );
    let survey = checked.first().and_then(|verdict| verdict.outcome.survey());
    if let Some(survey) = survey.filter(|_| setup.is_live) {
        setup.compiler = survey.compiler.clone();
    }
    let trial = Job {
        proof: Some(time_limit),
        ..check
    };
    let results = context.pipeline.prove_setup(&setup, survey, trial);
    // clang may be told to use another toolkit than nvcc's.
    let mut surveys = checked.iter().filter_map(|it| it.outcome.survey());
    let with_clang = |survey| context.pipeline.prove_with_clang(survey, &[], trial);
    let by_clang = surveys.find_map(|survey| with_clang(survey).transpose());
    let by_clang = by_clang.transpose();
    let failure = results.as_ref().err().or(by_clang.as_ref().err()).cloned();
    if let Ok(Some(results)) = results {
        if results.proof.passed {
            setup.unreached = results.unreached;
        }
        setup.proof = Some(results.proof);
    }
    match by_clang.ok().flatten() {
        Some(proof) if !proof.passed => setup.proof = Some(proof),
        proof => setup.has_clang_built = proof.is_some(),
    }
    let outcomes = Vec::from_iter(checked.iter().map(|verdict| &verdict.outcome));
    Examination {
        causes: diagnose::setup::causes(root, &setup, &outcomes),
        setup,
        checked,
        failure,
    }
}
