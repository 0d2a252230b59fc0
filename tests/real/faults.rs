//! Faults injected into the release binary with strace and mounts.

use std::fs;
use std::process::{Command, Stdio};

use crate::*;

const WRITING_CALLS: [&str; 9] = [
    "mkdir",
    "symlink",
    "rename",
    "write",
    "fchmod",
    "fsync",
    "renameat",
    "renameat2",
    "unlink",
];
/// As on NFS.
const NO_EXCHANGE: &str = "renameat2:error=EINVAL";

/// `injections` are in strace's syntax. Only calls that it traces can be tampered with.
fn under_strace(bench: &Bench, verb: &str, injections: &[&str]) -> Command {
    let tool = bench.tool("2.43", verb);
    let mut command = isolated("strace");
    command
        .arg("-o")
        .arg(bench.work.join("trace"))
        .arg(format!("--trace={}", WRITING_CALLS.join(",")));
    command.args(
        injections
            .iter()
            .map(|injection| format!("--inject={injection}")),
    );
    command
        .arg(tool.get_program())
        .args(tool.get_args())
        .arg("--json");
    command
}

struct Journey {
    bench: Bench,
    verb: &'static str,
    from: Snapshot,
    to: Snapshot,
}

impl Journey {
    fn both() -> [Self; 2] {
        ["apply", "revert"].map(|verb| {
            let bench = Bench::new("12.8");
            if verb == "revert" {
                bench.tool("2.43", "apply").exits(0);
            }
            let from = bench.headers();
            bench.tool("2.43", verb).exits(0);
            Self {
                to: bench.headers(),
                from,
                bench,
                verb,
            }
        })
    }

    fn rewind(&self) {
        for name in [H, HPP] {
            write(
                &self.bench.crt.join(name),
                &self.from.0[std::path::Path::new(name)],
            );
        }
    }

    /// Runs the verb once for each writing call that it makes, with `fault` injected into that call.
    fn with_each_call(&self, fault: &str, check: impl Fn(&Ran, &str)) {
        for base in [&[][..], &[NO_EXCHANGE]] {
            self.rewind();
            under_strace(&self.bench, self.verb, base).exits(0);
            assert_eq!(self.bench.headers(), self.to);
            let trace = text(&self.bench.work.join("trace"));
            assert!(trace.contains("fsync(") && trace.contains("renameat2("));
            for call in WRITING_CALLS
                .into_iter()
                .filter(|call| base.is_empty() || *call != "renameat2")
            {
                let is_this_call = |line: &&str| {
                    line.starts_with(&format!("{call}(")) && !line.starts_with("write(1,")
                };
                for nth in 1..=trace.lines().filter(is_this_call).count() {
                    self.rewind();
                    let injection = format!("{call}:{fault}:when={nth}");
                    check(
                        &under_strace(
                            &self.bench,
                            self.verb,
                            &[base, &[injection.as_str()]].concat(),
                        )
                        .run(),
                        &injection,
                    );
                    self.bench.tool("2.43", self.verb).exits(0);
                    assert_eq!(self.bench.headers(), self.to, "{injection}");
                }
            }
        }
    }
}

#[test]
fn a_kill_at_any_call_leaves_whole_headers_and_the_next_run_finishes() {
    for journey in Journey::both() {
        journey.with_each_call("signal=KILL", |ran, injection| {
            assert_eq!(ran.code, None, "{injection}");
            let now = journey.bench.headers();
            for (name, before) in &journey.from.0 {
                assert!(
                    now.0[name] == *before || now.0[name] == journey.to.0[name],
                    "{injection}"
                );
            }
        });
    }
}

#[test]
fn an_error_at_any_call_changes_both_headers_or_neither() {
    for journey in Journey::both() {
        journey.with_each_call("error=ENOSPC", |ran, injection| {
            let mut now = journey.bench.headers();
            if ran.code == Some(0) {
                // Only the clearing up failed.
                now.0.retain(|name, _| journey.to.0.contains_key(name));
                assert!(
                    now == journey.to
                        && !injection.starts_with("write")
                        && !injection.starts_with("rename"),
                    "{injection}"
                );
            } else {
                assert_eq!((ran.code, &now), (Some(2), &journey.from), "{injection}");
                assert!(
                    ran.stderr.contains("No space left"),
                    "{injection}: {}",
                    ran.stderr
                );
            }
        });
    }
}

#[test]
fn a_header_that_changes_at_the_last_moment_is_not_overwritten() {
    for (call, name) in [("fsync", H), ("renameat2", H), ("renameat2", HPP)] {
        let bench = Bench::new("12.8");
        let mut expected = bench.headers();
        let mut apply = under_strace(&bench, "apply", &[&format!("{call}:delay_enter=3s:when=1")]);
        let child = apply
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // strace writes a call's name as the call begins, which is where it is held.
        while !fs::read_to_string(bench.work.join("trace"))
            .is_ok_and(|trace| trace.contains(&format!("{call}(")))
        {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        write(&bench.crt.join(name), "from an upgrade");
        expected.0.insert(name.into(), b"from an upgrade".into());

        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), bench.headers()),
            (Some(2), expected),
            "{call}"
        );
        assert!(String::from_utf8_lossy(&output.stderr).contains("changed this header meanwhile"));
    }
}

