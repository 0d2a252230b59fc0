//! For `fix`: plans and proves in turn, from the least change to the most, until nvcc builds.

use std::path::PathBuf;

use super::plan::needed;
use super::prove::private_twin;
use super::{Approved, Job, Pipeline, Stop, refused};
use crate::fixes::{HOST_COMPILER, LINK_NAMES, NEWER_GCC};
use crate::host::{Request, limit};
use crate::interrupt::Scratch;
use crate::model::{
    Compiler, Error, ErrorKind, Family, LibcSource, NewDefault, Outcome, Plan, Proof, Result,
    Survey, Trial,
};

/// Each costs a test build.
const MOST_SUBSTITUTES: usize = 2;

/// One way to a build.
struct Attempt {
    /// To become nvcc's default. With none, the default stays.
    compiler: Option<PathBuf>,
    with_bridge: bool,
}

impl Pipeline<'_> {
    /// `survey` is for the compiler that `--ccbin` names, or else for nvcc's default.
    pub(super) fn choose(
        &self,
        survey: Survey,
        job: Job,
        allow_unsupported: bool,
    ) -> Result<Approved, Stop> {
        let compiler = |request| limit::compiler(&self.root, &survey.toolkit, request);
        let default = compiler(Request {
            ccbin: None,
            ..job.request
        });
        let named = compiler(Request {
            is_plain: false,
            ..job.request
        })
        .filter(|named| !named.chosen.is_default());
        let is_new = |named: &&Compiler| {
            default
                .as_ref()
                .is_none_or(|default| !default.chosen.is_same_as(&named.chosen))
        };
        let wanted = named
            .as_ref()
            .filter(|_| job.request.ccbin.is_some())
            .filter(is_new);
        let mut last = None;
        for attempt in attempts(&survey, job, named.as_ref(), wanted, allow_unsupported) {
            let (tried, plan) = self
                .plan_attempt(&survey, job, &attempt)
                .map_err(refused(&survey))?;
            let in_this_shell = named.is_some()
                && job.request.ccbin.is_none()
                && attempt.compiler != named.as_ref().map(|named| named.chosen.program.clone());
            let (proof, plan) = self
                .prove_attempt(&tried, plan, job, in_this_shell)
                .map_err(refused(&tried))?;
            if proof.passed {
                return Ok(Approved {
                    survey: tried,
                    plan,
                    proof: Some(proof),
                });
            }
            last = Some(proof);
        }
        let error = failure(
            &survey,
            named.as_ref().filter(|_| job.request.ccbin.is_none()),
            allow_unsupported,
        );
        Err(Box::new(Outcome::Refused(survey, last, error)))
    }

    fn plan_attempt(&self, first: &Survey, job: Job, attempt: &Attempt) -> Result<(Survey, Plan)> {
        let mut survey = first.clone();
        if let Some(program) = &attempt.compiler {
            let request = Request {
                ccbin: Some(program),
                ..job.request
            };
            survey = self.survey(&first.toolkit, Job { request, ..job })?;
            let is_substitute = first
                .compiler
                .as_ref()
                .is_some_and(|compiler| compiler.substitutes.contains(program));
            survey.new_default = Some(if is_substitute {
                NewDefault::Substitute
            } else {
                NewDefault::Named
            });
            if let (LibcSource::Compiler(compiler), None) =
                (&mut survey.libcs[0].source, job.request.ccbin)
            {
                compiler.named_by = "the supported compilers";
            }
        }
        let mut fixes = needed(&survey, false, false);
        fixes.retain(|fix| ![HOST_COMPILER.id, LINK_NAMES.id].contains(&fix.id));
        let keeps_chosen = survey.present.contains(HOST_COMPILER.id)
            && !survey
                .compiler
                .as_ref()
                .is_some_and(Compiler::is_past_limit);
        fixes.extend((survey.new_default.is_some() || keeps_chosen).then_some(&HOST_COMPILER));
        fixes.extend(attempt.with_bridge.then_some(&NEWER_GCC));
        // Even where nvcc links without them, CMake and `-lcudart` do not.
        fixes.push(&LINK_NAMES);
        let plan = self.plan_with(&survey, &fixes)?;
        Ok((survey, plan))
    }

    /// Plain nvcc must build, and so must the user's own way of running it.
    fn prove_attempt(
        &self,
        survey: &Survey,
        mut plan: Plan,
        job: Job,
        in_this_shell: bool,
    ) -> Result<(Proof, Plan)> {
        let twin = private_twin(survey, &plan)?;
        let run = |what: &str, request, trial| {
            (self.note)(what);
            self.try_out(
                &survey.toolkit,
                twin.as_ref().map(Scratch::path),
                Job { request, ..job },
                trial,
            )
        };
        let plain = Request {
            ccbin: None,
            sysroot: None,
            ..job.request
        };
        let fixes: Vec<&str> = plan.made.iter().map(|made| made.fix).collect();
        let on = if fixes.is_empty() {
            "the toolkit as it is".to_owned()
        } else {
            format!("a private copy with {}", fixes.join(", "))
        };
        let proof = run(
            &format!("building a test program on {on}"),
            plain,
            Trial::Program,
        )?;
        if !proof.passed {
            return Ok((proof, plan));
        }
        let further = [
            in_this_shell.then_some((
                "building it with the compiler that this shell names",
                Request {
                    is_plain: false,
                    ..plain
                },
                Trial::Program,
            )),
            job.request.sysroot.map(|_| {
                (
                    "compiling against --sysroot",
                    Request {
                        ccbin: None,
                        ..job.request
                    },
                    Trial::Kernel,
                )
            }),
        ];
        for (what, request, trial) in further.into_iter().flatten() {
            let proof = run(what, request, trial)?;
            if !proof.passed {
                return Ok((proof, plan));
            }
        }
        if let Some(excess) = survey.compiler.as_ref().and_then(Compiler::excess) {
            plan.warnings
                .push(format!("{excess}. NVIDIA does not support this pairing"));
            if !run("compiling it as C++20", plain, Trial::Cxx20)?.passed {
                plan.warnings
                    .push("this pairing builds C++17, but not C++20".to_owned());
            }
        }
        Ok((proof, plan))
    }
}

