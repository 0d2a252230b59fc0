//! Wherever the tool chose or enabled the compiler, host and GPU agree on a class, or the compile stops.

use crate::fix::Machine;
use crate::*;

const STOP: &str = "nvcc and the host compiler lay out these classes differently";

/// In C++20, nvcc before 13.3 puts `flags` into `P`'s padding, and gcc 16 and clang do not.
const CLASSES: &str = "struct V { V() = default; float x, y, z; };
struct P { V pos; short id; };
struct B : P { short flags; };
";
const KERNEL: &str = "__global__ void set(B *b) { b[1].flags = 42; }\n";

fn bridged(release: &str) -> Bench {
    let bench = Bench::new(release);
    bench
        .tool("2.41", "apply --with newer-gcc,link-names")
        .exits(0);
    bench
}

fn compile(bench: &Bench, compiler: &str, options: &str, source: &str) -> Ran {
    write(&bench.work.join("a.cu"), source);
    let command = format!("{NVCC} {options} a.cu");
    bench
        .shell_with(&bench.compiler(compiler, "2.41"), &command)
        .run()
}

#[track_caller]
fn stops(ran: Ran, words: &str) {
    assert_ne!(ran.code, Some(0), "{}", ran.command);
    ran.says(STOP).says(words);
}

#[track_caller]
fn passes(ran: Ran) {
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""), "{}", ran.command);
}

#[test]
fn every_kind_of_output_is_checked_whatever_silences_warnings() {
    let bench = bridged("13.0");
    write(&bench.work.join("library/odd.h"), CLASSES);
    let source = format!("#pragma GCC diagnostic ignored \"-Wabi\"\n#include <odd.h>\n{KERNEL}");
    let quiet = "-std=c++20 -isystem library -Xcompiler -w,-Wno-abi,-fno-diagnostics-show-option,-Wfatal-errors";
    for output in [
        "-c -MD -MF a.d",
        "-ptx",
        "-cubin",
        "-fatbin",
        "-cuda",
        "-dc -dlto",
    ] {
        stops(
            compile(&bench, "gcc 16", &format!("{quiet} {output}"), &source),
            "odd.h:3: error: the offset of `flags` in `B` is 14 on the GPU, but 16 on the host",
        );
    }
    for options in ["-std=c++17", "-std=c++20 -Xcompiler -fabi-version=19"] {
        passes(compile(
            &bench,
            "gcc 16",
            &format!("{options} -Ilibrary -c"),
            &source,
        ));
    }
}

#[test]
fn a_class_is_checked_however_device_code_uses_it() {
    let source = text(&project("testdata/layouts/uses.cu"));
    let marked = (1..)
        .zip(source.lines())
        .filter(|(_, line)| line.ends_with("// stops"));
    let expected = Vec::from_iter(marked.map(|(number, _)| number));
    assert!(expected.len() > 10);
    for (release, compiler) in sampled(
        [("12.9", "gcc 16"), ("12.0", "gcc 16"), ("13.0", "clang 23")],
        2,
    ) {
        let options = "-std=c++20 --extended-lambda --expt-relaxed-constexpr -dc";
        let ran = compile(&bridged(release), compiler, options, &source).says(STOP);
        let line = |error: &str| error.strip_prefix("a.cu:")?.split_once(':')?.0.parse().ok();
        let found =
            std::collections::BTreeSet::<usize>::from_iter(ran.stderr.lines().filter_map(line));
        assert_eq!(
            Vec::from_iter(found),
            expected,
            "{release} {compiler}\n{}",
            ran.stderr
        );
    }
}

#[test]
fn clang_is_checked_and_the_advice_cures_the_class() {
    let bench = bridged("12.4");
    let overlapping = "struct E {};\nstruct B { [[no_unique_address]] E none; short flags; };\n";
    for (dialect, classes, cured) in [
        ("-std=c++20", CLASSES, CLASSES.replace(": P {", "{ P base;")),
        (
            "-std=c++17",
            overlapping,
            overlapping.replace("[[no_unique_address]]", ""),
        ),
    ] {
        let options = format!("{dialect} -c");
        stops(
            compile(&bench, "clang 23", &options, &format!("{classes}{KERNEL}")),
            "hold each base as a member, and leave out [[no_unique_address]]",
        );
        passes(compile(
            &bench,
            "clang 23",
            &options,
            &format!("{cured}{KERNEL}"),
        ));
    }
}

