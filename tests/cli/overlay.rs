use std::fs;
use std::process::Stdio;

use crate::*;

const SHOW_FLAGS: &str = "exec -- printenv NVCC_PREPEND_FLAGS";

fn overlay_of(flags: &str) -> PathBuf {
    flags
        .split('"')
        .nth(1)
        .unwrap()
        .trim_start_matches("-I")
        .into()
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
    for name in [H, HPP, "host_defines.h"] {
        assert_eq!(
            text(&overlay.join("crt").join(name)),
            text(&patched.header(name))
        );
    }
    assert!(!overlay.join("cuda_runtime_api.h").exists());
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
    let overlay = || overlay_of(&system.live(SHOW_FLAGS).exits(0).stdout).with_file_name("mirror");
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
fn a_cache_that_cannot_be_used_gives_way_to_a_folder_of_the_users_own() {
    let system = System::new();
    let exec = |cache: &str| {
        let mut command = system.live(SHOW_FLAGS);
        command
            .env("XDG_CACHE_HOME", system.path(cache))
            .env("TMPDIR", &system.root);
        command
    };
    let spare = system.path(&format!(
        "cuda-hdrfix-{}",
        rustix::process::geteuid().as_raw()
    ));
    for cache in ["$(touch x)", "usr/include/math.h"] {
        assert!(overlay_of(&exec(cache).exits(0).stdout).starts_with(&spare));
    }
    isolated("chmod").arg("o+w").arg(spare).exits(0);
    exec("a,b")
        .exits(2)
        .says("another user")
        .says("XDG_CACHE_HOME");
}

#[test]
fn exec_prints_its_document_before_the_commands_output() {
    let system = System::new();
    let ran = system.live("--json exec -- true").exits(0);
    assert_eq!(ran.toolkit()["state"], "mismatched");
    assert!(
        overlay_of(
            ran.json()["environment"]["NVCC_PREPEND_FLAGS"]
                .as_str()
                .unwrap()
        )
        .is_dir()
    );
    assert!(
        system
            .live("--json exec -- echo built")
            .exits(0)
            .stdout
            .ends_with("}\nbuilt\n")
    );
    assert!(system.live("--json exec -- absent").exits(2).json()["errors"].is_array());
}
