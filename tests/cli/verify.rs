//! `--verify` with stand-ins for nvcc, for the outcomes that a real one cannot be made to give.

use crate::*;

/// `body` can ask `patched` whether the header is.
fn with_nvcc(body: &str) -> System {
    let system = System::new();
    let prelude = format!(
        "all=\"$* $NVCC_PREPEND_FLAGS\"; patched() {{ case $all in *overlay*) ;; *) grep -q HDRFIX '{}'; esac; }}",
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
fn no_other_build_sees_a_patch_before_it_is_proved() {
    let system = with_nvcc(
        "patched && ! grep -q HDRFIX \"$HOME/../usr/local/cuda-12.8/include/crt/math_functions.h\"",
    );
    write(&system.path("home/.keep"), "");
    assert_eq!(
        system.live("apply --verify --json").exits(0).toolkit()["changed"],
        true
    );
}

#[test]
fn a_patch_that_makes_things_worse_is_not_written() {
    for body in [
        "! patched",
        "patched && echo 'crt/math_functions.h(9): error: expected a ;'; exit 1",
    ] {
        let system = with_nvcc(body);
        let before = system.headers();
        let toolkit = system
            .live("apply --verify --json")
            .exits(2)
            .says("so it was not written")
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

#[test]
fn a_child_that_outlives_nvcc_is_not_waited_for() {
    let system =
        with_nvcc("(while [ ! -e \"$HOME/stop\" ] && [ -e \"$0\" ]; do sleep 0.1; done) &");
    system.live("apply --verify --verify-timeout 20").exits(0);
    write(&system.path("home/stop"), "");
}

#[test]
fn an_interrupt_ends_nvcc_and_leaves_no_folder() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::os::unix::process::ExitStatusExt;

    for (verb, signal) in [("check", Signal::TERM), ("apply --dry-run", Signal::INT)] {
        let system = with_nvcc(
            "case \"$*\" in *--dryrun*) exit 1;; esac
            echo $$ >\"$HOME/new\"; mv \"$HOME/new\" \"$HOME/pid\"; exec sleep 600",
        );
        write(&system.path("home/tmp/.keep"), "");
        let before = snapshot(&system.path("home/tmp"));
        // A test runner in the background ignores SIGINT, and so would the tool.
        let tool = system.live(&format!("{verb} --verify --quiet"));
        let mut child = isolated("env")
            .args(["--default-signal".as_ref(), tool.get_program()])
            .args(tool.get_args())
            .env("HOME", system.path("home"))
            .env("TMPDIR", system.path("home/tmp"))
            .spawn()
            .unwrap();
        while !system.path("home/pid").exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert!(
            !Path::new("/proc")
                .join(text(&system.path("home/pid")).trim())
                .exists()
        );
        assert_eq!(snapshot(&system.path("home/tmp")), before);
    }
}
