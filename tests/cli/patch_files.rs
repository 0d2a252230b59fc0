use std::fs;

use sha2::{Digest, Sha256};

use crate::*;

fn generated(system: &System) -> String {
    system.tool("generate").exits(0).stdout
}

#[test]
fn dry_run_prints_the_patch_that_generate_writes() {
    let system = System::new();
    let before = snapshot(&system.root);
    let patch = system
        .tool("apply --dry-run")
        .exits(0)
        .says("dry run")
        .stdout;
    assert_eq!(snapshot(&system.root), before);
    assert_eq!(patch, text(&project("testdata/format-1/fix.patch")));
    assert_eq!(
        system.tool("apply --dry-run --json").exits(0).toolkit()["patch"],
        patch
    );

    system.tool("apply").exits(0);
    assert_eq!(system.tool("apply --dry-run").exits(0).stdout, "");
    system.tool("generate -o fix.patch").exits(0);
    assert_eq!(text(&system.path("fix.patch")), patch);
    let patched = system.headers();
    system
        .tool("revert --dry-run")
        .exits(0)
        .says("\n-#ifndef __CUDA_HDRFIX_NOEXCEPT\n");
    assert_eq!(system.headers(), patched);
}

#[test]
fn generate_is_for_one_toolkit_that_needs_it() {
    let system = System::new();
    system.use_glibc(36);
    system
        .tool("generate -o fix.patch")
        .exits(0)
        .says("the headers need no patch");
    assert!(!system.path("fix.patch").exists());
    system.add_toolkit("opt/cuda/include");
    system.refuses("generate").says("--cuda");
}

#[test]
fn a_patch_needs_no_libc_and_applies_once() {
    let (system, reference) = (System::new(), System::new());
    let original = system.headers();
    reference.tool("apply").exits(0);
    write(&system.path("fix.patch"), generated(&system));
    fs::remove_dir_all(system.path("usr/include")).unwrap();
    for (verb, expected) in [("apply", reference.headers()), ("revert", original)] {
        for changed in [true, false] {
            assert_eq!(
                system
                    .tool(verb)
                    .args(["--patch", "fix.patch", "--json"])
                    .exits(0)
                    .toolkit()["changed"],
                changed
            );
            assert_eq!(system.headers(), expected);
        }
    }
}

#[test]
fn a_patch_adds_to_what_another_glibc_needed() {
    let (system, reference) = (System::new(), System::new());
    reference.tool("apply").exits(0);
    write(&system.path("new.patch"), generated(&system));
    system.use_glibc(41);
    write(&system.path("old.patch"), generated(&system));
    for name in ["old.patch", "new.patch", "old.patch"] {
        system.tool("apply --patch").arg(name).exits(0);
    }
    assert_eq!(system.headers(), reference.headers());
}

#[test]
fn a_patch_goes_to_the_toolkit_that_it_fits() {
    let system = System::new();
    write(&system.path("fix.patch"), generated(&system));
    let other = system.add_toolkit("opt/cuda/include");
    edit(&other.join("crt").join(HPP), "A miniature", "Another");
    system
        .refuses("apply --patch fix.patch --cuda /opt/cuda")
        .says("for another toolkit");
    let before = snapshot(&other);
    assert_eq!(
        system
            .tool("apply --patch fix.patch --json")
            .exits(0)
            .toolkit()["changed"],
        true
    );
    assert_eq!(snapshot(&other), before);
}

#[test]
fn a_patch_as_people_save_it_applies() {
    let patch = generated(&System::new());
    for saved in [
        patch.replace('\n', "\r\n"),
        format!("\u{feff}{patch}"),
        patch[..patch.len() - 1].to_owned(),
        patch.replace("\n \n", "\n\n"),
        format!("Why we carry this.\n\n{patch}"),
    ] {
        let system = System::new();
        write(&system.path("fix.patch"), &saved);
        system.tool("apply --patch fix.patch").exits(0);
        system.tool("check").exits(0);
    }
}

