//! The bridge changes no line of a program, and no command that worked.

use crate::*;

fn bridged(release: &str, source: &str) -> Bench {
    let bench = Bench::new(release);
    bench.tool("2.41", "apply --with newer-gcc").exits(0);
    write(&bench.work.join("a.cu"), source);
    bench
}

#[test]
fn a_rule_rewrites_no_line_of_the_program() {
    let bench = bridged("12.4", &text(&project("testdata/layouts/look_alikes.cu")));
    let build = format!("{NVCC} -std=c++20 a.cu; ./a.out");
    let ran = bench.shell_with(&bench.gcc(16, "2.41"), &build).exits(0);
    assert_eq!(ran.stdout, "\nstatic constexpr int\noperator()(int x)\n2\n");
}

#[test]
fn rewritten_hash_tables_and_algorithms_are_as_the_plain_compiler_has_them() {
    let bench = bridged("12.9", &text(&project("testdata/layouts/hash_tables.cu")));
    for (major, dialect) in sampled([(16, "-std=c++20"), (15, "-std=c++17")], 2) {
        let output = |compile: &str| {
            let build = format!("{compile} {dialect} a.cu; ./a.out");
            bench
                .shell_with(&bench.gcc(major, "2.41"), &build)
                .exits(0)
                .says("4 0 3; 0 2 1 3")
                .stdout
        };
        assert_eq!(
            output(&format!("{NVCC} --expt-relaxed-constexpr")),
            output("g++ -x c++")
        );
    }
}

#[test]
fn cstdint_is_supplied_without_changing_any_condition() {
    let shared = "#include <memory>\n#include <cstdio>\n#if UINTPTR_MAX > 0xffffffff\ntypedef long word;\n#else\ntypedef int word;\n#endif\nstruct S { word a, b; };\n";
    let bench = bridged(
        "12.9",
        &format!(
            "{shared}__device__ long on_device = sizeof(S);
        __global__ void count(long *n) {{
        #ifdef __CUDA_ARCH__
            *n = std::uint32_t(UINT32_MAX) + UINT64_C(1);
        #endif
        }}
        int plain(); int main() {{ std::printf(\"%zu %d\", sizeof(S), plain()); }}\n"
        ),
    );
    write(
        &bench.work.join("plain.cpp"),
        format!("{shared}int plain() {{ return sizeof(S); }}\n"),
    );
    let build = format!("g++ -c plain.cpp; {NVCC} --keep a.cu plain.o; ./a.out");
    let ran = bench.shell_with(&bench.gcc(15, "2.41"), &build).exits(0);
    let ptx = text(&bench.work.join("a.ptx"));
    assert_eq!(ran.stdout, "8 8");
    assert!(
        ptx.contains(" on_device = 8;") && ptx.contains("4294967296"),
        "{ptx}"
    );
}

#[test]
fn libstdcxxs_default_assertions_do_not_reach_a_kernel() {
    let source = "#include <array>
        __global__ void sum(int *out) {
            std::array<int, 4> a{1, 2, 3, 36};
            int total = 0;
            for (int *at = &a[0]; at != &a[4]; ++at) total += *at;
            *out = total;
        }\n";
    let compile = format!("{NVCC} --expt-relaxed-constexpr -ptx a.cu; cat a.ptx");
    let bench = bridged("12.9", source);
    let ptx = |major| {
        bench
            .shell_with(&bench.gcc(major, "2.41"), &compile)
            .exits(0)
            .says(", 42;")
            .stdout
    };
    assert_eq!([ptx(15), ptx(16)], [ptx(14), ptx(14)]);

    let machine = crate::fix::Machine::with_default(16, "13.0", &[15]);
    write(&machine.bench.work.join("a.cu"), source);
    let build = format!("HOME=$PWD cuda-hdrfix exec -- sh -c '{compile}'");
    machine.run(&build).exits(0).says(", 42;");
}

#[test]
fn the_host_compilers_own_output_and_wrapper_are_left_alone() {
    let bench = bridged(
        "12.9",
        "#include <immintrin.h>\nint main() { return _mm_cvtsi128_si32(_mm_set1_epi32(42)); }\n",
    );
    script(
        &bench.work.join("spy"),
        "echo \"${1##*/}\" >>seen; exec \"$@\"",
    );
    let run = |commands: String| bench.shell_with(&bench.gcc(15, "2.41"), &commands);
    run(format!("{NVCC} -E a.cu -o n=1.ii; timeout 60 {NVCC} -E a.cu -o /dev/stdout | cmp - n=1.ii; tail n=1.ii"))
        .exits(0)
        .says("_mm_set1_epi32(42)");
    run(format!("{NVCC} -cuda a.cu -o host.ii; g++ -c host.ii")).exits(0);
    run(format!(
        "{NVCC} -Xcompiler '-save-temps -wrapper ./spy' a.cu -o n=2; ./n=2"
    ))
    .exits(42);
    assert!(text(&bench.work.join("seen")).matches("cc1plus").count() >= 3);
}

#[test]
fn a_file_with_its_macros_unexpanded_is_bridged_too() {
    let source = "#include <unordered_map>\n#include <vector>\nint main() { std::unordered_map<int, int> none; return std::vector<int>(42).size(); }\n";
    let bench = bridged("12.9", source);
    let build =
        format!("{NVCC} --expt-relaxed-constexpr -Xcompiler -fdirectives-only a.cu; ./a.out");
    bench.shell_with(&bench.gcc(15, "2.41"), &build).exits(42);
}

#[test]
fn a_program_that_the_scripts_need_is_named() {
    let bench = bridged("12.9", "");
    let without_awk =
        "mkdir -p few; ln -sf /usr/bin/* few; rm few/awk; PATH=${PATH%%:/usr/bin*}:$PWD/few";
    for verb in ["check", "fix", "exec -- true"] {
        let commands = format!("{without_awk}; HOME=$PWD cuda-hdrfix --cuda ../cuda {verb}");
        bench
            .shell_with(&bench.gcc(15, "2.41"), &commands)
            .exits(2)
            .says("each compile needs awk")
            .says("apt install gawk");
    }
}

#[test]
fn doctor_and_explain_see_a_crash_under_builders_options() {
    let bench = bridged(
        "12.9",
        "#include <unordered_map>\nvoid count() { std::unordered_map<int, int> numbers; }\n",
    );
    let cicc = bench.cuda.join("bin/nvcc.hdrfix/cicc");
    script(&cicc, &text(&cicc).replace("; char : 0;", ";"));
    let run = |commands: &str| bench.shell_with(&bench.gcc(15, "2.41"), commands);
    run("cuda-hdrfix doctor")
        .exits(1)
        .says("with the settings of this shell: failed");
    let watched = run("cuda-hdrfix explain --json -- nvcc --expt-relaxed-constexpr -c a.cu").run();
    assert!(
        watched.finding_ids().iter().any(|id| id == "nvcc-crashed"),
        "{}",
        watched.output()
    );
}

#[test]
fn the_proof_holds_for_the_toolkits_real_path() {
    let bench = Bench::new("12.9");
    let run = |commands: String| bench.shell_with(&bench.gcc(15, "2.41"), &commands);
    let fix = "cuda-hdrfix fix --allow-unsupported-compiler --cuda";
    run(format!("mv ../cuda a:b; {fix} a:b"))
        .exits(2)
        .says("has a colon");
    run(format!("mv a:b a,b; {fix} a,b; a,b/bin/nvcc k.cu; ./a.out"))
        .exits(0)
        .says("9.5355");
}
