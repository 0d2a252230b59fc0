//! The ways to a working compiler, best first. Every verb and all advice reads this one list.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::model::{
    BUILDER_VARIABLES, Choice, Compiler, CompilerFacts, Family, HostCompiler, Obstacle, Pair,
    Route, Substitute, Terms,
};

/// The releases of gcc that may share a program at all, and only up to C++17. gcc 12 changed the layout
/// of many ordinary classes, and gcc 16 changed `variant`. Of later ones nothing is known, so only a
/// proof can tell. Within a row, each compile still compares the file's classes.
const LIBRARY_ERAS: [RangeInclusive<u32>; 3] = [1..=11, 12..=15, 16..=16];

/// Each costs a test build.
const MOST_SUBSTITUTES: usize = 2;

/// clang cannot tell which layouts it has changed, so it is bridged only within the releases whose
/// layouts were compared: from a limit at the first, up to the last.
pub const COMPARED_CLANGS: RangeInclusive<u32> = 17..=23;

pub fn can_be_bridged(compiler: &Compiler) -> bool {
    let is_compared = |major| COMPARED_CLANGS.contains(&major);
    compiler.family == Family::Gcc
        || compiler.limit.is_some_and(is_compared) && is_compared(compiler.major)
}

pub fn routes(facts: &CompilerFacts, terms: Terms) -> Vec<Route> {
    let kept = match &facts.requested {
        Some(requested) => with_requested(facts, requested),
        None => present(facts),
    };
    let bridged = bridged(facts, &kept, terms);
    let others = match &facts.requested {
        Some(_) => Vec::new(),
        None if terms.owns_build => whole_builds(facts, &kept),
        None => substitutes(facts, &kept, terms),
    };
    // The bridge keeps one compiler and reaches every build.
    let (first, last) = match terms.has_consent {
        true => (bridged, None),
        false => (None, bridged),
    };
    let middle = match terms.owns_build {
        true => [others, vec![kept]],
        false => [vec![kept], others],
    };
    let all = first
        .into_iter()
        .chain(middle.into_iter().flatten())
        .chain(last);
    all.map(|route| with_obstacle(route, facts, terms))
        .collect()
}

pub fn usable(facts: &CompilerFacts, terms: Terms) -> impl Iterator<Item = Route> + use<> {
    routes(facts, terms)
        .into_iter()
        .filter(|route| route.obstacle.is_none())
}

/// Whether the user's word would open a route.
pub fn lacks_consent(facts: &CompilerFacts, terms: Terms) -> bool {
    routes(facts, terms)
        .iter()
        .any(|route| matches!(route.obstacle, Some(Obstacle::NoConsent)))
}

/// The one that the toolkit is on, once its fixes are up to date.
pub fn present(facts: &CompilerFacts) -> Route {
    let outer = facts.default.as_ref();
    let is_in_force = |chosen: &&Compiler| {
        let substitute = facts.choice.as_ref().and_then(|choice| choice.substitute);
        let limit = outer
            .and_then(|outer| outer.limit)
            .or(chosen.limit)
            .unwrap_or(u32::MAX);
        substitute
            .is_none_or(|substitute| replaced_by(substitute, limit).contains(&major_of(outer)))
    };
    Route {
        choice: facts.choice.clone(),
        is_bridged: facts.is_bridged,
        compiler: facts.chosen.as_ref().filter(is_in_force).or(outer).cloned(),
        ..Route::default()
    }
}

/// The releases of gcc in whose place nvcc is to run `substitute`.
pub fn replaced_by(substitute: Substitute, limit: u32) -> Vec<u32> {
    let mut majors = Vec::from_iter(era_of(substitute.major).into_iter().flatten());
    majors.retain(|major| *major > limit && substitute.major <= limit);
    majors.extend(substitute.also_for);
    majors
}

pub fn is_same_era(one: u32, other: u32) -> bool {
    one == other || era_of(one).is_some_and(|era| era.contains(&other))
}

fn era_of(major: u32) -> Option<RangeInclusive<u32>> {
    LIBRARY_ERAS.into_iter().find(|era| era.contains(&major))
}

fn system_compiler(facts: &CompilerFacts) -> Option<&Compiler> {
    facts
        .builders
        .iter()
        .find(|compiler| compiler.chosen.is_default())
}

fn major_of(compiler: Option<&Compiler>) -> u32 {
    compiler.map_or(0, |compiler| compiler.major)
}

/// Whether nvcc takes that compiler on `route`.
pub fn takes(route: &Route, compiler: &Compiler) -> bool {
    !compiler.is_past_limit() || route.is_bridged && can_be_bridged(compiler)
}

/// `--ccbin` is the user's own word, so no other compiler is considered.
fn with_requested(facts: &CompilerFacts, requested: &Compiler) -> Route {
    let choice = Choice {
        program: requested.chosen.program.clone(),
        substitute: None,
    };
    Route {
        choice: Some(choice).filter(|_| !facts.is_default_requested),
        is_bridged: facts.is_bridged,
        compiler: Some(requested.clone()),
        ..Route::default()
    }
}

