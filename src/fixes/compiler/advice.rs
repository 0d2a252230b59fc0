//! What to do when no route is open: the blocked ones, each with the step that opens it.

use std::path::Path;

use super::route::{self, is_same_era};
use super::rule::TWO_COMPILERS;
pub use super::rule::UNSUPPORTED_HOST_COMPILER as RULE;
use crate::diagnose::remedies::{append_flags, whole_build};
use crate::model::{
    Advice, Arch, Compiler, CompilerFacts, Distribution, Evidence, Family, Finding, HostCompiler,
    Machine, Obstacle, Pair, Route, Survey, Symptom, Terms, Unreached,
};
use crate::text::quote;

/// How the user would type each verb for the toolkit in question.
pub trait Verbs {
    /// `fix`, with these further options.
    fn fix(&self, options: &str) -> String;
    fn exec(&self) -> String;
}

pub const CONSENT: &str = " --allow-unsupported-compiler";

pub struct Cures {
    pub bridge: Option<Advice>,
    /// With a supported compiler that is installed.
    pub at_hand: Option<Advice>,
    /// With one that is not.
    pub by_installing: Option<Advice>,
    /// An older compiler would serve plain nvcc too, and not only `exec`.
    pub is_lasting: bool,
}

/// The compiler that stands in the way.
pub fn refused(facts: &CompilerFacts) -> Option<Compiler> {
    let terms = Terms {
        can_prove: true,
        ..Terms::default()
    };
    match route::routes(facts, terms).into_iter().next()?.obstacle? {
        Obstacle::PastLimit(compiler) => Some(compiler),
        _ => None,
    }
}

/// Why no route is open to `refused`'s user.
pub fn reason(facts: &CompilerFacts, terms: Terms, refused: &Compiler) -> String {
    let routes = route::routes(facts, terms);
    let has_tried_bridge = routes
        .iter()
        .any(|route| route.is_bridged && route.obstacle.is_none());
    match routes.iter().find_map(mixed_pair) {
        _ if has_tried_bridge => "even the bridge does not make it build".to_owned(),
        _ if !refused.chosen.is_default() => format!("{} names it", refused.chosen.named_by),
        Some((older, other)) if other.major == refused.major => format!(
            "its standard library disagrees with that of {}, so one program cannot use both",
            older.label()
        ),
        Some((older, other)) => format!(
            "{} names {}, whose standard library disagrees with that of {}",
            other.chosen.named_by,
            other.label(),
            older.label()
        ),
        None => "no supported compiler that works is installed".to_owned(),
    }
}

/// The two compilers, if it is their libraries that block `route`.
fn mixed_pair(route: &Route) -> Option<(&Compiler, &Compiler)> {
    match &route.obstacle {
        Some(Obstacle::MixesLibraries(other)) => Some((route.compiler.as_ref()?, other)),
        _ => None,
    }
}

/// For a default within the limit that fails: an older gcc that cannot share a program with it.
pub fn untried(facts: &CompilerFacts, terms: Terms) -> Option<String> {
    let routes = route::routes(facts, terms);
    let (older, _) = routes.iter().find_map(mixed_pair)?;
    let command = whole_build(&quote(&older.chosen.program), "make");
    Some(format!(
        "or give a whole build {}: {command}",
        older.label()
    ))
}

/// The line that has builders compile the other files with `program`, a C++ compiler.
pub fn for_other_files(program: &Path) -> String {
    let (c_program, program) = HostCompiler::drivers(program);
    format!("export CC={} CXX={}", quote(c_program), quote(program))
}

/// The ways to one compiler, for a pair that the user's own set-up makes.
pub fn to_one_compiler(pair: &Pair, facts: &CompilerFacts, is_bridged: bool) -> Vec<Advice> {
    let mut ways = Vec::new();
    let is_default = |default: &Compiler| !default.is_other_gcc_than(&pair.for_others);
    if pair.for_cuda.chosen.named_by == "NVCC_CCBIN"
        && facts.choice.is_none()
        && facts.default.as_ref().is_some_and(is_default)
        && (is_bridged || !pair.for_others.is_past_limit())
    {
        let advice = format!("let nvcc use {} too", pair.for_others.label());
        ways.push(Advice::run(advice, "unset NVCC_CCBIN"));
    }
    let start = if ways.is_empty() { "" } else { "or " };
    ways.push(Advice::run(
        format!(
            "{start}have the rest of the build use {}",
            pair.for_cuda.label()
        ),
        for_other_files(&pair.for_cuda.chosen.program),
    ));
    ways
}

