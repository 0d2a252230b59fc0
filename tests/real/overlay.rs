//! `exec` and `env`, which must mend a build and otherwise change nothing in it.

use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::*;

/// A shell of a user who may not write to the toolkit, and whose compiler is on glibc 2.43.
fn as_user(bench: &Bench, commands: &str) -> Command {
    chown(&bench.work, Some(NOBODY), Some(NOBODY)).unwrap();
    let mut shell = bench.shell(commands);
    shell
        .uid(NOBODY)
        .gid(NOBODY)
        .env("HOME", bench.work.join("my home"))
        .env("TMPDIR", &bench.work);
    shell.env(
        "NVCC_APPEND_FLAGS",
        format!(
            "-Wno-deprecated-gpu-targets -ccbin {}",
            bench.host("2.43", "g++").display()
        ),
    );
    shell
}

#[test]
fn an_unprivileged_user_builds_a_cmake_project_through_the_overlay() {
    for release in sampled(["12.0", "12.4", "13.0", "12.8"], 2) {
        let bench = Bench::new(release);
        let original = bench.headers();
        copy(&project("testdata/project"), &bench.work.join("project"));
        as_user(&bench, "nvcc -c k.cu || exit 1")
            .exits(1)
            .says("exception specification");
        as_user(&bench, "cuda-hdrfix apply")
            .exits(2)
            .says("sudo ")
            .says("--ccbin")
            .says("cuda-hdrfix exec");
        as_user(&bench, "cmake -S project -B broken || exit 1").exits(1);
        let build = format!(
            "export LIBRARY_PATH={}/lib
            cuda-hdrfix exec -- cmake -S project -B build
            cuda-hdrfix exec -- cmake --build build; build/app",
            bench.cuda.display()
        );
        let ran = as_user(&bench, &build)
            .exits(0)
            .says("total 45, halves 2.5");
        assert!(
            !ran.stderr
                .lines()
                .any(|line| !line.starts_with("nvlink warning")),
            "{}",
            ran.stderr
        );
        assert_eq!(bench.headers(), original);
    }
}

#[test]
fn a_compiler_on_an_older_glibc_still_works() {
    for release in ["12.8", "13.0"] {
        let bench = Bench::new(release);
        let include = bench.crt.parent().unwrap().display();
        let commands = format!(
            "eval \"$(cuda-hdrfix env)\"; unset NVCC_APPEND_FLAGS
            for host in 2.36/g++ 2.36/clang++ 2.41/g++; do for own in -DNONE -I{include} -isystem={include}; do
                nvcc -Wno-deprecated-gpu-targets -ccbin $host $own -c k.cu
            done; done"
        );
        assert_eq!(as_user(&bench, &commands).exits(0).output(), "");
    }
}

#[test]
fn a_projects_own_headers_win_exactly_as_without_the_tool() {
    let names = [
        "thrust/version.h",
        "cub/version.cuh",
        "cuda/std/version",
        "nv/target",
        "cuda_fp16.h",
        "vector_types.h",
        "cuda_runtime.h",
    ];
    for release in ["12.8", "13.0"] {
        let bench = Bench::new(release);
        for name in names {
            write(
                &bench.work.join("vendor").join(name),
                format!("vendored {name}\n"),
            );
        }
        write(
            &bench.work.join("v.cu"),
            names.map(|name| format!("#include <{name}>\n")).concat(),
        );
        for option in ["-I", "-isystem "] {
            let [plain, overlaid] = ["", "cuda-hdrfix exec --"].map(|prefix| {
                let list = format!("{prefix} nvcc -E {option}vendor v.cu >v.ii; grep -n ^vendored v.ii | cut -d: -f2");
                as_user(&bench, &list).exits(0).stdout
            });
            assert_eq!(overlaid, plain, "{release} {option}");
            assert!(option != "-I" || plain.contains("vendored thrust"));
        }
    }
}

#[test]
fn a_projects_own_runtime_header_can_wrap_the_real_one() {
    let bench = Bench::new("12.8");
    let wrapper = "#pragma once\n#define CUDA_API_PER_THREAD_DEFAULT_STREAM\n#include_next <cuda_runtime.h>\nconst cudaError_t mine = cudaSuccess;\n";
    write(&bench.work.join("own/cuda_runtime.h"), wrapper);
    write(
        &bench.work.join("own.cu"),
        "int main() { return cudaStreamSynchronize(0) + mine; }\n",
    );
    let commands =
        "cuda-hdrfix exec -- nvcc -Iown -Xcompiler -Wall,-Wextra,-Werror -c own.cu; nm own.o";
    as_user(&bench, commands)
        .exits(0)
        .says("cudaStreamSynchronize_ptsz");
}

