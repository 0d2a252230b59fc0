//! Headers that someone has changed, before patching or after.

use crate::*;

#[test]
fn earlier_edits_are_completed_and_given_back() {
    for (name, lines) in hand_edits() {
        let system = System::new();
        sed(&system.header(H), &lines);
        let edited = system.headers();
        system
            .tool("check")
            .exits(1)
            .says("only some of CUDA's declarations");
        system.tool("apply").exits(0);
        for minor in [36, 41, 43] {
            system.use_glibc(minor);
            assert_eq!(
                system.tool("check --json").run().toolkit()["state"],
                "patched",
                "{name} on 2.{minor}"
            );
        }
        system.tool("revert").exits(0);
        assert_eq!(system.headers(), edited, "{name}");
    }
}

#[test]
fn what_inserting_cannot_mend_is_damaged() {
    let conditional = "#if __GLIBC_MINOR__ > 40\n#define MAYBE noexcept\n#else\n#define MAYBE\n#endif\nextern double cospi(double x) MAYBE;";
    let cases = [
        ("extern double cospi(double x) noexcept noexcept;", 23),
        ("extern double cospi(double x) noexcept (true) throw();", 23),
        ("extern double cospi(double x) noexcept(false);", 23),
        ("extern double cospi(double x) noexept;", 23),
        (
            "#define DECLARE(name) extern double name(double x)\nDECLARE(cospi);",
            24,
        ),
        (conditional, 28),
    ];
    for (replacement, line) in cases {
        let system = System::new();
        edit(
            &system.header(H),
            "extern BOTH_SIDES double cospi(double x);",
            replacement,
        );
        let toolkit = system.tool("check --json").exits(1).toolkit();
        assert_eq!(
            (&toolkit["state"], &toolkit["damage"][0]["line"]),
            (&"damaged".into(), &line.into()),
            "{replacement}"
        );
        system
            .refuses("apply")
            .says(format!("math_functions.h:{line}: "))
            .says("reinstall");
    }
}

#[test]
fn glibcs_macro_in_the_host_pass_is_damage() {
    let system = System::new();
    edit(
        &system.header(H),
        "double cospi(double a)",
        "double cospi(double a) __THROW",
    );
    system
        .refuses("apply")
        .says("math_functions.h:58: `cospi` is followed by `__THROW`");
}

#[test]
fn an_edit_after_patching_needs_force_and_survives() {
    let system = System::new();
    let original = text(&system.header(H));
    system.use_glibc(41);
    system.tool("apply").exits(0);
    write(
        &system.header(H),
        format!("// mine\n{}// too\n", text(&system.header(H))),
    );
    system
        .refuses("revert")
        .says("was edited after it was patched")
        .says("revert --force");

    system.use_glibc(43);
    system
        .tool("apply --quiet")
        .exits(0)
        .says("warning: ")
        .says("--force");
    system.tool("check").exits(0);
    system.refuses("revert");
    system.tool("revert --force").exits(0);
    assert_eq!(
        text(&system.header(H)),
        format!("// mine\n{original}// too\n")
    );
}

#[test]
fn a_deleted_stamp_is_mended_by_force() {
    let system = System::new();
    let original = system.headers();
    system.tool("apply").exits(0);
    sed(
        &system.header(HPP),
        &["1,/end of cuda-hdrfix stamp/d".to_owned()],
    );
    system.refuses("apply").says("(its stamp) was deleted");
    system.refuses("revert");
    system.tool("revert --force").exits(0);
    assert_eq!(system.headers(), original);
}

#[test]
fn a_newer_or_altered_stamp_is_refused() {
    for (old, new, words) in [
        ("format 1", "format 12", "format 12"),
        ("throw()", "", "altered"),
        ("sha256: ", "sha256: x", "altered"),
    ] {
        let system = System::new();
        system.tool("apply").exits(0);
        edit(&system.header(HPP), old, new);
        for verb in ["check", "apply", "revert", "revert --force", "generate"] {
            system.refuses(verb).says(HPP).says(words);
        }
    }
}

#[test]
fn an_upgrade_is_never_undone() {
    for replaced in [&[H][..], &[HPP], &[H, HPP]] {
        let (upgraded, fresh) = (System::new(), System::new());
        for name in replaced {
            edit(&fresh.header(name), "A miniature", "A later miniature");
        }
        let upgrade = || {
            replaced
                .iter()
                .for_each(|name| copy(&fresh.header(name), &upgraded.header(name)))
        };
        upgraded.tool("apply").exits(0);
        upgrade();
        upgraded.tool("revert").exits(0);
        assert_eq!(upgraded.headers(), fresh.headers());

        upgraded.tool("apply").exits(0);
        upgrade();
        upgraded.tool("apply").exits(0);
        fresh.tool("apply").exits(0);
        assert_eq!(upgraded.headers(), fresh.headers());
    }
}
