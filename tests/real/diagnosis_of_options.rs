//! Failures that come from the options of a compile or a link. Each is provoked with real nvcc.

use crate::provoking::*;
use crate::*;

#[test]
fn options_that_the_code_needs() {
    let bench = Bench::new("12.8");
    for (source, build, id) in [
        (
            "void f() { [] __device__() {}; }",
            "nvcc -c a.cu",
            "bad-nvcc-option",
        ),
        (
            "#include <optional>\nstd::optional<int> i;",
            "nvcc -std=c++14 -c a.cu",
            "cxx-dialect-too-old",
        ),
        (
            "int i; int *f() { return &i; }",
            "nvcc -Xcompiler=-fno-PIE -c a.cu -o a.cu.o; g++ -shared a.cu.o",
            "cuda-object-without-pic",
        ),
    ] {
        write(&bench.work.join("a.cu"), source);
        let finding = explained(&bench, build, id);
        let mut commands = finding["commands"].as_array().unwrap().iter();
        let export =
            commands.find_map(|command| command.as_str().filter(|text| text.starts_with("export")));
        bench
            .shell(&format!("{}; {build}", export.unwrap()))
            .exits(0);
    }
}

#[test]
fn a_header_that_is_forced_on_the_host_compiler() {
    let bench = bench_with("12.8", "__global__ void k() {}\n");
    for compiler in ["g++-11", "g++", "clang++-14"] {
        for header in ["cstdint", "vector", "stdio.h"] {
            let nvcc = format!("nvcc -ccbin {compiler} -c a.cu");
            let build = format!("{nvcc} -Xcompiler -include,{header}");
            let finding = explained(&bench, &build, "bad-nvcc-option");
            let option = filled_in(command(&finding, 0), "HEADER", header);
            bench.shell(&format!("{nvcc} {option}")).exits(0);
        }
    }
}

#[test]
fn code_of_a_later_dialect() {
    let bench = Bench::new("12.4");
    for (dialect, source) in [
        (11, "constexpr int f(int a) { if (a) a++; return a; }"),
        (14, "template <auto N> struct S {};"),
        (
            14,
            "#include <type_traits>\nbool b = std::is_integral_v<int>;",
        ),
        (17, "template <class T> concept C = true;"),
    ] {
        write(&bench.work.join("a.cu"), source);
        let build = format!("nvcc -std=c++{dialect} -ptx a.cu");
        cured(&bench, "true", &build, "cxx-dialect-too-old");
    }
}

#[test]
fn a_captured_structured_binding_that_later_releases_only_warn_of() {
    let source = "struct P { int a; };\nint f() { auto [a] = P{}; return [=] { return a; }(); }";
    let build = "nvcc -ccbin g++-11 -std=c++17 -ptx a.cu";
    cured(
        &bench_with("12.0", source),
        "true",
        build,
        "cxx-dialect-too-old",
    );
}

#[test]
fn a_warning_that_is_made_an_error() {
    let bench = Bench::new("13.0");
    for (options, source) in [
        ("-Werror all-warnings", "void f() { int unused; }"),
        ("-Xcompiler -Werror", "double4 deprecated;"),
    ] {
        write(&bench.work.join("a.cu"), source);
        let build = format!("nvcc {options} -c a.cu");
        cured(&bench, "true", &build, "warning-as-error");
    }
}

#[test]
fn a_warning_of_ptxas_that_is_made_an_error() {
    let bench = bench_with("12.8", TINY);
    for options in ["-G -lineinfo", "-maxrregcount=300"] {
        let build = format!("nvcc -arch=sm_80 {options} -cubin a.cu");
        let strict = format!("{build} -Werror all-warnings");
        explained(&bench, &strict, "warning-as-error");
        bench.shell(&build).exits(0);
    }
}

#[test]
fn a_warning_of_ptxas_about_a_kernel_with_a_long_name() {
    let name = "k".repeat(400);
    let source = format!("__global__ void __launch_bounds__(1024, 8) {name}() {{}}\n");
    let bench = bench_with("12.8", &source);
    let build = "nvcc -arch=sm_80 -cubin a.cu";
    let strict = format!("{build} -Werror all-warnings");
    explained(&bench, &strict, "warning-as-error");
    bench.shell(build).exits(0);
}

