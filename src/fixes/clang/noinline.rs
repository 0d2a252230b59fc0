//! `clang-noinline`: before release 13, CUDA makes `__noinline__` a macro, which breaks every header that
//! writes `__attribute__((__noinline__))`. From release 15 on, clang has it as a keyword and needs none.

use super::{DEFINITIONS, for_clang_alone};
use crate::fixes::{Edit, Fix, Occasion, PLAIN, Remedy};

pub const FIX: Fix = Fix {
    id: "clang-noinline",
    files: &[DEFINITIONS],
    adds: &["clang-noinline"],
    // clang 17 hides the macro from libstdc++ by itself. The keyword may stand in fewer places than
    // the macro, so a clang that works keeps the macro unless the user asks.
    occasion: Occasion::Clang(|_, clang| {
        (15..17).contains(&clang.major) && clang.libstdcxx >= Some(12)
    }),
    remedy: |_, _| {
        let lines = "#if __clang_major__ >= 15\n#undef __noinline__\n#endif\n";
        Some(Remedy {
            change: "takes CUDA's __noinline__ macro away from clang, as CUDA 13 does".to_owned(),
            edits: vec![Edit::Marker, for_clang_alone(lines)],
        })
    },
    ..PLAIN
};
