//! The generated classes: a compile stops at just those on which the GPU and the host disagree.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use crate::classes::{Family, TAMINGS, families};
use crate::*;

const FAMILIES: usize = 150;

/// Has a kernel give each member of an array's second element a value, and counts those that the host misreads.
const CHECKER: &str = r#"#include <cstdio>
#include <cstring>
static int values, wrong;
template <class T> void check(int family, void (*fill)(T *), int (*misread)(T *), int count) {
    alignas(16) static char bytes[1 << 14];
    void *memory;
    cudaMalloc(&memory, sizeof bytes);
    cudaMemset(memory, 0, sizeof bytes);
    fill<<<1, 1>>>((T *)memory);
    bool has_run = cudaMemcpy(bytes, memory, sizeof bytes, cudaMemcpyDeviceToHost) == cudaSuccess;
    int found = has_run ? misread((T *)bytes) : count;
    if (found) std::printf("family %d is misread\n", family);
    values += count, wrong += found;
    cudaFree(memory);
}
"#;

fn program(families: &[Family], left_out: &BTreeSet<usize>) -> String {
    let (mut text, mut calls) = (format!("#include \"classes.h\"\n{CHECKER}"), String::new());
    let kept = families.iter().enumerate();
    for (number, family) in kept.filter(|(number, _)| !left_out.contains(number)) {
        for (level, members) in family.members.iter().enumerate() {
            let each = |operator: &str, end: &str| {
                String::from_iter((1..).zip(members).map(|(value, member)| {
                    format!("(x[1].{} {operator} {value}){end} ", member.designator)
                }))
            };
            let (class, name) = (format!("n{number}::L{level}"), format!("{number}_{level}"));
            let (writes, reads, count) = (each("=", ";"), each("!=", " +"), members.len());
            writeln!(
                text,
                "__global__ void fill{name}({class} *x) {{ *(char *)(x + 2) = 1; {writes}}}"
            )
            .unwrap();
            writeln!(
                text,
                "int misread{name}({class} *x) {{ return {reads}!*(char *)(x + 2); }}"
            )
            .unwrap();
            writeln!(
                calls,
                "check({number}, fill{name}, misread{name}, {count} + 1);"
            )
            .unwrap();
        }
    }
    format!(
        "{text}int main() {{\n{calls}std::printf(\"%d of %d values are wrong\\n\", wrong, values); return wrong != 0; }}\n"
    )
}

/// The families whose sizes, alignments or offsets differ between the device pass, the host pass and plain g++.
fn differing(
    bench: &Bench,
    families: &[Family],
    shell: &dyn Fn(&str) -> Ran,
    dialect: &str,
) -> BTreeSet<usize> {
    let mut facts = "#include <cstdio>\n#include \"classes.h\"\n".to_owned();
    for (number, family) in families.iter().enumerate() {
        let mut list = Vec::new();
        for (level, members) in family.members.iter().enumerate() {
            let class = format!("n{number}::L{level}");
            list.extend(["sizeof", "alignof"].map(|operator| format!("{operator}({class})")));
            let addressed = members.iter().filter(|member| !member.is_bit_field);
            list.extend(
                addressed
                    .map(|member| format!("__builtin_offsetof({class}, {})", member.designator)),
            );
        }
        writeln!(facts, "FACTS({number}, {}, 1)", list.join(", ")).unwrap();
    }
    let shown = |reader: &str| {
        format!(
            "static int shown_##n = []() {{ const long all[] = {{__VA_ARGS__}}; std::printf(\"{reader} %d {{\", n); \
             for (long fact : all) std::printf(\"%ld, \", fact); return std::puts(\"\"); }}();"
        )
    };
    let source = |meaning: &str| format!("#define FACTS(n, ...) {meaning}\n{facts}");
    let on_device = format!(
        "__device__ long device_##n[] = {{__VA_ARGS__}}; {}",
        shown("host")
    );
    write(&bench.work.join("facts.cu"), source(&on_device));
    write(
        &bench.work.join("plain.cpp"),
        source(&shown("plain")) + "int main() {}\n",
    );
    let ran = shell(&format!(
        "g++ -w {dialect} -c plain.cpp; {NVCC} {dialect} --keep facts.cu plain.o; ./a.out"
    ));
    assert_eq!(ran.code, Some(0), "{}", ran.output());
    let ptx = text(&bench.work.join("facts.ptx"));
    let listed = |text: &str, start: &str| {
        let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("{start}"));
        let list = rest.lines().next().unwrap().split_once('{').unwrap().1;
        Vec::from_iter(
            list.split([',', '}'])
                .filter_map(|number| number.trim().parse::<u64>().ok()),
        )
    };
    let differs = |number: &usize| {
        let [host, plain] =
            ["host", "plain"].map(|reader| listed(&ran.stdout, &format!("{reader} {number} ")));
        // PTX gives an array as bytes, and may leave out the zeros at its end.
        let bytes = listed(&ptx, &format!(" device_{number}["));
        let value = |bytes: &[u64]| bytes.iter().rev().fold(0, |value, byte| value << 8 | byte);
        assert_eq!(host, plain, "{}", families[*number].text);
        host != Vec::from_iter(bytes.chunks(8).map(value))
    };
    BTreeSet::from_iter((0..families.len()).filter(differs))
}

