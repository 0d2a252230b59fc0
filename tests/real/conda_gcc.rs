//! conda-forge's gcc on a system that has no supported one.

use crate::provoking::command;
use crate::*;

/// zlib stands for any library of the system. libapt-pkg needs further ones, and the system's libstdc++.
const PROGRAM: &str = "#include <cstdio>\n#include <systems_own.h>\n\
    __global__ void k(double *x) { *x = sinpi(*x); }\n\
    int main() { std::printf(\"gcc %d, glibc %d, zlib %c\", __GNUC__, __GLIBC_MINOR__, *zlibVersion()); }\n";

#[test]
fn it_is_advised_found_and_builds_against_the_system() {
    let root = debian_with_cuda("12.9");
    install_tool(root.path());
    only_gcc_16(root.path());
    write(&root.path().join("etc/os-release"), "ID=arch\n");
    write(&root.path().join("a.cu"), PROGRAM);
    let header = root.path().join("usr/include/systems_own.h");
    write(&header, "extern \"C\" const char *zlibVersion();\n");
    let run = |commands: &str| {
        inside(
            root.path(),
            &format!("export HOME=/root PATH=/usr/local/cuda/bin:$PATH; {commands}"),
        )
    };
    let advice = || {
        let report = run("cuda-hdrfix fix --json").exits(2).toolkit();
        Vec::from_iter((0..2).map(|index| command(&report, index).to_owned())).join("\n")
    };
    let whole =
        "micromamba create -y -p ~/gcc-14 -c conda-forge 'gxx_linux-64=14' && cuda-hdrfix exec";
    assert!(advice().contains(whole), "{}", advice());

    link_tree(&cache("gcc/14"), &root.path().join("root/gcc-14"));
    assert!(!advice().contains("micromamba") && advice().contains("cuda-hdrfix exec"));
    let libraries = "-l:libz.so.1 -Xlinker --no-as-needed -l:libapt-pkg.so.7.0";
    run(&format!(
        "cd; cuda-hdrfix exec -- nvcc /a.cu -L$HOME/gcc-14/lib {libraries}; ./a.out"
    ))
    .exits(0)
    .says("gcc 14, glibc 41, zlib 1");
    for finding in [
        "export CONDA_PREFIX=/elsewhere",
        "PATH=$PATH:/elsewhere/bin",
    ] {
        let moved = "[ -e /elsewhere ] || mv /root/gcc-14 /elsewhere";
        run(&format!(
            "{moved}; {finding}; cuda-hdrfix exec -- g++ -dumpversion"
        ))
        .exits(0)
        .says("14.");
    }
}
