//! Failures that come from a project's code or its build files. Each is provoked, and its advice followed.

use crate::provoking::*;
use crate::*;

const COMPILE: &str = "nvcc -c a.cu";

#[test]
fn a_kernel_template_from_another_file() {
    let declaration = "template <class T> __global__ void k(T *p)";
    let bench = bench_with(
        "13.0",
        &format!("{declaration};\nint main() {{ k<int><<<1, 1>>>(nullptr); }}\n"),
    );
    write(
        &bench.work.join("k.cu"),
        format!("{declaration} {{ *p = 1; }}\ntemplate __global__ void k(int *);\n"),
    );
    for warnings in ["", "-w"] {
        let build = format!("nvcc {warnings} a.cu k.cu -L{}/lib", bench.cuda.display());
        cured(&bench, "true", &build, "toolkit-too-new");
    }
}

#[test]
fn what_cub_no_longer_has() {
    let bench = Bench::new("13.0");
    for source in [
        "#include <cub/iterator/tex_obj_input_iterator.cuh>\nint i = CUB_MIN(1, 2);\n",
        "#include <cub/iterator/transform_input_iterator.cuh>\n",
    ] {
        write(&bench.work.join("a.cu"), source);
        cured(&bench, &beside("12.9"), "nvcc -ptx a.cu", "toolkit-too-new");
    }
}

#[test]
fn valid_code_that_nvcc_mishandles() {
    let bench = Bench::new("12.0");
    let build = format!(
        "nvcc -std=c++20 -I{} -c a.cu",
        cache("libraries/include").display()
    );
    for (header, library) in [("fmt/format.h", "fmt"), ("nlohmann/json.hpp", "nlohmann")] {
        write(&bench.work.join("a.cu"), format!("#include <{header}>\n"));
        let finding = explained(&bench, &build, "misread-by-nvcc");
        cause_has(&finding, library);
        let later = build.replacen("nvcc", &nvcc_of("12.9"), 1);
        bench.shell(&later).exits(0);
    }
    let source = "namespace { __global__ void k() {} }\nnamespace n { namespace { int i; } }\nusing namespace n;\n";
    cured_by_edit(
        &bench,
        COMPILE,
        source,
        ["using namespace n;", ""],
        "misread-by-nvcc",
    );
}

#[test]
fn names_of_the_c_library_that_an_upgrade_brings_in() {
    let id = "clash-with-cuda-header";
    let (earlier, later) = (Bench::new("12.4"), Bench::new("13.2"));
    let source = "__device__ void sync() {}\n#include <cub/block/block_reduce.cuh>\n#include <cub/device/device_reduce.cuh>\n";
    write(&earlier.work.join("a.cu"), source);
    earlier.shell("nvcc -c a.cu").exits(0);
    cured_by_edit(&later, COMPILE, source, ["sync", "barrier"], id);

    let build = |glibc| format!("nvcc -ccbin {} -c a.cu", later.host(glibc, "g++").display());
    for (source, name) in [
        ("__constant__ float powr;\n", "powr"),
        (
            "static double pown(double x, long long) { return x; }\n",
            "pown",
        ),
    ] {
        write(&later.work.join("a.cu"), source);
        later.shell(&build("2.36")).exits(0);
        let finding = cured_by_edit(&later, &build("2.43"), source, [name, "power"], id);
        cause_has(&finding, name);
    }
}

#[test]
fn a_program_that_opens_the_runtime_by_its_bare_name() {
    let source = "#include <dlfcn.h>\n#include <stdio.h>\n\
        int main() { return !dlopen(\"libcudart.so\", RTLD_NOW) && puts(dlerror()); }\n";
    // conda's toolkit has that name, and pip's has only the numbered one.
    for release in ["12.8", "13.0"] {
        let bench = Bench::new(release);
        write(&bench.work.join("a.c"), source);
        let run = "gcc a.c && ./a.out";
        cured(&bench, "export HOME=$PWD", run, "missing-cuda-runtime");
    }
}

