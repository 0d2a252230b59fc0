//! `newer-gcc`, the bridge: lets nvcc parse the headers of a gcc or clang that is past the toolkit's limit.
//!
//! gcc preprocesses, and nvcc's own front end parses the result. So libstdc++ sees gcc's features,
//! and nvcc meets syntax and builtins that it lacks. The rules in `rules/` hide those features, and
//! libstdc++ falls back on the portable code that it keeps for other compilers.
//!
//! The rules hold only where the profile or an overlay is in force, since that also brings the comparison of layouts.

mod builtins;
pub mod rewrites;

use super::route::COMPARED_CLANGS;
use crate::fixes::text::{self, under_nvcc};
use crate::fixes::{Edit, Fix, HOST_CONFIG, Occasion, PLAIN, PROFILE, Remedy, clang, libc_types};
use crate::model::{Release, Route, Setting, Survey};

pub const FIX: Fix = Fix {
    id: "newer-gcc",
    files: &[HOST_CONFIG, PROFILE],
    adds: &[SPECS, "gcc-wrapper", "specs"],
    occasion: Occasion::Route,
    needs_consent: true,
    detect: |survey| {
        super::need(survey)
            .filter(|(_, is_bridge)| *is_bridge)
            .map(|(reason, _)| reason)
    },
    remedy,
    finding: Some("unsupported-host-compiler"),
    ..PLAIN
};

/// A supported gcc that a fix chooses needs this rule too.
pub const ASSERTIONS: &str = include_str!("rules/assertions.h");

/// `explicit_this` includes libstdc++'s configuration. Those before it prepare that, and those after test it.
const RULES: &[&str] = &[
    include_str!("rules/limit.h"),
    ASSERTIONS,
    include_str!("rules/builtins.h"),
    include_str!("rules/clang_traits.h"),
    clang::fortify::LINES,
    include_str!("rules/object_size.h"),
    include_str!("rules/bfloat16.h"),
    include_str!("rules/prefetch.h"),
    include_str!("rules/extension.h"),
    include_str!("rules/bytes.h"),
    include_str!("rules/explicit_this.h"),
    include_str!("rules/float128.h"),
    include_str!("rules/variable_templates.h"),
    include_str!("rules/to_chars.h"),
    include_str!("rules/format.h"),
    include_str!("rules/ranges_detail.h"),
    include_str!("rules/bit_counts.h"),
    include_str!("rules/iterator_distance.h"),
    include_str!("rules/iterator_comparison.h"),
    include_str!("rules/tuple.h"),
    include_str!("rules/tuple_constraints.h"),
    include_str!("rules/nullability.h"),
];

const SPECS: &str = "bridge.specs";

/// The newest gcc whose default dialect is nvcc's, C++17.
const LAST_WITH_CXX17: u32 = 15;
/// From this release on, nvcc knows gcc 16's default dialect.
const KNOWS_GCC_16: Release = Release::new(13, 3);

fn remedy(survey: &Survey, route: &Route) -> Option<Remedy> {
    route.is_bridged.then_some(())?;
    let (limit, folder) = (survey.layout.gcc_limit?, survey.layout.own_folder.as_ref()?);
    let knows_gcc_16 = survey.toolkit.release >= Some(KNOWS_GCC_16);
    let own_dialect = if knows_gcc_16 { 99 } else { LAST_WITH_CXX17 };
    let specs = include_str!("bridge.specs")
        .replace("@LIMIT@", &limit.to_string())
        .replace("@OWN_DIALECT@", &own_dialect.to_string());
    let specs = text::marked(&specs);
    let clang_limit = survey
        .layout
        .clang_limit
        .filter(|limit| COMPARED_CLANGS.contains(limit));
    let scripts = super::front_end::edits(survey, route, folder)?;
    let lines = [
        text::fingerprint("bridge", [&specs], &scripts),
        builtins::marks(survey.toolkit.release),
        text::header(&RULES.concat()),
    ];
    let lines = text::header(include_str!("frame.h"))
        .replace("@CLANG_LIMIT@", &clang_limit.unwrap_or(99).to_string())
        .replace("@LAST_CLANG@", &COMPARED_CLANGS.end().to_string())
        .replace("@LINES@\n", &lines.concat());
    let mut edits = vec![
        Edit::Section(HOST_CONFIG, under_nvcc(&lines)),
        Edit::Add(folder.join(SPECS), specs),
        Edit::Setting(Setting::SpecFile(folder.join(SPECS))),
        Edit::Also(&super::debian::FIX),
    ];
    edits.extend(scripts);
    if libc_types::lacks_float_types(&survey.toolkit) {
        edits.push(Edit::Also(&libc_types::FIX));
    }
    let change =
        format!("lets nvcc work with a gcc after {limit}, and with a clang that is too new for it");
    Some(Remedy { change, edits })
}
