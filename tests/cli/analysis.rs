//! Content decides which functions are fixed.

use std::fs;

use crate::*;

/// The functions that `check` names once `line` is added to a C library that had no mismatch.
fn mismatches_with(line: &str) -> Vec<String> {
    let system = System::new();
    system.use_glibc(36);
    write(
        &system.path(MATHCALLS),
        text(&system.path(MATHCALLS)) + line + "\n",
    );
    let functions = system.tool("apply --json").exits(0).functions();
    system.tool("check").exits(0);
    functions
}

const NORM4D: &str =
    "__MATHCALL (norm4d,, (_Mdouble_ __a, _Mdouble_ __b, _Mdouble_, const _Mdouble_ __d));";

#[test]
fn a_function_of_a_future_glibc_is_found_and_fixed() {
    assert_eq!(mismatches_with(NORM4D), ["norm4d"]);
    assert_eq!(
        mismatches_with(
            "__MATHDECL (void, sincospi,, (_Mdouble_, _Mdouble_ *__restrict __s, _Mdouble_ __c[]));"
        ),
        ["sincospi"]
    );
    assert_eq!(
        mismatches_with("extern double (rsqrt) (double) throw () __asm__ (\"r\"), other (int);"),
        ["rsqrt"]
    );
}

#[test]
fn thousands_of_functions_and_hundreds_of_parameters_are_within_the_limits() {
    let system = System::new();
    let declared = |specifier: &str| {
        let declaration = |index| {
            let parameters = "double, ".repeat(if index == 0 { 500 } else { 1 });
            format!("extern \"C\" double f{index}({parameters}int){specifier};\n")
        };
        (0..3_000).map(declaration).collect::<String>()
    };
    let math = system.path("usr/include/math.h");
    write(&math, text(&math) + &declared(" noexcept"));
    write(&system.header(H), declared("") + &text(&system.header(H)));
    assert_eq!(
        system.tool("apply --json").exits(0).functions().len(),
        3_006
    );
}

#[test]
fn what_the_compiler_would_not_see_is_not_fixed() {
    let unseen = [
        format!("/* {NORM4D} */"),
        format!("// {NORM4D}"),
        format!("#ifndef __cplusplus\n{NORM4D}\n#endif"),
        format!("#if __GLIBC_USE (SOMETHING_ELSE) || !defined _GNU_SOURCE\n{NORM4D}\n#endif"),
        "extern double rsqrt (double);".to_owned(),
        "extern \"C++\" { namespace other { double rsqrt (double) noexcept; } }".to_owned(),
        "extern \"C++\" double rsqrt (long double) noexcept;".to_owned(),
        "extern void sincospi (double, const double *, double *) noexcept;".to_owned(),
    ];
    for line in unseen {
        assert_eq!(mismatches_with(&line), [""; 0], "{line}");
    }
}

#[test]
fn only_the_c_functions_change() {
    let system = System::new();
    system.tool("apply").exits(0);
    let patched = text(&system.header(H));
    for untouched in [
        "float rsqrt(const float a);",
        "double rsqrt(double x); */",
        "long int lround(double x);",
        "T rsqrt(T x);",
    ] {
        assert!(patched.contains(untouched), "{untouched}");
    }
    assert!(patched.contains("__func__(double rsqrt(double a) __CUDA_HDRFIX_NOEXCEPT);"));
}

#[test]
fn an_unknown_qualifier_does_not_hide_a_declaration() {
    let system = System::new();
    edit(
        &system.header(H),
        "extern BOTH_SIDES",
        "extern __new_qualifier__ BOTH_SIDES",
    );
    assert_eq!(system.tool("apply --json").exits(0).functions(), ALL_SIX);
}

#[test]
fn a_toolkit_that_the_vendor_has_fixed_is_left_alone() {
    let system = System::new();
    let specifier = "#include <features.h>\n#if __GLIBC_PREREQ(2, 41)\n#define SPEC __THROW\n#else\n#define SPEC\n#endif\n";
    let functions = r"(rsqrt|sinpi|cospi)f?\((const )?(double|float) [ax]\)";
    sed(
        &system.header(H),
        &[format!(r"/^(extern|__func__)/s/ {functions}/& SPEC/")],
    );
    sed(
        &system.header(HPP),
        &[format!(r"/^__func__/s/ {functions}\)/& SPEC/")],
    );
    write(
        &system.header(H),
        specifier.to_owned() + &text(&system.header(H)),
    );
    let before = system.headers();
    for minor in [36, 43] {
        system.use_glibc(minor);
        assert_eq!(
            system.tool("apply --json").exits(0).toolkit()["state"],
            "compatible"
        );
    }
    assert_eq!(system.headers(), before);
}

#[test]
fn flat_and_cross_sysroots_work() {
    for (flat, sysroot) in [
        ("flat/usr/include", "flat"),
        ("x/usr/aarch64-linux-gnu/include", "x"),
        ("x/usr/aarch64-linux-gnu/include", "x/usr/aarch64-linux-gnu"),
    ] {
        let system = System::new();
        copy(&system.path("usr/include"), &system.path(flat));
        copy(
            &system.path("usr/include/x86_64-linux-gnu"),
            &system.path(flat),
        );
        fs::remove_dir_all(system.path(flat).join("x86_64-linux-gnu")).unwrap();
        let ran = system
            .tool("check --json --sysroot")
            .arg(system.path(sysroot))
            .exits(1);
        assert_eq!(ran.functions(), ALL_SIX);
        assert_eq!(
            ran.toolkit()["libc"]["header"],
            system.path(flat).join("math.h").to_str().unwrap()
        );
    }
}

#[test]
fn musl_has_no_mismatch() {
    let system = System::new();
    write(
        &system.path("musl/usr/include/x86_64-linux-musl/math.h"),
        "extern \"C\" { double sqrt(double); float sqrtf(float); }\n",
    );
    system
        .tool("check --sysroot musl")
        .exits(0)
        .says("other than glibc")
        .says("the headers agree");
}

#[test]
fn a_typedef_hides_no_mismatch() {
    for (declarations, function) in [
        (
            "typedef double double_t; double rsqrt (double_t) noexcept;",
            "rsqrt",
        ),
        (
            "typedef float real; using float_t = real; float rsqrtf (const float_t x) noexcept;",
            "rsqrtf",
        ),
        (
            "__extension__ typedef double *out; void sincospi (double, out, const out) noexcept;",
            "sincospi",
        ),
    ] {
        assert_eq!(mismatches_with(declarations), [function]);
    }
    let other_type =
        "typedef long double double_t; extern \"C++\" double rsqrt (double_t) noexcept;";
    assert_eq!(mismatches_with(other_type), [""; 0]);
}
