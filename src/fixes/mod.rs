//! The fixes. Each has a file with all that is known about it. `CONTRIBUTING.md` says how to add one.

mod clang;
mod compiler;
mod intrinsics;
mod libc_types;
mod link_names;
mod mend;
mod noexcept;
mod record;
pub mod settings;
mod text;

use std::path::PathBuf;

use crate::model::{Clang, Entry, Need, Route, Setting, State, Survey};
pub use compiler::default::{choice_flag, has_linker};
pub use compiler::{front_end, obstacle, route, route_with, whole_build};
pub use mend::mended;
pub use record::{Record, as_planned};

pub const FIXES: [&Fix; 11] = [
    &noexcept::FIX,
    &compiler::default::FIX,
    &compiler::bridge::FIX,
    &compiler::debian::FIX,
    &libc_types::FIX,
    &intrinsics::FIX,
    &link_names::FIX,
    &clang::specifier::FIX,
    &clang::assertions::FIX,
    &clang::noinline::FIX,
    &clang::fortify::FIX,
];

const HOST_CONFIG: &str = "crt/host_config.h";
const PROFILE: &str = "nvcc.profile";

pub struct Fix {
    pub id: &'static str,
    /// The files that it edits. No others are ever changed.
    pub files: &'static [&'static str],
    /// The files that it adds, or once added, to the folder for that. They outlast an upgrade of CUDA.
    adds: &'static [&'static str],
    occasion: Occasion,
    /// It leaves NVIDIA's support matrix.
    pub needs_consent: bool,
    /// It names nothing of this machine, so it can go into a patch file.
    pub is_portable: bool,
    /// The reason why every compile fails without it, if that is so. A fault of only some programs has none.
    detect: fn(&Survey) -> Option<String>,
    /// `None` where it has nothing to offer.
    remedy: fn(&Survey, &Route) -> Option<Remedy>,
    /// The id of the finding that its absence gives.
    pub finding: Option<&'static str>,
}

/// What most fixes have in common.
const PLAIN: Fix = Fix {
    id: "",
    files: &[],
    adds: &[],
    occasion: Occasion::Needed,
    needs_consent: false,
    is_portable: true,
    detect: |_| None,
    remedy: |_, _| None,
    finding: None,
};

/// When a fix is made without being asked for by its id.
#[derive(Clone, Copy)]
enum Occasion {
    /// By plain `apply` too.
    Basic,
    /// For a build that needs it.
    Needed,
    /// Also where this holds, since other programs or builders than the test's then need it.
    Useful(fn(&Survey) -> bool),
    /// Where a clang that may compile the CUDA files itself has this fault.
    Clang(fn(&Survey, &Clang) -> bool),
    /// Whenever the route to a compiler has it.
    Route,
}

struct Remedy {
    /// What it does, for the report.
    pub change: String,
    pub edits: Vec<Edit>,
}

/// Nothing is ever deleted from a toolkit or changed in it.
enum Edit {
    /// Gives each declaration in the survey's mismatches its specifier.
    Specifiers,
    /// Lines for the stamp of one of the fix's files. If the toolkit lacks the file, they are left out.
    Section(&'static str, String),
    /// A file or link, by its path from the toolkit's prefix.
    Add(PathBuf, Entry),
    /// The first of the fix's `adds`, if it adds no other file. By that it outlasts an upgrade of CUDA.
    Marker,
    Setting(Setting),
    /// Another fix, without which this one does not work.
    Also(&'static Fix),
}

pub fn named(id: &str) -> Option<&'static Fix> {
    FIXES.into_iter().find(|fix| fix.id == id)
}

impl Fix {
    pub fn is_basic(&self) -> bool {
        matches!(self.occasion, Occasion::Basic)
    }

    pub fn is_of_route(&self) -> bool {
        matches!(self.occasion, Occasion::Route)
    }

