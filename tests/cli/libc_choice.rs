use crate::*;

/// A stand-in for a compiler whose sysroot is `system`.
fn compiler_of(system: &System) -> String {
    write(&system.path("cxx/cmath"), "");
    write(&system.path("cxx/math.h"), "#error not the C library's");
    let folders = ["cxx", "usr/include/x86_64-linux-gnu", "usr/include"]
        .map(|folder| format!(" {}\n", system.path(folder).display()));
    script(
        &system.path("bin/g++"),
        &format!(
            "echo '#include <...> search starts here:\n{}End of search list.' >&2",
            folders.concat()
        ),
    );
    system.path("bin/g++").to_str().unwrap().to_owned()
}

#[test]
fn the_named_compiler_decides_in_nvccs_order() {
    let (system, old) = (System::new(), System::new());
    old.use_glibc(28);
    let (new_compiler, old_compiler) = (compiler_of(&system), compiler_of(&old));
    let check = || {
        let mut command = tool("check --cuda");
        command.arg(system.path(CUDA));
        command
    };
    let names = ["NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "NVCC_CCBIN"];
    let value = |name: &str, compiler: &str| {
        if name.ends_with("FLAGS") {
            format!("-O2 -ccbin={compiler}")
        } else {
            compiler.to_owned()
        }
    };
    for (index, name) in names.into_iter().enumerate() {
        let weaker = names[index + 1..]
            .iter()
            .map(|name| (name, value(name, &new_compiler)));
        check()
            .envs(weaker)
            .env(name, value(name, &old_compiler))
            .exits(0)
            .says("glibc 2.28")
            .says(name);
        check()
            .env(name, value(name, &old_compiler))
            .arg("--ccbin")
            .arg(&new_compiler)
            .exits(1)
            .says("glibc 2.43");
    }
    check()
        .args(["--ccbin", &new_compiler, "--sysroot"])
        .arg(&old.root)
        .exits(0)
        .says("from --sysroot");
    check()
        .env("NVCC_CCBIN", "/absent/g++")
        .arg("--missing-ok")
        .exits(2)
        .says("NVCC_CCBIN names");
    check()
        .args(["--ccbin", "false"])
        .exits(2)
        .says("did not tell its include path");
}

#[test]
fn each_target_meets_its_own_c_library() {
    let (system, old) = (System::new(), System::new());
    old.use_glibc(36);
    let cross = system.path("usr/powerpc64le-linux-gnu/include");
    copy(&old.path("usr/include"), &cross);
    copy(&old.path("usr/include/x86_64-linux-gnu"), &cross);
    system.add_toolkit(&format!("{CUDA}/targets/ppc64le-linux/include"));
    assert_eq!(
        column(
            &system.tool("check --json").exits(1).json()["toolkits"],
            "state"
        ),
        ["mismatched", "compatible"]
    );
}