#[test]
fn a_bad_patch_is_refused_with_the_reason() {
    let system = System::new();
    let patch = generated(&system);
    let without = |start: &str| {
        patch
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(start))
            .collect::<String>()
    };
    let cases = [
        (String::new(), "empty"),
        (without("#"), "checksums"),
        (without("# sha256"), "no checksums"),
        (
            patch.replace("format 1\n# Use", "format 3\n# Use"),
            "format 3",
        ),
        (patch.replace("throw()", "throw(int)"), "altered"),
        (patch.replace("@@ -18,", "@@ -17,"), "altered"),
        (patch[..patch.len() - 100].to_owned(), "cut short"),
        (
            patch[..patch.rfind("@@ -").unwrap()].to_owned(),
            "cut short",
        ),
        (
            patch[..patch.rfind("--- a/").unwrap()].to_owned(),
            "cut short",
        ),
        (
            patch.replace("crt/math_functions.hpp", "crt/../cuda_runtime_api.h"),
            "may be changed",
        ),
        (
            patch.replace("+++ b/crt/math_functions.hpp", "+++ /etc/passwd"),
            "/etc/passwd",
        ),
        (patch.replace('\n', "  \n"), "spaces were added"),
        (patch.replace('\n', "\r"), "lone CR"),
        (patch.repeat(2), "twice"),
        (
            patch
                .chars()
                .flat_map(|character| [character, '\0'])
                .collect(),
            "UTF-16",
        ),
        ("x".repeat(2 << 20), "larger than"),
    ];
    for (bad, reason) in cases {
        write(&system.path("bad.patch"), bad);
        for verb in ["apply", "revert"] {
            system
                .refuses(&format!("{verb} --patch bad.patch"))
                .says("bad.patch")
                .says(reason);
        }
    }
}

#[test]
fn recomputed_checksums_do_not_let_other_changes_in() {
    let system = System::new();
    let patch = generated(&system);
    let patched = text(&project("testdata/format-1/crt").join(HPP));
    let sum = |text: &str| {
        Sha256::digest(text)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    let forged = |old: &str, new: &str| {
        patch
            .replace(old, new)
            .replace(&sum(&patched), &sum(&patched.replace(old, new)))
    };
    let stamp_only = {
        let (start, stamp_end) = (
            patch.rfind("@@ -").unwrap(),
            patched.find("/* A miniature").unwrap(),
        );
        let stamped = patched[..stamp_end].to_owned() + &text(&system.header(HPP));
        patch[..start].replace(&sum(&patched), &sum(&stamped))
    };
    let misplaced = forged(
        "NOEXCEPT) { return 1 /",
        "NOEXCEPT) { return __CUDA_HDRFIX_NOEXCEPT 1 /",
    );
    for bad in [
        forged("NOEXCEPT) { return 1 /", "NOEXCEPT) { return 2 /"),
        misplaced,
        stamp_only,
    ] {
        write(&system.path("bad.patch"), bad);
        system
            .refuses("apply --patch bad.patch")
            .says("changes more than exception specifications");
    }
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let system = System::new();
    let patch = system.tool("generate -o -").exits(0).stdout;
    assert!(patch == generated(&system) && !system.path("-").exists());
    write(&system.path("fix.patch"), patch);
    for verb in ["apply", "revert"] {
        let mut command = system.tool(&format!("{verb} --json --patch -"));
        command.stdin(fs::File::open(system.path("fix.patch")).unwrap());
        assert_eq!(command.exits(0).toolkit()["changed"], true);
    }
}

#[test]
fn a_reversed_patch_is_reported_as_what_it_does() {
    let system = System::new();
    let original = system.headers();
    system.tool("apply").exits(0);
    write(
        &system.path("undo.patch"),
        system.tool("revert --dry-run").exits(0).stdout,
    );
    system
        .tool("apply --patch undo.patch")
        .exits(0)
        .says("reverted");
    assert_eq!(system.headers(), original);
    assert_eq!(
        system
            .tool("apply --json --patch undo.patch")
            .exits(0)
            .toolkit()["state"],
        "unpatched"
    );
    system
        .tool("revert --quiet --patch undo.patch")
        .exits(0)
        .says("patched CUDA");
}
