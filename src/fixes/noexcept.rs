//! `noexcept`: glibc declares some math functions noexcept, and CUDA does not. Every declaration of
//! such a function gets the specifier, which then compiles on any glibc.

use std::path::{Path, PathBuf};

use super::{Edit, Fix, Occasion, Remedy};
use crate::diagnose::remedies::fix;
use crate::diagnose::{Clues, Hit, Pattern, Rule, evidence, grouped, listed, named_or, paths};
use crate::model::{
    Advice, Damage, Declaration, Evidence, Finding, Mismatch, Source, State, Symptom, Verdict,
};
use crate::text::quote;

pub const FIX: Fix = Fix {
    id: "noexcept",
    files: &["crt/math_functions.h", "crt/math_functions.hpp"],
    adds: &[],
    occasion: Occasion::Basic,
    needs_consent: false,
    is_portable: true,
    detect: |survey| {
        let functions = survey.functions().join(", ");
        (!functions.is_empty()).then(|| format!("CUDA declares {functions} without noexcept"))
    },
    remedy: |survey, _| {
        let functions = survey.functions().join(", ");
        let change = format!("declares {functions} noexcept, as the C library does");
        (!functions.is_empty()).then(|| Remedy {
            change,
            edits: vec![Edit::Specifiers],
        })
    },
    rules: &[
        &NOEXCEPT_MISMATCH,
        &OWN_DECLARATION,
        &INCOMPLETE_HEADER_EDIT,
    ],
};

/// nvcc's own front end. In 12.0 it names the earlier declaration on the next line.
const CLASH: Pattern = r#"mathcalls[\w-]*\.h ?\(\d+\): error[^:]*: exception specification is incompatible with that of previous function (\w+)['"`]*(?: \(declared at line \d+ of ([^()]*)\)| ([^():]*)\(\d+\): here)?"#;
/// clang and g++, which name the earlier declaration in a note.
const HOST_CLASH: Pattern = r"mathcalls[\w-]*\.h[:\d]+ error: (?:exception specification in declaration does not match|declaration of [\w\x20]*?(\w+)\([^()]*\)[^:]*? has a different exception)";
const PREVIOUS_IN_CUDA: Pattern =
    r"crt/math_functions\.(h|hpp)[:\d]+ note: (?:from )?previous declaration";

/// glibc declares a function noexcept that CUDA has declared without. No compiler accepts that.
pub const NOEXCEPT_MISMATCH: Rule = Rule {
    id: "noexcept-mismatch",
    title: "CUDA's math headers clash with this glibc",
    symptom: Symptom::LacksFix,
    patterns: &[CLASH, HOST_CLASH, PREVIOUS_IN_CUDA],
    judge: judge_clash,
    examine: Some(|_, headers| headers.iter().filter_map(examine_clash).collect()),
    ..Rule::BLANK
};

fn judge_clash(clues: &Clues) -> Vec<Finding> {
    let earlier = |hit: &Hit| [hit.group(2), hit.group(3)].concat();
    let include_dir = |hit: &Hit| {
        Some(paths::tidy(
            earlier(hit).trim().strip_suffix("crt/math_functions.h")?,
        ))
    };
    let (cut_off, complete): (Vec<&Hit>, Vec<&Hit>) = clues
        .hits(CLASH)
        .iter()
        .partition(|hit| earlier(hit).is_empty());
    let mut groups = grouped(complete.iter().copied(), include_dir);
    groups.retain(|(folder, _)| folder.is_some());
    if let (Some(note), true) = (clues.hits(PREVIOUS_IN_CUDA).first(), groups.is_empty()) {
        groups.push((
            Some(paths::tidy(&note.path_before)),
            clues.hits(HOST_CLASH).iter().collect(),
        ));
    }
    if complete.is_empty() {
        groups.push((None, cut_off));
    }
    let finding = |(folder, hits): (Option<PathBuf>, Vec<&Hit>)| {
        let cause = clash_cause(
            &listed(hits.iter().map(|hit| hit.group(1))),
            folder.as_deref(),
        );
        let sysroot = hits
            .first()?
            .path_before
            .rsplit_once("/usr/include/")
            .map(|(sysroot, _)| paths::tidy(sysroot));
        NOEXCEPT_MISMATCH.finding(
            folder.is_some(),
            evidence(hits),
            cause,
            fixes(clues, folder.as_deref(), sysroot.as_deref()),
        )
    };
    groups.into_iter().filter_map(finding).collect()
}

fn clash_cause(functions: &str, include_dir: Option<&Path>) -> String {
    let functions = named_or(functions, "some math functions");
    format!(
        "glibc declares {functions} noexcept, and {} does not.",
        toolkit(include_dir)
    )
}

fn toolkit(include_dir: Option<&Path>) -> String {
    include_dir
        .filter(|folder| folder.is_absolute())
        .map_or("CUDA".to_owned(), |folder| {
            format!("the CUDA in {}", folder.display())
        })
}

fn fixes(clues: &Clues, include_dir: Option<&Path>, sysroot: Option<&Path>) -> Vec<Advice> {
    let option = |name: &str, path: Option<&Path>| {
        path.filter(|path| path.is_absolute())
            .map(|path| format!(" {name} {}", quote(path)))
            .unwrap_or_default()
    };
    let options = option("--cuda", include_dir) + &option("--sysroot", sysroot);
    let apply = Advice::run(
        "or only patch the headers, which needs no compiler",
        format!("cuda-hdrfix apply{options}"),
    );
    let exec = Advice::run(
        "or leave the toolkit as it is, and build through exec",
        format!("cuda-hdrfix exec{options} -- {}", clues.build_command()),
    );
    let fix = fix(include_dir, &option("--sysroot", sysroot));
    match include_dir.map(Source::of) {
        Some(Source::Store) => vec![fix, exec],
        _ => vec![fix, apply, exec],
    }
}

