//! Each toolkit with each gcc, and three with each clang: `fix` makes it build, and what it builds is sound.
//!
//! `tests/real/run --all-pairings` runs those that are ignored here too.

use crate::*;

const QUIET: &str = "-Wno-deprecated-gpu-targets";

/// `has_cxx20` is what the table in the README says.
fn prove(release: &str, compiler: &str, has_cxx20: bool) {
    let bench = Bench::new(release);
    copy(&project("testdata/pairing"), &bench.work);

    let headers = bench.headers();
    let ptx = || text(&bench.work.join("main.ptx"));
    let oldest = bench.compiler(
        if release == "11.8" {
            "gcc 11"
        } else {
            "gcc 12"
        },
        "2.36",
    );
    bench.shell_with(&oldest, "nvcc -ptx main.cu").exits(0);
    // Releases of libstdc++ differ in some of the facts.
    let code = || {
        ptx()
            .lines()
            .filter(|line| !line.contains("device_facts = "))
            .collect::<String>()
    };
    let supported = code();
    std::fs::remove_file(bench.work.join("main.ptx")).unwrap();

    let (on_41, on_43) = (
        bench.compiler(compiler, "2.41"),
        bench.compiler(compiler, "2.43"),
    );
    let fix = bench
        .shell_with(
            &on_43,
            "cuda-hdrfix fix --json --allow-unsupported-compiler",
        )
        .exits(0);
    assert!(!column(&fix.toolkit()["fixes"], "fix").contains(&"host-compiler".to_owned()));
    assert_eq!(!fix.stderr.contains("not C++20"), has_cxx20);

    let build =
        format!("g++ -c plain.cpp; nvcc {QUIET} --keep main.cu plain.o -o program; ./program");
    let ran = bench.shell_with(&on_41, &build).exits(0);
    let (facts, rest) = ran.stdout.split_once('\n').unwrap();
    assert_eq!(
        (rest, &*ran.stderr),
        ("a long enough string 42 thrown across\n", "")
    );
    // The program has compared the host pass with plain g++. These compare the device pass.
    assert!(
        ptx().contains(&format!("device_facts = {facts};")),
        "{facts}"
    );
    assert!(
        code() == supported,
        "the PTX differs from that with a supported gcc"
    );
    let entries = ptx()
        .lines()
        .filter_map(|line| {
            Some(
                line.split_once(".entry ")?
                    .1
                    .trim_end_matches('(')
                    .to_owned(),
            )
        })
        .collect::<Vec<_>>();
    let mut symbols = bench.shell("nm program").exits(0);
    assert_eq!(entries.len(), 2);
    for entry in entries {
        symbols = symbols.says(format!(" {entry}\n"));
    }

    let dialects = || {
        ["-std=c++17"]
            .into_iter()
            .chain(has_cxx20.then_some("-std=c++20"))
    };
    for dialect in
        dialects().chain((release == "13.3" && compiler == "gcc 16").then_some("-std=c++23"))
    {
        let ran = bench
            .shell_with(&on_43, &format!("nvcc {QUIET} {dialect} -c headers.cu"))
            .exits(0);
        assert_eq!(ran.output(), "", "{dialect}");
    }
    if fix.stderr.contains("does not support") {
        let has_old_limit = bench.gcc_limit() < 14 && compiler.starts_with("gcc");
        let all = dialects()
            .rev()
            .chain(has_old_limit.then_some("-std=c++11"));
        for dialect in sampled(all, 3) {
            let stopped = generated::compare(&bench, &on_41, dialect);
            assert!(stopped < 100, "{dialect}");
        }
    }
    if let Some(folder) = std::env::var_os("KEEP_PROGRAMS") {
        let name = format!("{release}-{}", compiler.replace(' ', "-"));
        copy(
            &bench.work.join("program"),
            &std::path::Path::new(&folder).join(name),
        );
    }
    bench.shell("cuda-hdrfix revert").exits(0);
    assert_eq!(bench.headers(), headers);
}

