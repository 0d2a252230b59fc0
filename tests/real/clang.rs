//! clang as the CUDA compiler, and glibc's buffer checks with clang as nvcc's host compiler.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::provoking::*;
use crate::*;

const BUILD: &str = "$CUDACXX --cuda-path=\"$CUDA_HOME\" --cuda-gpu-arch=sm_90 -Wno-unknown-cuda-version -std=c++17";
const LINK: &str = "$CUDACXX main.o -L\"$CUDA_HOME\"/lib64 -lcudart_static -o app";
const ALL_FIXES: &str = "clang-specifier,clang-assertions,clang-noinline,clang-fortify";

/// With the include folder where NVIDIA's installer puts it, and cuRAND's header, which clang always includes.
fn whole_toolkit(release: &str) -> Bench {
    let bench = Bench::new(release);
    write(&bench.crt.with_file_name("curand_mtgp32_kernel.h"), "");
    if bench.cuda.join("targets").exists() {
        let _ = std::fs::remove_dir_all(bench.cuda.join("include"));
        symlink("targets/x86_64-linux/include", bench.cuda.join("include")).unwrap();
        symlink("targets/x86_64-linux/lib", bench.cuda.join("lib64")).unwrap();
    }
    copy(&project("testdata/clang"), &bench.work);
    bench
}

/// That release of clang, with the libstdc++ of that gcc.
fn clang(bench: &Bench, major: u32, gcc: u32, glibc: &str) -> PathBuf {
    let program = match major {
        19 => "/usr/bin/clang++-19".into(),
        _ => cache(&format!("clang/{major}/bin/clang++")),
    };
    let releases = cache(&format!("gcc/{gcc}/lib/gcc/x86_64-conda-linux-gnu"));
    let release = releases.read_dir().unwrap().next().unwrap().unwrap().path();
    let (program, release) = (program.display(), release.display());
    // conda-forge's clangxx lacks the programs of the later way to link.
    let linking = if major >= 20 {
        "--no-offload-new-driver"
    } else {
        ""
    };
    let command = format!(
        "{program} {linking} --no-default-config --target=x86_64-linux-gnu --ld-path=/usr/bin/ld -Wno-unused-command-line-argument \
         --gcc-install-dir={release} -static-libstdc++ -static-libgcc -L{release}/../../.. \
         -stdlib++-isystem{release}/include/c++ -stdlib++-isystem{release}/include/c++/x86_64-conda-linux-gnu"
    );
    let path = bench
        .work
        .join(format!("clang-{major}-{gcc}-{glibc}/clang++"));
    host_compiler(&path, &command, &sysroot(glibc));
    path
}

fn naming(bench: &Bench, clang: &Path) -> String {
    let (clang, cuda) = (clang.display(), bench.cuda.display());
    format!("export CUDACXX={clang} CUDA_HOME={cuda}")
}

/// After one `fix`, the program builds by hand and with CMake, and a failed check stops it on both sides.
fn mends(release: &str, major: u32, gcc: u32, glibc: &str) {
    let bench = whole_toolkit(release);
    let (original, setting) = (
        snapshot(&bench.cuda),
        naming(&bench, &clang(&bench, major, gcc, glibc)),
    );
    let run = |commands: &str| bench.shell(&format!("{setting}; {commands}"));
    let ptx = format!("{BUILD} --cuda-device-only -S main.cu -o -");
    run(&format!("{BUILD} -c main.cu")).exits(1);
    run("cuda-hdrfix fix").exits(0).says("and your clang both");

    run(&format!("{BUILD} -Wall -Werror -c main.cu; {LINK}; ./app"))
        .exits(0)
        .says("host 7");
    run(&ptx).exits(0).says("trap;");
    run("./app overrun-on-host")
        .run()
        .says("Assertion '__n < this->size()' failed");
    run("./app abort || echo $?").exits(0).says("134");
    let cmake = cache("builders/bin/cmake");
    run(&format!(
        "{0} -B build; {0} --build build; build/app",
        cmake.display()
    ))
    .exits(0)
    .says(format!("CUDA compiler identification is Clang {major}"))
    .says("host 7");
    if let Some(folder) = std::env::var_os("KEEP_PROGRAMS") {
        let name = format!("{release}-clang-{major}-gcc-{gcc}");
        copy(&bench.work.join("app"), &Path::new(&folder).join(name));
    }
    run("cuda-hdrfix check; cuda-hdrfix revert").exits(0);
    assert_eq!(snapshot(&bench.cuda), original);
}

