//! Failures that come from a missing package. Each is provoked, and the advised package installed.

use std::path::Path;
use std::process::Command;

use crate::provoking::*;
use crate::*;

fn with_micromamba(bench: &Bench, commands: &str) -> Command {
    // micromamba appends to this file, which the copy shares with the original.
    write(&bench.cuda.join("conda-meta/history"), "");
    let mut command = online(bench, commands);
    command
        .env("MAMBA_ROOT_PREFIX", cache("mamba"))
        .env("MAMBA_ALWAYS_YES", "true");
    command
}

/// The first command of the only finding for `build`, in the shell that `run` makes.
#[track_caller]
fn first_advice(run: impl Fn(&str) -> Command, build: &str, id: &str) -> String {
    let ran = run(&format!("cuda-hdrfix explain --json -- {build}")).run();
    assert_eq!(ran.finding_ids(), [id], "{}", ran.stderr);
    command(&ran.json()["findings"][0], 0).to_owned()
}

#[test]
fn conda_installs_a_missing_header_and_the_drivers_stub() {
    let bench = bench_with(
        "12.8",
        "#include <cuda.h>\n#include <cuda_profiler_api.h>\nint main() { return cuInit(0); }\n",
    );
    let run = |commands: &str| with_micromamba(&bench, commands);
    let advice = |build: &str, id: &str| first_advice(run, build, id);
    let compile = "nvcc -x c++ -c a.cu";
    run(&format!(
        "{}; {compile}",
        advice(compile, "missing-cuda-header")
    ))
    .exits(0);
    let plain = "g++ -x c++ -c a.cu";
    run(&format!(
        "{}; {plain}",
        advice(plain, "missing-cuda-header")
    ))
    .exits(0);

    let link = "g++ a.o -lcuda";
    run(&advice(link, "missing-driver-library")).exits(0);
    run(&format!(
        "{}; {link}",
        advice(link, "missing-driver-library")
    ))
    .exits(0);
    let options = advice("g++ a.o", "missing-driver-library");
    run(&format!(
        "g++ a.o {options}; g++ -shared a.o {options} -o liba.so"
    ))
    .exits(0);
    run(&format!(
        "g++ ./liba.so {}",
        advice("g++ ./liba.so", "missing-driver-library")
    ))
    .exits(0);
}

#[test]
#[ignore = "a large download, so only under --full"]
fn functions_of_each_library_that_is_not_linked() {
    let bench = bench_with("12.8", TINY);
    let packages =
        "libnpp-dev cuda-nvtx-dev cuda-nvml-dev cuda-cupti-dev libnvjitlink-dev libcufile-dev";
    let install = format!(
        "micromamba install -y -p {} --override-channels -c conda-forge cuda-version=12.8 {packages}",
        bench.cuda.display()
    );
    with_micromamba(&bench, &install).exits(0);
    for (function, id) in [
        ("nppiResize_8u_C3R_Ctx", "missing-cuda-library"),
        ("nppsSum_32f_Ctx", "missing-cuda-library"),
        ("nppGetLibVersion", "missing-cuda-library"),
        ("nvtxRangePushA", "missing-cuda-library"),
        ("cuptiSubscribe", "missing-cuda-library"),
        ("__nvJitLinkCreate_12_8", "missing-cuda-library"),
        ("cuFileDriverOpen", "missing-cuda-library"),
        ("nvmlInit_v2", "missing-driver-library"),
    ] {
        write(
            &bench.work.join("a.c"),
            format!("int {function}(void);\nint main(void) {{ return {function}(); }}\n"),
        );
        let finding = explained(&bench, "gcc a.c", id);
        bench
            .shell(&format!("gcc a.c {}", command(&finding, 0)))
            .exits(0);
    }
}

#[test]
fn the_header_of_nvtx_that_has_moved() {
    let bench = bench_with(
        "12.9",
        "#include <nvToolsExt.h>\nint main() { nvtxRangePop(); }\n",
    );
    let install = format!(
        "micromamba install -y -p {} --override-channels -c conda-forge cuda-version=12.9 cuda-nvtx-dev",
        bench.cuda.display()
    );
    with_micromamba(&bench, &install).exits(0);
    cured(&bench, "true", "nvcc a.cu; ./a.out", "missing-cuda-header");
}

