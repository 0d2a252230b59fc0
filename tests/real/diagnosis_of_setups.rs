//! Failures that come from what is installed and where. Each is provoked, and its advice followed.

use crate::provoking::*;
use crate::*;

#[test]
fn each_builder_without_an_nvcc() {
    let bench = bench_with("12.8", TINY);
    cmake_project(&bench, "project(a CUDA)");
    write(&bench.work.join("meson.build"), "project('a', 'cuda')\n");
    write(&bench.work.join("Makefile"), "a.o: a.cu\n\tnvcc -c a.cu\n");
    let hidden = format!("{}; PATH=${{PATH#*:}}", beside("12.8"));
    for build in sampled(
        [
            "make",
            "cmake -B build",
            "meson setup build",
            "python3 -c 'import subprocess; subprocess.check_call([\"nvcc\", \"-V\"])'",
        ],
        2,
    ) {
        cured(&bench, &hidden, build, "nvcc-not-found");
    }

    let listed = format!("export CUDA_HOME=:{}", bench.cuda.display());
    let build = "sh -c \"$CUDA_HOME/bin/nvcc -V\"";
    cause_has(&cured(&bench, &listed, build, "nvcc-not-found"), "colon");

    let manifest = "[package]\nname = 'a'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[build-dependencies]\ncc = '1'\n[workspace]\n";
    write(&bench.work.join("Cargo.toml"), manifest);
    write(&bench.work.join("lib.rs"), "");
    write(
        &bench.work.join("build.rs"),
        "fn main() { cc::Build::new().cuda(true).cudart(\"none\").file(\"a.cu\").compile(\"a\") }",
    );
    let ran = online(
        &bench,
        &format!("{hidden}; cuda-hdrfix explain --json -- cargo build"),
    )
    .exits(101);
    assert_eq!(ran.finding_ids(), ["nvcc-not-found"]);
    let advice = command(&ran.json()["findings"][0], 0).to_owned();
    online(&bench, &format!("{hidden}; {advice}; cargo build")).exits(0);
}

#[test]
fn a_makefile_that_only_asks_for_nvccs_version() {
    let bench = bench_with("12.8", TINY);
    write(&bench.work.join("b.c"), "int main() { return count; }\n");
    write(
        &bench.work.join("Makefile"),
        "VERSION := $(shell nvcc --version)\nb.o: b.c\n\tgcc -c b.c\n",
    );
    let ran = bench
        .shell("PATH=${PATH#*:}; cuda-hdrfix explain --json -- make")
        .exits(2)
        .says("nvcc: No such file");
    assert_eq!(ran.finding_ids(), [""; 0]);
}

#[test]
fn a_makefile_whose_nvcc_variable_is_empty() {
    let bench = bench_with("12.8", TINY);
    write(
        &bench.work.join("Makefile"),
        "NVCC =\na.o: a.cu\n\t$(NVCC) -gencode arch=compute_75,code=sm_75 -c a.cu\n\ttest -f a.o\n",
    );
    let finding = explained(&bench, "make", "nvcc-not-found");
    bench.shell(command(&finding, 0)).exits(0);
    assert!(bench.work.join("a.o").exists());
}

#[test]
fn an_nvcc_behind_a_link() {
    let bench = bench_with("12.8", TINY);
    let linked = "mkdir -p link; ln -sf \"$(command -v nvcc)\" link; PATH=$PWD/link:${PATH#*:}";
    cause_has(
        &cured(&bench, linked, "nvcc -c a.cu", "nvcc-not-found"),
        "through a link",
    );
    let ran = bench
        .shell(&format!("{linked}; cuda-hdrfix doctor"))
        .exits(1);
    let next = ran
        .stdout
        .lines()
        .last()
        .unwrap()
        .strip_prefix("next: ")
        .unwrap();
    bench
        .shell(&format!("{linked}; {next}; cuda-hdrfix doctor"))
        .exits(0)
        .says("ready: ");
}

#[test]
fn a_toolkit_that_is_too_old() {
    let bench = bench_with("12.4", TINY);
    cmake_project(
        &bench,
        "project(a C)\nfind_package(CUDAToolkit 12.8 REQUIRED)",
    );
    write(&bench.work.join("name.cu"), "auto type = CUDA_R_4F_E2M1;\n");
    write(&bench.work.join("header.cu"), "#include <cuda_fp4.h>\n");
    write(
        &bench.work.join("call.cu"),
        "auto f = cudaStreamGetDevice;\n",
    );
    write(
        &bench.work.join("member.cu"),
        "#include <cub/cub.cuh>\nusing cub::DeviceFor;\n",
    );
    for build in sampled(
        [
            "cmake -B build",
            "nvcc -c a.cu -compress-mode=size",
            "nvcc -c a.cu -compress-mode=size -forward-unknown-to-host-compiler",
            "nvcc -ptx name.cu",
            "nvcc -M header.cu",
            "nvcc -ptx call.cu",
            "nvcc -ptx member.cu",
        ],
        3,
    ) {
        cured(&bench, &beside("12.9"), build, "toolkit-too-old");
    }
}

