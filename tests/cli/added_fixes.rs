//! Fixes beyond the specifiers, and the records of format 2 that they leave.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::*;

const WITH: &str = "--with newer-gcc --with link-names";

/// The miniature toolkit with a profile, and libraries as a wheel has them.
fn from_wheels() -> System {
    let system = System::new();
    let profile = "TOP = $(_HERE_)/..\nINCLUDES += \"-I$(TOP)/include\"\nLIBRARIES =+ \"-L$(TOP)/lib$(_TARGET_SIZE_)\"";
    for (name, content) in [
        ("bin/nvcc.profile", profile),
        ("lib/libcudart.so.12", "a"),
        ("lib/libcudart_static.a", "b"),
    ] {
        write(&system.path(CUDA).join(name), content);
    }
    system
}

fn install_gcc(system: &System, name: &str, major: u32) {
    write(
        &system.path(&format!(
            "usr/lib/gcc/{}-linux-gnu/{major}/crtbegin.o",
            if is_emulated() {
                "aarch64"
            } else {
                std::env::consts::ARCH
            }
        )),
        "",
    );
    for program in ["gcc", "g++"] {
        write(
            &system.path("usr/bin").join(name.replace("gcc", program)),
            "",
        );
    }
}

fn needs(system: &System) -> Vec<String> {
    column(&system.tool("check --json").run().toolkit()["needs"], "fix")
}

#[test]
fn check_and_apply_say_that_nvcc_will_still_fail_and_only_check_fails() {
    let system = from_wheels();
    install_gcc(&system, "gcc", 15);
    assert_eq!(needs(&system), ["noexcept", "newer-gcc", "link-names"]);
    install_gcc(&system, "gcc-14", 14);
    assert_eq!(needs(&system), ["noexcept", "host-compiler", "link-names"]);
    assert!(system.tool("check").exits(1).output().lines().count() <= 12);
    for (verb, status) in [("apply", 0), ("check", 1)] {
        system
            .tool(verb)
            .exits(status)
            .says("nvcc will still fail: gcc 15")
            .says("cuda-hdrfix fix");
    }
    assert_eq!(
        text(&system.header(H)),
        text(&project("testdata/format-1/crt").join(H))
    );
    system
        .tool("apply --with host-compiler,link-names")
        .exits(0)
        .says("/usr/bin/g++-14");
    assert_eq!(needs(&system), [""; 0]);
    system.refuses("fix").says("--root");
}

#[test]
fn a_released_toolkit_reverts_as_it_is_and_once_it_is_brought_up_to_date() {
    let original = snapshot(&from_wheels().path(CUDA));
    for (frozen, with) in [
        ("format-2/toolkit", WITH),
        ("format-2/substitute", "--with host-compiler"),
        (
            "format-3/toolkit",
            "--with host-compiler,newer-gcc,link-names",
        ),
    ] {
        let [system, fresh] = [System::new(), from_wheels()];
        for system in [&system, &fresh] {
            install_gcc(system, "gcc", 15);
            install_gcc(system, "gcc-14", 14);
        }
        let cuda = system.path(CUDA);
        let unpack = || copy(&project("testdata").join(frozen), &cuda);
        unpack();
        system.tool("revert").exits(0);
        assert_eq!(snapshot(&cuda), original, "{frozen}");

        unpack();
        system.tool("check").exits(1).says("outdated");
        system.tool("apply").exits(0);
        fresh.tool(&format!("apply {with}")).exits(0);
        assert_eq!(
            text(&system.header("host_config.h")),
            text(&fresh.header("host_config.h")),
            "{frozen}"
        );
        assert_ne!(
            system.tool("check --json").run().toolkit()["state"],
            "outdated"
        );
        system.tool("revert").exits(0);
        assert_eq!(snapshot(&cuda), original, "{frozen}");
    }
}