/// The toolkit must be fixed already. Returns how many families stopped the compile.
pub fn compare(bench: &Bench, compilers: &Path, dialect: &str) -> usize {
    let shell = |commands: &str| bench.shell_with(compilers, commands).run();
    // One of nvcc's crashes takes all the memory that it can get.
    let build_of = |families: &[Family], left_out: &BTreeSet<usize>, options: &str| {
        let lines = families.iter().map(|family| &*family.text);
        write(&bench.work.join("classes.h"), String::from_iter(lines));
        write(&bench.work.join("classes.cu"), program(families, left_out));
        shell(&format!(
            "ulimit -c 0 -v 2000000; {NVCC} -arch=sm_90 {dialect} {options} classes.cu"
        ))
    };
    let kept_in = std::env::var_os("KEEP_PROGRAMS").map(std::path::PathBuf::from);

    // With no verdict, nvcc does what it would do without the comparison.
    let verdict = bench.cuda.join("bin/nvcc.hdrfix/verdict.awk");
    let judge = text(&verdict);
    write(&verdict, "");
    let unchecked = if kept_in.is_some() {
        "-o unchecked"
    } else {
        "-ptx"
    };
    let (tamed, families) = TAMINGS
        .into_iter()
        .map(|taming| families(sampled(0..FAMILIES, 3).count(), taming))
        .enumerate()
        .find(|(_, families)| build_of(families, &BTreeSet::new(), unchecked).code == Some(0))
        .unwrap();
    let build = |left_out: &BTreeSet<usize>, options: &str| build_of(&families, left_out, options);
    let wrong = differing(bench, &families, &shell, dialect);
    write(&verdict, judge);

    let refusal = build(&BTreeSet::new(), "-ptx");
    let family_of = |line: &str| {
        line.split_once("classes.h:")?
            .1
            .split_once(": error")?
            .0
            .parse::<usize>()
            .ok()
    };
    let stopped = BTreeSet::from_iter(
        refusal
            .stderr
            .lines()
            .filter_map(family_of)
            .map(|line| line - 1),
    );
    assert_eq!(
        refusal.code == Some(0),
        stopped.is_empty(),
        "{}",
        refusal.output()
    );
    let texts = |numbers: BTreeSet<usize>| {
        Vec::from_iter(numbers.into_iter().map(|number| &*families[number].text))
    };
    assert_eq!(
        texts(&wrong - &stopped),
        [""; 0],
        "{dialect}: these were let through"
    );
    // The facts above cannot show where a bit-field, a virtual base, or a private or empty member lies.
    let mut needless = texts(&stopped - &wrong);
    needless.retain(|text| {
        ![
            " : 7",
            "private",
            ": virtual",
            "]] E",
            "]] G",
            "]] const E",
            ": 0",
        ]
        .iter()
        .any(|word| text.contains(word))
    });
    assert_eq!(
        needless, [""; 0],
        "{dialect}: these agree\n{}",
        refusal.stderr
    );

    let rest = build(
        &stopped,
        if kept_in.is_some() {
            "-o checked"
        } else {
            "-ptx"
        },
    );
    assert_eq!(rest.code, Some(0), "{}", rest.output());
    let compiler = compilers.file_name().unwrap().display();
    let case = format!("{}-{compiler}{dialect}", bench.release);
    let counts = [wrong.len(), stopped.len(), families.len()];
    println!("{case}: with taming {tamed}, so many differ, stop and were drawn: {counts:?}");
    for (folder, name) in kept_in
        .iter()
        .flat_map(|folder| [(folder, "checked"), (folder, "unchecked")])
    {
        copy(
            &bench.work.join(name),
            &folder.join(format!("{case}-{name}")),
        );
    }
    stopped.len()
}

#[test]
fn a_supported_gcc_and_a_clang_before_cxx20_are_held_to_the_same() {
    let cases = [
        ("13.3", "gcc 15", "-std=c++20"),
        ("12.4", "clang 23", "-std=c++17"),
    ];
    for (release, compiler, dialect) in sampled(cases.into_iter().rev(), 2) {
        let bench = Bench::new(release);
        let chosen = bench.compiler(compiler, "2.41").join("g++");
        let fix = format!(
            "cuda-hdrfix fix --allow-unsupported-compiler --ccbin {}",
            chosen.display()
        );
        bench.shell(&fix).exits(0);
        assert!(compare(&bench, &bench.compiler(compiler, "2.41"), dialect) > 0);
    }
}

/// With `KEEP_PROGRAMS`, these give programs that put each release's code generator to a GPU.
macro_rules! releases {
    ($($test:ident: $release:literal $compiler:literal $dialect:literal,)*) => {
        $(#[test] #[ignore] fn $test() {
            let bench = Bench::new($release);
            bench.tool("2.43", "apply --with newer-gcc,link-names").exits(0);
            assert!(compare(&bench, &bench.compiler($compiler, "2.41"), $dialect) < FAMILIES);
        })*
    };
}

releases! {
    for_a_gpu_11_8: "11.8" "gcc 16" "-std=c++17",
    for_a_gpu_12_0: "12.0" "gcc 15" "-std=c++20",
    for_a_gpu_12_4: "12.4" "gcc 16" "-std=c++20",
    for_a_gpu_12_4_clang: "12.4" "clang 23" "-std=c++17",
    for_a_gpu_12_6: "12.6" "gcc 14" "-std=c++17",
    for_a_gpu_12_8: "12.8" "gcc 16" "-std=c++20",
    for_a_gpu_12_9: "12.9" "gcc 16" "-std=c++20",
    for_a_gpu_12_9_clang: "12.9" "clang 20" "-std=c++17",
    for_a_gpu_13_0: "13.0" "gcc 16" "-std=c++20",
    for_a_gpu_13_0_clang: "13.0" "clang 23" "-std=c++20",
    for_a_gpu_13_2: "13.2" "gcc 16" "-std=c++20",
    for_a_gpu_13_3: "13.3" "gcc 16" "-std=c++20",
}
