//! What each verb prints and exits with, in each state. The expected text is in `tests/snapshots`.
//!
//! After an intended change, run `UPDATE_SNAPSHOTS=1 cargo test` and read the diff.

use std::fs;

use crate::*;

const VERBS: [&str; 10] = [
    "check",
    "check --verbose",
    "apply --dry-run",
    "apply",
    "apply --quiet",
    "generate",
    "generate -o fix.patch",
    "revert --dry-run",
    "revert",
    "doctor",
];
const LIVE_VERBS: [&str; 2] = ["env", "exec -- /bin/true"];

/// With what differs from run to run left out. Other tests pin the text of a patch.
fn steady(text: &str, system: &System) -> String {
    let mut text = text.replace(system.root.to_str().unwrap(), "ROOT");
    if let Some(hash) = text
        .split_once("overlay-")
        .map(|(_, after)| after[..24].to_owned())
    {
        text = text.replace(&hash, "HASH");
    }
    match text.starts_with("# cuda-hdrfix patch") {
        true => format!("(a patch of {} lines)\n", text.lines().count()),
        false => text,
    }
}

fn transcript(set_up: fn(&System), verb: &str) -> String {
    let run = |options: &str| {
        let system = System::new();
        set_up(&system);
        let arguments = format!("{options} {verb}");
        let mut command = if LIVE_VERBS.contains(&verb) {
            system.live(&arguments)
        } else {
            system.tool(&arguments)
        };
        // This machine's own gcc must not count.
        (command.env("PATH", "/nonexistent").run(), system)
    };
    let ((plain, system), (json, other)) = (run(""), run("--json"));
    assert_eq!(plain.code, json.code, "{verb}");
    let mut document = json.json();
    for toolkit in document["toolkits"].as_array_mut().into_iter().flatten() {
        if let Some(patch) = toolkit["patch"].as_str() {
            toolkit["patch"] = steady(patch, &other).into();
        }
    }
    let marked = |mark: &str, text: &str| {
        steady(text, &system)
            .lines()
            .map(|line| format!("{mark} {line}").trim_end().to_owned() + "\n")
            .collect::<String>()
    };
    format!(
        "$ cuda-hdrfix {verb}\n{}{}exit {}\njson {}\n\n",
        marked("1|", &plain.stdout),
        marked("2|", &plain.stderr),
        plain.code.unwrap(),
        steady(&document.to_string(), &other),
    )
}

fn compare(state: &str, set_up: fn(&System)) {
    let actual: String = VERBS
        .iter()
        .chain(&LIVE_VERBS)
        .map(|verb| transcript(set_up, verb))
        .collect();
    let path = project(&format!("tests/snapshots/{state}.txt"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        write(&path, &actual);
    }
    let expected = text(&path);
    let diff = similar::TextDiff::from_lines(&expected, &actual);
    assert!(
        expected == actual,
        "{}",
        diff.unified_diff().context_radius(2)
    );
}

macro_rules! states {
    ($($state:ident: $set_up:expr;)*) => {
        $(#[test] fn $state() { compare(stringify!($state), $set_up); })*
    };
}

states! {
    compatible: |system| system.use_glibc(36);
    mismatched: |system| system.use_glibc(41);
    patched: |system| drop(system.tool("apply").exits(0));
    incomplete: |system| {
        system.use_glibc(36);
        edit(&system.header(H), "cospi(double x);", "cospi(double x) noexcept;");
    };
    damaged: |system| {
        system.use_glibc(36);
        edit(&system.header(H), "pi(double x);", "pi(double x) noexcept noexcept;");
    };
    edited_since: |system| {
        system.tool("apply").exits(0);
        edit(&system.header(H), "A miniature", "My miniature");
    };
    masked: |system| {
        system.use_glibc(41);
        system.add_toolkit("usr/include");
        fs::remove_dir_all(system.include()).unwrap();
        std::os::unix::fs::symlink("../../include", system.include()).unwrap();
    };
    unreadable: |system| write(&system.header(HPP), "");
    no_libc: |system| fs::remove_dir_all(system.path("usr/include")).unwrap();
    no_toolkit: |system| fs::remove_dir_all(system.path("usr/local")).unwrap();
    gcc_too_new: |system| {
        system.use_glibc(41);
        write(&system.path("usr/bin/gcc-15"), "");
        std::os::unix::fs::symlink("gcc-15", system.path("usr/bin/gcc")).unwrap();
    };
    several: |system| {
        system.use_glibc(41);
        system.tool("apply").exits(0);
        system.add_toolkit("opt/cuda/include");
    };
}