#[test]
fn a_released_patch_is_migrated() {
    let (system, fresh) = (from_wheels(), from_wheels());
    let (cuda, frozen) = (system.path(CUDA), project("testdata/format-2"));
    let run = |verb: &str| {
        system
            .tool(verb)
            .arg("--patch")
            .arg(frozen.join("fix.patch"))
            .exits(0)
    };
    let original = snapshot(&cuda);
    copy(&frozen.join("toolkit"), &cuda);
    run("revert");
    assert_eq!(snapshot(&cuda), original);
    fresh.tool(&format!("apply {WITH}")).exits(0);
    for _ in 0..2 {
        run("apply").says("from another release");
        assert_eq!(snapshot(&cuda), snapshot(&fresh.path(CUDA)));
    }
    run("revert");
    assert_eq!(snapshot(&cuda), original);
}

#[test]
fn a_released_substitute_beside_gcc_16_is_made_to_stand_down() {
    let system = System::new();
    copy(&project("testdata/format-2/substitute"), &system.path(CUDA));
    install_gcc(&system, "gcc", 16);
    install_gcc(&system, "gcc-14", 14);
    system
        .tool("apply")
        .exits(0)
        .says("a gcc that nvcc cannot use (up to 15)")
        .says("nvcc will still fail: gcc 16");
    assert!(text(&system.path(CUDA).join("bin/nvcc.hdrfix/gcc")).contains("\nreplaces=15\n"));
}

#[test]
fn a_link_that_a_released_toolkit_replaced_comes_back() {
    let system = System::new();
    copy(&project("testdata/format-3/linked"), &system.path(CUDA));
    system.tool("revert").exits(0);
    assert_eq!(
        system
            .path(CUDA)
            .join("bin/nvcc.profile")
            .read_link()
            .unwrap(),
        Path::new("../etc/nvcc.profile")
    );
}

#[test]
fn the_limit_is_that_of_the_header_as_it_came() {
    let system = from_wheels();
    install_gcc(&system, "gcc", 15);
    edit(
        &system.header("host_config.h"),
        "__GNUC__ > 14",
        "__GNUC__ > 11",
    );
    for _ in 0..2 {
        system.tool("apply --with newer-gcc").exits(0);
        assert!(
            text(&system.path(CUDA).join("bin/nvcc.hdrfix/bridge.specs")).contains("(version) 11)")
        );
    }
}

#[test]
fn gentoos_compilers_are_found() {
    let system = from_wheels();
    install_gcc(&system, "gcc", 15);
    let folder = if is_emulated() || cfg!(target_arch = "aarch64") {
        "aarch64-unknown"
    } else {
        "x86_64-pc"
    };
    write(
        &system.path(&format!("usr/{folder}-linux-gnu/gcc-bin/14/g++")),
        "",
    );
    system
        .tool("apply --with host-compiler")
        .exits(0)
        .says("gcc-bin/14/g++");
}

/// The first release refuses a header in which the first of these is followed by anything but 1.
#[test]
fn the_first_stamp_in_the_math_header_is_of_format_2_whatever_the_order() {
    for steps in [
        ["apply --with link-names", "check"],
        ["apply", "apply --with newer-gcc"],
    ] {
        let system = from_wheels();
        system.use_glibc(36);
        system.tool(steps[0]).exits(0);
        system.use_glibc(43);
        system.tool(steps[1]).run();
        system.tool("apply").exits(0);
        assert!(text(&system.header(H)).starts_with("/* cuda-hdrfix stamp, format 2"));
        system.tool("revert").exits(0);
        assert_eq!(
            snapshot(&system.path(CUDA)),
            snapshot(&from_wheels().path(CUDA))
        );
    }
}

#[test]
fn files_as_people_save_them_revert_to_the_byte() {
    let system = from_wheels();
    for path in [
        system.header(H),
        system.header("host_config.h"),
        system.path(CUDA).join("bin/nvcc.profile"),
    ] {
        write(
            &path,
            format!("\u{feff}{}", text(&path).trim_end().replace('\n', "\r\n")),
        );
    }
    let original = snapshot(&system.path(CUDA));
    system.tool(&format!("apply {WITH}")).exits(0);
    assert_eq!(
        system
            .tool(&format!("apply {WITH} --json"))
            .exits(0)
            .toolkit()["changed"],
        false
    );
    system.tool("revert").exits(0);
    assert_eq!(snapshot(&system.path(CUDA)), original);
}

