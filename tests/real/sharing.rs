//! Two gccs never share a program that they would read differently.

use crate::debian::Debian;
use crate::fix::Machine;
use crate::*;

/// The command in the error's `help:` line that has `verb`.
fn advised(ran: &Ran, verb: &str) -> String {
    let start = ran.stderr.find(&format!("cuda-hdrfix {verb}")).unwrap();
    ran.stderr[start..].lines().next().unwrap().to_owned()
}

/// A Makefile that compiles `main.cpp` before `part.cu`.
fn write_project(folder: &std::path::Path, options: &str, [shared, part, main]: [&str; 3]) {
    write(&folder.join("shared.h"), shared);
    write(
        &folder.join("part.cu"),
        format!("#include \"shared.h\"\n{part}\n"),
    );
    write(
        &folder.join("main.cpp"),
        format!("#include \"shared.h\"\n#include <cstdio>\n{main}\n"),
    );
    let rules = format!(
        "app: main.o part.o\n\t{NVCC} $^ -o $@\nmain.o: main.cpp\n\t$(CXX) {options} -c $<\npart.o: part.cu\n\t{NVCC} {options} -c $<\n"
    );
    write(&folder.join("Makefile"), rules);
}

#[test]
fn from_cxx20_on_a_substitute_builds_only_whole_programs() {
    let machine = Machine::with_default(15, "12.9", &[14]);
    write_project(
        &machine.bench.work,
        "-std=c++20",
        [
            "#include <format>\nstd::string part();\n",
            "std::string part() { return std::format(\"{}\", 4); }",
            "int main() { std::puts((part() + std::format(\"{} by gcc {}\", 2, __GNUC__)).c_str()); }",
        ],
    );
    let run = |commands: &str| machine.run(&format!("export HOME=$PWD; {commands}"));
    run("cuda-hdrfix apply --with host-compiler").exits(0);
    let refusal = run("make")
        .exits(2)
        .says("from C++20 on their standard libraries disagree");
    for other in ["main.o", "-L. -lmain"] {
        run(&format!(
            "ar rc libmain.a main.o; {NVCC} -std=c++20 part.cu {other}"
        ))
        .exits(1)
        .says("from C++20 on");
    }
    run(&format!(
        "{NVCC} -std=c++20 part.cu main.cpp -L. -lm -cudart static; ./a.out"
    ))
    .exits(0)
    .says("42 by gcc 14");
    for (verb, major) in [("exec", 14), ("fix", 15)] {
        run(&format!(
            "rm -f *.o app; {}; make; ./app",
            advised(&refusal, verb)
        ))
        .exits(0)
        .says(format!("42 by gcc {major}"));
    }
}

#[test]
fn a_class_that_two_gccs_lay_out_differently_stops_a_substitute() {
    let debian = Debian::new(true, 0);
    let project = |tuple: &str| {
        let shared = format!(
            "#include <tuple>\nstruct E {{}};\nstruct S {{ std::tuple<{tuple}> t; int n; }};\nvoid fill(S &);\n"
        );
        write_project(
            &debian.path("work/pair"),
            "",
            [
                &shared,
                "void fill(S &s) { s.n = 42; }",
                "int main() { S s{}; fill(s); std::printf(\"n is %d\", s.n); }",
            ],
        );
    };
    let run = |commands: &str| debian.run(&format!("cd pair; rm -f *.o app; {commands}"));
    project("E, int");
    run("cuda-hdrfix apply --with host-compiler; make; ./app")
        .exits(0)
        .says("n is 42");
    project("E, const E, int");
    let refusal = run("make")
        .exits(2)
        .says("the offset of `n` in `S` is 4 with gcc 13, but 8 with gcc 14");
    run("cuda-hdrfix explain -- make")
        .exits(2)
        .says("two releases of gcc would share one program");
    run(&format!("{}; ./app", advised(&refusal, "exec")))
        .exits(0)
        .says("n is 42");
}

#[test]
fn exec_links_no_cxx_that_another_gcc_has_left() {
    let machine = Machine::with_default(16, "12.9", &[14]);
    write_project(
        &machine.bench.work,
        "-std=c++17",
        [
            "#include <variant>\nstruct E { ~E() {} }; struct S : E { std::variant<E, int> v; int n; };\nvoid fill(S &);\n",
            "void fill(S &s) { s.n = 42; }",
            "int main() { S s{}; fill(s); std::printf(\"n is %d\", s.n); }",
        ],
    );
    write(&machine.bench.work.join("plain.c"), "int plain;\n");
    let run = |commands: &str| machine.run(&format!("export HOME=$PWD; {commands}"));
    let exec = "cuda-hdrfix exec --";
    run("gcc -c plain.c; make")
        .exits(2)
        .says("unsupported GNU version");
    let by_path = format!("make CXX={}/g++", machine.compilers.display());
    for build in ["make", &format!("{by_path} -W main.cpp")] {
        run(&format!("{exec} {build}"))
            .exits(2)
            .says("main.o: error: gcc 16 has compiled this");
        assert!(!machine.bench.work.join("app").exists());
    }
    let older = machine.bench.gcc(13, "2.41").join("g++");
    run(&format!(
        "{} -c main.cpp -o older.o; {exec} nvcc older.o part.o",
        older.display()
    ))
    .exits(1)
    .says("older.o: error: gcc 13");
    run(&format!(
        "ar rc libold.a main.o; {exec} nvcc part.o -L. -lold"
    ))
    .exits(1)
    .says("libold.a: error: gcc 16");
    run(&format!(
        "rm main.o; {exec} make; ./app; {exec} nvcc main.o part.o plain.o"
    ))
    .exits(0)
    .says("n is 42");
}

#[test]
fn under_exec_gcc_does_all_that_it_does_without() {
    let debian = Debian::new(true, 0);
    write(&debian.path("work/all.h"), "#include <vector>\n");
    write(&debian.path("work/one.c"), "int one(void) { return 1; }\n");
    write(
        &debian.path("work/zero.c"),
        "int main(void) { return 0; }\n",
    );
    let commands = "g++ all.h -o all.h.gch; g++ all.h; gcc -x c-header one.c -o one.gch; gcc -v; gcc -v -E one.c; gcc -MM one.c
        gcc --version; gcc -dumpmachine; gcc -print-file-name=libc.so; gcc -Wl,--version; gcc -S one.c; gcc -fsyntax-only one.c
        gcc -shared -nostartfiles -fPIC one.c -o one.so; gcc -shared -nostdlib -fPIC one.c -o one.so; gcc -r one.c -o one.o
        gcc -static zero.c; ./a.out; gcc -static-pie zero.c; ./a.out; gcc -flto -O2 -fuse-ld=bfd zero.c one.c; ./a.out
        echo zero.c one.o >list; gcc @list; ./a.out; gcc -Wl,--trace zero.c one.o | grep one.o
        nvcc -Xcompiler -fPIC -shared -Xlinker --gc-sections kernel.cu -o libkernel.so";
    let (plain, quiet) = (
        debian.run("gcc zero.c -Wl,--version").exits(0).stdout,
        "gcc zero.c -Wl,--version; gcc zero.c",
    );
    write(&debian.path("work/commands"), commands);
    debian.run("cuda-hdrfix exec -- sh -e commands").exits(0);
    let ran = debian
        .run(&format!("cuda-hdrfix exec -- sh -ec '{quiet}'"))
        .exits(0);
    assert_eq!(ran.stdout, plain);
}