#[test]
fn a_toolkit_that_is_too_new() {
    let bench = Bench::new("13.0");
    for (source, build) in [
        (
            "int f(cudaDeviceProp p) { return p.clockRate; }",
            "nvcc -ptx a.cu",
        ),
        (
            "#include <cuda_runtime.h>\nint f(cudaDeviceProp p) { return p.computeMode; }",
            "nvcc -x c++ -c a.cu",
        ),
        (
            "#include <cuda.h>\nvoid f(CUcontext c) { cuCtxCreate(&c, 0, 0); }",
            "nvcc -ptx a.cu",
        ),
        (
            "#include <cuda.h>\nvoid f(CUcontext c) { cuCtxCreate(&c, 0, 0); }",
            "nvcc -x c++ -c a.cu",
        ),
        (
            "void f() { cudaMemPrefetchAsync((void *)0, 1, 0, 0); }",
            "nvcc -ptx a.cu",
        ),
        (
            "#include <cuda_runtime.h>\nvoid f(size_t *n) { cudaGraphGetEdges(0, 0, 0, n); }",
            "nvcc -x c++ -c a.cu",
        ),
        (
            "#include <cudaTypedefs.h>\nPFN_cuMemAlloc f;",
            "nvcc -ptx a.cu",
        ),
        (
            "#include <cuda_runtime.h>\nvoid f() { cudaThreadSynchronize(); }",
            "nvcc -x c++ -c a.cu",
        ),
    ] {
        write(&bench.work.join("a.cu"), source);
        cured(&bench, &beside("12.9"), build, "toolkit-too-new");
    }
}

#[test]
fn headers_of_gcc_that_nvcc_cannot_parse() {
    let bench = bench_with("12.4", "#include <immintrin.h>\n");
    let with_gcc = |major| format!("PATH={}:$PATH", bench.gcc(major, "2.36").display());
    cured(
        &bench,
        &with_gcc(13),
        "nvcc -ptx a.cu",
        "unsupported-host-compiler",
    );

    // `fix` finds this machine's g++-12.
    write(&bench.work.join("a.cu"), TINY);
    let finding = cured(
        &bench,
        &with_gcc(15),
        "nvcc -allow-unsupported-compiler -c a.cu",
        "unsupported-host-compiler",
    );
    cause_has(&finding, "newer than it is");

    let bench = bench_with("12.8", TINY);
    let setting = format!("PATH={}:$PATH", bench.gcc(14, "2.36").display());
    cured(
        &bench,
        &setting,
        "nvcc -std=c++11 -ptx a.cu",
        "unsupported-host-compiler",
    );
    write(
        &bench.work.join("a.cu"),
        "#include <algorithm>\nstruct A {} a[2];\nvoid f() { std::sort(a, a + 2); }\n",
    );
    bench
        .shell("cuda-hdrfix explain -- nvcc -ptx a.cu")
        .exits(1)
        .says("Its first error is");
}

#[test]
fn a_host_compiler_of_another_maker_or_for_another_system() {
    // nvcc knows a compiler by its macros, so a script that defines Intel's stands in.
    for (release, compiler) in [
        ("12.8", "clang++-14 -D__INTEL_CLANG_COMPILER=20990000"),
        ("13.2", "g++ -D__ICC=2021 -D__INTEL_COMPILER=2021"),
        ("12.9", "clang++-14 --target=x86_64-unknown-freebsd"),
    ] {
        let bench = bench_with(release, TINY);
        script(&bench.work.join("icpx"), &format!("exec {compiler} \"$@\""));
        let build = "nvcc -ccbin ./icpx -c a.cu";
        cured(&bench, "true", build, "unsupported-host-compiler");
    }
}

#[test]
fn a_library_that_meets_another_of_an_earlier_release() {
    let bench = Bench::new("12.8");
    // The real ones are hundreds of megabytes, so libraries with one function stand in.
    write(
        &bench.work.join("Makefile"),
        "all:\n\tmkdir old\n\
         \techo '' | gcc -xc -shared - -o old/libnvJitLink.so\n\
         \techo 'void __nvJitLinkAddData_12_1() {}' | gcc -xc -shared - -o libnvJitLink.so\n\
         \techo 'void __nvJitLinkAddData_12_1(); void f() { __nvJitLinkAddData_12_1(); }' | \
         gcc -xc -shared - -o libcusparse.so -L. -lnvJitLink -Wl,-rpath,$(CURDIR)\n\
         \techo 'void f(); int main() { f(); }' | gcc -xc - -o program -xnone ./libcusparse.so\n",
    );
    bench.shell("make").exits(0);
    cured(
        &bench,
        "export LD_LIBRARY_PATH=old",
        "./program",
        "mixed-toolkits",
    );
}

