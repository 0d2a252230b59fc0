//! `host-compiler`: makes a compiler that the toolkit supports nvcc's default.
//!
//! It sets `compiler-bindir`, which `-ccbin` and `NVCC_CCBIN` beat. A link in the toolkit's `bin`
//! would not do: nvcc then compiles with one gcc, but tells its front end the version of another.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Edit, Fix, PROFILE, Remedy};
use crate::diagnose::{Clues, Hit, Pattern, Rule, evidence, grouped};
use crate::host::layout::{OWN_FOLDER, OWN_MARK};
use crate::model::{Advice, Entry, Evidence, Family, Finding, Setting, Survey, Verdict};

pub const FIX: Fix = Fix {
    id: "host-compiler",
    files: &[PROFILE],
    detect: |survey| {
        let compiler = survey.compiler.as_ref()?;
        let is_bridged = survey.present.contains("newer-gcc");
        // For a gcc with no substitute, it is the bridge that is needed.
        compiler.excess().filter(|_| {
            compiler.family == Family::Clang || !is_bridged && substitute(survey).is_some()
        })
    },
    remedy,
    rules: &[&UNSUPPORTED_HOST_COMPILER],
};

/// The supported compiler that can take the place of nvcc's default.
pub fn substitute(survey: &Survey) -> Option<&PathBuf> {
    let compiler = survey
        .compiler
        .as_ref()
        .filter(|compiler| compiler.chosen.is_default());
    compiler
        .filter(|_| survey.layout.own_folder.is_some())?
        .substitutes
        .first()
}

fn remedy(survey: &Survey) -> Option<Remedy> {
    let chosen = survey
        .compiler
        .as_ref()
        .filter(|_| survey.is_compiler_new)
        .map(|compiler| &compiler.chosen.program);
    let program = std::path::absolute(chosen.or_else(|| substitute(survey))?).ok()?;
    let folder = survey.layout.own_folder.as_ref()?;
    let (for_c, for_cxx) = siblings(&program);
    Some(Remedy {
        change: format!("makes {} nvcc's default host compiler", program.display()),
        edits: vec![
            Edit::Add(folder.join("gcc"), script(&for_c, &program, "gcc")?),
            Edit::Add(folder.join("g++"), script(&for_cxx, &program, "g++")?),
            Edit::Section(
                PROFILE,
                format!("compiler-bindir = $(_HERE_)/{OWN_FOLDER}\n"),
            ),
            Edit::Setting(Setting::CompilerFolder(folder.clone())),
        ],
    })
}

/// The names that the compiler's C driver and its C++ driver would have.
fn siblings(program: &Path) -> (PathBuf, PathBuf) {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let renamed = |old: &str, new: &str| {
        let (start, end) = name.rsplit_once(old)?;
        Some(program.with_file_name(format!("{start}{new}{end}")))
    };
    let pairs = [("clang", "clang++"), ("gcc", "g++"), ("cc", "c++")];
    let from_cxx = pairs
        .iter()
        .find_map(|(c, cxx)| Some((renamed(cxx, c)?, program.to_owned())));
    let from_c = || {
        pairs
            .iter()
            .find_map(|(c, cxx)| Some((program.to_owned(), renamed(c, cxx)?)))
    };
    from_cxx
        .or_else(from_c)
        .unwrap_or((program.to_owned(), program.to_owned()))
}

/// Runs `driver`, or else `program`. Once that is uninstalled, it runs what nvcc would without the fix.
fn script(driver: &Path, program: &Path, default: &str) -> Option<Entry> {
    let [driver, program] =
        [driver, program].map(|path| shlex::bytes::try_quote(path.as_os_str().as_bytes()).ok());
    let (driver, program) = (driver?, program?);
    let mut text = format!("#!/bin/sh\n{OWN_MARK}").into_bytes();
    if driver != program {
        text.extend(
            [
                b"[ -x ",
                &*program,
                b" ] && [ -x ",
                &driver,
                b" ] && exec ",
                &driver,
                b" \"$@\"\n",
            ]
            .concat(),
        );
    }
    text.extend([b"[ -x ", &*program, b" ] && exec ", &program, b" \"$@\"\n"].concat());
    text.extend(format!("exec {default} \"$@\"\n").bytes());
    Some(Entry::text(text))
}

