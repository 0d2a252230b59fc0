//! `clang-fortify`: with `_FORTIFY_SOURCE`, glibc 2.40 and later give clang overloads that check the size
//! of each buffer. When clang is nvcc's host compiler, nvcc has to read those, and cannot.

use crate::fixes::{Edit, Fix, HOST_CONFIG, Occasion, PLAIN, Remedy, text};
use crate::model::{Family, Release, Survey};

pub const FIX: Fix = Fix {
    id: "clang-fortify",
    files: &[HOST_CONFIG],
    adds: &["clang-fortify"],
    occasion: Occasion::Useful(|survey| has_overloads(survey) && has_supported_clang(survey)),
    remedy: |_, _| {
        let lines = text::under_nvcc(&text::header(LINES));
        Some(Remedy {
            change: "lets nvcc read glibc's buffer checks (_FORTIFY_SOURCE) for clang".to_owned(),
            edits: vec![Edit::Marker, Edit::Section(HOST_CONFIG, lines)],
        })
    },
    ..PLAIN
};

/// The bridge has them too, for a clang that is past the limit.
pub const LINES: &str = include_str!("fortify.h");

fn has_overloads(survey: &Survey) -> bool {
    let mut versions = survey.libcs.iter().flat_map(|libc| &libc.version);
    versions.any(|version| Release::parse(version) >= Some(Release::new(2, 40)))
}

fn has_supported_clang(survey: &Survey) -> bool {
    let in_use = survey.compiler.iter().chain(&survey.compilers.builders);
    let in_use = in_use.filter(|compiler| compiler.family == Family::Clang);
    let installed = survey.clangs.iter().map(|clang| clang.major);
    let mut majors = in_use.map(|compiler| compiler.major).chain(installed);
    majors.any(|major| Some(major) <= survey.layout.clang_limit)
}
