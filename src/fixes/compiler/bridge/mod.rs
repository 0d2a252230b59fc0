//! `newer-gcc`, the bridge: lets nvcc parse the headers of a gcc that is past the toolkit's limit.
//!
//! gcc preprocesses, and nvcc's own front end parses the result. So libstdc++ sees gcc's features,
//! and nvcc meets syntax and builtins that it lacks. The rules in `rules/` hide those features, and
//! libstdc++ falls back on the portable code that it keeps for other compilers.
//!
//! The rules hold only where gcc has read the spec file, since that also brings the check of layouts.

use crate::fixes::text::{self, under_nvcc};
use crate::fixes::{Edit, Fix, HOST_CONFIG, Occasion, PROFILE, Remedy, libc_types};
use crate::model::{Compiler, Family, Release, Route, Setting, Survey};

pub const FIX: Fix = Fix {
    id: "newer-gcc",
    files: &[HOST_CONFIG, PROFILE],
    adds: &[SPECS, CHECK, "specs"],
    occasion: Occasion::Route,
    needs_consent: true,
    is_portable: true,
    detect: |survey| {
        super::need(survey)
            .filter(|(_, is_bridge)| *is_bridge)
            .map(|(reason, _)| reason)
    },
    remedy,
    rules: &[&super::header_rule::UNPARSED_HEADERS],
};

/// Those that include a header of libstdc++ come last.
const RULES: [&str; 10] = [
    include_str!("rules/limit.h"),
    include_str!("rules/builtins.h"),
    include_str!("rules/bfloat16.h"),
    include_str!("rules/to_chars.h"),
    include_str!("rules/format.h"),
    include_str!("rules/ranges_detail.h"),
    include_str!("rules/bit_counts.h"),
    include_str!("rules/iterator_distance.h"),
    include_str!("rules/explicit_this.h"),
    include_str!("rules/iterator_comparison.h"),
];

const SPECS: &str = "bridge.specs";
const CHECK: &str = "check-layouts";

/// The newest gcc whose default dialect is nvcc's, C++17.
const LAST_WITH_CXX17: u32 = 15;
/// From this release on, nvcc knows gcc 16's default dialect, and most of its layouts.
const KNOWS_GCC_16: Release = Release::new(13, 3);

pub fn serves(compiler: &Compiler) -> bool {
    compiler.family == Family::Gcc
}

fn remedy(survey: &Survey, route: &Route) -> Option<Remedy> {
    route.is_bridged.then_some(())?;
    let (limit, folder) = (survey.layout.gcc_limit?, survey.layout.own_folder.as_ref()?);
    let knows_gcc_16 = survey.toolkit.release >= Some(KNOWS_GCC_16);
    let own_dialect = if knows_gcc_16 { 99 } else { LAST_WITH_CXX17 };
    let specs = include_str!("bridge.specs")
        .replace("@LIMIT@", &limit.to_string())
        .replace("@OWN_DIALECT@", &own_dialect.to_string());
    let variables = [
        ("limit", limit.to_string().into()),
        ("knows_abi_21", text::flag(knows_gcc_16)),
    ];
    let check = text::script(&[include_str!("check-layouts.sh")], &variables)?;
    let specs = text::marked(&specs);
    let lines = format!(
        "#if defined(__CUDA_HDRFIX_BRIDGE)\n{}{}#endif\n",
        text::fingerprint("bridge", [&specs, &check]),
        RULES.map(text::header).concat()
    );
    let mut edits = vec![
        Edit::Section(HOST_CONFIG, under_nvcc(&lines)),
        Edit::Add(folder.join(SPECS), specs),
        Edit::Add(folder.join(CHECK), check),
        Edit::Setting(Setting::SpecFile(folder.join(SPECS))),
    ];
    if libc_types::lacks_float_types(&survey.toolkit) {
        edits.push(Edit::Also(&libc_types::FIX));
    }
    let change = format!(
        "lets nvcc read the headers of a gcc after {limit}. NVIDIA does not support that pairing"
    );
    Some(Remedy { change, edits })
}
