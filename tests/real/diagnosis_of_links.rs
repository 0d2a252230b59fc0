//! Failures in linking device code. Each is provoked, and its advice followed.

use crate::provoking::*;
use crate::*;

const LINKERS: [&str; 4] = ["bfd", "gold", "lld", "mold"];

fn runtime_of(bench: &Bench) -> String {
    format!("-L{}/lib -lcudart", bench.cuda.display())
}

#[test]
fn a_device_symbol_in_a_shared_library_or_without_dc() {
    let bench = two_files();
    let finding = explained(&bench, "nvcc use.cu lib.cu", "unresolved-device-symbol");
    bench
        .shell(&filled_in(command(&finding, 0), "...", "use.cu lib.cu"))
        .exits(0);
    let nested = "__global__ void inner() {}\n__global__ void outer() { inner<<<1, 1>>>(); }\n";
    write(&bench.work.join("nested.cu"), nested);
    let finding = explained(&bench, "nvcc -c nested.cu", "unresolved-device-symbol");
    bench
        .shell(&filled_in(command(&finding, 0), "...", "-c nested.cu"))
        .exits(0);

    let project = "cmake_minimum_required(VERSION 3.18)\nproject(k CUDA)\nset(CMAKE_CUDA_SEPARABLE_COMPILATION ON)\nadd_library(lib SHARED lib.cu)\nadd_executable(use use.cu)\ntarget_link_libraries(use lib)\n";
    write(&bench.work.join("CMakeLists.txt"), project);
    let build = "cmake -B build -DCMAKE_CUDA_ARCHITECTURES=75; cmake --build build";
    cause_has(
        &explained(&bench, build, "unresolved-device-symbol"),
        "no definition of twice(int)",
    );
    edit(&bench.work.join("CMakeLists.txt"), "SHARED", "STATIC");
    bench.shell(build).exits(0);
}

#[test]
fn a_missing_device_link_and_runtime_from_each_linker() {
    let bench = two_files();
    bench.shell("nvcc -dc use.cu lib.cu; nvcc -c k.cu").exits(0);
    for linker in LINKERS {
        let link = format!("g++ -fuse-ld={linker}");
        let runtime = explained(&bench, &format!("{link} k.o"), "missing-cuda-runtime");
        let runtime = command(&runtime, 0);
        let unfound = format!("{link} k.o -lcudart");
        let finding = explained(&bench, &unfound, "missing-cuda-runtime");
        bench
            .shell(&format!("{}; {unfound}", command(&finding, 0)))
            .exits(0);
        let finding = explained(
            &bench,
            &format!("{link} use.o lib.o {runtime}"),
            "missing-device-link",
        );
        let device_link = filled_in(command(&finding, 0), "OBJECTS", "use.o lib.o");
        bench
            .shell(&format!(
                "{link} k.o {runtime}; {device_link}; {link} use.o lib.o dlink.o {runtime}"
            ))
            .exits(0);
    }

    write(
        &bench.work.join("main.c"),
        "int f(void); int main(void) { return f(); }\n",
    );
    write(
        &bench.work.join("f.cu"),
        "extern \"C\" int f() { return cudaFree(0); }\n",
    );
    bench
        .shell("nvcc -shared -Xcompiler -fPIC -cudart shared f.cu -o libf.so")
        .exits(0);
    let finding = explained(&bench, "gcc main.c ./libf.so", "missing-cuda-runtime");
    bench
        .shell(&format!("{}; gcc main.c ./libf.so", command(&finding, 0)))
        .exits(0);
}

#[test]
fn a_final_link_without_the_device_runtime() {
    let bench = two_files();
    write(
        &bench.work.join("nested.cu"),
        "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }\nint main() { b<<<1, 1>>>(); }\n",
    );
    bench
        .shell("nvcc -dc nested.cu; nvcc -dlink nested.o -o dlink.o")
        .exits(0);
    let runtime = runtime_of(&bench);
    let link = |options: &str| format!("g++ nested.o dlink.o {options} {runtime}");
    let finding = explained(&bench, &link(""), "missing-device-link");
    bench.shell(&link(command(&finding, 0))).exits(0);
}

#[test]
fn an_object_for_another_gpu() {
    let (bench, link) = (two_files(), "nvcc -arch=sm_80 use.o lib.o");
    bench
        .shell("nvcc -arch=sm_80 -dc use.cu; nvcc -arch=sm_90 -dc lib.cu")
        .exits(0);
    let finding = explained(&bench, link, "unresolved-device-symbol");
    cause_has(&finding, "for another GPU");
    let compile = filled_in(command(&finding, 0), "FILE", "lib");
    bench
        .shell(&format!("{compile} -arch=sm_80; {link}"))
        .exits(0);
}

