//! The command around the rules. Each rule's own samples are in its file.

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
fn a_pytorch_without_cuda_is_not_taken_for_a_missing_nvcc() {
    let system = System::new();
    script(&system.path("venv/bin/python"), "exit 1");
    write(&system.path("venv/pyvenv.cfg"), "");
    let own = system.path("venv/lib/python3.12/site-packages/torch");
    for (cuda, shown, id) in [
        ("None", own.clone(), "mixed-toolkits"),
        ("'12.8'", own.clone(), "nvcc-not-found"),
        ("None", "/another/machine/torch".into(), "nvcc-not-found"),
    ] {
        write(
            &own.join("version.py"),
            format!("cuda: Optional[str] = {cuda}\n"),
        );
        let log = format!(
            "  File \"{}/utils/cpp_extension.py\", line 9\nOSError: CUDA_HOME environment variable is not set.\n",
            shown.display()
        );
        write(&system.path("log"), log);
        let ran = tool("explain --json")
            .arg(system.path("log"))
            .env("PATH", system.path("venv/bin"))
            .exits(1)
            .says("built without CUDA");
        assert_eq!(ran.finding_ids(), [id]);
    }
}

#[test]
fn recognising_nothing_is_said_plainly() {
    for log in ["", "a.c:1:1: error: expected ';'\n"] {
        assert_eq!(
            explain(log, "").says("found no known CUDA failure").code,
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
        let ran = explain(log, arguments).says("$(x)/lib/a.o is from");
        assert!(!ran.stdout.contains(|character: char| character != '\n'
            && character.is_control()
            || character == '\u{202e}'));
    }
}

#[test]
fn with_no_finding_it_shows_the_first_real_error() {
    let log = "error: subprocess-exited-with-error\ncc -Werror a.c\na.c:3:1: error: expected ';'\nmake: *** [a] Error 1\n";
    explain(log, "")
        .says(" 3 | a.c:3:1: error: expected ';'")
        .says("cuda-hdrfix doctor");
    assert_eq!(explain(log, "--json").json()["first_error"]["line"], 3);
}

#[test]
fn two_causes_are_both_named() {
    let log = "/usr/include/c++/15/type_traits(555): error: identifier \"__is_pointer\" is undefined\n\
        /usr/include/bits/mathcalls.h(79): error: exception specification is incompatible with that of previous function \"cospi\" (declared at line 9 of /opt/cuda/include/crt/math_functions.h)\n\
        CMake Error at CMakeLists.txt:2 (project)\n";
    let ran = explain(log, "--json");
    assert_eq!(
        ran.finding_ids(),
        ["unsupported-host-compiler", "noexcept-mismatch"]
    );
}

#[test]
fn a_translated_or_compressed_log_gets_a_next_step() {
    explain(
        "/usr/bin/ld: a.o: nicht definierter Verweis auf »cudaFree«\n",
        "",
    )
    .says("LC_ALL=C");
    let folder = scratch_in(&std::env::temp_dir());
    write(&folder.path().join("a log"), NEWER);
    isolated("gzip").arg("a log").current_dir(&folder).exits(0);
    let ran = tool("explain")
        .arg("a log.gz")
        .current_dir(&folder)
        .exits(2);
    ran.says("gzip -dc 'a log.gz' | cuda-hdrfix explain");
}

#[test]
fn the_log_that_a_builder_names_is_read_too() {
    let folder = scratch_in(&std::env::temp_dir());
    let named = folder.path().join("a build/meson-log.txt");
    let log = format!(
        "meson.build:1:0: ERROR: Compiler nvcc can not compile programs.\nA full log can be found at {}\n",
        named.display()
    );
    explain(&log, "").says("Get that file, and run: cuda-hdrfix explain meson-log.txt");
    write(&named, format!("\n{NEWER}"));
    let finding = &explain(&log, "--json").json()["findings"][0];
    assert_eq!(
        (
            &finding["evidence"][0]["file"],
            &finding["evidence"][0]["line"]
        ),
        (&json!(named), &json!(2))
    );
    assert_eq!(finding["certainty"], "likely");
}

#[test]
fn advice_names_this_distributions_package() {
    let system = System::new();
    let log = system.path("log");
    for (id, failure, command) in [
        (
            "fedora",
            "a.cu:1:1: fatal error: cufft.h: No such file",
            "dnf install libcufft-devel-12-8",
        ),
        (
            "ubuntu",
            "a.cu:1:1: fatal error: cufft.h: No such file",
            "apt install libcufft-dev-12-8",
        ),
        (
            "opensuse",
            "gcc-13: fatal error: cannot execute 'cc1plus'",
            "zypper install gcc13-c++",
        ),
        (
            "arch",
            "make: nvcc: No such file or directory",
            "pacman -S cuda",
        ),
    ] {
        write(&system.path("etc/os-release"), format!("ID={id}"));
        write(&log, failure);
        system.tool("explain log").exits(1).says(command);
    }
}

fn run_build(options: &str, commands: &str) -> Command {
    let mut command = tool(&format!("explain {options} -- sh -c"));
    command.arg(commands);
    command
}

#[test]
fn a_build_that_it_runs_keeps_its_output_and_its_status() {
    let failing = format!("echo $LANGUAGE; printf %s \"{NEWER}\" >&2; printf end; exit 7");
    let ran = run_build("", &failing).env("LANGUAGE", "de").exits(7);
    assert_eq!(ran.stdout, "C\nend");
    assert!(ran.stderr.starts_with(NEWER) && ran.stderr.contains("error[mixed-toolkits]"));
    assert_eq!(
        run_build("--json", &failing).exits(7).finding_ids(),
        ["mixed-toolkits"]
    );
    assert_eq!(
        run_build("", &failing.replace("exit 7", "exit 0"))
            .exits(0)
            .stderr,
        NEWER
    );
    run_build("", "echo nvcc -c a.cu; kill -9 $$")
        .exits(137)
        .says("out-of-memory");
    tool("explain -- absent-program")
        .exits(2)
        .says("cannot run this command");
    tool("explain -- /absent/nvcc a.cu")
        .exits(2)
        .says("nvcc-not-found");
}

#[test]
fn output_arrives_while_the_build_runs_and_a_signal_reaches_it() {
    use std::io::{BufRead, BufReader};
    let mut command = run_build(
        "",
        "trap 'echo ended; exit 3' TERM; echo started; while :; do sleep 0.1; done",
    );
    let mut child = command
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "started");
    isolated("sh")
        .args(["-c", &format!("kill {}", child.id())])
        .exits(0);
    assert_eq!(lines.next().unwrap().unwrap(), "ended");
    assert!(!child.wait().unwrap().success());
}

