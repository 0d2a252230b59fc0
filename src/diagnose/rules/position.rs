//! A CUDA object that cannot go into a shared library or a position-independent program.

use super::{Case, Rule};

pub const OBJECT_WITHOUT_PIC: Rule = Rule {
    id: "cuda-object-without-pic",
    title: "a CUDA file was compiled without -fPIC",
    cases: &[Case {
        pattern: concat!(
            r"(?:(?:\.cu|cuda\w*|kernels?|device_link|dlink)\.o\)?: relocation R_\w+ against .{0,300}?",
            r"|against symbol _*fatbinwrap_\w+) can not be used when making a (shared object|PIE object)",
        ),
        is_certain: false,
        cause: "a {} needs position-independent code, and nvcc does not get that option from CFLAGS or CXXFLAGS.",
        advice: &[
            (
                "give it to nvcc, and build again from clean",
                "export NVCC_APPEND_FLAGS=\"$NVCC_APPEND_FLAGS -Xcompiler=-fPIC\"",
            ),
            (
                "or configure CMake with",
                "-DCMAKE_POSITION_INDEPENDENT_CODE=ON",
            ),
        ],
    }],
    ..Rule::BLANK
};
