use std::fs;
use std::process::Stdio;

use crate::*;

const SHOW_FLAGS: &str = "exec -- printenv NVCC_PREPEND_FLAGS";

fn overlay_of(flags: &str) -> PathBuf {
    flags.split('"').nth(1).unwrap().into()
}

#[test]
fn exec_puts_fixed_headers_before_the_existing_flags() {
    let (system, patched) = (System::named("with space"), System::new());
    patched.tool("apply").exits(0);
    let before = system.headers();
    let flags = system
        .live(SHOW_FLAGS)
        .env("NVCC_PREPEND_FLAGS", "-DMINE")
        .exits(0)
        .stdout;
    assert!(flags.ends_with("\" -DMINE\n"), "{flags}");
    let overlay = overlay_of(&flags);
    assert!(overlay.starts_with(system.path("home/.cache")));
    for name in [H, HPP, "host_defines.h", "../cuda_runtime_api.h"] {
        assert_eq!(
            text(&overlay.join("crt").join(name)),
            text(&patched.header(name))
        );
    }
    assert_eq!(system.headers(), before);
    system.live("exec -- sh -c").arg("exit 7").exits(7);
    system
        .live("exec -- no-such-program")
        .exits(2)
        .says("no-such-program");
}

#[test]
fn env_can_be_evaluated_again_and_again() {
    let system = System::named("it's here");
    let evaluate = |flags: &str| {
        let line = system
            .live("env")
            .env("NVCC_PREPEND_FLAGS", flags)
            .exits(0)
            .stdout;
        isolated("sh")
            .args(["-c", &format!("{line}printf %s \"$NVCC_PREPEND_FLAGS\"")])
            .env("NVCC_PREPEND_FLAGS", flags)
            .exits(0)
            .stdout
    };
    let flags = evaluate("-DMINE");
    assert!(overlay_of(&flags).is_dir());
    assert_eq!(evaluate(&flags), flags);
    system.tool("apply").exits(0);
    assert_eq!(evaluate(&flags), "-DMINE");
}

#[test]
fn with_no_mismatch_the_command_just_runs() {
    let system = System::new();
    system.use_glibc(36);
    assert_eq!(system.live(SHOW_FLAGS).exits(1).output(), "");
    assert_eq!(system.live("env").exits(0).output(), "");
    assert!(!system.path("home").exists());
}

#[test]
fn an_overlay_is_never_stale_or_partial() {
    let system = System::new();
    let overlay = || overlay_of(&system.live(SHOW_FLAGS).exits(0).stdout);
    let first = overlay();
    let whole = snapshot(&first);
    fs::remove_file(first.join("cuda_runtime_api.h")).unwrap();
    write(&first.join("crt").join(H), "");
    assert_eq!(snapshot(&overlay()), whole);

    edit(&system.header(HPP), "A miniature", "A later miniature");
    assert!(text(&overlay().join("crt").join(HPP)).contains("A later"));
    write(&system.include().join("cublas.h"), "");
    assert!(overlay().join("cublas.h").exists());
    assert_eq!(snapshot(&first), whole);
}

#[test]
fn concurrent_builds_each_see_a_whole_overlay() {
    let system = System::new();
    let build = "eval set -- $NVCC_PREPEND_FLAGS; cd \"${1#-I}\" && grep HDRFIX crt/math_functions.hpp && cat crt/host_defines.h";
    let children: Vec<_> = (0..12)
        .map(|_| {
            system
                .live("exec -- sh -c")
                .arg(build)
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(
        fs::read_dir(system.path("home/.cache/cuda-hdrfix"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_cache_path_that_nvccs_shell_would_interpret_is_refused() {
    let system = System::new();
    system
        .live(SHOW_FLAGS)
        .env("XDG_CACHE_HOME", system.path("$(touch x)"))
        .exits(2)
        .says("XDG_CACHE_HOME");
}