#[test]
fn the_end_of_a_large_pipe_is_not_lost() {
    let folder = scratch_in(&std::env::temp_dir());
    let source = format!(
        "#define _GNU_SOURCE\n#include <fcntl.h>\n#include <string.h>\n#include <unistd.h>\nchar text[900000];\n\
        int main(void) {{ fcntl(2, F_SETPIPE_SZ, 1 << 20); memset(text, '\\n', sizeof text); strcpy(text + 899000, {NEWER:?}); return write(2, text, strlen(text)) > 0; }}"
    );
    write(&folder.path().join("loud.c"), source);
    isolated("cc").arg("loud.c").current_dir(&folder).exits(0);
    assert_eq!(
        tool("explain --json -- ./a.out")
            .current_dir(&folder)
            .exits(1)
            .finding_ids(),
        ["mixed-toolkits"]
    );
}

#[test]
fn a_configure_scripts_log_is_read_or_asked_for() {
    let folder = scratch_in(&std::env::temp_dir());
    let log = format!(
        "checking whether nvcc works... no\nconfigure: error: in `{}':\nconfigure: error: nvcc does not work\nSee `config.log' for more details\n",
        folder.path().display()
    );
    explain(&log, "").says("cuda-hdrfix explain config.log");
    write(&folder.path().join("config.log"), NEWER);
    assert_eq!(explain(&log, "--json").finding_ids(), ["mixed-toolkits"]);
}

#[test]
fn each_log_that_vcpkg_lists_for_a_port_is_read() {
    let folder = scratch_in(&std::env::temp_dir());
    let [out, err] = ["out", "err"].map(|stream| {
        let name = format!("buildtrees/blur/build-x64-linux-dbg-{stream}.log");
        folder.path().join(name)
    });
    write(&out, "[1/2] Linking\n");
    write(&err, NEWER);
    let log = format!(
        "Command failed: make\nSee logs for more information:\n  {}\n  {}\n",
        out.display(),
        err.display()
    );
    assert_eq!(explain(&log, "--json").finding_ids(), ["mixed-toolkits"]);
}