#[test]
fn a_project_that_cmake_refuses() {
    let bench = bench_with("12.8", TINY);
    let build = format!(
        "rm -rf build; {}/bin/cmake -B build",
        cache("builders").display()
    );
    let write_project = |lines: &str| {
        let text = format!("cmake_minimum_required(VERSION 3.28)\nproject(a CXX)\n{lines}\n");
        write(&bench.work.join("CMakeLists.txt"), text);
    };
    for find in ["find_package(CUDA REQUIRED)", "find_package(CUDA QUIET)"] {
        let lines = format!("{find}\ncuda_add_executable(a a.cu)");
        write_project(&lines);
        let finding = explained(&bench, &build, "cmake-without-findcuda");
        write_project(&format!("{}\n{lines}", command(&finding, 0)));
        bench.shell(&build).exits(0);
    }
    let lines = "function(f)\nenable_language(CUDA)\nendfunction()\nf()\nadd_library(a a.cu)";
    write_project(lines);
    explained(&bench, &build, "not-compiled-by-nvcc");
    write_project(&format!("enable_language(CUDA)\n{lines}"));
    bench.shell(&build).exits(0);
}

#[test]
fn thrust_in_a_plain_file() {
    let source = "#include <thrust/device_ptr.h>\n#include <thrust/fill.h>\n\
                  void f(thrust::device_ptr<int> p) { thrust::fill(p, p + 1, 0); }\n";
    let bench = bench_with("12.4", source);
    explained(&bench, "nvcc -x c++ -c a.cu", "not-compiled-by-nvcc");
    bench.shell("nvcc -x cu -ptx a.cu").exits(0);
}

#[test]
fn cub_in_a_plain_file() {
    let bench = bench_with("12.9", "");
    write(&bench.work.join("a.cpp"), "#include <cub/cub.cuh>\n");
    let finding = explained(&bench, "nvcc -c a.cpp", "not-compiled-by-nvcc");
    bench
        .shell(&filled_in(command(&finding, 0), "...", "-c a.cpp"))
        .exits(0);
}

#[test]
fn a_kernel_in_a_header_that_two_files_include() {
    let bench = bench_with("12.9", "#include \"k.cuh\"\nint main() {}\n");
    write(&bench.work.join("b.cu"), "#include \"k.cuh\"\n");
    write(&bench.work.join("k.cuh"), "__global__ void k() {}\n");
    explained(&bench, "nvcc a.cu b.cu", "duplicate-device-symbol");
    write(&bench.work.join("k.cuh"), "static __global__ void k() {}\n");
    bench.shell("nvcc a.cu b.cu").exits(0);
}

#[test]
fn a_slip_of_the_program_before_a_standard_header_is_not_blamed_on_the_compiler() {
    let bench = Bench::new("12.9");
    for source in [
        "extern \"C\" {\n#include <vector>\n}",
        "#define min(a, b) a\n#include <algorithm>",
        "#define size 10\n#include <vector>",
        "struct S {}\n#include <vector>",
        "namespace n {\n#include <vector>\n}",
        "#include <algorithm>\nstruct S {};\nvoid f(S *s) { std::sort(s, s + 2); }",
    ] {
        write(&bench.work.join("a.cu"), source);
        let explaining = "! nvcc -c a.cu 2>log; cuda-hdrfix explain log";
        bench.shell(explaining).exits(0).says("Its first error is");
    }
    let ran = bench
        .shell("cuda-hdrfix explain --json -- nvcc -c a.cu")
        .run();
    assert_eq!(ran.json()["ready"], true, "{}", ran.stderr);
}

#[test]
fn the_toolkits_headers_tell_why_a_name_is_unknown() {
    let bench = Bench::new("12.4");
    let source = |call| {
        let text =
            format!("#include <cuda_fp16.h>\n__global__ void k(float *p) {{ *p = {call}; }}\n");
        write(&bench.work.join("a.cu"), text);
    };
    source("htanh(*p)");
    cured(&bench, &beside("12.8"), "nvcc -ptx a.cu", "toolkit-too-old");
    source("__clusterIdx().x");
    explained(&bench, "nvcc -ptx a.cu", "unsupported-gpu-arch");
    bench.shell("nvcc -arch=sm_90 -ptx a.cu").exits(0);

    let source = "//\nint main() { return cudaInitDevice(0, 0, 0); }\n";
    let build = format!("g++ -I{}/.. -xc++ -c a.cu", bench.crt.display());
    let mend = ["//", "#include <cuda_runtime.h>"];
    cured_by_edit(&bench, &build, source, mend, "missing-include");
}
