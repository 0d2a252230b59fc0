//! `libc-types`: glibc uses the types that the host compiler has built in, but it is nvcc's own
//! front end that reads the header, and an old one lacks them. The C library is never edited.

use super::{Edit, Fix, HOST_CONFIG, Occasion, PLAIN, Remedy, text};
use crate::model::{Release, Route, Survey, Toolkit};

pub const FIX: Fix = Fix {
    id: "libc-types",
    files: &[HOST_CONFIG],
    adds: &["libc-types"],
    occasion: Occasion::Needed,
    // The float types come only with a gcc that is past the limit, so `newer-gcc` asks for those.
    detect: |survey| {
        let is_needed = survey.has_vector_types
            && is_before(&survey.toolkit, HAS_VECTOR_TYPES)
            && !survey.present.contains(FIX.id);
        is_needed.then(|| {
            "it does not know the vector types in this C library's math-vector.h".to_owned()
        })
    },
    remedy,
    finding: Some("unsupported-libc-types"),
    ..PLAIN
};

/// The first releases that were seen to know each kind. `libc_types.h` tests for the same.
const HAS_FLOAT_TYPES: Release = Release::new(12, 4);
const HAS_VECTOR_TYPES: Release = Release::new(12, 6);

fn is_before(toolkit: &Toolkit, release: Release) -> bool {
    toolkit.release.is_none_or(|own| own < release)
}

pub fn lacks_float_types(toolkit: &Toolkit) -> bool {
    is_before(toolkit, HAS_FLOAT_TYPES)
}

fn remedy(survey: &Survey, _: &Route) -> Option<Remedy> {
    let lines = text::under_nvcc(&text::header(include_str!("libc_types.h")));
    is_before(&survey.toolkit, HAS_VECTOR_TYPES).then(|| Remedy {
        change: "hides from nvcc the C library's float and vector types that it does not know"
            .to_owned(),
        edits: vec![Edit::Marker, Edit::Section(HOST_CONFIG, lines)],
    })
}
