//! The command around the rules. Each rule's own samples stand beside it.

use std::fs::File;

use serde_json::json;

use crate::*;

const NEWER: &str = "nvlink fatal   : Input file 'a.o' newer than toolkit (129 vs 128)\n";

fn explain(log: impl AsRef<[u8]>, arguments: &str) -> Ran {
    let folder = scratch_in(&std::env::temp_dir());
    let path = folder.path().join("build.log");
    write(&path, log);
    let named = tool("explain")
        .arg(&path)
        .args(arguments.split_whitespace())
        .run();
    let piped = tool("explain")
        .args(arguments.split_whitespace())
        .stdin(File::open(&path).unwrap())
        .run();
    assert_eq!((named.code, &named.stdout), (piped.code, &piped.stdout));
    named
}

#[test]
fn repeats_fold_and_separate_failures_do_not() {
    let log = format!(
        "make all\n{}ptxas fatal : Unresolved extern function '_Z1fv'\n",
        NEWER.repeat(500)
    );
    let ran = explain(log, "--json");
    assert_eq!(ran.code, Some(1));
    assert_eq!(
        ran.finding_ids(),
        ["mixed-toolkits", "unresolved-device-symbol"]
    );
    let findings = &ran.json()["findings"];
    assert_eq!(
        findings[0]["evidence"],
        json!([{"line": 2, "text": "nvlink fatal : Input file 'a.o' newer than toolkit (129 vs 128)"}])
    );
    assert_eq!(findings[0]["certainty"], "certain");
    assert_eq!(findings[1]["evidence"][0]["line"], 502);
    assert!(
        findings[1]["fixes"][0]
            .as_str()
            .unwrap()
            .ends_with("nvcc -rdc=true ...")
    );
}

#[test]
fn recognising_nothing_is_said_plainly() {
    for log in ["", "a.c:1:1: error: expected ';'\n"] {
        assert_eq!(
            explain(log, "")
                .says("recognised no known CUDA failure")
                .code,
            Some(0)
        );
        assert_eq!(explain(log, "--json").json()["findings"], json!([]));
    }
    tool("explain /absent.log").exits(2).says("/absent.log");
    tool("explain /").exits(2).says("help: ");
}

#[test]
fn junk_and_long_lines_hide_nothing() {
    let junk: Vec<u8> = (0..400_000u32)
        .map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8)
        .collect();
    let log = [
        &junk,
        &b"\n"[..],
        &[b'x'; 900_000],
        b" ",
        NEWER.as_bytes(),
        &junk,
    ]
    .concat();
    let ran = explain(log, "").says("a.o is from CUDA 12.9");
    assert!(ran.stdout.len() < 2_000);
}

#[test]
fn no_control_code_from_a_log_is_passed_on() {
    let log = "\x1b]0;title\x07\x1b[2Jnvlink fatal : Input file '/opt/cuda\x08\u{9b}\u{202e}$(x)/lib/a.o' newer than toolkit\x1b\n";
    for arguments in ["", "--json"] {
        let ran = explain(log, arguments).says("$(x)/bin':");
        assert!(!ran.stdout.contains(|character: char| character != '\n'
            && character.is_control()
            || character == '\u{202e}'));
    }
}
