//! Each toolkit with each gcc: `fix` makes it build, and what it builds is sound.
//!
//! `tests/real/run --all-pairings` runs those that are ignored here too.

use crate::*;

const QUIET: &str = "-Wno-deprecated-gpu-targets";

/// The first release with each limit on gcc.
const LIMITS: [(&str, u32); 4] = [("12.0", 12), ("12.4", 13), ("12.8", 14), ("13.0", 15)];

/// `has_cxx20` is what the table in the README says.
fn prove(release: &str, gcc: u32, has_cxx20: bool) {
    let bench = Bench::new(release);
    copy(&project("testdata/pairing"), &bench.work);

    let headers = bench.headers();
    let ptx = || text(&bench.work.join("main.ptx"));
    bench.nvcc("2.36", "-ptx main.cu").exits(0);
    // Releases of libstdc++ differ in some of the facts.
    let code = || {
        ptx()
            .lines()
            .filter(|line| !line.contains("device_facts = "))
            .collect::<String>()
    };
    let supported = code();
    std::fs::remove_file(bench.work.join("main.ptx")).unwrap();

    let (on_41, on_43) = (bench.gcc(gcc, "2.41"), bench.gcc(gcc, "2.43"));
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
    assert!(code() == supported, "the PTX differs from that with gcc 12");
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

    for (dialect, works) in [("", true), ("-std=c++20", has_cxx20)] {
        let ran = bench
            .shell_with(&on_43, &format!("nvcc {QUIET} {dialect} -c headers.cu"))
            .run();
        assert_eq!(
            ran.code == Some(0) && ran.output().is_empty(),
            works,
            "{dialect}: {}",
            ran.output()
        );
    }
    let limit = LIMITS
        .iter()
        .rfind(|(first, _)| release >= *first)
        .unwrap()
        .1;
    if gcc > limit {
        let supported = if limit == 12 {
            bench.work.join("2.41")
        } else {
            bench.gcc(limit, "2.41")
        };
        for dialect in ["-std=c++17"]
            .into_iter()
            .chain(has_cxx20.then_some("-std=c++20"))
        {
            layouts::compare(&bench, &supported, &on_41, dialect);
        }
    }
    bench.shell("cuda-hdrfix revert").exits(0);
    assert_eq!(bench.headers(), headers);
}

macro_rules! pairings {
    ($($(#[$attribute:meta])* $test:ident: $release:literal $gcc:literal $has_cxx20:literal,)*) => {
        $(#[test] $(#[$attribute])* fn $test() { prove($release, $gcc, $has_cxx20); })*
    };
}

pairings! {
    #[ignore] cuda_12_0_gcc_13: "12.0" 13 true,
    #[ignore] cuda_12_0_gcc_14: "12.0" 14 true,
    cuda_12_0_gcc_15: "12.0" 15 true,
    #[ignore] cuda_12_0_gcc_16: "12.0" 16 false,
    #[ignore] cuda_12_4_gcc_13: "12.4" 13 true,
    #[ignore] cuda_12_4_gcc_14: "12.4" 14 true,
    #[ignore] cuda_12_4_gcc_15: "12.4" 15 true,
    #[ignore] cuda_12_4_gcc_16: "12.4" 16 false,
    #[ignore] cuda_12_6_gcc_13: "12.6" 13 true,
    #[ignore] cuda_12_6_gcc_14: "12.6" 14 true,
    #[ignore] cuda_12_6_gcc_15: "12.6" 15 true,
    #[ignore] cuda_12_6_gcc_16: "12.6" 16 true,
    #[ignore] cuda_12_8_gcc_13: "12.8" 13 true,
    #[ignore] cuda_12_8_gcc_14: "12.8" 14 true,
    #[ignore] cuda_12_8_gcc_15: "12.8" 15 true,
    #[ignore] cuda_12_8_gcc_16: "12.8" 16 true,
    #[ignore] cuda_12_9_gcc_13: "12.9" 13 true,
    #[ignore] cuda_12_9_gcc_14: "12.9" 14 true,
    #[ignore] cuda_12_9_gcc_15: "12.9" 15 true,
    #[ignore] cuda_12_9_gcc_16: "12.9" 16 true,
    #[ignore] cuda_13_0_gcc_13: "13.0" 13 true,
    #[ignore] cuda_13_0_gcc_14: "13.0" 14 true,
    #[ignore] cuda_13_0_gcc_15: "13.0" 15 true,
    #[ignore] cuda_13_0_gcc_16: "13.0" 16 true,
    #[ignore] cuda_13_2_gcc_13: "13.2" 13 true,
    #[ignore] cuda_13_2_gcc_14: "13.2" 14 true,
    #[ignore] cuda_13_2_gcc_15: "13.2" 15 true,
    #[ignore] cuda_13_2_gcc_16: "13.2" 16 true,
    #[ignore] cuda_13_3_gcc_13: "13.3" 13 true,
    #[ignore] cuda_13_3_gcc_14: "13.3" 14 true,
    #[ignore] cuda_13_3_gcc_15: "13.3" 15 true,
    #[ignore] cuda_13_3_gcc_16: "13.3" 16 true,
}
