//! How a host compiler that is past a limit shows itself.

use std::path::{Path, PathBuf};

use crate::diagnose::remedies::{fix, host_compiler};
use crate::diagnose::{Clues, Hit, Pattern, Rule, evidence, grouped, paths};
use crate::model::{Advice, Evidence, Family, Finding, Machine, Need, Symptom, Verdict};

const GCC_LIMIT: Pattern =
    r"unsupported GNU version!(?: gcc (?:versions later than (\d{1,3})|(\d{1,3}) and up))?";
const CLANG_LIMIT: Pattern =
    r"unsupported clang version(?:! clang version must be less than (\d{1,3}))?";
/// The symbol in `whole_build/link_guard.h`.
const WENT_ROUND_EXEC: Pattern = r"cuda_hdrfix_exec_must_compile";
/// The scripts' own words, where they stop a compile or a link.
const STOPPED: Pattern = r"error: cuda-hdrfix: (gcc \d+ compiles th|this build has gcc \d+)";
const LAYOUTS: Pattern = r"error: cuda-hdrfix: nvcc and the host compiler lay out";
pub const TWO_COMPILERS: &str = "two releases of gcc would share one program";
const HOST_CONFIG: Pattern = r"(crt/)host_config\.h";
/// PyTorch and some configure scripts have their own copy of the limits.
const COPIED_LIMIT: Pattern = r"(?:is greater than the maximum required version by CUDA|does not support [^\x20]*\+\+ \()[^<]{0,200}<(=)? ?(\d+)\.(\d+)";

/// `crt/host_config.h` states the limit. Lifting it alone only trades that error for worse ones.
pub const UNSUPPORTED_HOST_COMPILER: Rule = Rule {
    id: "unsupported-host-compiler",
    title: "the host compiler is too new for this CUDA",
    symptom: Symptom::PastLimit,
    patterns: &[
        GCC_LIMIT,
        CLANG_LIMIT,
        HOST_CONFIG,
        COPIED_LIMIT,
        WENT_ROUND_EXEC,
        STOPPED,
        LAYOUTS,
    ],
    judge: |clues| match stated_limit(clues) {
        findings if findings.is_empty() => Vec::from_iter(
            copied_limit(clues)
                .or_else(|| two_compilers(clues))
                .or_else(|| layouts(clues)),
        ),
        findings => findings,
    },
    examine: Some(|_, checked| checked.iter().filter_map(past_limit).collect()),
    ..Rule::BLANK
};

/// The toolkit that the log shows.
pub fn place(clues: &Clues) -> Option<PathBuf> {
    let headers = clues
        .hits(HOST_CONFIG)
        .iter()
        .map(|hit| paths::tidy(&hit.path_before));
    let headers =
        headers.filter(|folder| folder.is_absolute() && !folder.starts_with("/usr/include"));
    headers
        .chain(clues.nvcc_root().filter(|root| root != Path::new("/usr")))
        .next()
}

fn stated_limit(clues: &Clues) -> Vec<Finding> {
    let below = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
    let gcc = grouped(clues.hits(GCC_LIMIT), |hit| {
        (
            Family::Gcc,
            hit.group(1).parse().ok().or_else(|| below(hit.group(2))),
        )
    });
    let clang = grouped(clues.hits(CLANG_LIMIT), |hit| {
        (Family::Clang, below(hit.group(1)))
    });
    let finding = |((family, limit), hits): ((Family, Option<u32>), Vec<&Hit>)| {
        let newest = limit.map_or("the version in crt/host_config.h".to_owned(), |limit| {
            limit.to_string()
        });
        let cause = format!(
            "this toolkit takes {} up to {newest}, and the host compiler is newer.",
            family.name()
        );
        let consent = if family == Family::Clang {
            super::advice::CONSENT
        } else {
            ""
        };
        let mut fixes = vec![fix(place(clues).as_deref(), consent)];
        fixes.extend(
            limit
                .into_iter()
                .flat_map(|limit| use_compiler(clues, family, limit)),
        );
        UNSUPPORTED_HOST_COMPILER.finding(true, evidence(hits), cause, fixes)
    };
    gcc.into_iter().chain(clang).filter_map(finding).collect()
}

