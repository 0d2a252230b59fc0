use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::*;

#[test]
fn check_reports_both_declarations_and_the_next_command() {
    let system = System::new();
    let before = snapshot(&system.root);
    let ran = system
        .tool("check")
        .exits(1)
        .says("CUDA 12.8")
        .says("glibc 2.43");
    let ran = ran
        .says("mathcalls.h:8\n")
        .says("math_functions.h:23\n")
        .says("cuda-hdrfix apply --root");
    assert!(ran.stderr.is_empty() && !ran.stdout.contains('\x1b'));
    system.tool("check --color always").exits(1).says("\x1b[");
    assert_eq!(snapshot(&system.root), before);
}

#[test]
fn json_has_the_documented_keys() {
    let system = System::new();
    let toolkit = system.tool("check --json").exits(1).toolkit();
    assert_eq!(toolkit["include_dir"], json!(system.include()));
    assert_eq!(toolkit["cuda_version"], "12.8");
    assert_eq!(
        toolkit["libc"],
        json!({"header": system.path("usr/include/math.h"), "version": "2.43"})
    );
    assert_eq!(
        (&toolkit["state"], &toolkit["changed"]),
        (&json!("mismatched"), &json!(false))
    );
    let cospi = &toolkit["mismatches"][0];
    assert_eq!(cospi["function"], "cospi");
    assert_eq!(
        cospi["libc"],
        json!({"file": system.path(MATHCALLS), "line": 8})
    );
    let site = |name, line| json!({"file": system.header(name), "line": line});
    assert_eq!(
        cospi["sites"],
        json!([site(H, 23), site(H, 58), site(HPP, 18)])
    );

    for (verb, state, changed) in [
        ("apply", "patched", true),
        ("apply", "patched", false),
        ("check", "patched", false),
        ("revert", "unpatched", true),
        ("revert", "unpatched", false),
    ] {
        let toolkit = system.tool(verb).arg("--json").exits(0).toolkit();
        assert_eq!(
            (&toolkit["state"], &toolkit["changed"]),
            (&json!(state), &json!(changed)),
            "{verb}"
        );
    }
}

#[test]
fn apply_is_idempotent_and_revert_needs_no_libc() {
    let system = System::new();
    let original = system.headers();
    system.tool("apply").exits(0).says("cuda-hdrfix revert");
    let patched = system.headers();
    assert_ne!(patched, original);
    system.tool("apply").exits(0);
    assert_eq!(system.headers(), patched);

    fs::remove_dir_all(system.path("usr/include")).unwrap();
    system.tool("revert").exits(0).says("reverted");
    system.tool("revert").exits(0).says("nothing to revert");
    assert_eq!(system.headers(), original);
}

#[test]
fn patching_glibc_by_glibc_equals_patching_at_once() {
    let (stepwise, at_once) = (System::new(), System::new());
    at_once.tool("apply").exits(0);
    for (minor, functions) in [(36, 0), (41, 4), (43, 2), (41, 0), (36, 0)] {
        stepwise.use_glibc(minor);
        assert_eq!(
            stepwise.tool("apply --json").exits(0).functions().len(),
            functions,
            "2.{minor}"
        );
    }
    assert_eq!(stepwise.headers(), at_once.headers());
}

#[test]
fn quiet_speaks_only_of_a_change() {
    let system = System::new();
    for verb in ["apply", "revert"] {
        assert_eq!(
            system
                .tool(verb)
                .arg("--quiet")
                .exits(0)
                .output()
                .lines()
                .count(),
            1
        );
        assert_eq!(system.tool(verb).arg("--quiet").exits(0).output(), "");
    }
    system.tool("check --quiet").exits(1).says("cospi");
    system.use_glibc(36);
    assert_eq!(system.tool("check --quiet").exits(0).output(), "");
}

#[test]
fn headers_as_people_save_them_give_the_same_result() {
    type Variation = fn(String) -> Vec<u8>;
    let variations: [Variation; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| [b"/* caf\xe9 \r */\n", text.as_bytes()].concat(),
        |text| text.trim_end().into(),
    ];
    for variation in variations {
        let system = System::new();
        for path in [system.header(H), system.header(HPP), system.path(MATHCALLS)] {
            write(&path, variation(text(&path)));
        }
        let original = system.headers();
        system.tool("generate -o fix.patch").exits(0);
        assert_eq!(system.tool("apply --json").exits(0).functions(), ALL_SIX);
        let patched = system.headers();
        system.tool("check").exits(0);
        system.tool("revert").exits(0);
        assert_eq!(system.headers(), original);
        system.tool("apply --patch fix.patch").exits(0);
        assert_eq!(system.headers(), patched);
    }
}

