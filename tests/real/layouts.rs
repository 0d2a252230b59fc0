//! Seeded classes, as the device pass, the host pass and plain g++ each lay them out.

use std::collections::BTreeMap;

use crate::*;

pub const NVCC: &str = "nvcc -Wno-deprecated-gpu-targets -w";
const CLASSES: usize = 300;

struct Dice(u64);

impl Dice {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        choices[(self.0 >> 33) as usize % choices.len()]
    }

    /// `E` is empty. `name` is that of the class, for its special members.
    fn body(&mut self, name: &str) -> String {
        let special = [
            "",
            "",
            "X() = default;",
            "X() {}",
            "X() = delete;",
            "X(const X &) = default;",
            "X(const X &) = delete;",
            "X &operator=(const X &) = default;",
            "~X() = default;",
            "~X() {}",
            "virtual void f() {}",
            "X(int) {} X() = default;",
        ];
        let members = [
            "",
            "int M;",
            "char M;",
            "char M;",
            "double M;",
            "short M = 1;",
            "int M : 3;",
            "char M : 5;",
            "int : 0;",
            "E M;",
            "[[no_unique_address]] E M;",
            "[[no_unique_address]] const E M{};",
            "alignas(16) char M;",
            "char M[3];",
            "private: int M; public:",
        ];
        let mut body = self.pick(&special).replace('X', name);
        for member in ["p", "q", "r"] {
            body += &format!(
                " {}",
                self.pick(&members).replace('M', &format!("{member}{name}"))
            );
        }
        body
    }

    /// One line, so that an error's line tells the class.
    fn class(&mut self, number: usize) -> String {
        let first = self.pick(&["", "", " : E"]);
        let bases = self.pick(&[
            " : A",
            " : A",
            " : A",
            " : E, A",
            " : A, F",
            " : virtual A",
            "",
        ]);
        let own = self.pick(&[
            "",
            "",
            "",
            "[[no_unique_address]] A held;",
            "[[no_unique_address]] E none;",
            "char bits : 2;",
        ]);
        let body = self.body("A");
        format!(
            "namespace n{number} {{ struct E {{}}; struct F {{}}; struct A{first} {{ {body} }}; struct B{bases} {{ {own} char last; }}; }} FACT({number})\n"
        )
    }
}

const VALUE: &str = "#define VALUE(n) (sizeof(n::B) * 1000000 + alignof(n::B) * 1000 + __builtin_offsetof(n::B, last))";

/// For each class that compiles: whether the three readers agree.
fn agreement(bench: &Bench, compilers: &std::path::Path, dialect: &str) -> BTreeMap<usize, bool> {
    let mut dice = Dice(2026);
    let mut classes = Vec::from_iter((0..CLASSES).map(|number| dice.class(number)));
    let fact = |declare: &str| {
        format!("#include <cstdio>\n{VALUE}\n#define FACT(i) {declare}\n#include \"classes.h\"\n")
    };
    let shown = |reader: &str| {
        format!("static int shown_##i = std::printf(\"{reader} %d %zu\\n\", i, VALUE(n##i));")
    };
    write(
        &bench.work.join("classes.cu"),
        fact(&format!(
            "__device__ long device_##i = VALUE(n##i); {}",
            shown("host")
        )),
    );
    write(
        &bench.work.join("plain.cpp"),
        fact(&shown("plain")) + "int main() {}\n",
    );
    let build = format!(
        "g++ -w {dialect} -c plain.cpp; {NVCC} {dialect} --keep classes.cu plain.o; ./a.out"
    );
    let run = |classes: &[String]| {
        write(&bench.work.join("classes.h"), classes.concat());
        bench.shell_with(compilers, &build).run()
    };
    let mut ran = run(&classes);
    if ran.code != Some(0) {
        for line in ran
            .says("may lay out these classes")
            .stderr
            .lines()
            .filter_map(|line| line.split_once("classes.h:"))
        {
            classes[line.1.split(':').next().unwrap().parse::<usize>().unwrap() - 1] =
                "\n".to_owned();
        }
        ran = run(&classes);
    }
    assert_eq!(ran.code, Some(0), "{}", ran.output());
    let ptx = text(&bench.work.join("classes.ptx"));
    let agrees = |line: &str| {
        let (number, value) = line.strip_prefix("host ")?.split_once(' ')?;
        let is_same = ptx.contains(&format!(" device_{number} = {value};"))
            && ran.stdout.contains(&format!("plain {number} {value}\n"));
        Some((number.parse().unwrap(), is_same))
    };
    ran.stdout.lines().filter_map(agrees).collect()
}

/// The toolkit must be fixed already, and `supported` hold its newest supported gcc.
pub fn compare(
    bench: &Bench,
    supported: &std::path::Path,
    bridged: &std::path::Path,
    dialect: &str,
) {
    let [expected, found] =
        [supported, bridged].map(|compilers| agreement(bench, compilers, dialect));
    let [baseline, agreeing] =
        [&expected, &found].map(|classes| classes.values().filter(|agrees| **agrees).count());
    assert!(
        expected.len() == CLASSES && baseline > CLASSES / 2 && agreeing > baseline * 2 / 3,
        "{agreeing} of {} agree",
        found.len()
    );
    let classes = text(&bench.work.join("classes.h"));
    let wrong = Vec::from_iter(
        found
            .iter()
            .filter(|(number, agrees)| !**agrees && expected[number])
            .map(|(number, _)| classes.lines().nth(*number)),
    );
    assert!(wrong.is_empty(), "{dialect}: {wrong:#?}");
}

#[test]
fn a_class_that_gcc_16_lays_out_anew_stops_the_compile_whatever_silences_warnings() {
    let classes = "struct A { A() = default; int a; char b; }; struct B : A { char c; };\n";
    for (release, stops) in [("12.9", true), ("13.3", false)] {
        let bench = Bench::new(release);
        bench.tool("2.41", "apply --with newer-gcc").exits(0);
        write(&bench.work.join("library/odd.h"), classes);
        write(
            &bench.work.join("odd.cu"),
            "#include <odd.h>\n__global__ void set(B *b) { b->c = 1; }\n",
        );
        let run = |options: &str| {
            bench
                .shell_with(
                    &bench.gcc(16, "2.41"),
                    &format!("{NVCC} {options} -c odd.cu"),
                )
                .run()
        };
        let ran = run("-std=c++20 -isystem library -Xcompiler -w,-Wno-abi");
        assert_eq!(
            (ran.code != Some(0), ran.stderr.contains("odd.h:1: error")),
            (stops, stops),
            "{}",
            ran.output()
        );
        for options in ["-std=c++17", "-std=c++20 -Xcompiler -fabi-version=19"]
            .into_iter()
            .filter(|_| stops)
        {
            assert_eq!(
                run(&format!("{options} -Ilibrary")).code,
                Some(0),
                "{options}"
            );
        }
    }
}