#[test]
fn the_readers_decide_and_not_an_abi_version() {
    let bench = bridged("12.4");
    let source = "#include <tuple>\nstruct E {};\n__global__ void size(int *n) { *n = sizeof(std::tuple<E, const E, int>); }\n";
    passes(compile(&bench, "gcc 14", "-c", source));
    stops(
        compile(&bench, "gcc 14", "-c -Xcompiler -fabi-version=18", source),
        "is 8 on the GPU, but 4 on the host",
    );
    let plain = format!("struct B {{ char first; short flags; }};\n{KERNEL}");
    passes(compile(&bench, "gcc 14", "-c", &plain));
    stops(
        compile(&bench, "gcc 14", "-c -Xcompiler -fpack-struct", &plain),
        "as -fpack-struct does",
    );
}

#[test]
fn the_code_generator_is_asked_too_where_it_differs_from_its_own_front_end() {
    let source = |kind: &str| {
        format!(
            "struct A {{ A(); int a; unsigned bits : 7; }};\nstruct B : A {{ {kind} flags; }};\n{KERNEL}"
        )
    };
    let (faulty, mended) = (bridged("12.9"), bridged("13.0"));
    for options in ["-ptx", "-c -G", "-dc -dlto"] {
        stops(
            compile(&faulty, "gcc 16", options, &source("char")),
            "the offset of `flags` in `B` is 6 in the GPU's code, but 5 on the host",
        );
    }
    passes(compile(&faulty, "gcc 16", "-ptx", &source("double")));
    passes(compile(&mended, "gcc 16", "-ptx", &source("char")));
}

#[test]
fn a_class_that_only_nvcc_can_read_stops_nothing_and_hides_no_other() {
    let bench = bridged("13.2");
    let unreadable =
        "template <class T> struct Part { typedef decltype(__match32_any_sync(0, 0) + T()) Id; };
        struct Lost { Part<int>::Id id; char last; };
        template <class T> struct Room { char bytes[sizeof(T)]; };
        struct Holder : Lost { Lost more[2]; Room<Lost> room; };
        __global__ void hold(Holder *h) { h->more[1].last = sizeof(Holder); }\n";
    let cub = "#include <cub/block/block_reduce.cuh>
        typedef cub::BlockReduce<int, 256> Sum;
        __global__ void sum(int *p) { __shared__ Sum::TempStorage room; *p = Sum(room).Sum(*p); }\n";
    let source = format!("{cub}{unreadable}");
    passes(compile(&bench, "gcc 16", "-std=c++20 -ptx", &source));
    let ran = compile(
        &bench,
        "gcc 16",
        "-std=c++20 -ptx",
        &format!("{source}{CLASSES}{KERNEL}"),
    );
    stops(ran, "`B`");
}

#[test]
fn sizeof_costs_no_comparison_unless_it_may_measure_a_further_class() {
    let bench = bridged("12.9");
    let step = "template <class T> __global__ void step(Plain *p) {\n p->n = sizeof(T);\n}\n";
    let is_compared = |rest: &str| {
        let source = format!("{CLASSES}struct Plain {{ long n; }};\n{rest}\n");
        script(&bench.work.join("spy"), "echo \"$*\" >>seen; exec \"$@\"");
        write(&bench.work.join("seen"), "");
        let ran = compile(
            &bench,
            "gcc 16",
            "-std=c++20 -Xcompiler '-wrapper ./spy' -ptx",
            &source,
        );
        let is_compared = text(&bench.work.join("seen")).contains("-fsyntax-only");
        if is_compared {
            stops(ran, "`sizeof`")
        } else {
            passes(ran)
        }
        is_compared
    };
    let with = |argument| format!("{step}template __global__ void step<{argument}>(Plain *);");
    assert_eq!(
        ["float", "Plain", "B"].map(|name| is_compared(&with(name))),
        [false, false, true]
    );
    let renamed = "__global__ void other(Plain *p) {\n p->n = sizeof(T);\n}";
    assert!(is_compared(&format!(
        "typedef B T;\n{}\n{renamed}",
        with("int")
    )));
    assert!(is_compared(
        "template <class T> __device__ constexpr long size(long n) {\n return n * sizeof(T);\n}
        __global__ void both(Plain *p) { constexpr long folded = size<B>(1); p->n = size<int>(p->n) + folded; }"
    ));
}

