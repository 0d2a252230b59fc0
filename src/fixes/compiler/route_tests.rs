use super::route::routes;
use crate::model::*;

/// `gcc15`, `clang20`, or with what names it, `CXX=gcc12`. The toolkit takes gcc 14 and clang 19.
fn compiler(text: &'static str) -> Compiler {
    let (named_by, name) = text.split_once('=').unwrap_or(("PATH", text));
    let (family, limit) = if name.starts_with("gcc") {
        (Family::Gcc, 14)
    } else {
        (Family::Clang, 19)
    };
    Compiler {
        chosen: HostCompiler::new(name.into(), named_by),
        major: name
            .trim_start_matches(char::is_alphabetic)
            .parse()
            .unwrap(),
        limit: Some(limit),
        family,
    }
}

/// The default, then words such as `has:gcc14`.
fn facts(machine: &'static str) -> CompilerFacts {
    let mut facts = CompilerFacts {
        can_choose: true,
        ..CompilerFacts::default()
    };
    for word in machine.split(' ') {
        match word
            .split_once(':')
            .map(|(role, name)| (role, compiler(name)))
        {
            None if word == "bridged" => facts.is_bridged = true,
            None => (facts.default, facts.builders) = (Some(compiler(word)), vec![compiler(word)]),
            Some(("has", found)) => facts.installed.push(found),
            Some(("shell", found)) => facts.in_shell = Some(found),
            Some(("builder", found)) => facts.builders.insert(0, found),
            Some(("ccbin", found)) => facts.requested = Some(found),
            Some((role, found)) => {
                let substitute = (role == "substitute").then_some(Substitute {
                    major: found.major,
                    also_for: None,
                });
                facts.choice = Some(Choice {
                    program: found.chosen.program.clone(),
                    substitute,
                });
                facts.chosen = Some(found);
            }
        }
    }
    facts
}

fn described(route: &Route) -> String {
    let parts = [
        route.is_bridged.then_some("bridge"),
        route.is_whole_build.then_some("whole"),
        route.choice.as_ref().map(|choice| {
            if choice.substitute.is_some() {
                "substitute"
            } else {
                "named"
            }
        }),
        route
            .compiler
            .as_ref()
            .and_then(|compiler| compiler.chosen.program.to_str()),
        route.obstacle.as_ref().map(|obstacle| match obstacle {
            Obstacle::PastLimit(_) => "(too new)",
            Obstacle::NoConsent => "(no consent)",
            Obstacle::MixesLibraries(_) => "(mixes)",
        }),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

#[test]
fn each_machine_has_these_routes() {
    let hook = Terms::default();
    let (fix, exec) = (
        Terms {
            can_prove: true,
            ..hook
        },
        Terms {
            owns_build: true,
            ..hook
        },
    );
    let [fix_with_flag, exec_with_flag] = [fix, exec].map(|terms| Terms {
        has_consent: true,
        ..terms
    });
    #[rustfmt::skip]
    let table = [
        ("gcc14", fix_with_flag, "gcc14"),
        ("gcc11 has:gcc12 has:gcc10", fix, "gcc11, substitute gcc10"),
        ("gcc12 has:gcc11", fix, "gcc12, substitute gcc11 (mixes)"),
        ("gcc15", fix, "gcc15 (too new), bridge gcc15 (no consent)"),
        ("gcc15 has:gcc14 has:gcc13 has:gcc12", fix, "gcc15 (too new), substitute gcc14, substitute gcc13, bridge gcc15 (no consent)"),
        ("gcc15 has:gcc14", fix_with_flag, "bridge gcc15, gcc15 (too new), substitute gcc14"),
        ("gcc15 substitute:gcc14", fix_with_flag, "bridge gcc15, substitute gcc14"),
        ("gcc15 bridged", fix, "bridge gcc15"),
        ("gcc12 substitute:gcc14", hook, "substitute gcc12"),
        ("gcc16 has:gcc14", fix, "gcc16 (too new), substitute gcc14 (mixes), bridge gcc16 (no consent)"),
        ("gcc16 substitute:gcc14", hook, "substitute gcc16 (too new), bridge gcc16 (no consent)"),
        ("gcc17 has:gcc14", fix, "gcc17 (too new), substitute gcc14, bridge gcc17 (no consent)"),
        ("gcc17 has:gcc14", hook, "gcc17 (too new), substitute gcc14 (mixes), bridge gcc17 (no consent)"),
        ("gcc16 ccbin:gcc14 has:gcc13", fix, "named gcc14, bridge named gcc14 (no consent)"),
        ("gcc16 named:gcc14", fix_with_flag, "bridge named gcc14, named gcc14"),
        ("gcc14 shell:NVCC_CCBIN=gcc15", fix, "gcc14 (too new), bridge gcc14 (no consent)"),
        ("gcc14 builder:CUDAHOSTCXX=gcc15", fix_with_flag, "bridge gcc14, gcc14"),
        ("gcc14 shell:NVCC_CCBIN=clang20", fix_with_flag, "bridge gcc14, gcc14 (too new)"),
        ("gcc14 shell:NVCC_CCBIN=clang24", fix_with_flag, "gcc14 (too new)"),
        ("gcc15 has:gcc14 builder:CXX=gcc16", fix, "gcc15 (too new), substitute gcc14 (mixes), bridge gcc15 (no consent)"),
        ("gcc14 builder:CXX=gcc12", exec, "whole gcc12, gcc14 (mixes)"),
        ("gcc16 bridged shell:NVCC_CCBIN=gcc14", exec, "bridge whole gcc14, bridge gcc16 (mixes)"),
        ("gcc16 shell:NVCC_CCBIN=gcc14", exec_with_flag, "bridge gcc16 (mixes), whole gcc14, gcc16 (mixes)"),
        ("gcc14 has:gcc13", exec, "gcc14"),
        ("gcc16 has:gcc14", exec, "whole gcc14, gcc16 (too new), bridge gcc16 (no consent)"),
        ("gcc16 has:gcc14", exec_with_flag, "bridge gcc16, whole gcc14, gcc16 (too new)"),
        ("gcc16 has:gcc14 builder:CXX=gcc12", exec, "whole gcc12, gcc16 (too new), bridge gcc16 (no consent)"),
        ("gcc16 has:gcc14 bridged", exec, "bridge gcc16"),
    ];
    for (machine, terms, expected) in table {
        let found = Vec::from_iter(routes(&facts(machine), terms).iter().map(described));
        assert_eq!(found.join(", "), expected, "{machine}, {terms:?}");
    }
}
