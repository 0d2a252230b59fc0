//! From the cures that a finding asks for to the steps for this machine, as it is now.

use std::path::{Path, PathBuf};

use super::action::{Action, Step, Verb};
use super::subject::{Subject, USUAL_TWIN, consent, flag};
use super::{Adviser, Fitting, Occasion, is_broken, packages};
use crate::host::{self, Root, origin::Origin, probes};
use crate::model::{
    Component, Cure, Family, Machine, Outcome, Release, Scene, Source, State, Survey,
};

pub fn steps(adviser: Adviser, machine: &Machine, scene: &Scene, cures: &[Cure]) -> Vec<Step> {
    let toolkit = scene.here().map(|install| &install.toolkit);
    let fitting = Fitting {
        adviser,
        machine,
        scene,
        checked: toolkit.map(|toolkit| adviser.pipeline.run(toolkit, adviser.job)),
    };
    let mut steps = Vec::from_iter(fitting.for_stale_twin(cures));
    let libraries = Vec::from_iter(cures.iter().filter_map(|cure| match cure {
        Cure::Link(names) => Some(names.as_str()),
        _ => None,
    }));
    for step in cures
        .iter()
        .flat_map(|cure| fitting.steps(cure, &libraries))
    {
        let is_new = |step: &Step| match step.actions.is_empty() {
            true => !steps.contains(step),
            false => steps.iter().all(|known| known.actions != step.actions),
        };
        steps.extend(Some(step).filter(is_new));
    }
    if steps.is_empty() {
        steps.push(Step::say(
            "reinstall the toolkit, with every package at one release",
        ));
    }
    steps
        .into_iter()
        .map(|step| fitting.with_fresh_cmake(step))
        .collect()
}

