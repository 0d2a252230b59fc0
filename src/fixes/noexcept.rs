//! `noexcept`: glibc declares some math functions noexcept, and CUDA does not. Every declaration of
//! such a function gets the specifier, which then compiles on any glibc.

use super::{Edit, Fix, Occasion, PLAIN, Remedy};

pub const FIX: Fix = Fix {
    id: "noexcept",
    files: &["crt/math_functions.h", "crt/math_functions.hpp"],
    occasion: Occasion::Basic,
    detect: |survey| {
        let functions = survey.functions().join(", ");
        (!functions.is_empty()).then(|| format!("CUDA declares {functions} without noexcept"))
    },
    remedy: |survey, _| {
        let functions = survey.functions().join(", ");
        let change = format!("declares {functions} noexcept, as the C library does");
        (!functions.is_empty()).then(|| Remedy {
            change,
            edits: vec![Edit::Specifiers],
        })
    },
    finding: Some("noexcept-mismatch"),
    ..PLAIN
};
