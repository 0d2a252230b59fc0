//! `clang-specifier`: from CUDA 13.2 on, the math definitions have a macro as their exception specifier.
//! It is defined with the declarations, which clang never reads. Empty, it suits every glibc, since
//! clang makes device functions of these, and those do not clash with the C library's.

use super::{DEFINITIONS, for_clang_alone};
use crate::fixes::{Edit, Fix, Occasion, PLAIN, Remedy};
use crate::model::{Clang, Route, Survey};
use crate::text::listed;

pub const FIX: Fix = Fix {
    id: "clang-specifier",
    files: &[DEFINITIONS],
    adds: &["clang-specifier"],
    occasion: Occasion::Clang(|survey, clang| lacking(survey, clang).next().is_some()),
    detect: |survey| {
        let clang = FIX.clangs_in_need(survey).next()?;
        let (major, names) = (clang.major, listed(lacking(survey, clang)));
        let reason = format!(
            "clang {major} cannot compile CUDA with these headers, which use {names} and never define it for clang"
        );
        (!survey.present.contains(FIX.id)).then_some(reason)
    },
    remedy,
    finding: Some("undefined-specifier"),
    ..PLAIN
};

/// clang 23 defines the one that it knows of.
fn lacking<'a>(survey: &'a Survey, clang: &'a Clang) -> impl Iterator<Item = &'a String> {
    let names = survey.undefined_specifiers.keys();
    names.filter(|name| memchr::memmem::find(&clang.preamble, name.as_bytes()).is_none())
}

fn remedy(survey: &Survey, _: &Route) -> Option<Remedy> {
    let names = survey.undefined_specifiers.keys();
    let define = |name| format!("#if !defined({name})\n#define {name}\n#endif\n");
    let lines = String::from_iter(names.clone().map(define));
    (!lines.is_empty()).then(|| Remedy {
        change: format!("defines {} for clang", listed(names)),
        edits: vec![Edit::Marker, for_clang_alone(&lines)],
    })
}