macro_rules! pairings {
    ($($(#[$attribute:meta])* $test:ident: $release:literal $compiler:literal $has_cxx20:literal,)*) => {
        $(#[test] $(#[$attribute])* fn $test() { prove($release, $compiler, $has_cxx20); })*
    };
}

pairings! {
    #[ignore] cuda_11_8_gcc_12: "11.8" "gcc 12" false,
    #[ignore] cuda_11_8_gcc_13: "11.8" "gcc 13" false,
    #[ignore] cuda_11_8_gcc_14: "11.8" "gcc 14" false,
    #[ignore] cuda_11_8_gcc_15: "11.8" "gcc 15" false,
    #[ignore] cuda_11_8_gcc_16: "11.8" "gcc 16" false,
    #[ignore] cuda_12_0_gcc_13: "12.0" "gcc 13" true,
    #[ignore] cuda_12_0_gcc_14: "12.0" "gcc 14" true,
    #[ignore] cuda_12_0_gcc_15: "12.0" "gcc 15" true,
    #[ignore] cuda_12_0_gcc_16: "12.0" "gcc 16" true,
    #[ignore] cuda_12_4_gcc_13: "12.4" "gcc 13" true,
    #[ignore] cuda_12_4_gcc_14: "12.4" "gcc 14" true,
    #[ignore] cuda_12_4_gcc_15: "12.4" "gcc 15" true,
    #[ignore] cuda_12_4_gcc_16: "12.4" "gcc 16" true,
    #[ignore] cuda_12_4_clang_19: "12.4" "clang 19" true,
    #[ignore] cuda_12_4_clang_20: "12.4" "clang 20" true,
    #[ignore] cuda_12_4_clang_21: "12.4" "clang 21" true,
    #[ignore] cuda_12_4_clang_22: "12.4" "clang 22" true,
    #[ignore] cuda_12_4_clang_23: "12.4" "clang 23" true,
    #[ignore] cuda_12_6_gcc_13: "12.6" "gcc 13" true,
    #[ignore] cuda_12_6_gcc_14: "12.6" "gcc 14" true,
    #[ignore] cuda_12_6_gcc_15: "12.6" "gcc 15" true,
    #[ignore] cuda_12_6_gcc_16: "12.6" "gcc 16" true,
    #[ignore] cuda_12_8_gcc_13: "12.8" "gcc 13" true,
    #[ignore] cuda_12_8_gcc_14: "12.8" "gcc 14" true,
    #[ignore] cuda_12_8_gcc_15: "12.8" "gcc 15" true,
    #[ignore] cuda_12_8_gcc_16: "12.8" "gcc 16" true,
    #[ignore] cuda_12_9_gcc_13: "12.9" "gcc 13" true,
    #[ignore] cuda_12_9_gcc_14: "12.9" "gcc 14" true,
    #[ignore] cuda_12_9_gcc_15: "12.9" "gcc 15" true,
    cuda_12_9_gcc_16: "12.9" "gcc 16" true,
    #[ignore] cuda_12_9_clang_20: "12.9" "clang 20" true,
    #[ignore] cuda_12_9_clang_21: "12.9" "clang 21" true,
    #[ignore] cuda_12_9_clang_22: "12.9" "clang 22" true,
    #[ignore] cuda_12_9_clang_23: "12.9" "clang 23" true,
    #[ignore] cuda_13_0_gcc_13: "13.0" "gcc 13" true,
    #[ignore] cuda_13_0_gcc_14: "13.0" "gcc 14" true,
    #[ignore] cuda_13_0_gcc_15: "13.0" "gcc 15" true,
    #[ignore] cuda_13_0_gcc_16: "13.0" "gcc 16" true,
    #[ignore] cuda_13_0_clang_21: "13.0" "clang 21" true,
    #[ignore] cuda_13_0_clang_22: "13.0" "clang 22" true,
    #[ignore] cuda_13_0_clang_23: "13.0" "clang 23" true,
    #[ignore] cuda_13_2_gcc_13: "13.2" "gcc 13" true,
    #[ignore] cuda_13_2_gcc_14: "13.2" "gcc 14" true,
    #[ignore] cuda_13_2_gcc_15: "13.2" "gcc 15" true,
    #[ignore] cuda_13_2_gcc_16: "13.2" "gcc 16" true,
    #[ignore] cuda_13_3_gcc_13: "13.3" "gcc 13" true,
    #[ignore] cuda_13_3_gcc_14: "13.3" "gcc 14" true,
    #[ignore] cuda_13_3_gcc_15: "13.3" "gcc 15" true,
    #[ignore] cuda_13_3_gcc_16: "13.3" "gcc 16" true,
}