/// From g++ and clang: the program's line, the function, and then a note that leads into CUDA's header.
const REDECLARED: Pattern = concat!(
    r"(\.(?:cuh?|cc|cpp|cxx|hpp|h):\d+):\d+: error: (?:declaration of [\w\x20]*?(\w+)\([^()]*\) has a different exception specifier",
    r#"|['"`]*(\w+) is missing exception specification).{0,400}?crt/math_functions\.h[:\d]+ note: (?:from )?previous declaration"#,
);

const OWN_DECLARATION: Rule = Rule {
    id: "own-math-declaration",
    title: "the program declares a math function without noexcept",
    patterns: &[REDECLARED],
    judge: |clues| {
        let is_own = |hit: &&Hit| {
            !hit.path_before.contains("crt/math_functions")
                && !hit.path_before.contains("mathcalls")
        };
        let finding = |hit: &Hit| {
            let (place, name) = ([&hit.path_before, hit.filled(1)].concat(), hit.filled(2));
            let cause = format!(
                "{place} declares {name} itself, without the noexcept that glibc and CUDA's headers give it."
            );
            let advice = Advice::say(format!(
                "at {place}, add `noexcept` after the parameters, or remove that declaration"
            ));
            OWN_DECLARATION.finding(true, evidence([hit]), cause, vec![advice])
        };
        Vec::from_iter(
            clues
                .hits(REDECLARED)
                .iter()
                .filter(is_own)
                .find_map(finding),
        )
    },
    ..Rule::BLANK
};

const DISAGREEMENT: Pattern = concat!(
    r"crt/math_functions\.h(?:pp)?[():\d]+ error[^:]*: (?:",
    r"declaration of [\w\x20]*?(\w+)\([^()]*\)[^:]*? has a different exception specifier",
    r#"|['"`]*(\w+) is missing exception specification"#,
    r"|(?:allowing all exceptions|(?:omission of )?exception specification) is incompatible with (?:that of )?previous function (\w+)",
    r"|exception specification in declaration does not match)",
);

/// CUDA declares each function up to three times. An error within its own headers means that
/// someone added a specifier to only some.
pub const INCOMPLETE_HEADER_EDIT: Rule = Rule {
    id: "incomplete-header-edit",
    title: "an earlier edit to CUDA's math headers is incomplete",
    symptom: Symptom::LacksFix,
    patterns: &[DISAGREEMENT],
    yields_to: &[OWN_DECLARATION.id],
    judge: judge_edit,
    examine: Some(|_, headers| headers.iter().filter_map(examine_edit).collect()),
    ..Rule::BLANK
};

fn judge_edit(clues: &Clues) -> Vec<Finding> {
    let finding = |(folder, hits): (PathBuf, Vec<&Hit>)| {
        let functions = listed(
            hits.iter()
                .flat_map(|hit| [1, 2, 3].map(|group| hit.group(group))),
        );
        INCOMPLETE_HEADER_EDIT.finding(
            true,
            evidence(hits),
            edit_cause(&functions, Some(&folder)),
            fixes(clues, Some(&folder), None),
        )
    };
    grouped(clues.hits(DISAGREEMENT), |hit| {
        paths::tidy(&hit.path_before)
    })
    .into_iter()
    .filter_map(finding)
    .collect()
}

fn edit_cause(functions: &str, include_dir: Option<&Path>) -> String {
    let functions = named_or(functions, "a function");
    format!(
        "{} has noexcept on only some declarations of {functions}. Patching completes the edit.",
        toolkit(include_dir)
    )
}

fn examine_clash(verdict: &Verdict) -> Option<Finding> {
    of_mismatches(&NOEXCEPT_MISMATCH, verdict, false, clash_cause)
}

fn examine_edit(verdict: &Verdict) -> Option<Finding> {
    let comparison = &verdict.outcome.survey()?.comparison;
    let Some(first) = comparison.damage.first() else {
        let mut finding = of_mismatches(&INCOMPLETE_HEADER_EDIT, verdict, true, edit_cause)?;
        finding.cause += &format!(" As it is, {}.", comparison.incomplete_edit()?);
        return Some(finding);
    };
    let fact = |damage: &Damage| Evidence::fact(format!("{}: {}", damage.site, damage.cause));
    let cause = "an edit left something that inserting cannot mend.".to_owned();
    INCOMPLETE_HEADER_EDIT.finding(
        true,
        comparison.damage.iter().map(fact).collect(),
        cause,
        vec![Advice::say(&first.remedy)],
    )
}

fn of_mismatches(
    rule: &Rule,
    verdict: &Verdict,
    partly_fixed: bool,
    cause: fn(&str, Option<&Path>) -> String,
) -> Option<Finding> {
    let survey = verdict
        .outcome
        .survey()
        .filter(|survey| survey.state == State::Mismatched)?;
    let mismatches = survey.comparison.mismatches.iter();
    let mismatches = mismatches.filter(|mismatch| mismatch.is_partly_fixed == partly_fixed);
    let fact = |mismatch: &Mismatch| {
        let (Declaration { name, site, .. }, lacking) =
            (&mismatch.reference, &mismatch.lacking[0].site);
        Evidence::fact(format!(
            "{name} is noexcept at {site}, but not at {lacking}"
        ))
    };
    let functions = listed(mismatches.clone().map(|mismatch| &mismatch.reference.name));
    let cause = cause(&functions, Some(&survey.toolkit.include_dir));
    rule.finding(
        true,
        mismatches.map(fact).collect(),
        cause,
        verdict.next.clone(),
    )
}