#[test]
fn a_compiler_that_is_killed() {
    let bench = bench_with("12.8", TINY);
    write(
        &bench.work.join("Makefile"),
        "all: a.o b.o\na.o b.o:\n\tnvcc -ccbin ./g++ -c a.cu -o $@\n",
    );
    // Stands in for the kernel: there is memory for one compile at a time.
    // The first waits for the second to be killed, however far a busy machine has set them apart.
    script(
        &bench.work.join("g++"),
        r#"case "$*" in *' -c '*)
            mkdir busy || { touch killed; kill -9 $$; }
            timeout 120 sh -c 'until [ -e killed ]; do sleep 0.1; done'
            sleep 1; rmdir busy ;;
        esac; exec g++ "$@""#,
    );
    let finding = explained(&bench, "make -j2", "out-of-memory");
    let again = format!("rm ?.o; {}; make; ls a.o b.o", command(&finding, 0));
    bench.shell(&again).exits(0);
}

#[test]
fn a_folder_that_nvcc_cannot_write_to() {
    let bench = bench_with("12.8", TINY);
    explained(&bench, "nvcc -M a.cu -o absent/a.d", "unwritable-output");
    let build = "TMPDIR=${TMPDIR:-/absent} nvcc -ptx a.cu";
    cured(
        &bench,
        "unset TMPDIR; HOME=$PWD",
        build,
        "unwritable-output",
    );
}

#[test]
fn an_sccache_from_before_the_toolkit() {
    let bench = bench_with("13.3", TINY);
    cmake_project(&bench, "project(a CUDA)\nadd_executable(a a.cu)");
    let setting = format!(
        "export CMAKE_CUDA_COMPILER_LAUNCHER={} SCCACHE_DIR=$PWD/cache SCCACHE_SERVER_UDS=$PWD/socket",
        cache("builders").join("bin/sccache").display()
    );
    // Its server would outlive the test.
    let build = "trap '$CMAKE_CUDA_COMPILER_LAUNCHER --stop-server || true' EXIT; cmake -B build && cmake --build build";
    cured(&bench, &setting, build, "incompatible-compiler-cache");
}

#[test]
fn an_nvcc_with_a_stage_of_another_release() {
    for (release, stage, other, named) in [
        ("13.3", "nvvm/bin/cicc", "12.9", "cicc or cudafe++"),
        ("13.3", "bin/fatbinary", "12.0", "release: fatbinary (12.0)"),
        ("12.4", "bin/ptxas", "13.0", "release: ptxas (13.0)"),
    ] {
        let bench = bench_with(release, TINY);
        let (foreign, own) = (
            cache("cuda").join(other).join(stage),
            bench.cuda.join(stage),
        );
        std::fs::remove_file(&own).unwrap();
        std::fs::hard_link(foreign, own).unwrap();
        let build = "nvcc -arch=sm_80 -rdc=true -dlink a.cu";
        let finding = explained(&bench, build, "mixed-toolkits");
        assert!(finding.to_string().contains(named), "{finding:#}");
        let doctor = bench.shell("cuda-hdrfix doctor").exits(1);
        doctor.says("next: reinstall the toolkit");
    }
}

#[test]
fn a_cmake_from_before_what_the_project_asks_for() {
    let bench = bench_with("12.8", TINY);
    let build = |cmake: &str| {
        let folder = cache(cmake).join("bin");
        format!(
            "PATH={}:$PATH; rm -rf build; cmake -B build; cmake --build build",
            folder.display()
        )
    };
    for (line, first) in sampled(
        [
            (
                "set_target_properties(a PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)",
                "3.25.2",
            ),
            (
                "set_target_properties(a PROPERTIES CUDA_ARCHITECTURES all-major)",
                "3.23",
            ),
            (
                "find_package(CUDAToolkit)\ntarget_link_libraries(a CUDA::nvptxcompiler_static)",
                "3.25",
            ),
        ],
        2,
    ) {
        cmake_project(
            &bench,
            &format!("project(a CXX CUDA)\nadd_executable(a a.cu)\n{line}"),
        );
        let finding = explained(&bench, &build("old-cmake"), "cmake-too-old");
        cause_has(&finding, &format!("only from {first} on"));
        bench.shell(&build("builders")).exits(0);
    }
}

#[test]
fn a_meson_project_without_the_language_or_a_module() {
    let bench = bench_with("12.8", TINY);
    let project = |text: &str| write(&bench.work.join("meson.build"), text);
    project("project('a', 'cpp')\nexecutable('a', 'a.cu')\n");
    let finding = explained(&bench, "meson setup one", "not-compiled-by-nvcc");
    let start = format!("project('a', 'cpp')\n{}\n", command(&finding, 0));
    project(&format!("{start}executable('a', 'a.cu')\n"));
    bench.shell("meson setup two").exits(0);
    project(&format!("{start}dependency('cuda', modules: ['cublas'])\n"));
    cause_has(
        &explained(&bench, "meson setup three", "missing-cuda-library"),
        "modules",
    );
}
