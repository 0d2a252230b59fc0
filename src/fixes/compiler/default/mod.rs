//! `host-compiler`: puts another compiler in the place of nvcc's default.
//!
//! It puts a script named `gcc` first on nvcc's PATH. `compiler-bindir` would not do, because nvcc
//! then looks in that folder for whatever `-ccbin` names too.
//!
//! That alone is not sound. nvcc asks `gcc` for its version before it reads its profile, and would
//! have its front end imitate that gcc while reading another's headers. So the chosen compiler
//! leaves its version in the preprocessed text, and a script before each front end passes it on.

mod stored;

use std::ffi::OsString;
use std::path::Path;

use super::bridge::ASSERTIONS;
use super::route::replaced_by;
use super::{NVCC, OUTER_PATH};
use crate::fixes::{Edit, Fix, HOST_CONFIG, Occasion, PLAIN, PROFILE, Remedy, text};
use crate::host::layout::OWN_FOLDER;
use crate::model::{Choice, Entry, HostCompiler, Route, Survey, Tree};
pub use stored::choice_in;

pub const FIX: Fix = Fix {
    id: "host-compiler",
    files: &[HOST_CONFIG, PROFILE],
    adds: &[C_DRIVER, CXX_DRIVER],
    occasion: Occasion::Route,
    is_portable: false,
    detect: |survey| {
        super::need(survey)
            .filter(|(_, is_bridge)| !is_bridge)
            .map(|(reason, _)| reason)
    },
    remedy,
    finding: Some("unsupported-host-compiler"),
    ..PLAIN
};

const C_DRIVER: &str = "gcc";
const CXX_DRIVER: &str = "g++";
const STAND_DOWN: &str = include_str!("stand-down.sh");

pub fn has_linker(added: &Tree) -> bool {
    added.keys().any(|path| path.ends_with(CXX_DRIVER))
}

/// Where nvcc is given the chosen compiler itself, this flag stands for the script that would run it.
pub fn choice_flag(choice: &Choice) -> OsString {
    match choice.substitute {
        Some(_) => "-D__CUDA_HDRFIX_DEFAULT -D__CUDA_HDRFIX_SUBSTITUTE".into(),
        None => "-D__CUDA_HDRFIX_DEFAULT".into(),
    }
}

/// The note that the chosen compiler leaves in the preprocessed text, and the scripts that act on it.
fn checks(
    survey: &Survey,
    route: &Route,
    folder: &Path,
    driver: Option<&Entry>,
) -> Option<Vec<Edit>> {
    let mut edits = super::front_end::edits(survey, route, folder)?;
    let lines = text::fingerprint("default", driver, &edits) + &text::header(ASSERTIONS);
    let note = text::header(include_str!("version_note.h")).replace("@LINES@\n", &lines);
    edits.push(Edit::Section(HOST_CONFIG, note));
    Some(edits)
}

/// There the overlay brings the compiler, and the toolkit need not have a profile.
fn for_whole_build(survey: &Survey, route: &Route) -> Option<Remedy> {
    let folder = survey.layout.own_folder.as_deref();
    Some(Remedy {
        change: "checks in each compile that nvcc and the build's compiler lay out classes alike"
            .to_owned(),
        edits: checks(survey, route, folder.unwrap_or(OWN_FOLDER.as_ref()), None)?,
    })
}

fn remedy(survey: &Survey, route: &Route) -> Option<Remedy> {
    let Some(choice) = &route.choice else {
        return route
            .is_whole_build
            .then(|| for_whole_build(survey, route))?;
    };
    let folder = survey.layout.own_folder.as_ref()?;
    let limit = survey.layout.gcc_limit.unwrap_or(99);
    let program = std::path::absolute(&choice.program).ok()?;
    let (c_program, cxx_program) = HostCompiler::drivers(&program);
    let number = |number: u32| OsString::from(number.to_string());
    let mut variables = vec![
        ("program", cxx_program.into()),
        ("c_program", c_program.into()),
        ("limit", number(limit)),
        (
            "is_limit_enforced",
            text::flag(survey.layout.is_limit_enforced),
        ),
    ];
    let replaced = choice
        .substitute
        .map_or(Vec::new(), |substitute| replaced_by(substitute, limit));
    let driver = match choice.substitute {
        Some(substitute) => {
            let replaces = Vec::from_iter(replaced.iter().copied().map(number));
            variables.extend([
                ("major", number(substitute.major)),
                (
                    "also_for",
                    substitute.also_for.map(number).unwrap_or_default(),
                ),
                ("replaces", replaces.join(" ".as_ref())),
            ]);
            vec![OUTER_PATH, NVCC, STAND_DOWN, include_str!("substitute.sh")]
        }
        None => vec![OUTER_PATH, STAND_DOWN, include_str!("named.sh")],
    };
    let driver = text::script(&driver, &variables)?;
    let mut edits = checks(survey, route, folder, Some(&driver))?;
    edits.extend([
        Edit::Add(folder.join(C_DRIVER), driver.clone()),
        Edit::Also(&super::debian::FIX),
    ]);
    // CMake caches the path of the g++ that nvcc links with, so none is added or removed needlessly.
    let has_no_outer = choice
        .substitute
        .is_some_and(|substitute| substitute.also_for == Some(0));
    if choice.substitute.is_none() || has_no_outer || has_linker(&survey.added) {
        edits.push(Edit::Add(folder.join(CXX_DRIVER), driver));
    }
    let program = program.display();
    let change = match (choice.substitute, replaced.iter().max()) {
        (Some(_), Some(newest @ 1..)) => format!(
            "has nvcc compile CUDA files with {program}, whenever the default is a gcc that nvcc cannot use (up to {newest})"
        ),
        (Some(_), _) => format!("has nvcc compile CUDA files with {program}"),
        (None, _) => format!("makes {program} nvcc's default host compiler"),
    };
    Some(Remedy { change, edits })
}
