//! Provokes each failure, checks the finding, follows its advice, and builds again.

use std::path::Path;

use crate::provoking::*;
use crate::*;

#[test]
fn the_header_clash_from_nvcc_and_cmake() {
    let cases = [
        ("12.8", "cmake -B build"),
        ("12.0", "nvcc -ccbin $CUDAHOSTCXX -c k.cu"),
    ];
    for (release, build) in sampled(cases, 2) {
        let bench = Bench::new(release);
        write(
            &bench.work.join("CMakeLists.txt"),
            "cmake_minimum_required(VERSION 3.18)\nproject(k CUDA)\n",
        );
        let host = format!("export CUDAHOSTCXX={}", bench.host("2.43", "g++").display());
        let finding = explained(&bench, &format!("{host}; {build}"), "noexcept-mismatch");
        cause_has(&finding, &ALL_SIX.join(", "));
        let doctor = format!("{host}; cuda-hdrfix doctor --json");
        assert_eq!(
            bench.shell(&doctor).exits(1).finding_ids(),
            ["noexcept-mismatch"]
        );
        bench
            .shell(&format!(
                "{}; {host}; nvcc -ccbin $CUDAHOSTCXX -c k.cu",
                command(&finding, 0)
            ))
            .exits(0);
        bench.shell(&doctor).exits(0);
    }
}

#[test]
fn an_incomplete_edit_from_each_compiler() {
    let externs = r"s/^(extern .* (sin|cos)pif?\((double|float) x\));/\1 noexcept;/";
    let overload = r"s/^(.* float sinpi\(const float a\));/\1 noexcept;/";
    for (line, compiler) in sampled(
        [(externs, "g++"), (externs, "clang++"), (overload, "g++")],
        3,
    ) {
        let bench = Bench::new("12.8");
        sed(&bench.crt.join(H), &[line.to_owned()]);
        let build = format!("nvcc -ccbin 2.36/{compiler} -c k.cu");
        let finding = explained(&bench, &build, "incomplete-header-edit");
        bench
            .shell(&format!("{}; {build}", command(&finding, 0)))
            .exits(0);
    }
}

#[test]
fn a_library_from_a_newer_toolkit_in_each_of_nvlinks_wordings() {
    for (old, new, words) in [
        ("12.8", "12.9", "is from CUDA 12.9, but nvcc is 12.8"),
        ("12.0", "13.0", "CUDA 13"),
        ("12.4", "13.0", "CUDA 13"),
        ("12.8", "13.0", "CUDA 13"),
    ] {
        // The advice may fix that toolkit, so it is a copy.
        let (bench, copy) = (two_files(), Bench::new(new));
        let newer = &copy.cuda;
        bench
            .shell(&format!("{} -arch=sm_75 -dc lib.cu use.cu", nvcc_of(new)))
            .exits(0);
        let link = format!(
            "nvcc -v -arch=sm_75 -dlink lib.o use.o -L{}/lib",
            newer.display()
        );
        let older = format!(
            "PATH={}:$PATH",
            Path::new(&nvcc_of(old)).parent().unwrap().display()
        );
        let finding = explained(&bench, &format!("{older}; {link}"), "mixed-toolkits");
        cause_has(&finding, words);
        bench
            .shell(&format!("{older}; {}; {link}", command(&finding, 0)))
            .exits(0);
    }
}

#[test]
fn headers_or_ptx_from_another_toolkit() {
    let (bench, other) = (two_files(), Bench::new("13.0"));
    let build = format!("nvcc -c k.cu -I{}/include", other.cuda.display());
    let finding = explained(&bench, &build, "mixed-toolkits");
    bench
        .shell(&format!("{}; {build}", command(&finding, 0)))
        .exits(0);

    write(
        &bench.work.join("cccl.cu"),
        "#include <cuda/std/type_traits>\n",
    );
    let include = cache("cuda/13.0/include");
    explained(
        &bench,
        &format!("{} -c cccl.cu -I{}", nvcc_of("13.2"), include.display()),
        "mixed-toolkits",
    );

    let finding = explained(
        &bench,
        &format!("{} -ptx k.cu; nvcc -cubin k.ptx", nvcc_of("12.9")),
        "mixed-toolkits",
    );
    cause_has(&finding, "PTX 8.8, but ptxas knows only 8.7");
    bench.shell("nvcc -ptx k.cu; nvcc -cubin k.ptx").exits(0);
}

