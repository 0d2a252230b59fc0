//! The analysis of the headers as clang reads them, on a system with no compiler that runs.

use crate::*;

const PREAMBLE: &str = "usr/lib/clang/22/include/__clang_cuda_runtime_wrapper.h";

/// The definition of `sincospi` gets a specifier from a macro that only the declarations define.
fn with_a_macro_as_specifier() -> System {
    let system = System::new();
    system.use_glibc(36);
    let declarations = text(&system.header(H));
    write(
        &system.header(H),
        format!("#  define NEXT_YEARS_SPECIFIER\n{declarations}"),
    );
    edit(
        &system.header(HPP),
        "double *cosine))",
        "double *cosine)) NEXT_YEARS_SPECIFIER",
    );
    system
}

fn install_clang(system: &System, preamble: &str) {
    write(&system.path(PREAMBLE), preamble);
    write(&system.path("usr/bin/clang++"), "");
}

fn state(system: &System) -> serde_json::Value {
    system.tool("check --json").exits(0).toolkit()["state"].clone()
}

#[test]
fn a_specifier_of_any_name_is_defined_for_a_clang_that_lacks_it() {
    let system = with_a_macro_as_specifier();
    install_clang(&system, "#include \"crt/math_functions.hpp\"\n");
    let original = snapshot(&system.root);
    assert_eq!(state(&system), "nvcc-only");
    system
        .tool("check")
        .exits(0)
        .says("use NEXT_YEARS_SPECIFIER")
        .says("math_functions.hpp:21");

    system
        .tool("apply")
        .exits(0)
        .says("defines NEXT_YEARS_SPECIFIER for clang");
    assert!(text(&system.header(HPP)).contains("\n#define NEXT_YEARS_SPECIFIER\n"));
    assert_eq!(state(&system), "patched");
    assert_eq!(
        system.tool("apply --json").exits(0).toolkit()["changed"],
        false
    );

    system.use_glibc(43);
    system.tool("apply").exits(0).says("rsqrt");
    assert_eq!(state(&system), "patched");
    system.tool("revert").exits(0);
    system.use_glibc(36);
    assert_eq!(snapshot(&system.root), original);
}

#[test]
fn nothing_is_touched_without_such_a_clang_or_such_a_macro() {
    let (without_clang, own_definition, sound) = (
        with_a_macro_as_specifier(),
        with_a_macro_as_specifier(),
        System::new(),
    );
    install_clang(&own_definition, "#define NEXT_YEARS_SPECIFIER\n");
    install_clang(&sound, "\n");
    sound.use_glibc(36);
    let mended_by_hand = with_a_macro_as_specifier();
    install_clang(&mended_by_hand, "\n");
    let own = "#ifdef __CUDA__\n#define NEXT_YEARS_SPECIFIER\n#endif\n";
    write(
        &mended_by_hand.header(HPP),
        own.to_owned() + &text(&mended_by_hand.header(HPP)),
    );
    for system in [without_clang, own_definition, sound, mended_by_hand] {
        let original = snapshot(&system.root);
        assert_eq!(state(&system), "compatible");
        system.tool("apply").exits(0);
        assert_eq!(snapshot(&system.root), original);
    }
}

#[test]
fn the_hooks_keep_clangs_fixes_through_an_upgrade() {
    let system = with_a_macro_as_specifier();
    write(
        &system.path(CUDA).join("bin/nvcc.profile"),
        "TOP = $(_HERE_)/..\n",
    );
    let (original, headers) = (snapshot(&system.root), system.path("shipped"));
    copy(&system.include(), &headers);
    let all = "clang-specifier,clang-assertions,clang-noinline,clang-fortify";
    system.tool(&format!("apply --with {all}")).exits(0);
    let patched = snapshot(&system.path(CUDA));

    copy(&headers, &system.include());
    system.tool("check").exits(1).says("outdated");
    system.tool("apply --quiet").exits(0);
    assert_eq!(snapshot(&system.path(CUDA)), patched);
    system.tool("revert").exits(0);
    std::fs::remove_dir_all(headers).unwrap();
    assert_eq!(snapshot(&system.root), original);
}