/// `named` is the compiler from `--ccbin` or the environment. It is also `wanted` as nvcc's default
/// if it is from `--ccbin`, and is not that already.
fn attempts(
    survey: &Survey,
    job: Job,
    named: Option<&Compiler>,
    wanted: Option<&Compiler>,
    allow_unsupported: bool,
) -> Vec<Attempt> {
    let is_bridged = survey.present.contains(NEWER_GCC.id);
    let is_too_new = |compiler: &Compiler| compiler.is_past_limit();
    let can_bridge = |compiler: &Compiler| {
        is_too_new(compiler) && compiler.family == Family::Gcc && allow_unsupported && !is_bridged
    };
    let is_hopeless = survey.compiler.as_ref().is_some_and(is_too_new)
        && survey.layout.is_limit_enforced
        && !is_bridged;
    let program = |compiler: &Compiler| compiler.chosen.program.clone();
    let wanted = wanted.map(program);

    let mut compilers = Vec::from_iter((!is_hopeless).then(|| wanted.clone()));
    if job.request.ccbin.is_none() && survey.compiler.as_ref().is_none_or(is_too_new) {
        let installed = survey
            .compiler
            .iter()
            .flat_map(|compiler| compiler.substitutes.clone());
        let supported = named
            .filter(|named| !is_too_new(named))
            .map(program)
            .into_iter()
            .chain(installed);
        compilers.extend(supported.take(MOST_SUBSTITUTES).map(Some));
    }
    // A compiler that the environment names beats the default, so it needs the bridge in any case.
    let with_bridge = job.request.ccbin.is_none() && named.is_some_and(can_bridge);
    let mut attempts: Vec<Attempt> = compilers
        .into_iter()
        .map(|compiler| Attempt {
            compiler,
            with_bridge,
        })
        .collect();
    if survey.compiler.as_ref().is_some_and(can_bridge) {
        attempts.push(Attempt {
            compiler: wanted,
            with_bridge: true,
        });
    }
    attempts
}

fn failure(survey: &Survey, in_this_shell: Option<&Compiler>, allow_unsupported: bool) -> Error {
    let mut compilers = in_this_shell.into_iter().chain(&survey.compiler);
    let nvcc = survey.toolkit.nvcc();
    let Some((compiler, excess)) =
        compilers.find_map(|compiler| Some((compiler, compiler.excess()?)))
    else {
        let cause = "no fix makes this nvcc build, so nothing was written";
        return Error::in_file(
            &nvcc,
            cause,
            "mend what nvcc reports above, then run the command again",
        );
    };
    let rest = match compiler.chosen.is_default() {
        _ if allow_unsupported && compiler.family == Family::Gcc => {
            "even the bridge does not make it build".to_owned()
        }
        true => "no supported compiler that works is installed".to_owned(),
        false => format!("{} names it", compiler.chosen.named_by),
    };
    Error {
        kind: ErrorKind::NoCompiler,
        message: format!(
            "{}: {excess}, and {rest}; nothing was written",
            nvcc.display()
        ),
        help: Vec::new(),
    }
}