#[test]
fn an_old_runtime_found_first() {
    let bench = two_files();
    write(
        &bench.work.join("old.c"),
        "int cudaFree(void *p) { return 0; }\n",
    );
    write(
        &bench.work.join("pool.c"),
        "int cudaFree(void *), cudaMallocManaged();\nint main(void) { return cudaFree(0) + cudaMallocManaged(); }\n",
    );
    // No toolkit old enough can be installed, so a library with only the old function stands in.
    bench.shell("mkdir old; gcc -shared -fPIC old.c -o old/libcudart.so; gcc -shared -fPIC pool.c -o libpool.so").exits(0);
    let current = bench.cuda.join("targets/x86_64-linux/lib");
    let link = |folders: &str| format!("gcc ./libpool.so -Wl,--no-as-needed {folders} -lcudart");
    let old_first = link(&format!("-Lold -L{}", current.display()));
    let finding = explained(&bench, &old_first, "old-cuda-runtime");
    bench
        .shell(&format!("{old_first} {}", command(&finding, 0)))
        .run()
        .says("old/libcudart.so");
    bench
        .shell(&link(&format!("-L{} -Lold", current.display())))
        .exits(0);
}

#[test]
fn an_old_runtime_loaded_first() {
    let bench = Bench::new("12.9");
    let source = "int main() { int device; cudaStreamGetDevice(0, &device); }\n";
    write(&bench.work.join("a.cu"), source);
    let folder = |toolkit: &Path| toolkit.join("targets/x86_64-linux/lib");
    let (own, old) = (folder(&bench.cuda), folder(&cache("cuda").join("12.0")));
    let link = format!(
        "nvcc a.cu -cudart=shared -Xlinker --enable-new-dtags,-rpath={}",
        own.display()
    );
    bench.shell(&link).exits(0);
    let setting = format!("export LD_LIBRARY_PATH={}", old.display());
    let finding = explained(&bench, &format!("{setting}; ./a.out"), "old-cuda-runtime");
    bench
        .shell(&format!("{setting}; {}; ./a.out", command(&finding, 0)))
        .exits(0);
}

/// Diagnoses and mends a build with that release and g++ 14. `older` is the compiler to be advised.
fn needs_an_older_compiler(
    release: &str,
    older: &str,
    build: &str,
    diagnoses: &[&str],
    ids: &[&str],
) {
    let root = debian_with_cuda(release);
    install_tool(root.path());
    install_conda(root.path());
    let older = root.path().join("usr/bin").join(older);
    if !older.is_symlink() {
        script(&older, "exec /conda/bin/x86_64-conda-linux-gnu-g++ \"$@\"");
    }
    let run = |commands: &str| {
        inside(
            root.path(),
            &format!("PATH=/usr/local/cuda/bin:$PATH; {commands}"),
        )
    };
    run(&format!("cuda-hdrfix apply; ! {build} >log 2>&1")).exits(0);
    for diagnosis in diagnoses {
        let ran = run(&format!("cuda-hdrfix {diagnosis} --json")).exits(1);
        assert_eq!(ran.finding_ids(), ids);
        let advice = command(&ran.json()["findings"][ids.len() - 1], 0).to_owned();
        run(&format!(
            "{advice}; {build}; cuda-hdrfix doctor; cuda-hdrfix revert; cuda-hdrfix apply"
        ))
        .exits(0);
    }
}

#[test]
fn a_host_compiler_that_is_too_new() {
    needs_an_older_compiler(
        "12.4",
        "g++-13",
        "nvcc -c k.cu",
        &["explain log", "doctor"],
        &["unsupported-host-compiler"],
    );
}