const GCC_LIMIT: Pattern =
    r"unsupported GNU version!(?: gcc (?:versions later than (\d{1,3})|(\d{1,3}) and up))?";
const CLANG_LIMIT: Pattern =
    r"unsupported clang version(?:! clang version must be less than (\d{1,3}))?";

/// `crt/host_config.h` states the limit. Lifting it alone only trades this error for worse ones.
pub const UNSUPPORTED_HOST_COMPILER: Rule = Rule {
    id: "unsupported-host-compiler",
    title: "the host compiler is too new for this CUDA",
    patterns: &[GCC_LIMIT, CLANG_LIMIT],
    yields_to: &[],
    judge: judge_host_compiler,
    examine: Some(|_, checked| checked.iter().filter_map(past_limit).collect()),
    #[cfg(test)]
    must_match: &[
        (
            "crt/host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 14 are not supported!",
            "-ccbin g++-14",
        ),
        (
            "error: #error -- unsupported GNU version! gcc 5 and up are not supported!",
            "gcc up to 4",
        ),
        (
            "crt/host_config.h:140:2: error: -- unsupported clang version! clang version must be less than 15 and greater than 3.2",
            "CUDAHOSTCXX=clang++-14",
        ),
        (
            "error: -- unsupported clang version! clang",
            "-ccbin clang++-VERSION",
        ),
    ],
    #[cfg(test)]
    must_not_match: &["config.h:3:2: error: #error unsupported GNU version, need 9 or later"],
};

fn judge_host_compiler(clues: &Clues) -> Vec<Finding> {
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
        let program =
            limit.map_or_else(|| family.program("VERSION"), |limit| family.program(limit));
        UNSUPPORTED_HOST_COMPILER.finding(
            true,
            evidence(hits),
            cause,
            [vec![run_fix()], use_compiler(&program, false)].concat(),
        )
    };
    gcc.into_iter().chain(clang).filter_map(finding).collect()
}

fn past_limit(Verdict { outcome, next }: &Verdict) -> Option<Finding> {
    let survey = outcome
        .survey()
        .filter(|survey| survey.needs(FIX.id) || survey.needs(super::NEWER_GCC.id))?;
    let compiler = survey.compiler.as_ref()?;
    let (family, major, limit) = (compiler.family.name(), compiler.major, compiler.limit?);
    let facts = [
        format!("{} is {family} {major}", compiler.chosen.program.display()),
        format!(
            "{} has its limit at {family} {limit}",
            survey.toolkit.crt.join("host_config.h").display()
        ),
    ];
    let cause =
        format!("this toolkit takes {family} up to {limit}, and the host compiler is {major}.");
    let installed = compiler
        .substitutes
        .first()
        .map(|program| crate::text::quote(program.file_name().unwrap_or_default()));
    let program = installed
        .clone()
        .unwrap_or_else(|| compiler.family.program(limit));
    let advice = [
        &next[..next.len().min(1)],
        &use_compiler(&program, installed.is_some()),
    ]
    .concat();
    UNSUPPORTED_HOST_COMPILER.finding(true, facts.map(Evidence::fact).into(), cause, advice)
}

pub fn run_fix() -> Advice {
    Advice::run(
        "find what makes nvcc build, and prove it (with sudo if the toolkit is root's)",
        "cuda-hdrfix fix",
    )
}

/// The last `-ccbin` wins, so the one that is appended beats the build's own.
fn use_compiler(program: &str, is_installed: bool) -> Vec<Advice> {
    let advice = if is_installed {
        format!("or, for this shell only, have nvcc use {program}")
    } else {
        format!("or install {program} or an older one, and have nvcc use it")
    };
    vec![
        Advice::run(
            advice,
            format!("export NVCC_APPEND_FLAGS=\"$NVCC_APPEND_FLAGS -ccbin {program}\""),
        ),
        Advice::run(
            "for CMake, in a clean build folder",
            format!("export CUDAHOSTCXX={program}"),
        ),
        Advice::say(
            "nvcc's own -allow-unsupported-compiler only lifts the check: worse errors follow",
        ),
    ]
}
