//! `debian-wrapper`: Debian's nvcc starts with a `gcc` script first on PATH, which looks for a supported
//! `g++-N` and fails without one. nvcc runs that before it reads its profile, so no setting can help.
//!
//! The script's last choice is made to be the system's compiler. Any supported one still comes first.

use crate::fixes::{Edit, Fix, Occasion, PLAIN, Remedy, text};
use crate::host::layout::LAST_RESORTS;
use crate::model::{Compiler, Family, Route, Survey};

pub const FIX: Fix = Fix {
    id: "debian-wrapper",
    adds: &LAST_RESORTS,
    occasion: Occasion::Needed,
    detect,
    remedy,
    ..PLAIN
};

fn detect(survey: &Survey) -> Option<String> {
    let facts = &survey.compilers;
    let is_supported =
        |compiler: &Compiler| compiler.family == Family::Gcc && !compiler.is_past_limit();
    let is_stuck = survey.layout.gcc_wrapper_folder.is_some()
        && !survey.present.contains(FIX.id)
        && facts.default.is_none()
        && facts.in_shell.is_none()
        && !facts.installed.iter().any(is_supported);
    is_stuck.then(|| "the gcc script of Debian's CUDA package finds no supported g++".to_owned())
}

fn remedy(survey: &Survey, _: &Route) -> Option<Remedy> {
    let folder = survey.layout.gcc_wrapper_folder.as_ref()?;
    let script = text::script(&[include_str!("last-resort.sh")], &[])?;
    let add = |name| Edit::Add(folder.join(name), script.clone());
    Some(Remedy {
        change:
            "lets the package's own gcc script run the system's gcc if it finds no supported one"
                .to_owned(),
        edits: LAST_RESORTS.map(add).into(),
    })
}
