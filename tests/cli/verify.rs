//! `--verify` with stand-ins for nvcc, for the outcomes that a real one cannot be made to give.

use crate::*;

/// `body` can ask `patched` whether the header is.
fn with_nvcc(body: &str) -> System {
    let system = System::new();
    let prelude = format!(
        "patched() {{ grep -q HDRFIX '{}'; }}",
        system.header(H).display()
    );
    script(
        &system.path(CUDA).join("bin/nvcc"),
        &format!("{prelude}\n{body}"),
    );
    system
}

#[test]
fn a_passing_probe_is_reported() {
    let system = with_nvcc("patched");
    system.live("check --verify").exits(1).says("not verified");
    assert!(
        system
            .live("apply --verify")
            .exits(0)
            .says("verified")
            .stderr
            .contains("compiling")
    );
    assert_eq!(
        system.live("check --verify --json").exits(0).toolkit()["verification"]["passed"],
        true
    );
}

#[test]
fn a_patch_that_makes_things_worse_is_rolled_back() {
    for body in [
        "! patched",
        "patched && echo 'crt/math_functions.h(9): error: expected a ;'; exit 1",
    ] {
        let system = with_nvcc(body);
        let before = system.headers();
        let toolkit = system
            .live("apply --verify --json")
            .exits(2)
            .says("rolled back")
            .toolkit();
        assert_eq!(
            (&toolkit["state"], &toolkit["changed"]),
            (&"mismatched".into(), &false.into())
        );
        assert_eq!(system.headers(), before);
    }
}

#[test]
fn another_failure_keeps_the_patch_and_is_named() {
    for (message, words) in [
        (
            "unsupported GNU version! gcc versions later than 14",
            "unsupported-host-compiler",
        ),
        ("out of cheese", "| out of cheese"),
    ] {
        let system = with_nvcc(&format!("echo '{message}' >&2; exit 1"));
        system
            .live("apply --verify")
            .exits(2)
            .says(words)
            .says("the patch was kept");
        system.live("check").exits(0);
        system.live("check --verify").exits(1).says(words);
    }
}

#[test]
fn nvcc_has_a_time_limit() {
    with_nvcc("sleep 600")
        .live("check --verify --verify-timeout 1")
        .exits(2)
        .says("did not finish within 1 s");
}

#[test]
fn no_nvcc_is_an_error_before_anything_is_written() {
    let system = System::new();
    let before = system.headers();
    system.live("apply --verify").exits(2).says("no nvcc");
    assert_eq!(system.headers(), before);
}