#[test]
fn two_cuda_files_with_link_time_optimisation() {
    let source = |kernel, function| {
        format!(
            "__global__ void {kernel}() {{}}\nint {function}() {{ {kernel}<<<1, 1>>>(); return 0; }}\n"
        )
    };
    let bench = bench_with("12.9", &source("j", "main"));
    write(&bench.work.join("b.cu"), source("k", "launch"));
    cured(
        &bench,
        "true",
        "nvcc -Xcompiler -flto a.cu b.cu",
        "cuda-object-with-lto",
    );
}

#[test]
fn a_library_of_a_later_gcc() {
    let bench = bench_with("12.9", "void greet();\nint main() { greet(); }\n");
    write(
        &bench.work.join("greet.cpp"),
        "#include <iostream>\nvoid greet() { std::cout << 1; }\n",
    );
    let later = cache("gcc").join("14/bin/x86_64-conda-linux-gnu-g++");
    let library = format!("{} -shared -fPIC greet.cpp -o libgreet.so", later.display());
    bench.shell(&library).exits(0);
    let link = |compiler: &str| format!("nvcc -ccbin {compiler} a.cu -L. -lgreet");
    explained(&bench, &link("g++-11"), "mixed-host-compilers");
    bench.shell(&link(&later.display().to_string())).exits(0);
}

#[test]
fn an_option_that_nvcc_passes_on() {
    let bench = bench_with("12.9", TINY);
    for (option, named) in [
        ("-Xptxas -abi=no", "-abi"),
        ("-Xcompiler -march=unheard", "-march"),
        ("-isystem /usr/include", "-isystem /usr/include"),
        ("-Xcudafe --diag_suppress=99999", "99999"),
        ("-dlto -gencode arch=compute_80,code=sm_80", "-dlto"),
        ("-Xcompiler '\"-O2'", "quote"),
    ] {
        let build = format!("set -x; nvcc {option} -c a.cu");
        cause_has(&explained(&bench, &build, "bad-nvcc-option"), named);
    }
    bench.shell("nvcc -c a.cu").exits(0);
}

#[test]
fn an_option_with_a_comma_for_the_host_compiler_or_the_linker() {
    let bench = bench_with("12.9", TINY);
    for (option, advice) in [
        ("-Xcompiler -Wp,-DNAME", 0),
        ("-Xcompiler -Wl,-z,relro", 1),
        ("-Xlinker -Wl,-z,relro", 1),
    ] {
        let finding = explained(&bench, &format!("nvcc {option} a.cu"), "bad-nvcc-option");
        let mended = format!("nvcc {} a.cu", command(&finding, advice));
        bench.shell(&mended).exits(0);
    }
}

#[test]
fn clangs_options_for_the_gcc_that_nvcc_runs() {
    let bench = bench_with("12.9", TINY);
    cmake_project(
        &bench,
        "project(p CXX CUDA)\nadd_compile_options(-Qunused-arguments)\nadd_executable(a a.cu)",
    );
    let build = "CXX=clang++-14 cmake -B build; cmake --build build";
    let finding = explained(&bench, build, "bad-nvcc-option");
    for advice in 0..2 {
        let cure = command(&finding, advice).replace("clang++", "clang++-14");
        bench
            .shell(&format!("{cure}; rm -r build; {build}"))
            .exits(0);
    }
}

#[test]
fn cuda_objects_that_a_c_compiler_links() {
    let bench = Bench::new("12.9");
    let link = format!(
        "nvcc -c a.cu; gcc a.o -L{}/lib -lcudart",
        bench.cuda.display()
    );
    for source in [
        "int main() { return *new int(); }",
        "#include <omp.h>\nint main() { return omp_get_max_threads(); }",
    ] {
        write(&bench.work.join("a.cu"), source);
        let finding = explained(&bench, &link, "missing-host-library");
        bench
            .shell(&format!("{link} {}", command(&finding, 0)))
            .exits(0);
    }
}