/// `None` if no build would gain by it.
fn bridged(facts: &CompilerFacts, kept: &Route, terms: Terms) -> Option<Route> {
    let is_named = kept
        .choice
        .as_ref()
        .is_some_and(|choice| choice.substitute.is_none());
    // An overlay cannot take a choice out of the toolkit.
    let is_settled =
        is_named || facts.requested.is_some() || terms.owns_build && kept.compiler.is_some();
    let mut route = match (is_settled, &facts.default) {
        (true, _) => kept.clone(),
        (false, Some(default)) => Route {
            compiler: Some(default.clone()),
            ..Route::default()
        },
        // Debian's own `gcc` for nvcc refuses a compiler that is too new, so that one must be named.
        (false, None) => {
            let system = system_compiler(facts)?;
            let choice = Choice {
                program: system.chosen.program.clone(),
                substitute: None,
            };
            Route {
                choice: Some(choice).filter(|_| !terms.owns_build),
                compiler: Some(system.clone()),
                is_whole_build: terms.owns_build,
                ..Route::default()
            }
        }
    };
    let is_changed = !facts.is_bridged
        || route.choice != kept.choice
        || route.is_whole_build != kept.is_whole_build;
    let mut in_use = route
        .compiler
        .iter()
        .chain(&facts.in_shell)
        .chain(&facts.builders);
    let is_useful = in_use.any(|compiler| compiler.is_past_limit() && can_be_bridged(compiler));
    // A toolkit that has the bridge has the user's consent.
    route.obstacle = (!terms.has_consent && !facts.is_bridged).then_some(Obstacle::NoConsent);
    route.is_bridged = true;
    (is_changed && is_useful).then_some(route)
}

/// Older compilers for the CUDA files alone. A default within the limit can fail too.
fn substitutes(facts: &CompilerFacts, kept: &Route, terms: Terms) -> Vec<Route> {
    let outer = facts.default.as_ref();
    let is_replaceable = facts.can_choose && outer.is_none_or(|outer| outer.chosen.is_default());
    let is_older = |compiler: &&Compiler| {
        compiler.family == Family::Gcc && outer.is_none_or(|outer| compiler.major < outer.major)
    };
    let is_new = |compiler: &&Compiler| {
        kept.compiler
            .as_ref()
            .is_none_or(|kept| kept.chosen.program != compiler.chosen.program)
    };
    // Only `exec` shows conda's gcc the system's headers.
    let installed = facts.installed.iter();
    let candidates = facts
        .in_shell
        .iter()
        .chain(installed.filter(|compiler| !HostCompiler::is_condas(&compiler.chosen.program)))
        .filter(is_older)
        .filter(is_new);
    let route = |compiler: &Compiler| {
        let mut route = as_substitute(compiler, facts, terms);
        // A compiler that the shell names beats the substitute.
        route.is_bridged |=
            terms.has_consent && facts.in_shell.as_ref().is_some_and(Compiler::is_past_limit);
        let is_open = |other: &Compiler| terms.can_prove && era_of(other.major).is_none();
        let clashing = beside_substitute(facts, compiler)
            .find(|other| !is_same_era(other.major, compiler.major) && !is_open(other));
        route.obstacle = clashing.cloned().map(Obstacle::MixesLibraries);
        route
    };
    let supported = candidates.filter(|compiler| is_replaceable && !compiler.is_past_limit());
    supported.take(MOST_SUBSTITUTES).map(route).collect()
}

/// Each other release of gcc that may have a part in a program whose CUDA files `substitute` compiles.
pub fn beside_substitute<'a>(
    facts: &'a CompilerFacts,
    substitute: &'a Compiler,
) -> impl Iterator<Item = &'a Compiler> {
    let mut seen = BTreeSet::new();
    let all = facts.default.iter().chain(facts.for_cxx_files());
    all.filter(move |other| other.is_other_gcc_than(substitute) && seen.insert(other.major))
}

/// If in this shell nvcc would run another gcc than the one that compiles the other C++ files.
pub fn pair_on(route: &Route, facts: &CompilerFacts) -> Option<Pair> {
    let for_others = facts.for_cxx_files().next();
    let for_others = for_others.filter(|_| !route.is_whole_build)?;
    let is_cmakes = |named: &&Compiler| named.chosen.named_by == "CUDAHOSTCXX";
    let by_cmake = facts.builders.iter().find(is_cmakes);
    let by_default = route.compiler.iter().filter(|_| by_cmake.is_none());
    let plain = facts.in_shell.iter().chain(by_default).take(1);
    let mut used = by_cmake.into_iter().chain(plain);
    let for_cuda = used.find(|compiler| compiler.is_other_gcc_than(for_others))?;
    let substitute = route.choice.as_ref().and_then(|choice| choice.substitute);
    let is_named = facts.in_shell.is_some() || is_cmakes(&for_cuda);
    Some(Pair {
        for_cuda: for_cuda.clone(),
        for_others: for_others.clone(),
        is_named,
        is_guarded: !is_named
            && substitute.is_some_and(|substitute| substitute.major == for_cuda.major),
    })
}

