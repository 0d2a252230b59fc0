//! Every toolkit on every glibc, with nvcc as the judge.

use crate::*;
use std::collections::BTreeSet;
use std::fs;

fn rejected_by_nvcc(bench: &Bench, glibc: &str) -> Vec<String> {
    let ran = bench.nvcc(glibc, "-c k.cu").run();
    let clashes = ran
        .stderr
        .split("incompatible with that of previous function \"")
        .skip(1);
    let names: BTreeSet<String> = clashes
        .map(|rest| rest.split('"').next().unwrap().to_owned())
        .collect();
    assert_eq!(ran.code == Some(0), names.is_empty(), "{}", ran.stderr);
    names.into_iter().collect()
}

fn device_code(bench: &Bench, glibc: &str) -> [Vec<u8>; 2] {
    ["ptx", "cubin"].map(|kind| {
        bench.nvcc(glibc, &format!("-{kind} k.cu")).exits(0);
        fs::read(bench.work.join(format!("k.{kind}"))).unwrap()
    })
}

/// `clashes` is how many functions nvcc rejects on each of `GLIBCS`.
fn prove(release: &str, clashes: [usize; 3]) {
    let bench = Bench::new(release);
    // Otherwise `check` fails on the toolkits from wheels for that reason too.
    if bench.cuda.join("lib/libcudart_static.a").exists() && !bench.cuda.join("lib64").exists() {
        std::os::unix::fs::symlink("lib", bench.cuda.join("lib64")).unwrap();
    }
    let (original, pristine_code) = (bench.headers(), device_code(&bench, "2.36"));
    for (glibc, count) in GLIBCS.into_iter().zip(clashes) {
        let ran = bench
            .tool(glibc, "check --json")
            .exits(i32::from(count > 0));
        assert_eq!(
            ran.functions(),
            rejected_by_nvcc(&bench, glibc),
            "glibc {glibc}"
        );
        assert_eq!(
            (ran.functions().len(), &ran.toolkit()["cuda_version"]),
            (count, &release.into())
        );
    }

    bench.tool("2.43", "apply").exits(0);
    let patched = bench.headers();
    assert_eq!(patched == original, clashes == [0; 3]);
    for glibc in GLIBCS {
        let dialect = if release.starts_with("12.") {
            "c++03"
        } else {
            "c++17"
        };
        for options in ["", "-std=c++20", &format!("-std={dialect}")] {
            bench.nvcc(glibc, &format!("-c k.cu {options}")).exits(0);
        }
        let clang = if release < "12.8" {
            "clang++-14"
        } else {
            "clang++"
        };
        bench.nvcc_with(glibc, clang, "-c k.cu").exits(0);
        assert!(device_code(&bench, glibc) == pristine_code, "glibc {glibc}");
        bench.tool(glibc, "apply").exits(0);
        assert_eq!(bench.headers(), patched);
    }

    for _ in 0..2 {
        bench.tool("2.43", "revert").exits(0);
        assert_eq!(bench.headers(), original);
    }
    bench.tool("2.41", "apply").exits(0);
    bench.nvcc("2.41", "-c k.cu").exits(0);
    bench.tool("2.43", "apply").exits(0);
    assert_eq!(bench.headers(), patched);
}

macro_rules! toolkits {
    ($($(#[$attribute:meta])* $test:ident: $release:literal $clashes:expr,)*) => {
        $(#[test] $(#[$attribute])* fn $test() { prove($release, $clashes); })*
    };
}

toolkits! {
    cuda_12_0: "12.0" [0, 4, 6],
    #[ignore] cuda_12_4: "12.4" [0, 4, 6],
    cuda_12_8: "12.8" [0, 4, 6],
    #[ignore] cuda_12_9: "12.9" [0, 4, 6],
    cuda_13_0: "13.0" [0, 0, 2],
    #[ignore] cuda_13_1: "13.1" [0, 0, 2],
    #[ignore] cuda_13_2: "13.2" [0, 0, 0],
    #[ignore] cuda_13_5: "13.5" [0, 0, 0],
}

#[test]
fn plain_apply_makes_a_program_link_and_run_on_debian_13() {
    let root = debian_with_cuda("12.8");
    install_tool(root.path());
    let build = "/usr/local/cuda/bin/nvcc k.cu -o k && ./k";
    assert_ne!(
        inside(root.path(), build)
            .run()
            .says("exception specification is incompatible")
            .code,
        Some(0)
    );
    inside(root.path(), "cuda-hdrfix apply --verify")
        .exits(0)
        .says("glibc 2.41 in /usr/include (the system's)");
    // Five times the square root of a half, and three times two.
    assert_eq!(inside(root.path(), build).exits(0).stdout, "9.5355\n");
}

#[test]
fn a_function_that_a_later_glibc_might_add_is_fixed_too() {
    let bench = Bench::new("12.8");
    let future = bench.work.join("future");
    link_tree(&sysroot("2.41"), &future);
    let mathcalls = future.join("usr/include/x86_64-linux-gnu/bits/mathcalls.h");
    let additions = "__MATHDECL (void, sincospi,, (_Mdouble_, _Mdouble_ *, _Mdouble_ *));\n__MATHCALL (rcbrt,, (_Mdouble_ __x));\n__MATHCALL (norm3d,, (_Mdouble_, _Mdouble_, _Mdouble_));\n";
    write(&mathcalls, text(&mathcalls) + additions);
    add_host_compilers(&bench.work.join("future-cc"), &future);

    let rejected = rejected_by_nvcc(&bench, "future-cc");
    // CUDA declares norm3d noexcept already.
    assert_eq!(rejected.len(), 8);
    let ran = tool("apply --json --cuda")
        .arg(&bench.cuda)
        .arg("--ccbin")
        .arg(bench.host("future-cc", "g++"))
        .exits(0);
    assert_eq!(ran.functions(), rejected);
    for glibc in ["future-cc", "2.36"] {
        bench.nvcc(glibc, "-c k.cu").exits(0);
    }
}

#[test]
fn every_sysroot_gives_the_result_of_its_version() {
    let sysroots = fs::read_dir(cache("sysroots"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for sysroot in sysroots.filter(|path| path.is_dir()) {
        let ran = tool("check --json --cuda")
            .arg(cache("cuda/12.8"))
            .arg("--sysroot")
            .arg(&sysroot)
            .run();
        let expected = match ran.toolkit()["libc"]["version"].as_str() {
            Some(version) if version >= "2.42" => 6,
            Some("2.41") => 4,
            _ => 0,
        };
        assert_eq!(
            (ran.code, ran.functions().len()),
            (Some(i32::from(expected > 0)), expected),
            "{}",
            sysroot.display()
        );
    }
}

#[test]
fn a_parameter_type_from_a_typedef_clashes_too() {
    let bench = Bench::new("12.8");
    bench.tool("2.41", "apply").exits(0);
    for function in ["rsqrt(double", "rsqrtf(float"] {
        edit(
            &bench.crt.join(H),
            &format!("{function} x)"),
            &format!("{function}_t x)"),
        );
    }
    let types = "typedef double double_t;\ntypedef float float_t;\n";
    write(
        &bench.crt.join(H),
        types.to_owned() + &text(&bench.crt.join(H)),
    );
    assert_eq!(
        bench
            .tool("2.43", "apply --dry-run --json")
            .exits(0)
            .functions(),
        rejected_by_nvcc(&bench, "2.43")
    );
    bench.tool("2.43", "apply").exits(0);
    bench.compiles_on_every_glibc();
}
