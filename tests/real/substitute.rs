//! An older gcc for the CUDA files must never give a wrong program.

use crate::debian::{Debian, RIGHT_VALUES};
use crate::fix::Machine;
use crate::*;

const WHO: &str =
    "#include <iostream>\nint main() { std::cout << \"gcc \" << __GNUC__ << std::endl; }\n";

fn fixed() -> Debian {
    let debian = Debian::new(true, 0);
    write(&debian.path("work/who.cu"), WHO);
    write(&debian.path("work/who.cpp"), WHO);
    debian
        .run("cuda-hdrfix apply --with host-compiler")
        .exits(0);
    debian
}

#[test]
fn it_stands_down_wherever_the_build_worked_without_it() {
    let debian = fixed();
    debian
        .run("nvcc -ccbin gcc -allow-unsupported-compiler -E who.cu")
        .exits(0)
        .says("\"gcc \" << 14");
    let module = "mkdir -p module; ln -sf /usr/bin/gcc-12 module/gcc; ln -sf /usr/bin/g++-12 module/g++; PATH=$PWD/module:$PATH";
    for (build, major) in [
        ("nvcc who.cu", 13),
        ("nvcc who.cpp", 14),
        (&format!("{module}; nvcc who.cu"), 12),
        (
            &format!(
                "cuda-hdrfix fix -q --ccbin g++-13; {module}; nvcc -ccbin gcc who.cu -lstdc++"
            ),
            12,
        ),
    ] {
        debian
            .run(&format!("{build}; ./a.out"))
            .exits(0)
            .says(format!("gcc {major}\n"));
    }
}

#[test]
fn coverage_lto_sanitizers_and_openmp_work() {
    let debian = fixed();
    let build = |options: &str| {
        format!("g++ {options} -c main.cpp; nvcc -Xcompiler '{options}' kernel.cu main.o; ./a.out")
    };
    for options in ["-flto -O2", "-fsanitize=address -fsanitize=undefined"] {
        debian.run(&build(options)).exits(0).says(RIGHT_VALUES);
    }
    let counted = "g++ --coverage -c main.cpp; nvcc -Xcompiler --coverage -c kernel.cu; nvcc -Xcompiler --coverage kernel.o main.o; ./a.out
        gcov-13 -t kernel.gcda 2>/dev/null | grep 'std::iota(numbers'; gcov -t main.gcda | grep 'int main'";
    let ran = debian.run(counted).exits(0);
    assert_eq!(ran.says("1:   11:").says(":    5:int main").stderr, "");

    let source = "#include <cstdio>\n#include <cstdlib>\nint main(int count, char **) {\nint total = 0;\n#pragma omp parallel reduction(+ : total) num_threads(3)\ntotal += 14;\n\
        std::printf(\"total %d\\n\", total); std::fflush(stdout); return ((volatile char *)std::malloc(1))[count]; }\n";
    write(&debian.path("work/threads.cu"), source);
    debian
        .run("nvcc -Xcompiler -fopenmp,-fsanitize=address threads.cu; ./a.out")
        .exits(1)
        .says("total 42")
        .says("heap-buffer-overflow");
}

#[test]
fn ccache_sees_that_the_default_has_changed() {
    let debian = fixed();
    // ccache distrusts a header that has only just been written.
    let build = "export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime,time_macros; ccache nvcc -c who.cu -o who.o; nvcc who.o; ./a.out";
    debian
        .run(&format!("{build}; {build}; ccache --print-stats"))
        .exits(0)
        .says("gcc 13")
        .says("direct_cache_hit\t1");
    debian
        .run(&format!("cuda-hdrfix fix -q --ccbin g++-12; {build}"))
        .exits(0)
        .says("gcc 12");
}

#[test]
fn an_older_gcc_is_tried_where_a_supported_default_fails() {
    let machine = Machine::with_default(14, "12.9", &[13]);
    let program = machine.compilers.join("gcc");
    script(
        &machine.bench.work.join("broken/gcc"),
        &format!(
            "case \"$*\" in *-D__CUDACC__*) exit 1;; esac; exec {} \"$@\"",
            program.display()
        ),
    );
    write(&machine.bench.work.join("who.cu"), WHO);
    machine
        .run("PATH=$PWD/broken:$PATH; cuda-hdrfix fix; nvcc who.cu; ./a.out")
        .exits(0)
        .says("gcc 13\n");
}