/// No header can give an earlier clang the option that CUDA 13 took from fatbinary.
fn is_too_old(release: &str, major: u32, gcc: u32, glibc: &str) {
    let bench = whole_toolkit(release);
    let setting = naming(&bench, &clang(&bench, major, gcc, glibc));
    let run = |commands: &str| bench.shell(&format!("{setting}; {commands}"));
    run("cuda-hdrfix fix")
        .exits(2)
        .says("this clang is too old for CUDA 13");
    let build = format!("{setting}; {BUILD} -c main.cu");
    cause_has(&explained(&bench, &build, "toolkit-too-new"), "too old");
    run("nvcc -c k.cu; cuda-hdrfix check")
        .exits(0)
        .says("is too old for this CUDA");
}

macro_rules! pairings {
    ($($(#[$attribute:meta])* $test:ident: $prove:ident $release:literal $clang:literal $gcc:literal $glibc:literal,)*) => {
        $(#[test] $(#[$attribute])* fn $test() { $prove($release, $clang, $gcc, $glibc); })*
    };
}

pairings! {
    #[ignore] cuda_12_4_clang_19: mends "12.4" 19 15 "2.43",
    #[ignore] cuda_12_4_clang_20: mends "12.4" 20 16 "2.43",
    #[ignore] cuda_12_4_clang_21: mends "12.4" 21 15 "2.41",
    #[ignore] cuda_12_4_clang_22: mends "12.4" 22 16 "2.41",
    #[ignore] cuda_12_4_clang_23: mends "12.4" 23 15 "2.43",
    cuda_12_9_clang_19: mends "12.9" 19 16 "2.43",
    #[ignore] cuda_12_9_clang_20: mends "12.9" 20 15 "2.41",
    #[ignore] cuda_12_9_clang_21: mends "12.9" 21 16 "2.41",
    #[ignore] cuda_12_9_clang_22: mends "12.9" 22 15 "2.43",
    #[ignore] cuda_12_9_clang_23: mends "12.9" 23 16 "2.43",
    cuda_13_0_clang_19: is_too_old "13.0" 19 15 "2.41",
    #[ignore] cuda_13_0_clang_20: is_too_old "13.0" 20 16 "2.41",
    #[ignore] cuda_13_0_clang_21: is_too_old "13.0" 21 15 "2.43",
    #[ignore] cuda_13_0_clang_22: mends "13.0" 22 16 "2.43",
    #[ignore] cuda_13_0_clang_23: mends "13.0" 23 15 "2.41",
    #[ignore] cuda_13_2_clang_19: is_too_old "13.2" 19 16 "2.41",
    #[ignore] cuda_13_2_clang_20: is_too_old "13.2" 20 15 "2.43",
    #[ignore] cuda_13_2_clang_21: is_too_old "13.2" 21 16 "2.43",
    cuda_13_2_clang_22: mends "13.2" 22 15 "2.41",
    #[ignore] cuda_13_2_clang_23: mends "13.2" 23 16 "2.41",
    #[ignore] cuda_13_5_clang_19: is_too_old "13.5" 19 15 "2.43",
    #[ignore] cuda_13_5_clang_20: is_too_old "13.5" 20 16 "2.43",
    #[ignore] cuda_13_5_clang_21: is_too_old "13.5" 21 15 "2.41",
    #[ignore] cuda_13_5_clang_22: mends "13.5" 22 16 "2.41",
    #[ignore] cuda_13_5_clang_23: mends "13.5" 23 15 "2.43",
}

#[test]
fn check_apply_and_doctor_see_the_undefined_specifier_only_beside_a_clang_that_lacks_it() {
    let bench = whole_toolkit("13.5");
    let original = bench.headers();
    let [old, new] = [22, 23].map(|major| clang(&bench, major, 14, "2.43"));
    let state = |setting: &str, status| {
        let check = format!("{setting}; cuda-hdrfix check --json");
        bench.shell(&check).exits(status).toolkit()["state"].clone()
    };
    for setting in ["true".to_owned(), naming(&bench, &new)] {
        assert_eq!(state(&setting, 0), "compatible");
        bench
            .shell(&format!("{setting}; cuda-hdrfix apply"))
            .exits(0);
        assert_eq!(bench.headers(), original);
    }
    let on_path = format!("PATH={}:$PATH", old.parent().unwrap().display());
    assert_eq!(state(&on_path, 0), "nvcc-only");
    let setting = naming(&bench, &old);
    assert_eq!(state(&setting, 1), "nvcc-only");

    let doctor = format!("{setting}; cuda-hdrfix doctor");
    let ran = bench
        .shell(&doctor)
        .exits(1)
        .says("error[undefined-specifier]");
    assert!(!ran.output().contains("no toolkit there"));
    let build = format!("{setting}; {BUILD} -c main.cu");
    bench
        .shell(&format!("{on_path}; cuda-hdrfix apply; {build}"))
        .exits(0);
    assert_eq!(state(&setting, 0), "patched");
}

#[test]
fn the_advice_for_each_of_clangs_errors_cures_it() {
    let attribute = "__attribute__((__noinline__)) int rarely() { return 1; }\n";
    for (release, major, gcc, source, id) in [
        ("13.2", 22, 14, "main.cu", "undefined-specifier"),
        ("12.9", 23, 16, "main.cu", "assertion-in-kernel"),
        ("12.4", 19, 14, "main.cu", "assertion-in-kernel"),
        ("12.9", 23, 14, "a.cu", "unsupported-host-compiler"),
    ] {
        let bench = whole_toolkit(release);
        write(&bench.work.join("a.cu"), attribute);
        let build = format!(
            "{}; {BUILD} -c {source}",
            naming(&bench, &clang(&bench, major, gcc, "2.41"))
        );
        cured(&bench, "true", &build, id);
    }
}

#[test]
#[ignore]
fn clang_16_gets_its_keyword_back_and_is_told_of_float128() {
    let bench = whole_toolkit("12.4");
    let setting = naming(&bench, &clang(&bench, 16, 13, "2.36")) + "; CUDACXX+=' -std=c++17'";
    let build = format!("{setting}; {BUILD} -c main.cu");
    bench.shell(&build).exits(1).says("'noinline'");
    let fix = format!(
        "{setting}; cuda-hdrfix fix --sysroot {}",
        sysroot("2.36").display()
    );
    bench.shell(&fix).exits(0).says("clang-noinline");
    bench.shell(&build).exits(0);

    let build = format!(
        "{}; {BUILD} -c main.cu",
        naming(&bench, &clang(&bench, 17, 14, "2.41"))
    );
    cause_has(
        &explained(&bench, &build, "host-compiler-too-old"),
        "__float128",
    );
}

#[test]
fn the_fixes_change_nothing_that_compiled_before() {
    for release in sampled(["12.9", "12.4", "13.0", "13.2", "13.5"], 5) {
        let bench = whole_toolkit(release);
        let setting = naming(&bench, &clang(&bench, 23, 14, "2.36"));
        let outputs = format!(
            "{setting}; {NVCC} -ptx k.cu -o -; {NVCC} -O2 -D_FORTIFY_SOURCE=2 -ccbin clang++-14 -ptx overflow.cu -o -
            {BUILD} -O2 --cuda-device-only -S overflow.cu -o -"
        );
        let before = bench.shell(&outputs).exits(0).says(".entry").stdout;
        bench
            .shell(&format!("cuda-hdrfix apply --with {ALL_FIXES}"))
            .exits(0);
        assert_eq!(bench.shell(&outputs).exits(0).stdout, before);
    }
}

#[test]
fn a_projects_own_abort_for_the_gpu_stays_in_force() {
    let bench = whole_toolkit("12.9");
    let own = "#include \"main.cu\"\nextern \"C\" __device__ void abort() { __brkpt(); }\n";
    write(&bench.work.join("own.cu"), own);
    let setting = naming(&bench, &clang(&bench, 23, 15, "2.41"));
    let build = format!(
        "{setting}; cuda-hdrfix apply --with clang-assertions; {BUILD} --cuda-device-only -S own.cu -o -"
    );
    assert!(
        !bench
            .shell(&build)
            .exits(0)
            .says("brkpt;")
            .stdout
            .contains("trap;")
    );
}

#[test]
fn clang_gets_its_fixes_in_a_twin_and_where_nvcc_refuses_the_gcc() {
    let bench = whole_toolkit("12.9");
    let (original, setting) = (
        bench.headers(),
        naming(&bench, &clang(&bench, 23, 16, "2.43")),
    );
    let commands = format!(
        "{setting}; cuda-hdrfix fix --into twin || [ $? = 2 ]; CUDA_HOME=$PWD/twin; {BUILD} -c main.cu; {LINK}; ./app"
    );
    bench
        .shell_with(&bench.gcc(16, "2.43"), &commands)
        .exits(0)
        .says("this stops only builds that use nvcc")
        .says("host 7");
    assert_eq!(bench.headers(), original);
}

#[test]
fn each_ready_made_patch_for_clang_is_what_apply_does_in_any_layout() {
    let cases = [
        ("12.9", "12.8.61", 19),
        ("12.4", "12.4.99", 23),
        ("13.0", "13.0.48", 22),
        ("13.2", "13.2.51", 22),
        ("13.5", "13.5.37", 22),
    ];
    for (release, name, major) in sampled(cases, 3) {
        let (bench, patch) = (
            whole_toolkit(release),
            project(&format!("patches/clang/cuda-{name}.patch")),
        );
        let (original, patch) = (snapshot(&bench.cuda), patch.display());
        let setting = naming(&bench, &clang(&bench, major, 15, "2.43"));
        let run = |commands: &str| bench.shell(&format!("{setting}; {commands}"));
        assert!(
            !run(&format!("cuda-hdrfix apply --patch {patch}"))
                .exits(0)
                .output()
                .contains("another release")
        );
        let patched = snapshot(&bench.cuda);
        run(&format!("cuda-hdrfix revert --patch {patch}")).exits(0);
        assert_eq!(snapshot(&bench.cuda), original);
        run(&format!(
            "patch -p2 --fuzz=0 -d \"$CUDA_HOME/include\" <{patch}"
        ))
        .exits(0);
        assert_eq!(snapshot(&bench.cuda), patched);
        run(&format!(
            "{BUILD} -c main.cu; cuda-hdrfix check | grep ^patched; cuda-hdrfix revert"
        ))
        .exits(0);
        assert_eq!(snapshot(&bench.cuda), original);
    }
}

#[test]
fn fix_lets_nvcc_read_the_buffer_checks_of_a_supported_clang_and_keeps_them() {
    let cases = [
        ("12.9", 19, 2),
        ("12.4", 17, 1),
        ("13.0", 20, 3),
        ("13.5", 22, 3),
        ("13.2", 21, 2),
        ("12.9", 19, 3),
    ];
    for (release, major, level) in sampled(cases, 3) {
        let bench = whole_toolkit(release);
        let compilers = bench.compiler(&format!("clang {major}"), "2.43");
        let run = |commands: &str| bench.shell_with(&compilers, commands);
        let build = format!("{NVCC} -O2 -D_FORTIFY_SOURCE={level} overflow.cu");
        assert_ne!(
            run(&format!("cuda-hdrfix apply; {build}")).run().code,
            Some(0)
        );
        run(&format!("cuda-hdrfix fix; {build}"))
            .exits(0)
            .says("clang-fortify");
        for function in ["strcpy", "memcpy", "sprintf", "snprintf", "read", "fread"] {
            run(&format!("./a.out {function} short")).exits(0);
            run(&format!("./a.out {function} much-too-long"))
                .run()
                .says("buffer overflow detected");
        }
    }
}