    /// Only clang as the CUDA compiler reads it, and nvcc does not.
    pub fn is_for_clang(&self) -> bool {
        matches!(self.occasion, Occasion::Clang(_))
    }

    fn clangs_in_need<'a>(&self, survey: &'a Survey) -> impl Iterator<Item = &'a Clang> {
        let has_fault = move |clang: &&Clang| matches!(self.occasion, Occasion::Clang(holds) if holds(survey, clang));
        let is_usable =
            |clang: &&Clang| clang.is_named() || !clang.is_too_old_for(survey.toolkit.release);
        survey.clangs.iter().filter(is_usable).filter(has_fault)
    }
}

pub fn basic() -> impl Iterator<Item = &'static Fix> {
    FIXES.into_iter().filter(|fix| fix.is_basic())
}

/// Those for the faults of the clangs that may compile the CUDA files here.
pub fn for_clang(survey: &Survey) -> impl Iterator<Item = &'static Fix> {
    FIXES
        .into_iter()
        .filter(|fix| fix.clangs_in_need(survey).next().is_some())
}

/// Those of them without which no file at all compiles. Plain `apply` makes these too.
pub fn for_any_clang_build(survey: &Survey) -> impl Iterator<Item = &'static Fix> {
    for_clang(survey).filter(|fix| (fix.detect)(survey).is_some())
}

pub fn useful(survey: &Survey) -> impl Iterator<Item = &'static Fix> {
    let is_useful = |fix: &&Fix| matches!(fix.occasion, Occasion::Useful(holds) if holds(survey));
    FIXES.into_iter().filter(is_useful).chain(for_clang(survey))
}

/// Whether `fix` needs the user's word in order to make all of these.
pub fn needs_consent<'a>(ids: impl IntoIterator<Item = &'a str>) -> bool {
    let mut fixes = ids.into_iter().filter_map(named);
    fixes.any(|fix| fix.needs_consent)
}

/// The headers that are compared with the C library, and get specifiers.
pub const COMPARED_FILES: &[&str] = noexcept::FIX.files;

/// Besides the fixes that the toolkit has, those in `covered` need not be made.
pub fn needs(survey: &Survey, covered: &[String]) -> Vec<Need> {
    let refresh = || mended(survey, &route::present(&survey.compilers), &[]).ok();
    let refreshed = (!survey.present.is_empty()).then(refresh).flatten();
    let outdated = refreshed.map(|plan| plan.made).unwrap_or_default();
    let need = |fix: &'static Fix| {
        let is_outdated =
            survey.present.contains(fix.id) && outdated.iter().any(|made| made.fix == fix.id);
        let detected = (fix.detect)(survey);
        let is_for_clang = detected.is_some() && fix.is_for_clang();
        Some(Need {
            fix: fix.id,
            finding: fix.finding,
            is_outdated,
            is_masked: fix.is_basic() && survey.state == State::Masked
                || is_for_clang && !fix.clangs_in_need(survey).any(Clang::is_named),
            is_basic: fix.is_basic() || is_for_clang || is_outdated && detected.is_none(),
            reason: detected.or_else(|| {
                is_outdated.then(|| format!("its `{}` fix was partly removed by an upgrade, or made by another release of cuda-hdrfix", fix.id))
            })?,
        })
    };
    // Either way to a compiler does for the other.
    let has_route = covered
        .iter()
        .filter_map(|id| named(id))
        .any(Fix::is_of_route);
    let open = FIXES
        .into_iter()
        .filter(|fix| !(covered.iter().any(|id| id == fix.id) || has_route && fix.is_of_route()));
    open.filter_map(need).collect()
}

/// Each once. The first is in every toolkit.
pub fn files() -> impl Iterator<Item = &'static str> {
    let mut seen = std::collections::BTreeSet::new();
    FIXES
        .into_iter()
        .flat_map(|fix| fix.files)
        .copied()
        .filter(move |name| seen.insert(*name))
}
