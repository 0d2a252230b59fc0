//! The fixes for clang, as the CUDA compiler or as nvcc's host compiler.

pub mod assertions;
pub mod fortify;
pub mod noinline;
pub mod specifier;

use super::{Edit, text};

/// clang reads this header without its `.h`, after the standard library's `<cmath>` and the CUDA runtime.
const DEFINITIONS: &str = "crt/math_functions.hpp";

/// Lines that hold only where clang itself compiles CUDA. nvcc never defines `__CUDA__`.
fn for_clang_alone(lines: &str) -> Edit {
    let lines = text::header(lines);
    let guarded = format!("#if defined(__clang__) && defined(__CUDA__)\n{lines}#endif\n");
    Edit::Section(DEFINITIONS, guarded)
}