#[test]
fn a_compile_with_several_threads_is_checked_too() {
    let (bench, source) = (bridged("12.4"), format!("{CLASSES}{KERNEL}"));
    let options = "-t2 -gencode arch=compute_70,code=sm_70 -gencode arch=compute_80,code=sm_80 -c";
    let in_dialect = |dialect| {
        compile(
            &bench,
            "gcc 16",
            &format!("-std={dialect} {options}"),
            &source,
        )
    };
    passes(in_dialect("c++17"));
    stops(in_dialect("c++20"), "`flags`");
}

#[test]
fn a_lambda_for_both_sides_stops_nothing() {
    let source = "#include <thrust/iterator/counting_iterator.h>
        #include <thrust/iterator/transform_iterator.h>
        template <class T> __global__ void first(T row, long *out) { *out = *row; }
        void start(long n, long *out) {
            auto row = thrust::make_transform_iterator(thrust::counting_iterator<long>(0), [=] __host__ __device__ (long i) { return i / n; });
            first<<<1, 1>>>(row, out);
        }\n";
    let bench = bridged("12.9");
    let as_cmake_does = format!("-isystem {}", bench.crt.parent().unwrap().display());
    for options in ["", &as_cmake_does] {
        passes(compile(
            &bench,
            "gcc 15",
            &format!("--extended-lambda -ptx {options}"),
            source,
        ));
    }
}

#[test]
fn a_c_enum_and_long_chains_of_types_are_followed_to_their_end() {
    let chains = String::from_iter((1..400).map(|link| {
        let last = link - 1;
        format!("typedef T{last} T{link}; struct S{link} {{ S{last} inner; }};\n")
    }));
    let source = format!(
        "{CLASSES}typedef enum {{ OFF, ON }} State; typedef B T0; struct S0 {{ B b; }};\n{chains}
        struct All {{ State state; T399 named; S399 held; }};
        __global__ void set(All *all) {{ all[1].state = ON; }}\n"
    );
    let bench = bridged("12.4");
    passes(compile(&bench, "gcc 16", "-std=c++17 -ptx", &source));
    stops(compile(&bench, "gcc 16", "-std=c++20 -ptx", &source), "`B`");
}

#[test]
fn a_supported_gcc_that_the_tool_chose_is_checked_too() {
    let machine = Machine::with_default(16, "13.3", &[15]);
    write(
        &machine.bench.work.join("a.cu"),
        format!("{CLASSES}{KERNEL}"),
    );
    let run = |commands: &str| machine.run(&format!("export HOME=$PWD; {commands}")).run();
    let (cxx20, words) = (
        "nvcc -std=c++20 -c a.cu",
        "is 16 on the GPU, but 14 on the host",
    );
    stops(run(&format!("cuda-hdrfix exec -- {cxx20}")), words);
    stops(
        run(&format!(
            "CXX=g++-15 cuda-hdrfix exec -- sh -c '{cxx20} -ccbin $CXX'"
        )),
        words,
    );
    passes(run(&format!(
        "cuda-hdrfix exec --allow-unsupported-compiler -- {cxx20}"
    )));
    stops(
        run(&format!("cuda-hdrfix fix --ccbin g++-15; {cxx20}")),
        words,
    );
    run(&format!("cuda-hdrfix explain -- {cxx20}")).says("lay out a class differently");
}

#[test]
fn exec_and_compiler_caches_check_too() {
    let bench = Bench::new("12.9");
    write(&bench.work.join("a.cu"), format!("{CLASSES}{KERNEL}"));
    let caches = cache("builders/bin");
    for (compiler, cache) in sampled(
        [
            ("clang 23", "sccache"),
            ("gcc 16", "sccache"),
            ("gcc 16", "ccache"),
        ],
        2,
    ) {
        let compilers = bench.compiler(compiler, "2.41");
        let build = |dialect: &str| {
            let commands = format!(
                "export HOME=$PWD SCCACHE_SERVER_UDS=$PWD/socket PATH=$PATH:{}; trap 'sccache --stop-server >/dev/null 2>&1 || :' EXIT
                cuda-hdrfix exec --allow-unsupported-compiler -- {cache} {NVCC} {dialect} -c a.cu -o a.o",
                caches.display()
            );
            bench.shell_with(&compilers, &commands).run()
        };
        passes(build("-std=c++17"));
        stops(build("-std=c++20"), "`B`");
    }
}

#[test]
fn nothing_compiles_through_the_bridge_without_its_script() {
    let bench = bridged("12.4");
    bench
        .shell("chmod a-x ../cuda/bin/nvcc.hdrfix/cicc")
        .exits(0);
    compile(&bench, "gcc 14", "-ptx", "").says("__cuda_hdrfix_script_has_not_run");
}