/// With both objects, and `dlink.o` from them.
fn device_linked() -> Bench {
    let bench = two_files();
    bench
        .shell("nvcc -dc -Xcompiler -fPIC use.cu lib.cu; nvcc -dlink use.o lib.o -o dlink.o")
        .exits(0);
    bench
}

#[test]
fn a_final_link_without_an_object_of_the_device_link() {
    let bench = device_linked();
    let runtime = runtime_of(&bench);
    let finding = explained(
        &bench,
        &format!("g++ dlink.o use.o {runtime}"),
        "missing-device-link",
    );
    cause_has(&finding, "of lib.cu");
    let link = filled_in(command(&finding, 0), "OBJECTS", "use.o lib.o");
    bench.shell(&format!("{link} {runtime}")).exits(0);
}

#[test]
fn device_code_that_is_linked_twice() {
    let bench = device_linked();
    let link = format!("g++ dlink.o use.o lib.o {}", runtime_of(&bench));
    let twice = format!("cp dlink.o again.o; {link} again.o");
    cause_has(
        &explained(&bench, &twice, "duplicate-device-symbol"),
        "two device links",
    );
    bench.shell(&link).exits(0);

    let optimised = "nvcc -arch=sm_80 -dlto -dc use.cu lib.cu; cp lib.o again.o; nvcc -arch=sm_80 -dlto use.o lib.o";
    explained(
        &bench,
        &format!("{optimised} again.o"),
        "duplicate-device-symbol",
    );
    bench.shell(optimised).exits(0);
}

#[test]
fn a_device_link_without_pic() {
    let bench = device_linked();
    let runtime = runtime_of(&bench);
    let build = format!("nvcc -dlink use.o lib.o -o d.o; g++ -shared d.o use.o lib.o {runtime}");
    cured(&bench, "true", &build, "cuda-object-without-pic");
}

#[test]
fn objects_for_link_time_optimisation_in_a_plain_link() {
    let (bench, link) = (two_files(), "nvcc -arch=sm_80 use.o lib.o");
    bench
        .shell("nvcc -gencode arch=compute_80,code=lto_80 -dc use.cu lib.cu")
        .exits(0);
    let finding = explained(&bench, link, "bad-nvcc-option");
    bench
        .shell(&format!("{link} {}", command(&finding, 0)))
        .exits(0);
}

#[test]
fn an_object_of_a_release_that_nvlink_does_not_take() {
    let bench = two_files();
    let earlier = format!(
        "{} -allow-unsupported-compiler",
        cache("cuda-11/11.8/bin/nvcc").display()
    );
    for (other, options) in [
        (earlier, "-arch=sm_90"),
        (nvcc_of("13.3"), "-arch=sm_80 -dlto"),
    ] {
        let build = |nvcc: &str| {
            format!(
                "{nvcc} {options} -dc lib.cu; nvcc {options} -dc use.cu; nvcc {options} use.o lib.o"
            )
        };
        explained(&bench, &build(&other), "mixed-toolkits");
        bench.shell(&build("nvcc")).exits(0);
    }
}

#[test]
fn too_much_static_data_from_each_linker() {
    let bench = two_files();
    write(
        &bench.work.join("big.cu"),
        "double a[1 << 28], b[1 << 28];\nint main(int n, char **) { b[n] = 7; return a[n] + b[n]; }\n",
    );
    bench.shell("nvcc -c big.cu").exits(0);
    for linker in LINKERS {
        let with = format!("-Xcompiler -fuse-ld={linker}");
        let link = format!("nvcc big.o {with}");
        let finding = explained(&bench, &link, "static-data-too-large");
        cause_has(&finding, "global or static arrays");
        let advised = filled_in(command(&finding, 1), "...", &format!("big.cu {with}"));
        bench.shell(&format!("{advised} && ./a.out")).exits(7);
    }
}

#[test]
fn too_much_device_code_from_each_linker() {
    let bench = two_files();
    // Read-only like device code, but it takes no room in the object.
    let padding = ".section .rodata.padding, \"a\", @nobits\n.skip 2300000000\n";
    write(&bench.work.join("padding.s"), padding);
    bench
        .shell("nvcc -c k.cu; as -o padding.o padding.s")
        .exits(0);
    for linker in LINKERS {
        let link = format!("nvcc k.o padding.o -Xcompiler -fuse-ld={linker}");
        let finding = explained(&bench, &link, "static-data-too-large");
        cause_has(&finding, "many GPU architectures");
    }
}