#[test]
fn another_nvcc_stops_and_the_reports_know_the_overlay() {
    let bench = Bench::new("12.8");
    let within =
        |commands: &str| as_user(&bench, &format!("eval \"$(cuda-hdrfix env)\"; {commands}"));
    within("cuda-hdrfix check --verify; cuda-hdrfix doctor")
        .exits(0)
        .says("overlaid")
        .says("verified");

    // 12.9 has the very same math headers.
    for other in ["12.9", "13.2"] {
        let switch = format!("PATH={}/bin:$PATH", cache("cuda").join(other).display());
        within(&format!("{switch}; nvcc -c k.cu"))
            .exits(1)
            .says("fixed headers of CUDA 12.8.93");
        within(&format!("{switch}; cuda-hdrfix check --verify --cuda nvcc"))
            .exits(1)
            .says("shadowed")
            .says("not verified");
        let doctor = within(&format!("{switch}; cuda-hdrfix doctor --json")).exits(1);
        assert_eq!(doctor.finding_ids()[0], "mixed-toolkits");
        let advice = doctor.json()["findings"][0]["commands"][0].clone();
        within(&format!(
            "{switch}; {}; nvcc -c k.cu",
            advice.as_str().unwrap()
        ))
        .exits(0);
    }
}

#[test]
fn exec_takes_the_toolkit_that_the_command_will_use() {
    let bench = Bench::new("12.8");
    let other = cache("cuda/13.0").canonicalize().unwrap();
    link_tree(
        &cache("cuda/13.0.wheels"),
        &bench.work.join("venv/lib/python3.12/site-packages"),
    );
    script(
        &bench.work.join("venv/bin/python3"),
        "venv/lib/*/*/nvidia/cu13/bin/nvcc -c k.cu",
    );
    write(
        &bench.work.join("Makefile"),
        "NVCC ?= $(CUDA_HOME)/bin/nvcc\nall:\n\t$(NVCC) -c k.cu\n",
    );
    write(
        &bench.work.join("built/CMakeCache.txt"),
        format!(
            "CMAKE_CUDA_COMPILER:FILEPATH={}/bin/nvcc\n",
            other.display()
        ),
    );
    write(
        &bench.work.join("built/Makefile"),
        "all:\n\tcd .. && $(OTHER)/bin/nvcc -c k.cu\n",
    );
    for command in [
        "cuda-hdrfix exec -- $OTHER/bin/nvcc -c k.cu",
        "cuda-hdrfix exec -- sh -c \"true; $OTHER/bin/nvcc -c k.cu\"",
        "cuda-hdrfix exec -- make NVCC=$OTHER/bin/nvcc",
        "cuda-hdrfix exec -- make CUDA_HOME=$OTHER",
        "CUDA_HOME=$OTHER cuda-hdrfix exec -- make",
        "cuda-hdrfix exec -- make -C built",
        "cuda-hdrfix exec -- venv/bin/python3 setup.py",
    ] {
        as_user(&bench, command).env("OTHER", &other).exits(0);
    }
}

#[test]
fn any_home_will_do_and_the_umask_decides_who_may_read() {
    let bench = Bench::new("12.8");
    for home in ["\"$PWD/it's mine\"", "relative", "/nonexistent"] {
        let commands = format!(
            "HOME={home} cuda-hdrfix exec -- sh -c 'cd /; nvcc -c \"$OLDPWD/k.cu\" -o \"$OLDPWD/k.o\"'"
        );
        as_user(&bench, &commands).exits(0);
    }
    for (umask, modes) in [("022", "644\n755\n"), ("077", "600\n700\n")] {
        let commands = format!(
            "umask {umask}; HOME=$PWD/{umask} cuda-hdrfix exec -- true; find {umask} ! -type l -printf '%m\\n' | sort -u"
        );
        assert_eq!(as_user(&bench, &commands).exits(0).stdout, modes);
    }
}