pub fn bridge(purpose: &str, verbs: &dyn Verbs) -> Advice {
    Advice::run(
        format!("{purpose}, a pairing that NVIDIA does not support"),
        verbs.fix(CONSENT),
    )
}

/// CMake caches the path of the g++ that nvcc links with, which may have been an added script.
pub fn after_revert(before: &Survey) -> Option<Advice> {
    let advice = "a CMake folder that was configured meanwhile must find its compilers again; in that folder, run";
    super::default::has_linker(&before.added)
        .then(|| Advice::run(advice, "rm -r CMakeFiles/[0-9]* && cmake ."))
}

pub fn cures(
    facts: &CompilerFacts,
    terms: Terms,
    system: Distribution,
    verbs: &dyn Verbs,
) -> Option<Cures> {
    let refused = refused(facts)?;
    let limit = refused.limit?;
    let is_supported = |other: &&Compiler| other.family == refused.family && !other.is_past_limit();
    let installed = facts.installed.iter().find(is_supported);
    let is_lasting = refused.family != Family::Gcc
        || !refused.chosen.is_default()
        || facts
            .for_cxx_files()
            .chain([&refused])
            .all(|other| other.family != Family::Gcc || is_same_era(other.major, limit));
    // A compiler for nvcc alone must be that of the other files, unless it is a substitute.
    let is_alone = |major| {
        let other = facts.for_cxx_files().next();
        refused.family == Family::Gcc
            && other.is_some_and(|other| other.family == Family::Gcc && other.major != major)
    };
    // How a supported compiler comes into use. `fix` and `exec` find one in a usual place by themselves.
    let using = |program: &str, major: u32, is_found: bool| match refused.chosen.named_by {
        "--ccbin" if is_alone(major) => format!(
            "{} && export CXX={program}",
            verbs.fix(&format!(" --ccbin {program}"))
        ),
        "--ccbin" => verbs.fix(&format!(" --ccbin {program}")),
        _ if !refused.chosen.is_default() => {
            let named = append_flags(&format!("-ccbin {program}"));
            match is_alone(major) {
                true => format!("{named} && {}", verbs.exec()),
                false => named,
            }
        }
        _ if is_lasting && is_found => verbs.fix(""),
        _ if is_lasting && !is_alone(major) => verbs.fix(&format!(" --ccbin {program}")),
        _ if is_found => verbs.exec(),
        _ => format!("export CXX={program} && {}", verbs.exec()),
    };
    let purpose = if is_lasting {
        "use"
    } else {
        "give the whole build"
    };
    let at_hand = installed
        .filter(|_| !is_lasting || !refused.chosen.is_default())
        .map(|compiler| {
            let program = quote(&compiler.chosen.program);
            Advice::run(
                format!("{purpose} {}, which is supported", compiler.label()),
                using(&program, compiler.major, true),
            )
        });
    let by_installing = match system.install_compiler(refused.family, limit) {
        Some((major, command)) => Advice::run(
            format!("install a supported compiler, and {purpose} that"),
            format!(
                "{command} && {}",
                using(&refused.family.program(major), major, true)
            ),
        ),
        None => {
            let (command, program) = from_conda(refused.family, limit, Arch::NATIVE);
            Advice::run(
                format!("get a supported compiler from conda-forge, and {purpose} that"),
                format!("{command} && {}", using(&program, limit, false)),
            )
        }
    };
    Some(Cures {
        bridge: route::lacks_consent(facts, terms)
            .then(|| bridge("bridge nvcc to this compiler", verbs)),
        by_installing: installed.is_none().then_some(by_installing),
        at_hand,
        is_lasting,
    })
}

