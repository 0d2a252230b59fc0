//! `clang-assertions`: libstdc++ checks the preconditions of `std::array`, `std::clamp` and many others,
//! and clang has no working way to report a failed check on the GPU.

use super::{DEFINITIONS, for_clang_alone};
use crate::fixes::{Edit, Fix, Occasion, PLAIN, Remedy};

pub const FIX: Fix = Fix {
    id: "clang-assertions",
    files: &[DEFINITIONS],
    adds: &["clang-assertions"],
    // Release 15 checks wherever there is no -O. 14 only names the function, which clang 20 began to declare.
    occasion: Occasion::Clang(|_, clang| {
        clang.libstdcxx >= Some(if clang.major < 20 { 14 } else { 15 })
    }),
    remedy: |_, _| {
        Some(Remedy {
            change: "lets clang compile libstdc++'s checks in a kernel, where a failed one traps"
                .to_owned(),
            edits: vec![Edit::Marker, for_clang_alone(include_str!("assertions.h"))],
        })
    },
    ..PLAIN
};
