//! `intrinsics`: a point release of a supported gcc put builtins into `<immintrin.h>` that nvcc lacks.
//!
//! The bridge has its own way with all such builtins.

use super::{Edit, Fix, HOST_CONFIG, Occasion, PLAIN, Remedy, text};
use crate::model::{Release, Route, Survey};

pub const FIX: Fix = Fix {
    id: "intrinsics",
    files: &[HOST_CONFIG],
    adds: &["intrinsics"],
    occasion: Occasion::Useful(|survey| survey.has_tile_builtins),
    remedy,
    ..PLAIN
};

/// `intrinsics.h` tests for the same.
const KNOWS_TILES: Release = Release::new(12, 6);

fn remedy(survey: &Survey, _: &Route) -> Option<Remedy> {
    let lines = text::under_nvcc(&text::header(include_str!("intrinsics.h")));
    (survey.toolkit.release < Some(KNOWS_TILES)).then(|| Remedy {
        change: "lets nvcc read this gcc's <immintrin.h>".to_owned(),
        edits: vec![Edit::Marker, Edit::Section(HOST_CONFIG, lines)],
    })
}
