//! `doctor` on set-ups made of scripts that only state a version.

use crate::*;

fn install_tool(prefix: &Path, name: &str, release: &str) {
    script(
        &prefix.join("bin").join(name),
        &format!("echo 'Cuda compilation tools, release {release}, V{release}.1'"),
    );
}

fn install_gcc(system: &System, name: &str, major: u32) {
    script(
        &system.path("bin").join(name),
        &format!("echo '#define __GNUC__ {major}'"),
    );
}

/// A sound set-up with CUDA 12.8, and a CUDA 11.5 in `old` that nothing points to.
fn set_up() -> System {
    let system = System::new();
    system.use_glibc(36);
    edit(
        &system.add_toolkit("old/include").join("cuda_runtime_api.h"),
        "12080",
        "11050",
    );
    for (prefix, release) in [(CUDA, "12.8"), ("old", "11.5")] {
        for name in ["nvcc", "ptxas", "nvlink"] {
            install_tool(&system.path(prefix), name, release);
        }
        write(
            &system
                .path(prefix)
                .join(format!("lib64/libcudart.so.{release}.1")),
            "",
        );
    }
    install_gcc(&system, "gcc", 14);
    system
}

fn doctor(system: &System, path: &[&str]) -> Command {
    let mut command = tool("doctor --sysroot");
    let folders = path.iter().map(|prefix| system.path(prefix).join("bin"));
    command.arg(&system.root).env(
        "PATH",
        std::env::join_paths(folders.chain([system.path("bin")])).unwrap(),
    );
    command.env("CUDA_HOME", system.path(CUDA));
    command
}

#[test]
fn a_sound_set_up_is_listed_without_findings() {
    let system = set_up();
    script(
        &system.path("bin/mpif90"),
        "echo nvfortran -I/opt/mpi -lmpi",
    );
    let before = snapshot(&system.root);
    let mut command = doctor(&system, &[CUDA, "old"]);
    let ran = command
        .env("LD_LIBRARY_PATH", system.path(CUDA).join("lib64"))
        .exits(0)
        .says("ready: ");
    ran.says("nvcc: CUDA 12.8")
        .says("nvcc: CUDA 11.5")
        .says("gcc 14")
        .says("glibc 2.36")
        .says("compatible")
        .says("runs nvfortran");
    let document = command.arg("--json").exits(0).json();
    assert_eq!(
        column(&document["setup"]["nvcc"], "version"),
        ["12.8", "11.5"]
    );
    assert_eq!(snapshot(&system.root), before);
}

#[test]
fn mixed_toolkits_are_found_three_ways() {
    let system = set_up();
    let only_finding = |command: &mut Command| {
        let ran = command.arg("--json").exits(1);
        assert_eq!(ran.finding_ids(), ["mixed-toolkits"]);
        ran
    };
    only_finding(&mut doctor(&system, &["old", CUDA]))
        .says("nvcc 11.5 shadows the CUDA 12.8")
        .says(format!("{CUDA}/bin:"));
    write(&system.path("old/lib64/libcudart.so"), "");
    let libraries = format!("{}:/opt/mine", system.path("old/lib64").display());
    only_finding(doctor(&system, &[CUDA]).env("LIBRARY_PATH", libraries))
        .says("export LIBRARY_PATH=/opt/mine");
    install_tool(&system.path(CUDA), "ptxas", "12.4");
    only_finding(&mut doctor(&system, &[CUDA])).says("ptxas (12.4)");
}

#[test]
fn a_host_compiler_past_the_limit_is_found() {
    let system = set_up();
    install_gcc(&system, "gcc", 15);
    install_gcc(&system, "g++-13", 13);
    write(&system.path(CUDA).join("bin/nvcc.profile"), "");
    doctor(&system, &[CUDA])
        .exits(1)
        .says("unsupported-host-compiler")
        .says("up to 14")
        .says("next: cuda-hdrfix fix --cuda");
    doctor(&system, &[CUDA])
        .env("NVCC_CCBIN", "g++-13")
        .exits(0);
    script(
        &system.path("bin/clang++"),
        "echo '#define __GNUC__ 4'; echo '#define __clang_major__ 20'",
    );
    doctor(&system, &[CUDA])
        .args(["--ccbin", "clang++"])
        .exits(1)
        .says("clang up to 19");
}

#[test]
fn the_header_clash_and_an_unfinished_edit_are_told_apart() {
    let system = set_up();
    system.use_glibc(43);
    assert_eq!(
        doctor(&system, &[CUDA])
            .arg("--json")
            .exits(1)
            .finding_ids(),
        ["noexcept-mismatch"]
    );
    edit(
        &system.header(H),
        "cospi(double x);",
        "cospi(double x) noexcept;",
    );
    let ran = system
        .tool("doctor --json")
        .exits(1)
        .says("only some declarations of cospi.");
    assert_eq!(
        ran.finding_ids(),
        ["noexcept-mismatch", "incomplete-header-edit"]
    );
    edit(&system.header(H), "noexcept;", "noexcept noexcept;");
    assert_eq!(
        system.tool("doctor --json").exits(1).finding_ids(),
        ["incomplete-header-edit"]
    );
}

#[track_caller]
fn last_line(command: &mut Command, code: i32) -> String {
    command
        .exits(code)
        .stdout
        .lines()
        .last()
        .unwrap()
        .to_owned()
}

