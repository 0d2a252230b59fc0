//! The findings that only the test builds give.

use super::{finding, setting};
use crate::diagnose::causes_in;
use crate::host::{self, Root};
use crate::model::{Cause, Compiler, Cure, Finding, Input, Proof, Setup, Survey, Unreached};

const QUOTED_LINES: usize = 20;
/// These hold even though a test program builds.
const BEYOND_A_BUILD: [&str; 4] = [
    "mixed-toolkits",
    "outdated-fix",
    "misread-by-nvcc",
    "missing-build-tool",
];

pub fn add_to(
    causes: &mut Vec<Cause>,
    root: &Root,
    setup: &Setup,
    survey: Option<&Survey>,
    about_toolkit: impl Fn(Finding<Cure>) -> Cause,
) {
    match &setup.proof {
        Some(proof) if proof.passed => {
            for Cause { finding, .. } in causes.iter_mut() {
                finding.is_certain &= BEYOND_A_BUILD.contains(&finding.id);
            }
        }
        Some(proof) => {
            let mut further = causes_in(root, &setup.machine, &proof.output);
            further.retain(|new| {
                causes
                    .iter()
                    .all(|known| known.finding.id != new.finding.id)
            });
            for evidence in further
                .iter_mut()
                .flat_map(|cause| &mut cause.finding.evidence)
            {
                evidence.line = None;
            }
            causes.extend(further);
            causes.extend(
                causes
                    .is_empty()
                    .then(|| about_toolkit(unknown_failure(proof))),
            );
        }
        None => {}
    }
    // A compiler within the limit most likely fails for a reason that has been found already.
    let is_explained = !causes.is_empty();
    let is_news = |kind: &&Unreached| {
        !is_explained || !matches!(kind, Unreached::Naming(named) if !named[0].is_past_limit())
    };
    let foreseen = setup.unreached.iter().filter(|kind| kind.is_foreseen());
    let missing = survey
        .filter(|_| setup.is_live)
        .and_then(missing_cmake_compiler);
    causes.extend(
        foreseen
            .filter(is_news)
            .map(of_unreached)
            .chain(missing)
            .map(about_toolkit),
    );
}

fn unknown_failure(proof: &Proof) -> Finding<Cure> {
    let lines = proof
        .output
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let cause = format!(
        "{} fails, for a reason that cuda-hdrfix does not know.",
        proof.nvcc.display()
    );
    let facts = lines.take(QUOTED_LINES).map(str::to_owned);
    let cure = match proof.input {
        Input::Clang => setting(
            "deal with what clang reports, or build with nvcc",
            "CUDACXX",
            "",
        ),
        _ => Cure::Fix,
    };
    finding("test-build-failed", facts, cause, vec![cure])
}

/// That such builds fail.
pub fn of_unreached(unreached: &Unreached) -> Finding<Cure> {
    let (builds, reason) = (unreached.builds(), unreached.reason());
    let (compilers, cause) = match unreached {
        Unreached::Naming(compilers) => (
            vec![&compilers[0]],
            format!("{reason}, which stops {builds}."),
        ),
        Unreached::PyTorch(compiler, _) => {
            (vec![compiler], format!("{reason}, which stops {builds}."))
        }
        Unreached::Mixing(pair) => (
            vec![&pair.for_cuda, &pair.for_others],
            format!("for {builds}, {reason}."),
        ),
    };
    let identity = |compiler: &Compiler| {
        let (program, named_by) = (compiler.chosen.program.display(), compiler.chosen.named_by);
        format!("{program} (from {named_by}) is {}", compiler.label())
    };
    let cures = vec![Cure::Reach(unreached.clone().into())];
    finding(
        "unsupported-host-compiler",
        compilers.into_iter().map(identity),
        cause,
        cures,
    )
}

fn missing_cmake_compiler(survey: &Survey) -> Option<Finding<Cure>> {
    const VARIABLE: &str = "CUDAHOSTCXX";
    let (named, builders) = (host::variable(VARIABLE)?, &survey.compilers.builders);
    let answers = builders
        .iter()
        .any(|builder| builder.chosen.named_by == VARIABLE);
    (!answers).then(|| {
        finding(
            "missing-host-compiler",
            [format!("{VARIABLE} is {}", named.display())],
            "CMake gives nvcc that compiler, and no such compiler answers.",
            vec![setting("let nvcc use its default", VARIABLE, "")],
        )
    })
}

pub fn cached_failure() -> Finding<Cure> {
    finding(
        "outdated-fix",
        ["CMakeCache.txt has no CUDA compiler, but nvcc builds a test program".to_owned()],
        "this CMake folder remembers that it found no CUDA compiler, from before nvcc worked.",
        vec![Cure::ForgetCmake],
    )
}