#[test]
fn printed_commands_work_whatever_the_path() {
    for name in [&b"two words"[..], b"caf\xe9", b"it's $(touch x)\x1b[2J"] {
        let system = System::named(OsStr::from_bytes(name));
        let report = system.tool("check").exits(1).stdout;
        assert!(!report.contains('\x1b'));
        let binary = binary();
        let path = binary.parent().unwrap();
        isolated("/bin/bash")
            .args(["-c", report.lines().last().unwrap()])
            .env("PATH", path)
            .exits(0);
        assert_eq!(
            system.tool("check --json").exits(0).toolkit()["state"],
            "patched"
        );
    }
}

#[test]
fn format_1_stays_readable() {
    let frozen = project("testdata/format-1");
    for arguments in ["revert", "revert --patch fix.patch"] {
        let copied = scratch_in(&std::env::temp_dir());
        copy(&frozen, copied.path());
        tool(arguments)
            .args(["--cuda", "."])
            .current_dir(&copied)
            .exits(0);
        isolated("sha256sum")
            .args(["-c", "original.sha256"])
            .current_dir(&copied)
            .exits(0);
        tool("apply --patch fix.patch --cuda .")
            .current_dir(&copied)
            .exits(0);
        assert_eq!(snapshot(copied.path()), snapshot(&frozen));
    }
}

#[test]
fn a_closed_pipe_is_no_failure_but_a_full_disk_is() {
    let system = System::new();
    for (arguments, code) in [
        ("check", 1),
        ("check --json", 1),
        ("apply --dry-run -q", 0),
        ("generate -q", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(system.tool(arguments).stdout(writer).exits(code).stderr, "");
        system
            .tool(arguments)
            .stdout(fs::File::create("/dev/full").unwrap())
            .exits(2)
            .says("No space left");
    }
}

#[test]
fn the_readme_shows_what_the_demo_prints() {
    let readme = text(&project("README.md"));
    let (_, demo) = readme.rsplit_once("$ cuda-hdrfix ").unwrap();
    let (arguments, shown) = demo.split_once("```").unwrap().0.split_once('\n').unwrap();
    let ran = tool(arguments).current_dir(project("")).exits(0);
    let printed = ran
        .output()
        .replace(project("").canonicalize().unwrap().to_str().unwrap(), "…");
    for line in shown.lines().filter(|line| *line != "…") {
        assert!(
            printed.lines().any(|printed| printed == line),
            "{line}\nis not in\n{printed}"
        );
    }
}

#[test]
fn a_header_at_the_size_limit_is_patched_and_reverted() {
    let system = System::new();
    let header = text(&system.header(H));
    write(
        &system.header(H),
        " ".repeat((8 << 20) - header.len()) + &header,
    );
    let original = system.headers();
    system.tool("apply").exits(0);
    system.tool("check").exits(0);
    system.tool("revert").exits(0);
    assert_eq!(system.headers(), original);
}

#[test]
fn check_takes_twelve_lines_for_one_toolkit_and_one_each_for_several() {
    let system = System::new();
    edit(
        &system.header(H),
        "cospi(double x);",
        "cospi(double x) noexcept;",
    );
    let lines = |arguments| system.tool(arguments).exits(1).output().lines().count();
    assert!(lines("check") <= 12 && lines("check --verbose") > 48);
    for place in ["opt/cuda", "opt/cuda-11", "usr/lib/cuda"] {
        system.add_toolkit(&format!("{place}/include"));
    }
    assert_eq!(lines("check"), 4 + 1 + 2);
    let report = system
        .tool("check")
        .exits(1)
        .says("4 toolkits: 4 mismatched")
        .stdout;
    let mut shell = isolated("/bin/sh");
    shell.args(["-c", report.lines().last().unwrap()]);
    shell
        .env("PATH", binary().parent().unwrap())
        .exits(0)
        .says("4 toolkits: 4 patched");
}