fn copied_limit(clues: &Clues) -> Option<Finding> {
    let hit = clues.hits(COPIED_LIMIT).first()?;
    let is_excluded = hit.group(1).is_empty() && hit.group(3) == "0";
    let limit = hit
        .group(2)
        .parse::<u32>()
        .ok()?
        .checked_sub(is_excluded.into())?;
    let (major, install) = obtain(&clues.machine, limit);
    let cause = format!(
        "this build has a limit of its own, as PyTorch has: with this toolkit it takes gcc up to {limit}, and its compiler is newer."
    );
    let select = Advice::run(
        "build with that compiler",
        format!("export CC=gcc-{major} CXX=g++-{major}"),
    );
    let finding = UNSUPPORTED_HOST_COMPILER.finding(
        true,
        evidence([hit]),
        cause,
        install.into_iter().chain([select]).collect(),
    )?;
    Some(Finding {
        symptom: Symptom::OwnLimit,
        ..finding
    })
}

fn two_compilers(clues: &Clues) -> Option<Finding> {
    let cause = "the CUDA files get an older gcc than another part of the program, and the two standard libraries disagree.";
    let fixes = vec![
        fix(place(clues).as_deref(), super::advice::CONSENT),
        Advice::say(
            "or run all of the build through exec, in a clean folder, with no compiler named by its path",
        ),
    ];
    let hits = evidence(clues.all(&[WENT_ROUND_EXEC, STOPPED]));
    Some(Finding {
        title: TWO_COMPILERS,
        ..UNSUPPORTED_HOST_COMPILER.finding(true, hits, cause.to_owned(), fixes)?
    })
}

fn layouts(clues: &Clues) -> Option<Finding> {
    let cause = "a kernel would read the classes that the errors name in other places than the host writes them.";
    let fixes = vec![Advice::say(
        "in those classes, hold each base as a member, and leave out [[no_unique_address]]",
    )];
    let hits = evidence(clues.hits(LAYOUTS));
    Some(Finding {
        title: "nvcc and the host compiler lay out a class differently",
        symptom: Symptom::Other,
        ..UNSUPPORTED_HOST_COMPILER.finding(true, hits, cause.to_owned(), fixes)?
    })
}

fn past_limit(Verdict { outcome, next }: &Verdict) -> Option<Finding> {
    let is_ours = |need: &Need| {
        !need.is_basic && [super::default::FIX.id, super::bridge::FIX.id].contains(&need.fix)
    };
    let survey = outcome
        .survey()
        .filter(|survey| survey.needs.iter().any(is_ours))?;
    let compiler = super::advice::refused(&survey.compilers)?;
    let (family, major, limit) = (compiler.family.name(), compiler.major, compiler.limit?);
    let is_hidden = compiler.family == Family::Gcc && !survey.layout.is_limit_enforced;
    let facts = [
        format!("{} is {family} {major}", compiler.chosen.program.display()),
        format!(
            "{} has its limit at {family} {limit}{}",
            survey.toolkit.crt.join("host_config.h").display(),
            if is_hidden {
                ", but its #error line was deleted"
            } else {
                ""
            }
        ),
    ];
    let cause =
        format!("this toolkit takes {family} up to {limit}, and the host compiler is {major}.");
    UNSUPPORTED_HOST_COMPILER.finding(true, facts.map(Evidence::fact).into(), cause, next.clone())
}

/// The newest gcc up to `limit` that this machine has or can get, and how to get it if it must.
pub fn obtain(machine: &Machine, limit: u32) -> (u32, Option<Advice>) {
    let installed = machine.compilers.iter().find(|(major, _)| *major <= limit);
    match (installed, machine.distribution.install_gcc(limit)) {
        (Some((major, _)), _) => (*major, None),
        (None, Some((major, command))) => (
            major,
            Some(Advice::run(format!("to get gcc {major}"), command)),
        ),
        (None, None) => (
            limit,
            Some(Advice::say(format!(
                "conda-forge has gcc {limit} as `gxx_linux-64={limit}`, if your distribution has none"
            ))),
        ),
    }
}

/// For the log of another machine, where the routes are not known.
fn use_compiler(clues: &Clues, family: Family, limit: u32) -> Vec<Advice> {
    if family == Family::Clang {
        let program = family.program(limit);
        return host_compiler(
            &format!("for this shell, have nvcc use {program}"),
            &program,
        );
    }
    let (major, install) = obtain(&clues.machine, limit);
    // An older gcc for the CUDA files alone may disagree with the compiler of the others.
    let exec = Advice::run(
        format!("or give the whole build gcc {major}"),
        format!("cuda-hdrfix exec -- {}", clues.build_command()),
    );
    install.into_iter().chain([exec]).collect()
}
