//! An extension for the newest PyTorch that has a CUDA 12 build. The download is some 4 GB, so only
//! `tests/real/run --full pytorch::` runs these.

use std::process::Command;

use crate::*;

const SETUP: &str = "import setuptools, torch.utils.cpp_extension as e
setuptools.setup(name='scale', ext_modules=[e.CUDAExtension('scale', ['scale.cu'])], cmdclass={'build_ext': e.BuildExtension})";
const USE: &str =
    "import torch, scale; print(scale.scale(torch.arange(3.), {'usual': 2}, None).tolist())";

pub fn python() -> &'static str {
    static PYTHON: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let program = Command::new("python3")
            .args(["-c", "import sys; print(sys.executable)"])
            .exits(0);
        program.stdout.trim().to_owned()
    });
    &PYTHON
}

/// `has_older_gcc` decides between the two routes.
fn build_with(major: u32, has_older_gcc: bool) {
    let (bench, python) = (Bench::new("12.8"), python());
    copy(&project("testdata/pytorch"), &bench.work);
    write(&bench.work.join("setup.py"), SETUP);
    // With conda's own C library, so that this machine's Python can load the result.
    let compilers = bench.work.join("compilers");
    let add = |major: u32, name: &str, driver: &str| {
        let program = cache(&format!("gcc/{major}/bin/x86_64-conda-linux-gnu-{driver}"));
        script(
            &compilers.join(name),
            &format!("exec {} \"$@\"", program.display()),
        );
    };
    for (name, driver) in [
        ("gcc", "gcc"),
        ("cc", "gcc"),
        ("g++", "g++"),
        ("c++", "g++"),
    ] {
        add(major, name, driver);
    }
    if has_older_gcc {
        add(14, "gcc-14", "gcc");
        add(14, "g++-14", "g++");
    }
    let run = |commands: &str| {
        let mut shell = bench.shell_with(&compilers, commands);
        shell
            .env("PYTHONPATH", cache("pytorch"))
            .env("LD_LIBRARY_PATH", cache(&format!("gcc/{major}/lib")))
            .env("LIBRARY_PATH", bench.cuda.join("lib"))
            .env("CUDA_HOME", &bench.cuda)
            .env("TORCH_CUDA_ARCH_LIST", "9.0");
        shell
    };
    let build = format!("{python} setup.py build_ext --inplace");
    if !has_older_gcc {
        run("cuda-hdrfix fix --allow-unsupported-compiler").exits(0);
    }
    run(&format!("cuda-hdrfix exec -- {build}")).exits(0);
    run(&format!("{python} -c \"{USE}\""))
        .exits(0)
        .says("[1.0, 3.0, 5.0]");
}

#[test]
#[ignore]
fn bridged_to_gcc_15() {
    build_with(15, false);
}

#[test]
#[ignore]
fn bridged_to_gcc_16() {
    build_with(16, false);
}

#[test]
#[ignore]
fn with_an_older_gcc_beside_gcc_16() {
    build_with(16, true);
}
