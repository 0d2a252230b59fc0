//! Each rule of the bridge has an example that compiles with it, and fails without it.

use crate::provoking::{bench_with, command, explained};
use crate::*;

/// A toolkit with the rule's example, the folder of its compiler, and the command that compiles it.
fn example_of(rule: &str) -> (Bench, std::path::PathBuf, String) {
    let (_, rest) = rule.split_once("// Fails without it: CUDA ").unwrap();
    let [release, compiler, dialect] = Vec::from_iter(rest.lines().next().unwrap().split(", "))[..]
    else {
        panic!("{rule}")
    };
    let bench = Bench::new(release);
    let example = rule.lines().filter_map(|line| line.strip_prefix("//   "));
    write(
        &bench.work.join("example.cu"),
        Vec::from_iter(example).join("\n"),
    );
    let compilers = bench.compiler(compiler, "2.43");
    (
        bench,
        compilers,
        format!("{NVCC} -std={dialect} -c example.cu"),
    )
}

#[test]
fn explain_names_the_compiler_for_each_example_without_the_bridge() {
    let rules = snapshot(&project("src/fixes/compiler/bridge/rules")).0;
    let (mut missed, mut named) = (Vec::new(), 0);
    for (name, rule) in sampled(rules, 3) {
        let (bench, compilers, build) = example_of(&String::from_utf8(rule).unwrap());
        bench.tool("2.43", "apply").exits(0);
        let watched = format!("cuda-hdrfix explain --json -- {build} -allow-unsupported-compiler");
        let ran = bench.shell_with(&compilers, &watched).run();
        let ids = ran.finding_ids();
        let is_named = !ids.is_empty() && ids.iter().all(|id| id.starts_with("unsupported-"));
        // An error in the example's own lines is shown, and given no cause.
        let first = ran.json()["first_error"]["text"].to_string();
        let is_silent = ids.is_empty() && first.starts_with("\"example.cu");
        named += usize::from(is_named);
        if ran.code != Some(0) && !is_named && !is_silent {
            let first = ran.stderr.lines().find(|line| line.contains("error"));
            missed.push(format!("{}: {ids:?}, {first:?}", name.display()));
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
    assert!(named > 0, "no example failed");
}

#[test]
fn each_rule_is_needed_for_its_example() {
    let rules = snapshot(&project("src/fixes/compiler/bridge/rules")).0;
    assert!(rules.len() >= 10);
    let mut needless = Vec::new();
    for (name, rule) in sampled(rules, 3) {
        let rule = String::from_utf8(rule).unwrap();
        let (bench, compilers, build) = example_of(&rule);
        bench.tool("2.43", "apply --with newer-gcc").exits(0);
        let compile = || bench.shell_with(&compilers, &build);
        compile().exits(0);
        let lines: String = rule
            .split_inclusive('\n')
            .filter(|line| !line.starts_with("//"))
            .collect();
        if name.extension().unwrap() == "h" {
            edit(&bench.crt.join("host_config.h"), &lines, "");
        } else {
            // The script holds them in one variable for each pass.
            let (start, lines) = ("\nfront_end=", lines.trim_end());
            let without = String::from_iter(["host", "gpu"].map(|pass| {
                format!("\n{pass}_rewrites=$(printf %s \"${pass}_rewrites\" | grep -vxF '{lines}')")
            })) + start;
            for name in ["cicc", "cudafe++"] {
                let path = bench.cuda.join("bin/nvcc.hdrfix").join(name);
                script(&path, &text(&path).replace(start, &without));
            }
        }
        needless.extend((compile().run().code == Some(0)).then_some(name));
    }
    assert_eq!(needless, [""; 0].map(std::path::PathBuf::from));
}

#[test]
fn each_advice_cures_glibcs_checks_of_buffers_under_clang() {
    for release in ["12.9", "13.3"] {
        let bench = bench_with(release, "#include <cstdio>\n");
        bench.tool("2.43", "apply").exits(0);
        let (gcc, clang) = (
            bench.compiler("gcc 12", "2.43"),
            bench.compiler("clang 19", "2.43"),
        );
        let build = format!(
            "nvcc -ccbin {}/g++ -O2 -D_FORTIFY_SOURCE=2 -c a.cu",
            clang.display()
        );
        let finding = explained(&bench, &build, "unsupported-host-compiler");
        for advice in 0..2 {
            let cured = format!("{}; {build}", command(&finding, advice));
            bench.shell_with(&gcc, &cured).exits(0);
        }
    }
}

#[test]
fn a_bridged_clang_keeps_glibcs_checks_of_buffers() {
    let bench = Bench::new("12.9");
    bench.tool("2.43", "apply --with newer-gcc").exits(0);
    let source = "#include <cstdlib>\n#include <cstring>\nint main(int count, char **words) { return *std::strcpy((char *)std::malloc(count), words[0]); }\n";
    write(&bench.work.join("overflow.cu"), source);
    let build = format!("{NVCC} -O2 -D_FORTIFY_SOURCE=3 overflow.cu; ./a.out");
    bench
        .shell_with(&bench.compiler("clang 23", "2.43"), &build)
        .run()
        .says("buffer overflow detected");
}

#[test]
fn fix_cures_the_intrinsics_of_a_supported_gcc_without_the_flag() {
    let bench = Bench::new("12.4");
    copy(
        &project("testdata/corpus/intrinsics.cu"),
        &bench.work.join("simd.cu"),
    );
    let run = |commands: &str| bench.shell_with(&bench.gcc(13, "2.41"), commands);
    run("cuda-hdrfix apply; nvcc -c simd.cu")
        .exits(2)
        .says("amxtileintrin.h");
    run("cuda-hdrfix fix; nvcc simd.cu; ./a.out")
        .exits(0)
        .says("fixed: intrinsics")
        .says("\n7");
}