#[test]
fn types_that_an_old_toolkit_does_not_know() {
    let build = "nvcc -allow-unsupported-compiler -c k.cu";
    needs_an_older_compiler(
        "12.0",
        "g++-12",
        build,
        &["explain log"],
        &["unsupported-host-compiler", "unsupported-libc-types"],
    );
}

#[test]
fn doctor_on_real_toolkits() {
    for release in sampled(["13.0", "12.0"], 2) {
        let bench = Bench::new(release);
        if release == "13.0" {
            let doctor = bench.shell("cuda-hdrfix doctor --json").exits(1);
            assert_eq!(doctor.finding_ids(), ["missing-cuda-runtime"]);
            bench
                .shell(&format!(
                    "! nvcc k.cu; {}; nvcc k.cu",
                    command(&doctor.json()["findings"][0], 0)
                ))
                .exits(0);
        }
        let sound = format!(
            "CUDA_HOME={} cuda-hdrfix doctor --ccbin 2.36/g++",
            bench.cuda.display()
        );
        bench
            .shell(&sound)
            .exits(0)
            .says(format!("nvcc: CUDA {release}"))
            .says("the toolkit takes up to 1");
    }
    let bench = two_files();
    let other = cache("cuda/13.2");
    for variables in sampled(
        [
            format!("CUDA_HOME={}", other.display()),
            format!("LIBRARY_PATH={}/lib", other.display()),
        ],
        2,
    ) {
        let ran = bench
            .shell(&format!("{variables} cuda-hdrfix doctor --json"))
            .exits(1);
        assert_eq!(ran.finding_ids(), ["mixed-toolkits"]);
        bench
            .shell(&format!(
                "export {variables}; {}; cuda-hdrfix doctor; nvcc -c k.cu",
                command(&ran.json()["findings"][0], 0)
            ))
            .exits(0);
    }
}

#[test]
fn doctor_on_wheels_of_different_releases() {
    let folder = scratch();
    let run = |commands: &str| {
        let activate = format!(
            "test -d bin || python3 -m venv .; . bin/activate; PATH=$(echo $PWD/lib/*/site-packages)/nvidia/cu13/bin:{}:$PATH",
            cache("bin").display()
        );
        let mut command = std::process::Command::new("bash");
        command
            .args(["-ec", &format!("{activate}; {commands}")])
            .current_dir(&folder);
        command
    };
    write(&folder.path().join("k.cu"), KERNEL);
    run("pip install --no-deps nvidia-cuda-nvcc==13.2.86 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.5.37 'nvidia-cuda-runtime==13.2.*' 'nvidia-cuda-cccl==13.2.*'").exits(0);
    assert_ne!(run("nvcc -c k.cu").run().code, Some(0));
    let ran = run("cuda-hdrfix doctor --json")
        .exits(1)
        .says("crt headers (13.0), nvvm (13.5)");
    run(&format!(
        "{}; cuda-hdrfix fix; cuda-hdrfix doctor; nvcc k.cu",
        command(&ran.json()["findings"][0], 0)
    ))
    .exits(0);
}

#[test]
fn a_cmake_folder_that_has_cached_the_original_of_a_twin() {
    let bench = bench_with("12.8", TINY);
    cmake_project(&bench, "project(a CUDA)\nadd_library(a a.cu)");
    bench.shell("cmake -B build").exits(0);
    let run = |commands: &str| {
        let commands = format!("export HOME=$PWD; {commands}");
        bench.shell_with(&bench.work.join("2.43"), &commands)
    };
    run("cuda-hdrfix fix --into ~/cuda-fixed").exits(0);
    let build = "cmake --build build";
    let ran = run(&format!("cuda-hdrfix explain --json -- {build}")).exits(2);
    let advice = command(&ran.json()["findings"][0], 0).to_owned();
    assert!(advice.contains("cuda-fixed"), "{advice}");
    run(&format!("{advice}; {build}")).exits(0);
}