#[test]
fn a_target_of_findcuda_that_is_linked_with_a_keyword() {
    let bench = bench_with("12.9", TINY);
    cmake_project(
        &bench,
        "project(p CXX)\nfind_package(CUDA REQUIRED)\ncuda_add_executable(a a.cu)\ntarget_link_libraries(a PRIVATE m)",
    );
    let finding = explained(&bench, "cmake -B build", "cmake-without-findcuda");
    bench
        .shell(&format!("cmake -B build {}", command(&finding, 0)))
        .exits(0);
}

#[test]
fn operators_of_bfloat16_that_are_turned_off() {
    let source =
        "#include <cuda_bf16.h>\n__global__ void k(nv_bfloat16 *x, float *y) { *y = *x + *x; }";
    for release in ["12.0", "13.3"] {
        let bench = bench_with(release, source);
        for off in ["OPERATORS", "CONVERSIONS"] {
            let build = format!("nvcc -ptx a.cu -arch=sm_80 -D__CUDA_NO_BFLOAT16_{off}__");
            cured(&bench, "true", &build, "bad-nvcc-option");
        }
    }
}

#[test]
fn a_compiler_cache_in_the_name_of_the_host_compiler() {
    let bench = bench_with("12.8", TINY);
    let build = "nvcc -c a.cu -ccbin 'ccache g++'";
    cause_has(
        &explained(&bench, build, "missing-host-compiler"),
        "`ccache COMPILER`",
    );
    bench.shell(&build.replace("ccache ", "")).exits(0);
}

#[test]
fn a_later_dialect_for_the_host_compiler_alone() {
    let bench = bench_with("12.8", "#include <string>\n");
    cured(
        &bench,
        "true",
        "nvcc -c a.cu -Xcompiler -std=c++20",
        "cxx-dialect-too-old",
    );
}

#[test]
fn the_systems_headers_for_condas_gcc() {
    let bench = bench_with("12.9", TINY);
    let compiler = cache("gcc/14/bin/x86_64-conda-linux-gnu-g++");
    let build = format!("nvcc -c a.cu -ccbin {}", compiler.display());
    explained(
        &bench,
        &format!("{build} -I/usr/include"),
        "mixed-host-compilers",
    );
    bench.shell(&build).exits(0);
}

#[test]
fn the_cxx_headers_of_another_gcc_in_a_variable() {
    let bench = bench_with("12.8", &format!("#include <own.h>\n{TINY}"));
    write(&bench.work.join("my own/c++/own.h"), "");
    let library = format!(
        "cxx=$(echo {}/lib/gcc/*/*/include/c++)",
        cache("gcc/14").display()
    );
    for variables in [
        "CPATH=$cxx CPLUS_INCLUDE_PATH='my own/c++'",
        "CPLUS_INCLUDE_PATH=$cxx:$cxx/x86_64-conda-linux-gnu:'my own/c++'",
    ] {
        let setting = format!("{library}; export {variables}");
        let finding = cured(&bench, &setting, "nvcc -c a.cu", "mixed-host-compilers");
        cause_has(&finding, "headers of gcc 14");
        let ran = bench
            .shell(&format!("{setting}; cuda-hdrfix doctor"))
            .exits(1);
        ran.says(format!("next: {}", command(&finding, 0)));
    }
}

#[test]
fn a_build_that_defines_the_architectures_macro_itself() {
    for release in ["12.0", "13.2"] {
        let bench = bench_with(release, TINY);
        let finding = explained(
            &bench,
            "nvcc -D__CUDA_ARCH__=860 -c a.cu",
            "bad-nvcc-option",
        );
        cause_has(&finding, "__CUDA_ARCH__");
        bench
            .shell(&format!("nvcc {} -c a.cu", command(&finding, 0)))
            .exits(0);
    }
}

#[test]
fn nvcc_as_its_own_host_compiler() {
    let bench = bench_with("13.2", TINY);
    let finding = explained(&bench, "nvcc -ccbin nvcc -c a.cu", "bad-nvcc-option");
    assert!(finding["fixes"].to_string().contains("names nvcc itself"));
    bench.shell("nvcc -ccbin g++ -c a.cu").exits(0);
}