#[test]
fn it_is_never_ready_unless_nvcc_built() {
    let system = set_up();
    let nvcc = system.path(CUDA).join("bin/nvcc");
    script(
        &nvcc,
        "case $1 in --version) echo ', release 12.8, V12.8.1' ;; *) echo 'it broke'; exit 1 ;; esac",
    );
    assert!(last_line(&mut doctor(&system, &[CUDA]), 1).starts_with("next: cuda-hdrfix fix"));
    let ran = doctor(&system, &[CUDA])
        .arg("--json")
        .exits(1)
        .says("it broke");
    assert_eq!(
        (ran.finding_ids(), &ran.json()["ready"]),
        (vec!["test-build-failed".to_owned()], &false.into())
    );

    script(
        &nvcc,
        "case \"$*\" in *probe.cu*) exec /bin/sleep 30 ;; esac",
    );
    let late = last_line(doctor(&system, &[CUDA]).args(["--verify-timeout", "1"]), 2);
    assert!(late.starts_with("next: allow more time"), "{late}");
    assert!(last_line(&mut system.tool("doctor"), 0).contains("nvcc was not run"));
}

#[test]
fn no_nvcc_on_path_is_a_finding() {
    let system = set_up();
    let next = last_line(&mut doctor(&system, &[]), 1);
    assert!(
        next.starts_with(&format!(
            "next: export CUDA_HOME={0} PATH={0}/bin:",
            system.path(CUDA).display()
        )),
        "{next}"
    );
    doctor(&system, &[])
        .arg("--cuda")
        .arg(system.path(CUDA))
        .exits(0);
}

#[test]
fn the_loader_takes_only_a_runtime_of_its_own_major_release() {
    let system = set_up();
    for (release, code) in [("11.5", 0), ("12.9", 0), ("12.4", 1)] {
        let folder = system.path(release);
        write(&folder.join(format!("libcudart.so.{release}.1")), "");
        doctor(&system, &[CUDA])
            .env("LD_LIBRARY_PATH", folder)
            .exits(code);
    }
}

#[test]
fn pytorchs_cuda_is_compared_with_nvccs() {
    let system = set_up();
    install_pytorch(&system, "", "");
    for (line, code) in [
        ("cuda = None", 1),
        ("cuda: Optional[str] = '12.1'", 0),
        ("cuda = '11.8'", 1),
    ] {
        write(
            &system.path("venv/lib/python3.12/site-packages/torch/version.py"),
            line,
        );
        let ran = doctor(&system, &["venv", CUDA, "old"]).exits(code);
        assert_eq!(
            ran.stdout
                .contains(&format!("env --cuda {}", system.path("old").display())),
            line.contains("11.8"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_store_is_never_to_be_written() {
    let system = System::new();
    let include = system.add_toolkit("nix/store/abc-cuda/include");
    for verb in ["check", "doctor"] {
        let ran = system
            .tool(verb)
            .arg("--cuda")
            .arg(&include)
            .exits(1)
            .says("--into ~/cuda-fixed");
        assert!(
            !ran.output().contains("sudo") && !ran.output().contains("hdrfix apply"),
            "{ran:?}"
        );
    }
}

/// A virtual environment with a PyTorch for that CUDA, whose builder has these lines.
fn install_pytorch(system: &System, cuda: &str, builder: &str) {
    script(&system.path("venv/bin/python"), "exit 1");
    write(&system.path("venv/pyvenv.cfg"), "");
    let torch = system.path("venv/lib/python3.12/site-packages/torch");
    write(&torch.join("version.py"), format!("cuda = '{cuda}'"));
    write(&torch.join("utils/cpp_extension.py"), builder);
}

#[test]
fn the_toolkit_that_is_advised_fits_pytorch_and_the_gpu() {
    let system = set_up();
    script(&system.path("bin/g++"), "echo 14");
    install_pytorch(&system, "13.2", "");
    let next = || last_line(&mut doctor(&system, &["venv", CUDA]), 1);
    assert!(next().starts_with("next: pip install 'cuda-toolkit[nvcc,"));
    write(&system.path("venv/pyvenv.cfg"), "uv = 0.9.0\n");
    assert!(next().starts_with("next: uv pip install") && next().ends_with("==13.2.*'"));
    script(&system.path("bin/nvidia-smi"), "echo 6.1");
    assert!(next().contains("a PyTorch that is built for CUDA 12"));
}

#[test]
fn what_an_extension_needs_is_looked_for() {
    let system = set_up();
    edit(
        &system.include().join("cuda_runtime_api.h"),
        "12080",
        "13030",
    );
    for name in ["nvcc", "ptxas", "nvlink"] {
        install_tool(&system.path(CUDA), name, "13.3");
    }
    script(&system.path("bin/c++"), "echo '#define __GNUC__ 14'");
    install_pytorch(&system, "13.0", "flags = [\"-std=c++17\"]");
    let asking = || {
        let mut command = doctor(&system, &["venv", CUDA]);
        command.arg("--json");
        command
    };
    assert_eq!(
        asking().exits(1).finding_ids(),
        ["missing-build-tool", "misread-by-nvcc"]
    );
    write(&system.path("venv/include/python3.12/Python.h"), "");
    let cured = asking().env("NVCC_APPEND_FLAGS", "-std=c++20").exits(0);
    assert_eq!(cured.json()["ready"], true);
}
