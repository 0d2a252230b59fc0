//! The cases that ask this machine, on miniature toolkits.

use crate::*;

/// CUDA 12.8, beside a CUDA 11.5 in `old` and a 13.0 in `new`. Each has a name, a header, an option
/// and an architecture of its own.
fn three_toolkits() -> System {
    let system = System::new();
    system.use_glibc(36);
    for (prefix, number) in [("old", "11050"), ("new", "13000")] {
        let include = system.add_toolkit(&format!("{prefix}/include"));
        edit(&include.join("cuda_runtime_api.h"), "12080", number);
    }
    for (prefix, word, gpu) in [("old", "Old", 35), (CUDA, "Own", 80), ("new", "New", 130)] {
        let prefix = system.path(prefix);
        let declarations = format!("int cuda{word}();\n/* not cudaOld, nor cudaNew */\n");
        write(&prefix.join("include/cuda.h"), declarations);
        write(&prefix.join(format!("include/cub/{word}.cuh")), "");
        script(
            &prefix.join("bin/nvcc"),
            &format!("echo '--{word} (-{word})'; echo compute_{gpu}"),
        );
    }
    system
}

fn explain(system: &System, log: &str) -> Ran {
    write(&system.path("log"), log);
    let mut command = tool("explain --json --sysroot");
    command.arg(&system.root);
    for other in [CUDA, "old", "new"] {
        command.arg("--cuda").arg(system.path(other));
    }
    command.arg(system.path("log")).run()
}

#[test]
fn what_only_another_toolkit_has_leads_to_that_one() {
    let system = three_toolkits();
    for (log, id, other) in [
        (
            "a.cu(1): error: identifier \"cudaNew\" is undefined",
            "toolkit-too-old",
            "new",
        ),
        (
            "a.cu(1): error: identifier \"cudaOld\" is undefined",
            "toolkit-too-new",
            "old",
        ),
        (
            "a.cu:1:1: fatal error: cub/New.cuh: No such file",
            "toolkit-too-old",
            "new",
        ),
        (
            "a.cu:1:1: fatal error: cub/Old.cuh: No such file",
            "toolkit-too-new",
            "old",
        ),
        (
            "nvcc fatal : Unknown option '--New'",
            "toolkit-too-old",
            "new",
        ),
        (
            "nvcc fatal : Unsupported gpu architecture 'compute_130'",
            "unsupported-gpu-arch",
            "new",
        ),
        (
            "nvcc fatal : Unsupported gpu architecture 'compute_35'",
            "unsupported-gpu-arch",
            "old",
        ),
    ] {
        let ran = explain(&system, log);
        assert_eq!(ran.finding_ids(), [id], "{log}");
        assert_eq!(ran.json()["findings"][0]["certainty"], "certain");
        ran.says(format!("CUDA_HOME={} ", system.path(other).display()));
    }
}

#[test]
fn the_machine_outranks_what_the_rules_remember() {
    let system = three_toolkits();
    for (log, ids) in [
        (
            "m.cpp:1:9: error: 'cudaOwn' was not declared in this scope",
            &["missing-include"][..],
        ),
        (
            "m.cpp:1:9: error: 'cudaTypo' was not declared in this scope",
            &[],
        ),
        (
            "a.cu(1): error: class \"cudaDeviceProp\" has no member \"clockRate\"",
            &[],
        ),
        (
            "nvcc fatal : Unknown option '--compress-mode=size'",
            &["bad-nvcc-option"],
        ),
    ] {
        assert_eq!(explain(&system, log).finding_ids(), ids, "{log}");
    }
}
