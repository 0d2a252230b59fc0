//! What must build, and what is worth knowing to build. nvcc does these side by side.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Goal, Job, Pipeline};
use crate::fixes::route;
use crate::host::{Probe, Request, environment, libstdcxx};
use crate::model::{
    Compiler, CompilerFacts, Error, HostCompiler, Input, Proof, Result, Route, Toolkit, Unreached,
};

pub struct Trial<'a> {
    label: String,
    task: Task<'a>,
    role: Role,
}

enum Task<'a> {
    Build(Request<'a>, Input),
    /// Two compilers must agree on the standard types of C++17.
    Compare([&'a HostCompiler; 2]),
}

enum Role {
    Required,
    /// Its failure earns this warning.
    Optional(&'static str),
    /// Builds that name these, which are one compiler, work only if it passes.
    Reach(Vec<Compiler>),
}

pub struct Results {
    /// The first required trial that failed, or else the very first.
    pub proof: Proof,
    pub warnings: Vec<String>,
    pub unreached: Vec<Unreached>,
}

impl<'a> Trial<'a> {
    pub fn required(label: &str, request: Request<'a>, input: Input) -> Self {
        Self {
            label: label.to_owned(),
            task: Task::Build(request, input),
            role: Role::Required,
        }
    }

    /// A sysroot may hold only headers, so nothing is linked against it.
    pub fn with_sysroot(request: Request<'a>) -> Option<Self> {
        request
            .sysroot
            .map(|_| Self::required("against --sysroot", request, Input::Kernel))
    }

    /// One for each distinct compiler that a build system would name, other than `proved`.
    pub fn of_builders(
        facts: &'a CompilerFacts,
        proved: Option<&Compiler>,
        request: Request<'a>,
    ) -> Vec<Self> {
        let is_same = |one: &Compiler, other: &Compiler| one.chosen.is_same_as(&other.chosen);
        let mut left = Vec::from_iter(
            facts
                .builders
                .iter()
                .filter(|named| proved.is_none_or(|proved| !is_same(named, proved))),
        );
        let mut trials = Vec::new();
        while let Some(first) = left.first().copied() {
            let program = &first.chosen.program;
            trials.push(Self {
                label: format!("with -ccbin {}", program.display()),
                task: Task::Build(
                    Request {
                        ccbin: Some(program),
                        sysroot: None,
                        ..request
                    },
                    Input::Object,
                ),
                role: Role::Reach(
                    left.extract_if(.., |named| is_same(named, first))
                        .cloned()
                        .collect(),
                ),
            });
        }
        trials
    }

    /// For `fix`. The longest come first.
    pub fn of_route(facts: &'a CompilerFacts, route: &'a Route, request: Request<'a>) -> Vec<Self> {
        let plain = Request {
            ccbin: None,
            sysroot: None,
            ..request
        };
        let mut trials = vec![Self::required("with plain nvcc", plain, Input::Program)];
        let in_shell = facts.in_shell.iter().map(|named| {
            let label = format!("with the compiler that {} names", named.chosen.named_by);
            Self::required(
                &label,
                Request {
                    is_plain: false,
                    ..plain
                },
                Input::Program,
            )
        });
        trials.extend(in_shell);
        trials.extend(
            route
                .compiler
                .iter()
                .filter(|compiler| compiler.is_past_limit())
                .map(|_| Self {
                    label: "as C++20".to_owned(),
                    task: Task::Build(plain, Input::Cxx20),
                    role: Role::Optional("with this compiler, nvcc builds C++17 but not C++20"),
                }),
        );
        trials.extend(Self::of_builders(facts, route.compiler.as_ref(), plain));
        trials.extend(Self::with_sysroot(Request {
            ccbin: None,
            ..request
        }));
        let is_substitute = route
            .choice
            .as_ref()
            .is_some_and(|choice| choice.substitute.is_some());
        if let Some(older) = route.compiler.as_ref().filter(|_| is_substitute) {
            trials.extend(route::beside_substitute(facts, older).map(|other| Self {
                label: format!(
                    "the standard types of {} and {}",
                    older.label(),
                    other.label()
                ),
                task: Task::Compare([&older.chosen, &other.chosen]),
                role: Role::Required,
            }));
        }
        trials
    }
}

/// The builds that go wrong on `route` whatever nvcc makes of a test program.
pub fn foreseen(route: &Route, facts: &CompilerFacts) -> impl Iterator<Item = Unreached> + use<> {
    let mixing = route::pair_on(route, facts).map(Unreached::Mixing);
    mixing.into_iter().chain(refused_by_pytorch(facts))
}

/// PyTorch has a limit of its own, for the compiler of an extension's plain C++ files.
fn refused_by_pytorch(facts: &CompilerFacts) -> Option<Unreached> {
    let compiler = facts
        .for_cxx_files()
        .find(|named| !named.chosen.is_default() || named.chosen.program.ends_with("c++"))?;
    let is_checked = crate::host::variable(environment::PYTORCH_WAIVER).is_none();
    let is_refused = is_checked && route::is_past_pytorchs_limit(compiler, facts);
    let limit = facts.pytorch_limit.filter(|_| is_refused)?;
    Some(Unreached::PyTorch(compiler.clone(), limit))
}

impl Pipeline<'_> {
    /// With `nvcc`, or with that in `twin`. The first trial must be a required one.
    pub(super) fn try_all(
        &self,
        toolkit: &Toolkit,
        nvcc: &Path,
        twin: Option<&Path>,
        trials: Vec<Trial>,
        job: Job,
    ) -> Result<Results> {
        let (root, keeps_overlay) = (
            &self.root,
            matches!(job.goal, Goal::Check) && environment::overlay_in_force().is_some(),
        );
        let run = |trial: &Trial| match trial.task {
            Task::Build(request, input) => {
                let limit = job.proof.unwrap_or_default();
                Probe {
                    toolkit,
                    nvcc: nvcc.into(),
                    request,
                    input,
                    limit,
                    keeps_overlay,
                }
                .run(root, twin)
            }
            Task::Compare(pair) => {
                let lines = libstdcxx::differences(pair).map_err(|error| {
                    Error::new(error, "set TMPDIR to a folder that you can write to")
                })?;
                Ok(Proof {
                    nvcc: nvcc.into(),
                    input: Input::Types,
                    passed: lines.is_empty(),
                    output: lines.join("\n"),
                })
            }
        };
        let (taken, (sender, receiver)) = (AtomicUsize::new(0), std::sync::mpsc::channel());
        let work = |sender: std::sync::mpsc::Sender<_>| {
            let numbers = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            for (number, trial) in numbers.map_while(|number| Some((number, trials.get(number)?))) {
                let _ = sender.send((number, run(trial)));
            }
        };
        let proofs = std::thread::scope(|scope| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            for sender in std::iter::repeat_n(sender, cores.min(trials.len())) {
                std::thread::Builder::new()
                    .spawn_scoped(scope, || work(sender))
                    .map_err(Error::no_thread)?;
            }
            let mut proofs = std::collections::BTreeMap::new();
            for (number, proof) in receiver {
                let verdict = if proof.as_ref().is_ok_and(|proof: &Proof| proof.passed) {
                    "passed"
                } else {
                    "failed"
                };
                proofs.insert(number, proof);
                if trials.len() > 1 {
                    (self.note)(&format!(
                        "[{}/{}] {}: {verdict}",
                        proofs.len(),
                        trials.len(),
                        trials[number].label
                    ));
                }
            }
            Ok::<_, Error>(proofs)
        })?;
        let proofs = proofs.into_values().collect::<Result<_>>()?;
        Ok(summed_up(trials, proofs))
    }
}

fn summed_up(trials: Vec<Trial>, proofs: Vec<Proof>) -> Results {
    let mut results = Results {
        proof: proofs[0].clone(),
        warnings: Vec::new(),
        unreached: Vec::new(),
    };
    let tried = trials.into_iter().zip(proofs);
    for (trial, proof) in tried.filter(|(_, proof)| !proof.passed).rev() {
        match trial.role {
            Role::Required => results.proof = proof,
            Role::Optional(warning) => results.warnings.push(warning.to_owned()),
            Role::Reach(compilers) => results.unreached.insert(0, Unreached::Naming(compilers)),
        }
    }
    results
}