const SHARED: &str = "#include <variant>\nstruct E { ~E() {} }; struct S : E { std::variant<E, int> v; int n; };\nvoid fill(S &);\n";

#[test]
fn gcc_16_shares_no_program_with_an_older_one() {
    let machine = Machine::with_default(16, "12.9", &[14]);
    let work = &machine.bench.work;
    write(
        &work.join("fill.cu"),
        format!("{SHARED}void fill(S &s) {{ s.n = 42; }}\n"),
    );
    write(
        &work.join("main.cpp"),
        format!(
            "{SHARED}#include <cstdio>\nint main() {{ S s{{}}; fill(s); std::printf(\"n is %d\", s.n); }}\n"
        ),
    );
    let (original, compile) = (
        machine.bench.headers(),
        "nvcc -Wno-deprecated-gpu-targets -c fill.cu",
    );
    machine
        .run("cuda-hdrfix fix")
        .exits(2)
        .says("standard library disagrees");
    assert_eq!(machine.bench.headers(), original);

    let link = format!(
        "g++ -std=c++17 main.cpp fill.o -L{}/lib -lcudart_static; ./a.out",
        machine.bench.cuda.display()
    );
    machine
        .run(&format!(
            "HOME=$PWD cuda-hdrfix exec -- sh -ec '{compile}; {link}'"
        ))
        .exits(0)
        .says("n is 42");
    machine
        .run(&format!("cuda-hdrfix explain -- sh -ec '{link}'"))
        .exits(1)
        .says("standard libraries disagree");
    machine
        .run(&format!(
            "cuda-hdrfix apply --with newer-gcc; {compile}; {link}"
        ))
        .exits(0)
        .says("n is 42");
}

#[test]
fn the_proof_tells_libraries_apart_without_knowing_their_versions() {
    for (real, agrees) in [(16, false), (15, true)] {
        let machine = Machine::with_default(real, "12.9", &[14]);
        let future = machine.bench.work.join("future");
        for name in ["gcc", "g++"] {
            let program = machine.bench.gcc(real, "2.41").join(name);
            let claims = format!(
                "case \"$*\" in -dumpversion) echo 17;; *-dM*) {0} \"$@\" | sed 's/__GNUC__ .*/__GNUC__ 17/';; *) exec {0} \"$@\";; esac",
                program.display()
            );
            script(&future.join(name), &claims);
        }
        let ran = machine
            .run("PATH=$PWD/future:$PATH; cuda-hdrfix fix --dry-run")
            .run();
        assert_eq!(ran.code == Some(0), agrees, "{}", ran.output());
        ran.says(if agrees {
            "g++-14"
        } else {
            "disagree on the standard types"
        });
    }
}

#[test]
fn a_whole_build_links_with_a_library_of_the_newer_gcc() {
    let bench = Bench::new("12.9");
    let folder = bench.work.join("compilers");
    for (major, suffix) in [(16, ""), (14, "-14")] {
        for name in ["gcc", "g++"] {
            let program = cache(&format!("gcc/{major}/bin/x86_64-conda-linux-gnu-{name}"));
            host_compiler(
                &folder.join(format!("{name}{suffix}")),
                program.to_str().unwrap(),
                &sysroot("2.41"),
            );
        }
    }
    write(
        &bench.work.join("system.cpp"),
        "#include <atomic>\nint answer() { std::atomic<long> a(1); a.wait(0); a.notify_all(); return 42; }\n",
    );
    write(
        &bench.work.join("uses.cu"),
        "#include <iostream>\nint answer();\nint main() { std::cout << answer(); }\n",
    );
    bench
        .shell_with(
            &folder,
            "mkdir ../lib; cd ../lib; g++ -std=c++20 -fPIC -shared ../work/system.cpp -o libsystem.so; nm -D libsystem.so",
        )
        .exits(0)
        .says("GLIBCXX_3.4.35");
    let build = "HOME=$PWD cuda-hdrfix exec -- nvcc uses.cu -L${PWD%/*}/lib -lsystem; LD_LIBRARY_PATH=../lib ./a.out";
    bench.shell_with(&folder, build).exits(0).says("42");
}