/// Such a pair, where the compiler that the user has named could serve the whole build.
fn needless_pair(route: &Route, facts: &CompilerFacts) -> Option<Pair> {
    pair_on(route, facts).filter(|pair| match pair.is_named {
        true => !pair.for_cuda.is_past_limit(),
        false => !pair.for_others.is_past_limit(),
    })
}

fn as_substitute(compiler: &Compiler, facts: &CompilerFacts, terms: Terms) -> Route {
    let by_limit = Substitute {
        major: compiler.major,
        also_for: None,
    };
    let outer = major_of(facts.default.as_ref());
    let is_covered = replaced_by(by_limit, compiler.limit.unwrap_or(u32::MAX)).contains(&outer);
    let choice = Choice {
        program: compiler.chosen.program.clone(),
        substitute: Some(Substitute {
            also_for: (!is_covered).then_some(outer),
            ..by_limit
        }),
    };
    Route {
        choice: if terms.owns_build {
            facts.choice.clone()
        } else {
            Some(choice)
        },
        is_bridged: facts.is_bridged,
        compiler: Some(compiler.clone()),
        is_whole_build: terms.owns_build,
        obstacle: None,
    }
}

/// One supported compiler for every file, if some part of the build would meet one that is not, or another.
fn whole_builds(facts: &CompilerFacts, kept: &Route) -> Vec<Route> {
    let mut in_use = kept.compiler.iter().chain(&facts.builders);
    let works = in_use.all(|compiler| takes(kept, compiler))
        && (kept.compiler.is_some() || facts.builders.is_empty())
        && needless_pair(kept, facts).is_none();
    let is_refused = |cxx: &Compiler| !kept.is_bridged && is_past_pytorchs_limit(cxx, facts);
    if works && !facts.for_cxx_files().next().is_some_and(is_refused)
        || facts
            .in_shell
            .as_ref()
            .is_some_and(|named| named.family != Family::Gcc)
    {
        return Vec::new();
    }
    let by_user = facts
        .builders
        .iter()
        .filter(|compiler| BUILDER_VARIABLES.contains(&compiler.chosen.named_by));
    let gccs = facts
        .installed
        .iter()
        .filter(|compiler| compiler.family == Family::Gcc);
    let candidates = facts
        .in_shell
        .iter()
        .chain(by_user)
        .chain(&kept.compiler)
        .chain(gccs);
    let route = |compiler: &Compiler| Route {
        compiler: Some(compiler.clone()),
        is_whole_build: true,
        ..kept.clone()
    };
    let mut supported = candidates.filter(|compiler| !compiler.is_past_limit());
    let best = supported
        .clone()
        .find(|it| !is_past_pytorchs_limit(it, facts));
    Vec::from_iter(best.or(supported.next().filter(|_| !works)).map(route))
}

pub fn is_past_pytorchs_limit(compiler: &Compiler, facts: &CompilerFacts) -> bool {
    compiler.family == Family::Gcc
        && facts
            .pytorch_limit
            .is_some_and(|limit| compiler.major > limit)
}

/// Whether PyTorch may refuse a compiler that nvcc takes on `route`.
pub fn needs_pytorchs_waiver(route: &Route, facts: &CompilerFacts) -> bool {
    let for_all = route.compiler.as_ref().filter(|_| route.is_whole_build);
    let is_refused = |cxx: &Compiler| takes(route, cxx) && is_past_pytorchs_limit(cxx, facts);
    for_all
        .or(facts.for_cxx_files().next())
        .is_some_and(is_refused)
        || route.is_bridged
            && for_all.is_none()
            && facts.builders.iter().any(Compiler::is_past_limit)
}

fn with_obstacle(route: Route, facts: &CompilerFacts, terms: Terms) -> Route {
    // Where one command is run, a compiler that it names is the only one that counts.
    // With no default that runs, it is the system's compiler that a wrapper has refused.
    let plain = route
        .compiler
        .as_ref()
        .or(system_compiler(facts))
        .filter(|_| terms.can_prove || facts.in_shell.is_none());
    let named = facts
        .in_shell
        .iter()
        .filter(|named| !(route.is_whole_build && named.chosen.is_usual_name));
    let refused = named.chain(plain).find(|compiler| !takes(&route, compiler));
    let mixing = needless_pair(&route, facts)
        .filter(|_| terms.owns_build)
        .map(|pair| Obstacle::MixesLibraries(pair.for_others));
    Route {
        obstacle: refused
            .cloned()
            .map(Obstacle::PastLimit)
            .or(route.obstacle)
            .or(mixing),
        ..route
    }
}

/// Those that `exec` could take without the user's consent.
pub fn of_exec(facts: &CompilerFacts) -> impl Iterator<Item = Route> + use<> {
    let terms = Terms {
        owns_build: true,
        ..Terms::default()
    };
    usable(facts, terms)
}

/// Whether `exec` could give a whole build one supported compiler.
pub fn has_whole_build(facts: &CompilerFacts) -> bool {
    of_exec(facts).any(|route| route.is_whole_build)
}