#[test]
fn a_full_or_read_only_file_system_changes_nothing() {
    // The small disk has room to stage the first header, but not the second.
    let full = "dd if=/dev/zero of=disk/filler 2>/dev/null || truncate -s -260K disk/filler";
    for (hinder, cause) in [
        (full, "math_functions.hpp: cannot write: No space left"),
        ("mount -o remount,ro disk", "Read-only file system"),
    ] {
        let bench = Bench::new("12.8");
        let steps = format!(
            "mkdir disk; mount -t tmpfs -o size=4m none disk; cp -r {crt} disk; {hinder}
            cuda-hdrfix apply --cuda disk --sysroot {} || status=$?; diff -r {crt} disk/crt; exit $status",
            sysroot("2.43").display(),
            crt = bench.crt.display(),
        );
        bench
            .shell("unshare --mount sh -ec \"$0\"")
            .arg(steps)
            .exits(2)
            .says(cause);
    }
}

#[test]
fn reading_commands_make_no_writing_call() {
    let bench = Bench::new("12.8");
    for verb in ["check", "apply --dry-run", "revert --dry-run", "generate"] {
        let tool = bench.tool("2.43", verb);
        let trace = isolated("strace")
            .args(["-f", "--trace=%file"])
            .arg(tool.get_program())
            .args(tool.get_args())
            .run()
            .says(H)
            .stderr;
        for sign in [
            "O_CREAT",
            "O_WRONLY",
            "O_RDWR",
            "O_TMPFILE",
            "mkdir",
            "rename",
            "unlink",
        ] {
            assert!(!trace.contains(sign), "{verb}: {sign}");
        }
        assert_eq!(trace.matches("execve(").count(), 1);
    }
}

#[test]
fn bad_input_is_refused_within_200_megabytes() {
    let bench = Bench::new("12.8");
    for (name, bytes, cause) in bad_headers() {
        write(&bench.crt.join(HPP), bytes);
        let tool = bench.tool("2.43", "apply");
        let ran = isolated("time")
            .args(["-f", "%M"])
            .arg(tool.get_program())
            .args(tool.get_args())
            .exits(2)
            .says(HPP)
            .says(cause);
        let kibibytes: u32 = ran.stderr.lines().last().unwrap().parse().unwrap();
        assert!(kibibytes < 195_000, "{name}: {kibibytes} KiB");
    }
}

#[test]
fn extended_attributes_and_access_lists_survive() {
    let bench = Bench::new("12.8");
    write(&bench.crt.join(H), text(&bench.crt.join(H)));
    let in_crt = |commands: &str| {
        bench
            .shell(commands)
            .current_dir(&bench.crt)
            .exits(0)
            .stdout
    };
    in_crt(&format!(
        "setfattr -n user.origin -v vendor {H}; setfacl -m u:{NOBODY}:rw {H}; setfacl -d -m u:1:r ."
    ));
    let list = format!("getfattr -d -m - {H} {HPP}; stat -c %a {H} {HPP}");
    let before = in_crt(&list);
    assert!(before.contains("user.origin") && before.contains("posix_acl_access"));
    for verb in ["apply", "revert"] {
        bench.tool("2.43", verb).exits(0);
        assert_eq!(in_crt(&list), before, "{verb}");
    }
}

/// Every kind of change at once: three headers, the profile, added files in a new folder, and links.
#[test]
fn a_fault_among_added_files_leaves_what_apply_completes_and_revert_undoes() {
    let bench = Bench::new("13.0");
    let apply = "apply --with newer-gcc,link-names";
    let state = || {
        let list = "find . -path ./include/cccl -prune -o -printf '%p %y %l %s\\n' | grep -v ' d ' | sort; ls bin";
        bench.shell(list).current_dir(&bench.cuda).exits(0).stdout
    };
    let original = state();
    bench.tool("2.43", apply).exits(0);
    let fixed = state();
    bench.tool("2.43", "revert").exits(0);

    for (verb, from, start) in [(apply, &original, "revert"), ("revert", &fixed, apply)] {
        bench.tool("2.43", start).exits(0);
        under_strace(&bench, verb, &[]).exits(0);
        let trace = text(&bench.work.join("trace"));
        let calls = trace
            .lines()
            .filter(|line| !line.starts_with("write(1,"))
            .filter_map(|line| Some(line.split_once('(')?.0));
        let mut counts = std::collections::BTreeMap::new();
        for call in calls {
            let nth = counts
                .entry(call)
                .and_modify(|count| *count += 1)
                .or_insert(1);
            for (fault, next, expected) in [
                ("signal=KILL", apply, &fixed),
                ("signal=KILL", "revert", &original),
                ("error=ENOSPC", "revert", &original),
            ] {
                bench.tool("2.43", start).exits(0);
                let injection = format!("{call}:{fault}:when={nth}");
                if under_strace(&bench, verb, &[&injection]).run().code == Some(2) {
                    assert_eq!(state(), *from, "{verb} {injection}");
                }
                // A profile must never name a spec file that is not there.
                let names_specs = text(&bench.cuda.join("bin/nvcc.profile")).contains("specs");
                assert!(
                    !names_specs || bench.cuda.join("bin/nvcc.hdrfix/bridge.specs").exists(),
                    "{verb} {injection}"
                );
                bench.tool("2.43", next).exits(0);
                assert_eq!(state(), *expected, "{verb} {injection}, then {next}");
            }
        }
        assert!(counts.len() >= 5, "{counts:?}");
    }
}
