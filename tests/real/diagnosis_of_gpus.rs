//! Failures that come from the GPU architecture asked for. Each is provoked, and its advice followed.

use crate::provoking::*;
use crate::*;

/// `compile` must fail with `options`, and pass with the advised ones in their place.
#[track_caller]
fn cured_by_options(bench: &Bench, compile: &str, options: &str) -> serde_json::Value {
    let finding = explained(
        bench,
        &format!("{compile} {options}"),
        "unsupported-gpu-arch",
    );
    bench
        .shell(&format!("{compile} {}", command(&finding, 0)))
        .exits(0);
    finding
}

#[test]
fn a_gpu_that_the_toolkit_does_not_know() {
    let bench = bench_with("12.8", TINY);
    for (release, options, words, advised) in [
        ("12.4", "-arch=sm_120", "and CUDA 12.8 does", "-arch=sm_120"),
        ("13.0", "-arch=sm_61", "13.0 has dropped", "-arch=sm_61"),
        (
            "12.8",
            "-gencode arch=compute_,code=sm_",
            "found no GPU",
            "-arch=sm_75",
        ),
    ] {
        cause_has(
            &explained(
                &bench,
                &format!("{} -c a.cu {options}", nvcc_of(release)),
                "unsupported-gpu-arch",
            ),
            words,
        );
        bench.shell(&format!("nvcc -c a.cu {advised}")).exits(0);
    }
}

#[test]
fn an_architecture_that_is_mistyped_or_of_another_release() {
    let bench = bench_with("12.8", TINY);
    for options in [
        "-arch=sm_86,sm_89",
        "-arch=compute_8.6",
        "-arch=sm_86a",
        "-gencode arch=compute_86,code=sm_80",
        "-gencode arch=compute_86",
        "-arch=sm_86 -code=sm_86",
    ] {
        cured_by_options(&bench, "nvcc -c a.cu", options);
    }
    for (first, other, name) in [
        ("12.8", "12.9", "sm_100f"),
        ("13.0", "12.9", "sm_101"),
        ("13.0", "12.4", "sm_61"),
    ] {
        let setting = format!(
            "{}; PATH={}/bin:$PATH",
            beside(other),
            cache("cuda").join(first).display()
        );
        cured(
            &bench,
            &setting,
            &format!("nvcc -ptx a.cu -arch={name}"),
            "unsupported-gpu-arch",
        );
    }
    for source in [
        "__global__ void k(double *x) { atomicAdd(x, *x); }",
        "__global__ void k(int *x) { *x = __reduce_add_sync(1, *x); }",
    ] {
        write(&bench.work.join("a.cu"), source);
        let finding = explained(&bench, "nvcc -ptx a.cu", "unsupported-gpu-arch");
        let option = command(&finding, 1);
        bench.shell(&format!("nvcc -ptx a.cu {option}")).exits(0);
    }
}

#[test]
fn code_that_was_written_for_another_gpu() {
    let (bench, id) = (Bench::new("12.9"), "unsupported-gpu-arch");
    let source = "__global__ void k(int *x) { *x = __shfl_down(*x, 1); }";
    let build = "nvcc -c a.cu -arch=sm_80";
    cured_by_edit(&bench, build, source, ["down(", "down_sync(~0u, "], id);
    let source = "__global__ void k() { asm volatile(\"wgmma.fence.sync.aligned;\"); }";
    write(&bench.work.join("a.cu"), source);
    let finding = explained(&bench, build, id);
    let option = finding["fixes"][0].as_str().unwrap().split('`').nth(3);
    let advised = format!("nvcc -c a.cu {}", option.unwrap());
    bench.shell(&advised).exits(0);
}

#[test]
fn what_the_front_end_keeps_for_later_gpus() {
    for source in [
        "__global__ void __launch_bounds__(1, 1, 2) k() {}",
        "__global__ void k(__int128 *p) { __nv_atomic_exchange_n(p, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE); }",
    ] {
        cured_by_options(&bench_with("12.9", source), "nvcc -ptx a.cu", "-arch=sm_80");
    }
}

#[test]
fn a_gpu_that_the_toolkit_knows_and_clang_does_not() {
    let bench = bench_with("13.2", TINY);
    let build = format!(
        "clang++-19 -c a.cu --cuda-gpu-arch=sm_120 --cuda-path={}",
        bench.cuda.display()
    );
    cause_has(
        &explained(&bench, &build, "unsupported-gpu-arch"),
        "clang compiles",
    );
    bench.shell("nvcc -c a.cu -arch=sm_120").exits(0);
}

#[test]
fn a_launch_under_a_clang_that_has_found_no_toolkit() {
    let source = "__attribute__((global)) void k() {}\nint main() { k<<<1, 1>>>(); }\n";
    let bench = bench_with("12.8", source);
    let build = "clang++-19 -fsyntax-only -nocudainc -nocudalib --cuda-path=absent a.cu";
    let finding = explained(&bench, build, "toolkit-too-new");
    cause_has(&finding, "clang has found no toolkit");
}
