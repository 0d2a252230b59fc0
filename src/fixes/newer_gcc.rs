//! `newer-gcc`, the bridge: lets nvcc parse the headers of a gcc that is past the toolkit's limit.
//!
//! gcc preprocesses, and nvcc's own front end parses the result. So libstdc++ sees gcc's features,
//! and nvcc meets syntax and builtins that it lacks. The bridge hides those features, and libstdc++
//! falls back on the portable code that it keeps for other compilers. No type changes its layout.

use super::{Edit, Fix, HOST_CONFIG, PROFILE, Remedy, guarded, libc_types};
use crate::host::layout::{OWN_FOLDER, OWN_MARK};
use crate::model::{Entry, Family, Setting, Survey};

pub const FIX: Fix = Fix {
    id: "newer-gcc",
    files: &[HOST_CONFIG, PROFILE],
    detect: |survey| {
        let compiler = survey
            .compiler
            .as_ref()
            .filter(|compiler| compiler.family == Family::Gcc)?;
        let has_way_out = survey.present.contains("newer-gcc")
            || super::host_compiler::substitute(survey).is_some();
        compiler.excess().filter(|_| !has_way_out)
    },
    remedy,
    // Its log lines are those of `host-compiler`, which is the better cure where it is to be had.
    rules: &[],
};

/// The newest gcc whose default dialect is nvcc's, C++17.
const LAST_WITH_CXX17: u32 = 15;
/// From this release on, nvcc knows that later gccs default to C++20.
const FOLLOWS_GCCS_DIALECT: u32 = 1303;

fn remedy(survey: &Survey) -> Option<Remedy> {
    let limit = survey.layout.gcc_limit?;
    let lines = guarded(&format!("#if __GNUC__ > {limit}\n{BRIDGE}#endif\n"));
    let mut edits = vec![Edit::Section(HOST_CONFIG, lines)];
    let follows_gcc = survey
        .toolkit
        .release
        .is_some_and(|release| release.number() >= FOLLOWS_GCCS_DIALECT);
    if let Some(folder) = survey.layout.own_folder.as_ref().filter(|_| !follows_gcc) {
        // The second option keeps clang quiet about the first, and the spec file hides it from gcc.
        let options =
            format!("\"-specs=$(_HERE_)/{OWN_FOLDER}/specs\" -Wno-unused-command-line-argument");
        edits.extend([
            Edit::Add(
                folder.join("specs"),
                Entry::text(spec_file(limit.max(LAST_WITH_CXX17))),
            ),
            Edit::Section(PROFILE, format!("INCLUDES =+ $(_SPACE_) {options}\n")),
            Edit::Setting(Setting::SpecFile(folder.join("specs"))),
        ]);
    }
    if libc_types::lacks_float_types(&survey.toolkit) {
        edits.push(Edit::Also(&libc_types::FIX));
    }
    let change = format!(
        "lets nvcc read the headers of a gcc after {limit}. NVIDIA does not support that pairing"
    );
    Some(Remedy { change, edits })
}

/// Gives a gcc after `newest` nvcc's dialect in the passes of a CUDA file, unless the build names one.
fn spec_file(newest: u32) -> String {
    format!(
        "{OWN_MARK}*self_spec:\n+ %<Wno-unused-command-line-argument\n\n*cc1plus:\n\
         + %{{D__CUDACC__|D__CUDA_ARCH__*:%{{!std=*:%{{!ansi:%{{%:gt(%(version) {newest}):-std=gnu++17}}}}}}}}\n\n"
    )
}