#[test]
fn pip_installs_a_missing_header_and_its_libraries_are_found() {
    let bench = bench_with(
        "13.0",
        "#include <cuda_profiler_api.h>\nint main() { return cudaFree(0); }\n",
    );
    online(&bench, "python3 -m venv venv").exits(0);
    let packages = online(&bench, "echo -n $PWD/venv/lib/*/site-packages")
        .exits(0)
        .stdout;
    link_tree(&cache("cuda/13.0.wheels"), packages.as_ref());
    let run = |commands: &str| {
        online(
            &bench,
            &format!(". venv/bin/activate; PATH={packages}/nvidia/cu13/bin:$PATH; {commands}"),
        )
    };
    let advice = |build: &str, id: &str| first_advice(run, build, id);
    run(&format!(
        "{}; nvcc -c a.cu",
        advice("nvcc -c a.cu", "missing-cuda-header")
    ))
    .exits(0);
    run(&format!(
        "g++ a.o {}",
        advice("g++ a.o", "missing-cuda-runtime")
    ))
    .exits(0);
    run(&format!(
        "{}; g++ a.o -lcudart",
        advice("g++ a.o -lcudart", "missing-cuda-runtime")
    ))
    .exits(0);
}

/// Removes g++ 13 from that system, and sees `build` pass after the advice has brought it back.
fn needs_gxx_13(root: &Path, build: &str) {
    write(&root.join("a.cu"), TINY);
    for file in ["etc/resolv.conf", "etc/hosts"] {
        write(
            &root.join(file),
            std::fs::read(format!("/{file}")).unwrap_or_default(),
        );
    }
    let run = |commands: &str| inside(root, &format!("PATH=/usr/local/cuda/bin:$PATH; {commands}"));
    run("dpkg -r g++-13 g++-13-x86-64-linux-gnu").exits(0);
    let ran = run(&format!("cuda-hdrfix explain --json -- {build}")).exits(1);
    assert_eq!(ran.finding_ids(), ["missing-host-compiler"]);
    run(&format!(
        "apt-get update; yes | {}; {build}",
        command(&ran.json()["findings"][0], 0)
    ))
    .exits(0);
}

#[test]
fn gcc_without_its_gxx() {
    let root = debian_with_cuda("13.2");
    install_tool(root.path());
    needs_gxx_13(root.path(), "nvcc -ccbin gcc-13 -c a.cu");
}

#[test]
fn debians_nvcc_without_a_gxx_that_it_looks_for() {
    needs_gxx_13(debian_with_its_own_cuda().path(), "nvcc -c a.cu");
}

const WITH_DEVICE_LTO: &str = "nvcc -arch=sm_80 -rdc=true -dlto a.cu";

#[test]
fn device_lto_with_pips_toolkit() {
    for release in sampled(["13.0", "13.3", "13.5"], 2) {
        let bench = bench_with(release, TINY);
        bench.shell("cuda-hdrfix fix --into twin").exits(0);
        bench.shell(&format!("twin/bin/{WITH_DEVICE_LTO}")).exits(0);
        cured(&bench, "true", WITH_DEVICE_LTO, "missing-cuda-library");
        bench.shell("cuda-hdrfix revert").exits(0);
        assert!(!bench.cuda.join("nvvm/lib64").is_symlink());
    }
}

#[test]
fn device_lto_with_debians_toolkit() {
    let root = debian_with_its_own_cuda();
    link_tree(
        &cache("cuda/12.4/nvvm/lib64"),
        &root.path().join("usr/lib/x86_64-linux-gnu"),
    );
    write(&root.path().join("a.cu"), TINY);
    let run = |commands: &str| inside(root.path(), commands);
    run("cuda-hdrfix apply").exits(0);
    let advice = first_advice(run, WITH_DEVICE_LTO, "missing-cuda-library");
    run(&format!("{advice}; {WITH_DEVICE_LTO}")).exits(0);
}