#[test]
fn a_patch_can_hold_nothing_but_what_its_fixes_give() {
    let system = from_wheels();
    let patch = system.tool(&format!("generate {WITH}")).exits(0).stdout;
    for (old, new, words) in [
        ("CHECK 1", "CHECK 2", "altered"),
        ("+libcudart.so.12", "+/etc/shadow", "altered"),
        ("b/lib64", "b/../lib64", "altered"),
        (
            "fixes: link-names",
            "fixes: future link-names",
            "unknown fix `future`",
        ),
        ("# fixes: ", "# ", "names no fixes"),
    ] {
        assert!(patch.contains(old), "{old}");
        write(&system.path("bad.patch"), patch.replace(old, new));
        system
            .refuses("apply --patch bad.patch")
            .says("bad.patch")
            .says(words);
    }
    write(
        &system.path("saved.patch"),
        format!("\u{feff}Why.\n{patch}\n\n").replace('\n', "\r\n"),
    );
    system.tool("apply --patch saved.patch").exits(0);
    system
        .refuses("generate --with host-compiler")
        .says("apply --with host-compiler");
}

#[test]
fn only_what_was_added_is_removed() {
    let system = from_wheels();
    let (cuda, outside) = (system.path(CUDA), system.path("outside"));
    system.tool(&format!("apply {WITH}")).exits(0);
    write(&cuda.join("bin/nvcc.hdrfix/mine"), "mine");
    fs::remove_file(cuda.join("lib64")).unwrap();
    symlink(&outside, cuda.join("lib64")).unwrap();
    edit(&system.header("host_config.h"), "CHECK 1", "CHECK 0");
    system
        .refuses("revert")
        .says("host_config.h:1: ")
        .says("altered");
    edit(&system.header("host_config.h"), "CHECK 0", "CHECK 1");
    system.tool("revert").exits(0);
    assert!(cuda.join("bin/nvcc.hdrfix/mine").exists() && cuda.join("lib64").is_symlink());
    assert!(
        !cuda.join("bin/nvcc.hdrfix/bridge.specs").exists()
            && !cuda.join("lib/libcudart.so").is_symlink()
    );
}

#[test]
fn an_upgrade_of_some_files_is_mended_and_reverted() {
    for replaced in [
        "include/crt/math_functions.h",
        "include/crt/host_config.h",
        "bin/nvcc.profile",
    ] {
        let (system, fresh) = (from_wheels(), from_wheels());
        let upgrade = || {
            copy(
                &fresh.path(CUDA).join(replaced),
                &system.path(CUDA).join(replaced),
            )
        };
        system.tool("apply --with newer-gcc").exits(0);
        let fixed = snapshot(&system.path(CUDA));
        upgrade();
        system.tool("apply --with newer-gcc").exits(0);
        assert_eq!(snapshot(&system.path(CUDA)), fixed, "{replaced}");
        upgrade();
        system.tool("revert").exits(0);
        assert_eq!(
            snapshot(&system.path(CUDA)),
            snapshot(&fresh.path(CUDA)),
            "{replaced}"
        );
    }
}

#[test]
fn a_mistake_in_the_hooks_file_is_named_and_costs_no_specifier() {
    let system = from_wheels();
    system.tool("apply --dry-run --config absent.conf").exits(0);
    write(
        &system.path("hooks.conf"),
        "with newer-gcc\nwith newest-gcc\n",
    );
    system
        .tool("apply --config hooks.conf")
        .exits(2)
        .says("hooks.conf:2: ");
    assert_eq!(needs(&system), ["link-names"]);
}

#[test]
fn concurrent_runs_with_added_files_all_succeed() {
    let system = from_wheels();
    let (original, apply) = (snapshot(&system.path(CUDA)), format!("apply -q {WITH}"));
    let start = |verb| system.tool(verb).stdout(Stdio::null()).spawn().unwrap();
    let children: Vec<_> = [&*apply, "revert -q"]
        .repeat(8)
        .into_iter()
        .map(start)
        .collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    system.tool("revert").exits(0);
    assert_eq!(snapshot(&system.path(CUDA)), original);
}