const BRIDGE: &str = r#"#undef __NV_NO_HOST_COMPILER_CHECK
#define __NV_NO_HOST_COMPILER_CHECK 1
#define _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS 1
#undef __BFLT16_DIG__
/* Under another name, a builtin fails the test of __has_builtin. */
#define __builtin_operator_new __cuda_hdrfix_operator_new
#define __builtin_operator_delete __cuda_hdrfix_operator_delete
#if __CUDA_HDRFIX_NVCC < 1208
#define __is_array __cuda_hdrfix_is_array
#define __is_object __cuda_hdrfix_is_object
#define __type_pack_element __cuda_hdrfix_type_pack_element
#endif
#if __CUDA_HDRFIX_NVCC < 1204
#define __is_convertible __cuda_hdrfix_is_convertible
#define __is_nothrow_convertible __cuda_hdrfix_is_nothrow_convertible
#define __reference_constructs_from_temporary __cuda_hdrfix_constructs_from_temporary
#define __reference_converts_from_temporary __cuda_hdrfix_converts_from_temporary
#define __remove_cv __cuda_hdrfix_remove_cv
#define __remove_cvref __cuda_hdrfix_remove_cvref
#define __remove_reference __cuda_hdrfix_remove_reference
/* It miswrites this template of <charconv> once it is instantiated, so these are its results. */
namespace std { namespace __detail {
template <class> struct __to_chars_unsigned_type;
#define __CUDA_HDRFIX_WIDEN(from, to) __extension__ template <> struct __to_chars_unsigned_type<from> { typedef unsigned to type; };
#define __CUDA_HDRFIX_WIDEN_BOTH(from, to) __CUDA_HDRFIX_WIDEN(signed from, to) __CUDA_HDRFIX_WIDEN(unsigned from, to)
__CUDA_HDRFIX_WIDEN(char, int) __CUDA_HDRFIX_WIDEN_BOTH(char, int) __CUDA_HDRFIX_WIDEN_BOTH(short, int)
__CUDA_HDRFIX_WIDEN_BOTH(int, int) __CUDA_HDRFIX_WIDEN_BOTH(long, long) __CUDA_HDRFIX_WIDEN_BOTH(long long, long)
__CUDA_HDRFIX_WIDEN_BOTH(__int128, __int128)
#undef __CUDA_HDRFIX_WIDEN
#undef __CUDA_HDRFIX_WIDEN_BOTH
} }
/* This nvcc cannot read <format>, which its own gccs lack. <chrono> would bring it in. */
#define _GLIBCXX_FORMAT 1
#define _GLIBCXX_CHRONO_IO_H 1
#if __GNUC__ >= 14 && __cplusplus >= 202002L
/* It drops "__detail::" from a specialisation when it writes the host's code. */
namespace std { namespace ranges { inline namespace __detail {} } }
#endif
#endif
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#undef _GLIBCXX_EXPLICIT_THIS_PARAMETER
#if __GNUC__ >= 16 && __CUDA_HDRFIX_NVCC < 1302 && __cplusplus >= 201103L
/* <random> and <atomic> use these two without a test. */
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_ones(_Bits __x)
{ return __x ? int(__x & 1) + __cuda_hdrfix_ones<_Bits>(__x >> 1) : 0; }
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_zeros(_Bits __x, int __none = 8 * sizeof(_Bits))
{ return __x ? __cuda_hdrfix_zeros<_Bits>(__x >> 1) - 1 : __none; }
#define __builtin_popcountg(...) __cuda_hdrfix_ones(__VA_ARGS__)
#define __builtin_clzg(...) __cuda_hdrfix_zeros(__VA_ARGS__)
#if __CUDA_HDRFIX_NVCC > 1200 && __CUDA_HDRFIX_NVCC < 1206
/* It writes this name, undeclared, for the type of the distance between two iterators. */
namespace __gnu_cxx { typedef __PTRDIFF_TYPE__ __T0; }
#endif
#if __cplusplus >= 202002L
/* The iterators' C++20 comparisons crash it, so they get those of C++17. */
#include <compare>
#include <new>
#include <bits/iterator_concepts.h>
#include <bits/move.h>
#include <bits/ptr_traits.h>
#include <bits/stl_construct.h>
#pragma push_macro("__cpp_lib_three_way_comparison")
#undef __cpp_lib_three_way_comparison
#include <bits/stl_iterator.h>
#pragma pop_macro("__cpp_lib_three_way_comparison")
#endif
#endif
#endif
"#;