impl<'a> Fitting<'a> {
    pub(super) fn root(&self) -> &'a Root {
        &self.adviser.pipeline.root
    }

    /// The toolkit as `check` sees it, unless the log may be of another machine and this one is sound.
    pub(super) fn subject(&self) -> Option<Subject<'_>> {
        let survey = self.checked.as_ref()?.survey()?;
        (self.scene.is_known || is_broken(survey)).then(|| self.adviser.about(survey))
    }

    /// `libraries` are all those that the finding asks to link.
    fn steps(&self, cure: &Cure, libraries: &[&str]) -> Vec<Step> {
        let (machine, subject) = (self.machine, self.subject());
        let one = |purpose: &str, action| vec![Step::new(purpose, [action])];
        match (cure, subject) {
            (Cure::Fix | Cure::Compiler, Some(subject)) => self.to_a_build(&subject, cure),
            (Cure::Fix | Cure::Compiler, None) => vec![self.plain_fix(false)],
            (Cure::Bridge, Some(subject)) => vec![subject.bridge("let nvcc use your compiler")],
            (Cure::Bridge, None) => vec![self.plain_fix(true)],
            (Cure::Apply, Some(subject)) => self.without_a_compiler(&subject),
            (Cure::Apply, None) => Vec::new(),
            (Cure::With(id), _) => self.to_a_fix(id),
            (Cure::WholeBuild, Some(subject)) => vec![subject.to_a_whole_build()],
            (Cure::WholeBuild, None) => one(
                "give the whole build one compiler that it takes",
                Action::run(Verb::Env, Vec::new()),
            ),
            (Cure::OlderGcc(major), subject) => vec![match subject.zip(major.parse().ok()) {
                Some((subject, major)) => subject.to_a_gcc_before(major),
                None => Step::say("name an older gcc in CXX, and build through `cuda-hdrfix exec`"),
            }],
            (Cure::Next, subject) => Vec::from_iter(
                subject
                    .zip(self.checked.as_ref())
                    .into_iter()
                    .flat_map(|(it, outcome)| it.after(outcome)),
            ),
            (Cure::Reach(kind), subject) => {
                let ways = subject.map(|it| it.to_reach(std::slice::from_ref(kind)));
                let otherwise = || vec![Step::say("name a compiler that nvcc works with")];
                ways.filter(|ways| !ways.is_empty())
                    .unwrap_or_else(otherwise)
            }
            (Cure::Cxx(program), _) => self.to_a_cxx(program),
            (Cure::SupportedGcc, subject) => {
                let limit = subject.and_then(|it| it.surveys[0].layout.gcc_limit);
                let new = limit.map(|it| packages::compiler(self.root(), Family::Gcc, it));
                vec![Step::new(
                    "install a g++ that it takes",
                    new.map(|new| new.install),
                )]
            }
            (Cure::Toolkit { from, before }, _) => self.to_a_toolkit(*from, *before),
            (Cure::Use(prefix), _) => vec![self.to_the_toolkit_in(prefix)],
            (Cure::Pytorch(release), _) => self.to_pytorchs_toolkit(*release),
            (Cure::EvenParts, _) => Vec::from_iter(self.to_even_parts()),
            (Cure::Header(name), _) => self.to_a_header(name),
            (Cure::Library(name), _) => self.to_a_library(name),
            (Cure::Load(file), _) => self.to_load(file),
            (Cure::Link(_), _) => self.to_link(libraries),
            (Cure::Component(word), _) => {
                self.to_install(Component::named(word).or(Component::of_library(word)))
            }
            (Cure::PythonHeaders, _) => vec![packages::python_headers(machine.distribution)],
            (Cure::Nvvm, _) => vec![self.to_nvvm()],
            (Cure::OwnGpu, _) => self.for_own_gpu(),
            (Cure::ForgetCmake, _) => one(
                "have CMake find its compilers again",
                self.forget_cmake(false),
            ),
            // That would go in a circle.
            (Cure::Doctor, _) if self.adviser.occasion == Occasion::Doctor => Vec::new(),
            (Cure::Doctor, _) => one(
                "see what this machine has",
                Action::run(Verb::Doctor, Vec::new()),
            ),
            (Cure::Say(text), _) => vec![Step::say(text)],
            (Cure::Flags { say, flags }, _) => one(say, Action::AppendFlags(flags.clone())),
            (Cure::Set { say, set }, _) => one(
                say,
                Action::Set(
                    set.iter()
                        .map(|(name, value)| (name.clone(), value.into()))
                        .collect(),
                ),
            ),
            (Cure::Run { say, run }, _) => one(say, Action::Text(run.clone())),
        }
    }

    fn to_a_build(&self, subject: &Subject, cure: &Cure) -> Vec<Step> {
        let (survey, is_explaining) = (
            subject.surveys[0],
            self.adviser.occasion == Occasion::Explain,
        );
        let facts = &survey.compilers;
        let is_too_new =
            !facts.is_bridged && facts.default.as_ref().is_some_and(|it| it.is_past_limit());
        let names_compiler = self.scene.names_compiler
            || self.machine.build.is_some() && host::build::names_compiler(self.root());
        // Plain nvcc works, so it is the build that has gone round the default.
        let has_gone_round = !is_broken(survey) && *cure == Cure::Compiler;
        match self
            .twin_of(survey)
            .filter(|_| is_explaining && is_broken(survey))
        {
            Some(twin) => {
                let purpose = "this build used the original toolkit, so build with your fixed copy";
                vec![Step::new(purpose, [self.adviser.select(twin)])]
            }
            None if is_explaining
                && (is_too_new && names_compiler || has_gone_round && !facts.is_bridged) =>
            {
                subject.to_a_named_compiler()
            }
            None if is_broken(survey) || self.scene.sysroot.is_none() => subject.to_a_build(),
            // The build has another C library than plain nvcc.
            None => {
                let sysroot = self
                    .scene
                    .sysroot
                    .iter()
                    .map(|folder| flag("--sysroot", folder));
                vec![Step::new("make nvcc build", subject.fix(sysroot.collect()))]
            }
        }
    }

    /// The toolkit may be sound for nvcc, and the build's clang may lie where no search finds it.
    fn to_a_fix(&self, id: &str) -> Vec<Step> {
        let (with, purpose) = (|| vec![flag("--with", id)], "patch the toolkit for that");
        let survey = self.checked.as_ref().and_then(Outcome::survey);
        let Some(subject) = survey.map(|survey| self.adviser.about(survey)) else {
            return vec![Step::new(purpose, [Action::run(Verb::Apply, with())])];
        };
        // `doctor` has met one fault, and `fix` cures the others of that clang too.
        if self.adviser.occasion == Occasion::Doctor {
            return vec![Step::new(purpose, subject.fix(with()))];
        }
        let apply = subject.run(Verb::Apply, with(), subject.needs_sudo());
        let apply = (!subject.is_in_store()).then(|| Step::new(purpose, [apply]));
        let copy =
            "patch a copy of it, which needs no root; clang needs that folder as --cuda-path";
        let copy = subject
            .needs_twin()
            .then(|| Step::new(copy, subject.fix(with())));
        let copy = copy.map(|copy| if apply.is_some() { copy.or() } else { copy });
        apply.into_iter().chain(copy).collect()
    }

    /// A variable may name a compiler that has since been removed.
    fn to_a_cxx(&self, program: &str) -> Vec<Step> {
        let names_it = |name: &&str| {
            let value = host::variable(name).filter(|_| self.machine.has_built);
            value.is_some_and(|it| Path::new(&it).ends_with(program) && which::which(it).is_err())
        };
        let install = packages::cxx(self.machine, program);
        match ["NVCC_CCBIN", "CUDAHOSTCXX"].into_iter().find(names_it) {
            Some(name) => {
                let unset = Step::new("let nvcc use its default", [Action::set(name, "")]);
                vec![unset, install.or()]
            }
            None => vec![install],
        }
    }

    /// `apply` and `exec`, where the headers are all that is wrong.
    fn without_a_compiler(&self, subject: &Subject) -> Vec<Step> {
        let needs = &subject.surveys[0].needs;
        if needs.is_empty() || needs.iter().any(|need| !need.is_basic) {
            return Vec::new();
        }
        let apply = subject.run(Verb::Apply, Vec::new(), subject.needs_sudo());
        let apply = Step::new(
            "or only patch the headers, which needs no compiler",
            [apply],
        );
        let apply = Some(apply).filter(|_| !subject.is_in_store());
        apply.into_iter().chain(subject.through_exec()).collect()
    }

    /// For a toolkit of which only the log's path is known, or not even that.
    pub(super) fn plain_fix(&self, has_consent: bool) -> Step {
        let install = self.scene.toolkit.as_ref().filter(|_| self.scene.is_known);
        let mut flags = consent(has_consent);
        flags.extend(install.map(|install| flag("--cuda", install.toolkit.prefix())));
        flags.extend(
            self.scene
                .sysroot
                .iter()
                .map(|folder| flag("--sysroot", folder)),
        );
        let is_in_store = install.is_some_and(|install| install.source == Source::Store);
        flags.extend(is_in_store.then(|| flag("--into", USUAL_TWIN)));
        Step::new("make nvcc build", [Action::run(Verb::Fix, flags)])
    }

    fn twin_of(&self, original: &Survey) -> Option<PathBuf> {
        let found = self
            .machine
            .installs
            .iter()
            .filter_map(|it| it.toolkit.twin.clone());
        let usual = host::variable("HOME").map(|home| Path::new(&home).join(&USUAL_TWIN[2..]));
        let is_its = |twin: &PathBuf| {
            let origin =
                Origin::read(twin).filter(|_| original.toolkit.twin.as_ref() != Some(twin));
            origin
                .is_some_and(|it| it.include_dir == original.toolkit.include_dir && it.is_current())
        };
        found.chain(usual).find(is_its)
    }

    /// A twin lacks what has been installed or changed since it was made.
    fn for_stale_twin(&self, cures: &[Cure]) -> Option<Step> {
        let subject = self
            .subject()
            .filter(|it| it.surveys[0].state == State::Stale)?;
        let is_of_toolkit = |cure: &Cure| {
            matches!(
                cure,
                Cure::Fix | Cure::Compiler | Cure::Header(_) | Cure::Library(_)
            )
        };
        let step = subject
            .for_stale_twin()
            .filter(|_| cures.iter().any(is_of_toolkit))?;
        let staleness = subject.surveys[0].staleness.as_ref()?;
        Some(Step::new(
            format!(
                "the build used a copy from `fix --into`, and {staleness}; {}",
                step.purpose
            ),
            step.actions,
        ))
    }

    fn to_even_parts(&self) -> Option<Step> {
        let install = self.scene.here()?;
        let parts = probes::parts(self.root(), &install.toolkit);
        let release = parts.first()?.release;
        let is_uneven = parts.iter().any(|part| part.release != release);
        is_uneven.then(|| packages::even_parts(self.machine, install, release))
    }

    fn for_own_gpu(&self) -> Vec<Step> {
        let found = probes::gpu(self.root());
        let Release { major, minor } = found.unwrap_or(Release::new(8, 6));
        let purpose = match found {
            Some(_) => "build for this machine's GPU, in a clean folder",
            None => "build for your own GPU, in a clean folder; for one of capability 8.6 that is",
        };
        let variables = [
            ("CUDAARCHS", format!("{major}{minor}")),
            ("TORCH_CUDA_ARCH_LIST", format!("{major}.{minor}")),
        ];
        let variables = variables.map(|(name, value)| (name.into(), value.into()));
        let option = Action::Text(format!("-arch=sm_{major}{minor}"));
        vec![
            Step::new(purpose, [Action::Set(variables.into())]),
            Step::new(
                "or where you write nvcc's options yourself, give it only",
                [option],
            ),
        ]
    }

    fn forget_cmake(&self, all_compilers: bool) -> Action {
        let folder = self.machine.cmake_folder.clone();
        Action::ForgetCmake {
            folder,
            all_compilers,
        }
    }

    /// CMake remembers which compilers it found, and also that it found no nvcc.
    fn with_fresh_cmake(&self, mut step: Step) -> Step {
        let folder = self.machine.cmake_folder.as_ref();
        let Some(nvcc) = folder.and_then(|folder| host::build::in_cmake_cache(self.root(), folder))
        else {
            return step;
        };
        let runs = |wanted| {
            step.actions
                .iter()
                .any(|it| matches!(it, Action::Run { verb, .. } if *verb == wanted))
        };
        let selects = step
            .actions
            .iter()
            .any(|it| matches!(it, Action::Select(..)));
        if selects || runs(Verb::Env) || runs(Verb::Fix) && !nvcc.is_absolute() {
            let forget = self.forget_cmake(runs(Verb::Env));
            step.actions.push(forget);
        }
        step
    }
}