pub fn cached_failure(machine: &Machine) -> Finding {
    let folder = machine.cmake_folder.as_deref();
    Finding {
        id: crate::fixes::outdated::OUTDATED_FIX.id,
        title: "CMake remembers that nvcc failed",
        is_certain: true,
        symptom: Symptom::Other,
        evidence: vec![Evidence::fact(
            "CMakeCache.txt has no CUDA compiler, but nvcc builds a test program".to_owned(),
        )],
        cause: "this CMake folder has cached the old choice, from before nvcc worked.".to_owned(),
        fixes: vec![Advice::run(
            "have CMake find its compilers again",
            crate::diagnose::remedies::forget_compilers(folder),
        )],
    }
}

/// That such builds fail.
pub fn finding(unreached: &Unreached, fixes: Vec<Advice>) -> Finding {
    let compiler = match unreached {
        Unreached::Naming(compilers) => &compilers[0],
        Unreached::PyTorch(compiler, _) => compiler,
        Unreached::Mixing(pair) => return mixing(unreached, pair, fixes),
    };
    let otherwise = Advice::say(format!(
        "have {} name a compiler that nvcc works with",
        compiler.chosen.named_by
    ));
    Finding {
        id: RULE.id,
        title: RULE.title,
        is_certain: true,
        symptom: Symptom::Other,
        evidence: vec![identity(compiler)],
        cause: format!(
            "{}, which stops {}.",
            unreached.reason(),
            unreached.builds()
        ),
        fixes: if fixes.is_empty() {
            vec![otherwise]
        } else {
            fixes
        },
    }
}

fn mixing(unreached: &Unreached, pair: &Pair, fixes: Vec<Advice>) -> Finding {
    Finding {
        id: RULE.id,
        title: TWO_COMPILERS,
        is_certain: true,
        symptom: Symptom::Other,
        evidence: vec![identity(&pair.for_cuda), identity(&pair.for_others)],
        cause: format!("for {}, {}.", unreached.builds(), unreached.reason()),
        fixes,
    }
}

fn identity(compiler: &Compiler) -> Evidence {
    Evidence::fact(format!(
        "{} (from {}) is {}",
        compiler.chosen.program.display(),
        compiler.chosen.named_by,
        compiler.label()
    ))
}

/// If `CUDAHOSTCXX`, whose value is `named`, leads to no compiler.
pub fn missing_cmake_compiler(facts: &CompilerFacts, named: std::ffi::OsString) -> Option<Finding> {
    facts
        .builders
        .iter()
        .all(|builder| builder.chosen.named_by != "CUDAHOSTCXX")
        .then(|| Finding {
            id: "missing-host-compiler",
            title: "nvcc cannot run its host compiler",
            is_certain: true,
            symptom: Symptom::Other,
            evidence: vec![Evidence::fact(format!(
                "CUDAHOSTCXX is {}",
                named.display()
            ))],
            cause: "CMake gives nvcc that compiler, and no such compiler answers.".to_owned(),
            fixes: vec![Advice::run("let nvcc use its default", "unset CUDAHOSTCXX")],
        })
}

/// The command that installs it, and its path.
fn from_conda(family: Family, major: u32, arch: Arch) -> (String, String) {
    let folder = format!("~/{}-{major}", family.name());
    let (package, program) = match family {
        Family::Gcc => (
            format!("gxx_{}", arch.conda_platform()),
            format!("{}-conda-linux-gnu-g++", arch.name()),
        ),
        Family::Clang => ("clangxx".to_owned(), "clang++".to_owned()),
    };
    (
        format!("micromamba create -y -p {folder} -c conda-forge {package}={major}"),
        format!("{folder}/bin/{program}"),
    )
}

#[test]
fn condas_compiler_is_for_this_architecture() {
    let (command, program) = from_conda(Family::Gcc, 14, Arch::Aarch64);
    assert!(command.ends_with(" gxx_linux-aarch64=14"), "{command}");
    assert_eq!(program, "~/gcc-14/bin/aarch64-conda-linux-gnu-g++");
}
