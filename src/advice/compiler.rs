//! The steps to a compiler that nvcc works with. They all come from the routes.

use std::path::{Path, PathBuf};

use super::action::{Action, Step, Verb};
use super::packages;
use super::subject::{Subject, consent, flag};
use crate::fixes::{self, obstacle, route};
use crate::host::environment::PYTORCH_WAIVER;
use crate::model::{Compiler, CompilerFacts, Family, HostCompiler, Pair, Terms, Unreached};
use crate::pipeline::Goal;

impl Subject<'_> {
    fn facts(&self) -> &CompilerFacts {
        &self.surveys[0].compilers
    }

    /// Those of `fix`, with the consent that the user has given.
    fn terms(&self) -> Terms {
        Terms {
            can_prove: true,
            ..self.adviser.job.terms()
        }
    }

    /// The first of these makes nvcc build.
    pub(super) fn to_a_build(&self) -> Vec<Step> {
        if self.adviser.root.is_some() && !self.is_in_store() {
            let needs = self.surveys[0].needs.iter().map(|need| need.fix);
            let fix = Action::run(Verb::Fix, consent(fixes::needs_consent(needs)));
            return vec![Step::new(
                "to make nvcc build, run this inside that system",
                [fix],
            )];
        }
        if route::usable(self.facts(), self.terms()).next().is_none() {
            return self.to_a_compiler();
        }
        let purpose = match self.needs_twin() {
            true => "make a fixed copy of the toolkit, which needs no root, and use it",
            false => "make nvcc build",
        };
        let fix = Step::new(purpose, self.fix(self.consent()));
        [fix]
            .into_iter()
            .chain(self.with_root(self.terms().has_consent))
            .collect()
    }

    /// The blocked routes, each with the step that opens it.
    pub(super) fn to_a_compiler(&self) -> Vec<Step> {
        let Some(refused) = obstacle::refused(self.facts()) else {
            return Vec::new();
        };
        let bridge = route::lacks_consent(self.facts(), self.terms())
            .then(|| self.bridge("let nvcc use this compiler"));
        let as_root = bridge.as_ref().and_then(|_| self.with_root(true));
        // Only `fix` itself leads with a package: elsewhere the first command must work as things are.
        let is_fixing = matches!(self.adviser.job.goal, Goal::Build { .. });
        let mut ways = [bridge, self.to_a_supported(&refused)];
        if is_fixing && self.is_lasting(&refused) && !self.needs_twin() {
            ways.reverse();
        }
        let mut ways = ways.into_iter().flatten();
        ways.next()
            .into_iter()
            .chain(ways.map(Step::or))
            .chain(as_root)
            .collect()
    }

    /// Whether an older compiler would serve plain nvcc too, and not only `exec`.
    fn is_lasting(&self, refused: &Compiler) -> bool {
        let shares = |other: &Compiler| {
            other.family != Family::Gcc
                || refused
                    .limit
                    .is_some_and(|limit| route::is_same_era(other.major, limit))
        };
        refused.family != Family::Gcc
            || !refused.chosen.is_default()
            || self.facts().for_cxx_files().chain([refused]).all(shares)
    }

    fn to_a_supported(&self, refused: &Compiler) -> Option<Step> {
        let is_lasting =
            |program: &Path| self.is_lasting(refused) && !HostCompiler::is_condas(program);
        let purpose = |program: &Path| match is_lasting(program) {
            true => "use",
            false => "give the whole build",
        };
        let is_supported =
            |other: &&Compiler| other.family == refused.family && !other.is_past_limit();
        if let Some(compiler) = self.facts().installed.iter().find(is_supported) {
            let using = self.using(refused, &compiler.chosen.program, compiler.major, true);
            // `fix` has tried that one already.
            let is_new = !is_lasting(&compiler.chosen.program) || !refused.chosen.is_default();
            let purpose = purpose(&compiler.chosen.program);
            return is_new.then(|| {
                Step::new(
                    format!("{purpose} {}, which is supported", compiler.label()),
                    using,
                )
            });
        }
        let limit = refused.limit?.min(
            self.facts()
                .pytorch_limit
                .filter(|_| refused.family == Family::Gcc)
                .unwrap_or(u32::MAX),
        );
        let new = packages::compiler(&self.adviser.pipeline.root, refused.family, limit);
        let purpose = purpose(&new.program);
        let using = self.using(refused, &new.program, new.major, new.is_found);
        Some(Step::new(
            format!("{}, and {purpose} that", new.purpose),
            [new.install].into_iter().chain(using),
        ))
    }

    /// How a supported compiler comes into use. `fix` and `exec` find one in a usual place by themselves.
    fn using(&self, refused: &Compiler, program: &Path, major: u32, is_found: bool) -> Vec<Action> {
        // A compiler for nvcc alone must be that of the other files, unless it is a substitute.
        let other = self.facts().for_cxx_files().next();
        let is_alone = refused.family == Family::Gcc
            && other.is_some_and(|other| other.family == Family::Gcc && other.major != major);
        let (as_default, exec) = (
            self.fix(vec![flag("--ccbin", program)]),
            self.exec(Vec::new()),
        );
        let (for_others, is_lasting) = (Action::set("CXX", program), self.is_lasting(refused));
        match refused.chosen.named_by {
            "--ccbin" => as_default
                .into_iter()
                .chain(is_alone.then_some(for_others))
                .collect(),
            _ if !refused.chosen.is_default() => {
                let named = Action::AppendFlags(format!("-ccbin {}", program.display()));
                [named]
                    .into_iter()
                    .chain(is_alone.then_some(exec))
                    .collect()
            }
            _ if HostCompiler::is_condas(program) => vec![exec],
            _ if is_lasting && is_found => self.fix(Vec::new()),
            _ if is_lasting && !is_alone => as_default,
            _ if is_found => vec![exec],
            _ => vec![for_others, exec],
        }
    }

    pub(super) fn bridge(&self, purpose: &str) -> Step {
        let purpose = format!("{purpose}, although NVIDIA does not support it");
        Step::new(purpose, self.fix(consent(true)))
    }

    fn with_root(&self, has_consent: bool) -> Option<Step> {
        let is_possible = self.needs_twin() && self.needs_sudo() && !self.is_in_store();
        let fix = self.run(Verb::Fix, consent(has_consent), true);
        is_possible.then(|| Step::new("or change the toolkit itself, with root", [fix]))
    }

    /// For a build that names a compiler past the limit, which another default does not reach.
    pub(super) fn to_a_named_compiler(&self) -> Vec<Step> {
        let bridge = self.bridge("this build names its own compiler, so let nvcc use that one");
        let purpose =
            "or, if the build names it without a path, give the whole build a supported compiler";
        let exec = route::has_whole_build(self.facts())
            .then(|| Step::new(purpose, [self.exec(Vec::new())]));
        [bridge].into_iter().chain(exec).collect()
    }

    /// For a build with a limit of its own, which no change to nvcc lifts.
    pub(super) fn to_a_whole_build(&self) -> Step {
        let is_blocked = route::of_exec(self.facts()).next().is_none();
        Step::new(
            "give the whole build one compiler that it takes",
            [self.exec(consent(is_blocked))],
        )
    }

    /// For a gcc within the limit whose headers nvcc cannot read.
    pub(super) fn to_a_gcc_before(&self, major: u32) -> Step {
        let limit = self.surveys[0]
            .layout
            .gcc_limit
            .unwrap_or(u32::MAX)
            .min(major.saturating_sub(1));
        let mut installed = self.facts().installed.iter();
        let (install, program): (_, PathBuf) =
            match installed.find(|it| it.family == Family::Gcc && it.major <= limit) {
                Some(compiler) => (None, compiler.chosen.program.clone()),
                None => {
                    let new = packages::compiler(&self.adviser.pipeline.root, Family::Gcc, limit);
                    (Some(new.install), new.program)
                }
            };
        let using = [Action::set("CXX", program), self.exec(Vec::new())];
        Step::new(
            "give the whole build an older gcc",
            install.into_iter().chain(using),
        )
    }

    /// For a default within the limit that fails: an older gcc that cannot share a program with it.
    pub(super) fn to_an_untried_gcc(&self) -> Option<Step> {
        let routes = route::routes(self.facts(), self.adviser.job.terms());
        let (older, _) = routes.iter().find_map(obstacle::mixed_pair)?;
        Some(self.to_a_gcc_before(older.major + 1).or())
    }

    /// For builds that fail although plain nvcc works.
    pub(super) fn to_reach(&self, unreached: &[Unreached]) -> Vec<Step> {
        let (facts, has_consent) = (self.facts(), self.terms().has_consent);
        let is_bridged = facts.is_bridged || has_consent;
        let exec = |purpose: &str| Step::new(purpose, [self.exec(Vec::new())]);
        let pairs = unreached.iter().filter_map(Unreached::pair);
        let own = pairs.clone().filter(|pair| !pair.is_guarded);
        let mut ways =
            Vec::from_iter(own.flat_map(|pair| to_one_compiler(pair, facts, is_bridged)));
        let is_named = unreached
            .iter()
            .any(|kind| matches!(kind, Unreached::Naming(_)));
        if is_named || pairs.clone().any(|pair| pair.is_guarded) {
            let consenting = Terms {
                has_consent: true,
                ..Terms::default()
            };
            let can_bridge =
                !is_bridged && route::usable(facts, consenting).any(|route| route.is_bridged);
            ways.extend(
                can_bridge
                    .then(|| self.bridge("to fix those builds too, let nvcc use that compiler")),
            );
            let whole = exec("give a whole build one supported compiler");
            ways.extend(
                route::has_whole_build(facts).then(|| if can_bridge { whole.or() } else { whole }),
            );
        }
        if unreached
            .iter()
            .any(|kind| matches!(kind, Unreached::PyTorch(..)))
        {
            ways.push(match is_bridged {
                true => Step::new(
                    "have PyTorch leave the compiler to nvcc",
                    [Action::set(PYTORCH_WAIVER, "1")],
                ),
                false => exec("build PyTorch's extensions with one supported compiler"),
            });
        }
        ways
    }
}

/// For a pair that the user's own set-up makes.
fn to_one_compiler(pair: &Pair, facts: &CompilerFacts, is_bridged: bool) -> Vec<Step> {
    let (c_program, program) = HostCompiler::drivers(&pair.for_cuda.chosen.program);
    let for_others = Step::new(
        format!("have the rest of the build use {}", pair.for_cuda.label()),
        [Action::Set(vec![
            ("CC".into(), c_program.into()),
            ("CXX".into(), program.into()),
        ])],
    );
    let is_default = |default: &Compiler| !default.is_other_gcc_than(&pair.for_others);
    if pair.for_cuda.chosen.named_by == "NVCC_CCBIN"
        && facts.choice.is_none()
        && facts.default.as_ref().is_some_and(is_default)
        && (is_bridged || !pair.for_others.is_past_limit())
    {
        let purpose = format!("let nvcc use {} too", pair.for_others.label());
        return vec![
            Step::new(purpose, [Action::set("NVCC_CCBIN", "")]),
            for_others.or(),
        ];
    }
    vec![for_others]
}
