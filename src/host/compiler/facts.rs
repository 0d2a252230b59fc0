//! Gathers the compilers that matter to one toolkit, each measured against its limit.

use std::path::{Path, PathBuf};

use super::{find, installed, is_packaged};
use crate::host::{Request, Root, pytorch, trust, variable};
use crate::model::{
    BUILDER_NAMES, BUILDER_VARIABLES, Compiler, CompilerFacts, Family, Found, HostCompiler, Layout,
    Survey, Toolkit,
};

struct Gauge<'a> {
    root: &'a Root,
    layout: &'a Layout,
}

/// `survey` has what the toolkit's own files tell.
pub fn gather(root: &Root, survey: &Survey, request: Request) -> CompilerFacts {
    let Survey {
        toolkit, layout, ..
    } = survey;
    let (gauge, recorded) = (Gauge { root, layout }, survey.compilers.clone());
    let used_by = |request| gauge.measure(HostCompiler::of(root, toolkit, request, None).ok()??);
    let default = match root.is_live {
        true => used_by(Request {
            ccbin: None,
            is_plain: true,
            command_line: &[],
            ..request
        }),
        false => gauge.measure(HostCompiler::new(root.join("usr/bin/gcc"), "PATH")),
    };
    // Only `fix` is after plain nvcc, and takes `--ccbin` for a new default.
    let requested = request
        .ccbin
        .filter(|_| request.is_plain)
        .and_then(|_| used_by(request));
    let in_shell = (root.is_live && requested.is_none()).then(|| {
        used_by(Request {
            is_plain: false,
            ..request
        })
    });
    let mut facts = CompilerFacts {
        chosen: recorded
            .choice
            .as_ref()
            .and_then(|choice| gauge.chosen(toolkit, &choice.program, request)),
        is_default_requested: requested
            .iter()
            .zip(&default)
            .any(|(one, other)| one.chosen.is_same_as(&other.chosen)),
        in_shell: in_shell
            .flatten()
            .filter(|named| !named.chosen.is_default() && named.chosen.named_by != "nvcc.profile"),
        default,
        requested,
        ..recorded
    };
    let may_build = root.is_live && request.may_run_nvcc;
    if may_build {
        facts.builders = named_by_builders()
            .filter_map(|named| gauge.measure(named))
            .collect();
        facts.pytorch_limit = toolkit
            .release
            .filter(|_| request.may_run_python)
            .and_then(|release| pytorch::gcc_limit(root, release));
    }
    if may_build
        || facts.default.is_none()
        || facts
            .default
            .iter()
            .chain(&facts.in_shell)
            .any(Compiler::is_past_limit)
    {
        for family in [Family::Gcc, Family::Clang] {
            let compiler = |(major, program)| {
                gauge.compiler(
                    HostCompiler::new(program, HostCompiler::INSTALLED),
                    family,
                    major,
                )
            };
            facts
                .installed
                .extend(installed::all(root, family).map(compiler));
        }
        let condas = installed::condas(root).into_iter();
        let condas = condas.map(|(major, chosen)| gauge.compiler(chosen, Family::Gcc, major));
        facts.installed.extend(condas);
    }
    facts
}

fn named_by_builders() -> impl Iterator<Item = HostCompiler> {
    // A value may have a compiler cache before it, and options after it.
    let in_variable = |name| {
        let value = variable(name)?;
        let words = shlex::split(&value.to_string_lossy()).unwrap_or_default();
        let first = || {
            words
                .iter()
                .find(|word| !word.ends_with("ccache"))
                .map(Path::new)
        };
        let program =
            find(value.as_ref(), variable("PATH")).or_else(|| find(first()?, variable("PATH")))?;
        Some(HostCompiler::new(program, name))
    };
    let on_path = |name: &str| {
        let program: PathBuf =
            find(name.as_ref(), variable("PATH")).filter(|program| trust::may_run(program))?;
        Some(HostCompiler::new(program, "PATH"))
    };
    BUILDER_VARIABLES
        .into_iter()
        .filter_map(in_variable)
        .chain(BUILDER_NAMES.into_iter().filter_map(on_path))
}

impl Gauge<'_> {
    fn compiler(&self, chosen: HostCompiler, family: Family, major: u32) -> Compiler {
        let limit = match family {
            Family::Gcc => self.layout.gcc_limit,
            Family::Clang => self.layout.clang_limit,
        };
        Compiler {
            chosen,
            family,
            major,
            limit,
        }
    }

    /// It is run only if its files do not tell its version.
    fn measure(&self, chosen: HostCompiler) -> Option<Compiler> {
        let may_ask = self.root.is_live && chosen.may_run;
        let by_files = (!may_ask || chosen.is_ordinary(self.root))
            .then(|| installed::gcc_version(self.root, &chosen.program));
        let by_files = by_files.flatten().map(|major| (Family::Gcc, major));
        let (family, major) = by_files.or_else(|| may_ask.then(|| chosen.ask().version)?)?;
        Some(self.compiler(chosen, family, major))
    }

    /// A toolkit's files name it, so it is trusted no further than the toolkit.
    fn chosen(&self, toolkit: &Toolkit, program: &Path, request: Request) -> Option<Compiler> {
        let program = self.root.join(program);
        let real = self.root.resolve(&program).ok()?;
        let is_trusted = toolkit.found == Found::ByName
            || trust::objection(self.root, toolkit).is_none() && trust::may_run(&program);
        let is_outside = !real.starts_with(toolkit.prefix()) || is_packaged(&real);
        let chosen = HostCompiler {
            may_run: is_trusted && (is_outside || request.may_run_nvcc),
            ..HostCompiler::new(program, HostCompiler::BY_FIX)
        };
        let is_clang = chosen.program.to_string_lossy().contains("clang");
        let measured = self
            .measure(chosen.clone())
            .filter(|compiler| !is_clang || compiler.family == Family::Clang);
        Some(measured.unwrap_or_else(|| self.compiler(chosen, Family::Gcc, 0)))
    }
}
