//! `fix` and `apply --with` on the toolkit itself. `pairings.rs` has the bridge's matrix.

use std::path::Path;

use crate::*;

const NVCC: &str = "nvcc -Wno-deprecated-gpu-targets";

/// A bench with one gcc as its default, and `g++-N` installed for each of `others`.
pub struct Machine {
    pub bench: Bench,
    pub compilers: std::path::PathBuf,
}

impl Machine {
    /// The default is the first gcc past the limit of CUDA 12.8, or of CUDA 13.
    pub fn new(release: &str, others: &[u32]) -> Self {
        Self::with_default(
            if release.starts_with("13") { 16 } else { 15 },
            release,
            others,
        )
    }

    pub fn with_default(default: u32, release: &str, others: &[u32]) -> Self {
        let bench = Bench::new(release);
        let compilers = bench.gcc(default, "2.41");
        for major in others {
            for name in ["gcc", "g++"] {
                copy(
                    &bench.gcc(*major, "2.41").join(name),
                    &compilers.join(format!("{name}-{major}")),
                );
            }
        }
        copy(&project("testdata/project"), &bench.work.join("project"));
        Self { bench, compilers }
    }

    pub fn run(&self, commands: &str) -> std::process::Command {
        self.bench.shell_with(&self.compilers, commands)
    }

    fn files(&self) -> String {
        let list = "find . -printf '%p %y %m %l\\n' | sort; find . -name '*.h*' -path '*/crt/*' -o -name '*.profile' | sort | xargs sha256sum";
        self.bench
            .shell(list)
            .current_dir(&self.bench.cuda)
            .exits(0)
            .stdout
    }
}

fn fixes(ran: &Ran) -> Vec<String> {
    column(&ran.toolkit()["fixes"], "fix")
}

#[test]
fn a_supported_compiler_becomes_the_default_and_revert_removes_all() {
    let cases = [
        (
            "12.4",
            13,
            &["noexcept", "host-compiler", "intrinsics", "clang-fortify"][..],
        ),
        ("12.9", 14, &["noexcept", "host-compiler", "clang-fortify"]),
    ];
    for (release, other, expected) in sampled(cases, 2) {
        let machine = Machine::new(release, &[other]);
        let (original, run) = (machine.files(), |commands: &str| machine.run(commands));
        let check = run("cuda-hdrfix check")
            .exits(1)
            .says("nvcc will still fail: gcc 15")
            .says("cuda-hdrfix fix");
        assert!(check.stdout.lines().count() <= 12);
        run("cuda-hdrfix fix --dry-run")
            .exits(0)
            .says("+PATH += ")
            .says("host-compiler: has nvcc");
        assert_eq!(machine.files(), original);

        assert_eq!(fixes(&run("cuda-hdrfix fix --json").exits(0)), expected);
        let fixed = machine.files();
        run("nvcc -ccbin /usr/bin/g++ -c k.cu; nvcc -ccbin clang++-14 -c k.cu").exits(0);
        run("cmake -S project -B build; cmake --build build; build/app")
            .exits(0)
            .says("total 45, halves 2.5");
        // Each pass must be given just what `-ccbin` would give it.
        let passes = |option: &str| {
            let options = "grep -oE -e '--(gnu_version=|c\\+\\+)[0-9]+' trace | tail -n 2";
            run(&format!(
                "strace -f -s 99 -e execve -o trace {NVCC} {option} -c k.cu; {options}"
            ))
            .exits(0)
            .stdout
        };
        assert_eq!(passes(""), passes(&format!("-ccbin g++-{other}")));
        run("nvcc -ccbin g++ -c k.cu")
            .exits(1)
            .says("unsupported GNU version");
        assert_eq!(
            run("NVCC_CCBIN=g++ nvcc -c k.cu").run().code == Some(0),
            release == "12.4"
        );

        assert_eq!(fixes(&run("cuda-hdrfix fix --json").exits(0)), [""; 0]);
        assert_eq!(
            run("cuda-hdrfix check --json").exits(0).toolkit()["needs"],
            serde_json::json!([])
        );
        assert_eq!(machine.files(), fixed);

        std::fs::remove_file(machine.compilers.join(format!("g++-{other}"))).unwrap();
        run("nvcc -c k.cu").exits(1).says("unsupported GNU version");
        run("cuda-hdrfix check")
            .exits(1)
            .says("nvcc will still fail");
        run("cuda-hdrfix revert").exits(0);
        assert_eq!(machine.files(), original);
    }
}

#[test]
fn the_named_compiler_becomes_the_default_even_if_it_is_old_or_clang() {
    for compiler in ["g++", "clang++"] {
        let machine = Machine::new("13.0", &[]);
        let program = machine.bench.host("2.41", compiler);
        let ran = machine
            .run("cuda-hdrfix fix --json --ccbin \"$0\"")
            .arg(&program)
            .exits(0);
        assert_eq!(
            fixes(&ran),
            ["host-compiler", "link-names", "clang-fortify"]
        );
        write(
            &machine.bench.work.join("who.cu"),
            "#include <cstdio>\nint main() { std::puts(__VERSION__); }\n",
        );
        machine
            .run("nvcc who.cu; ./a.out")
            .exits(0)
            .says(if compiler == "g++" { "12." } else { "Clang 19" });
    }
}

#[test]
fn a_compiler_that_the_shell_names_must_work_too() {
    let machine = Machine::new("12.9", &[14]);
    let original = machine.files();
    machine
        .run("NVCC_CCBIN=g++ cuda-hdrfix fix")
        .exits(2)
        .says("NVCC_CCBIN names it")
        .says("--allow-unsupported-compiler");
    assert_eq!(machine.files(), original);
    let ran = machine
        .run("NVCC_CCBIN=g++ cuda-hdrfix fix --json --allow-unsupported-compiler")
        .exits(0);
    assert_eq!(fixes(&ran), ["noexcept", "newer-gcc", "clang-fortify"]);
    // As PyTorch's extensions and Rust's cc do it.
    machine
        .run(&format!(
            "{NVCC} -ccbin g++ -dc project/main.cu; {NVCC} -c k.cu"
        ))
        .exits(0);
}

#[test]
fn with_no_way_out_it_writes_nothing_and_its_advice_works() {
    let root = debian_with_cuda("12.0");
    install_tool(root.path());
    let run = |commands: &str| {
        inside(
            root.path(),
            &format!("PATH=/usr/local/cuda/bin:$PATH; {commands}"),
        )
    };
    let crt = || {
        snapshot(
            &root
                .path()
                .join("usr/local/cuda/targets/x86_64-linux/include/crt"),
        )
    };
    let original = crt();
    let refusal = run("cuda-hdrfix fix --json")
        .exits(2)
        .says("gcc 14 is too new for this toolkit, which takes up to 12")
        .toolkit();
    assert!(
        refusal["commands"][0]
            .as_str()
            .unwrap()
            .starts_with("apt install g++-12 && cuda-hdrfix fix")
    );
    assert_eq!(crt(), original);
    let bridged = run(refusal["commands"][1].as_str().unwrap()).exits(0);
    bridged.says("NVIDIA does not support").says("libc-types");
    assert_eq!(
        run(&format!("{NVCC} k.cu -o k; ./k; cuda-hdrfix doctor -q"))
            .exits(0)
            .output(),
        "9.5355\n"
    );
}

#[test]
fn the_bridge_is_inert_where_it_is_not_needed() {
    let bench = Bench::new("12.8");
    bench.tool("2.43", "apply").exits(0);
    write(
        &bench.work.join("plain.cpp"),
        "#include <cuda_runtime.h>\n#include <type_traits>\nlong dialect = __cplusplus;\n",
    );
    write(&bench.work.join("plain.c"), "int c;\n");
    let (new, include) = (bench.gcc(16, "2.43"), bench.crt.parent().unwrap());
    let outputs = || {
        let commands = format!(
            "exec 2>&1; {NVCC} -ccbin 2.43/g++ -E k.cu; {NVCC} -ccbin 2.43/clang++ -E k.cu; {NVCC} -ccbin {0} -E plain.cpp plain.c
            {0}/g++ -I{1} -E plain.cpp",
            new.display(), include.display()
        );
        let text = bench.shell(&commands).exits(0).stdout;
        text.lines()
            .filter(|line| !line.starts_with('#'))
            .flat_map(str::split_whitespace)
            .collect::<String>()
    };
    let before = outputs();
    bench
        .tool("2.43", "apply --with newer-gcc,libc-types")
        .exits(0);
    assert!(outputs() == before);
    assert_eq!(
        bench
            .nvcc_with("2.43", "clang++", "-Xcompiler -Werror k.cu")
            .exits(0)
            .output(),
        ""
    );
}

#[test]
fn a_package_that_deleted_the_error_line_is_bridged_too() {
    let bench = Bench::new("12.9");
    sed(
        &bench.crt.join("host_config.h"),
        &["/#error -- unsupported GNU/d".to_owned()],
    );
    let run = |commands| bench.shell_with(&bench.gcc(15, "2.43"), commands);
    run("cuda-hdrfix apply")
        .exits(0)
        .says("nvcc will still fail");
    run("cuda-hdrfix fix --ccbin g++")
        .exits(2)
        .says("--allow-unsupported-compiler");
    run("cuda-hdrfix fix --ccbin g++ --allow-unsupported-compiler; nvcc -c k.cu").exits(0);
}

#[test]
fn a_patch_with_fixes_gives_the_same_through_patch_git_and_apply() {
    for release in ["12.0", "13.0"] {
        let machine = Machine::new(release, &[]);
        let (bench, original) = (&machine.bench, machine.files());
        let with = "--with newer-gcc --with link-names";
        bench
            .tool("2.43", &format!("generate {with} -o fix.patch"))
            .exits(0);
        bench.tool("2.43", &format!("apply {with}")).exits(0);
        let patched = machine.files();
        assert_eq!(
            machine
                .run(&format!("{NVCC} k.cu; ./a.out"))
                .exits(0)
                .output(),
            "9.5355\n"
        );
        bench.tool("2.43", "revert --patch fix.patch").exits(0);
        for command in [
            "patch -p1 --fuzz=0 -i",
            "git apply",
            "cuda-hdrfix apply --cuda . --patch",
        ] {
            let mut shell = bench.shell(&format!("{command} ../work/fix.patch"));
            shell
                .current_dir(&bench.cuda)
                .env("GIT_CEILING_DIRECTORIES", bench.cuda.parent().unwrap())
                .exits(0);
            // git gives the files that it rewrites its own modes.
            let without_modes =
                |list: &str| list.replace(" 664 ", " 644 ").replace(" 775 ", " 755 ");
            assert_eq!(
                without_modes(&machine.files()),
                without_modes(&patched),
                "{command}"
            );
            bench.tool("2.43", "revert").exits(0);
            assert_eq!(
                without_modes(&machine.files()),
                without_modes(&original),
                "{command}"
            );
        }
    }
}

#[test]
fn the_added_scripts_pass_shellcheck() {
    let machine = Machine::new("12.9", &[14]);
    machine
        .run("cuda-hdrfix apply --with host-compiler,newer-gcc")
        .exits(0);
    let folder = Path::new("bin/nvcc.hdrfix");
    // Every script has all the variables that record the choice, and some of those span lines.
    isolated("shellcheck")
        .arg("--exclude=SC2034,SC1078,SC1079")
        .args(["gcc", "cicc"].map(|name| machine.bench.cuda.join(folder).join(name)))
        .exits(0);
}

#[test]
fn a_temporary_folder_that_cannot_serve_is_named() {
    let machine = Machine::new("12.9", &[14]);
    for (options, words) in [("noexec", "mounted noexec"), ("size=6m", "TMPDIR")] {
        let commands = format!(
            "mkdir -p small; unshare --mount sh -ec 'mount -t tmpfs -o {options} none small; mountpoint -q small; TMPDIR=$PWD/small cuda-hdrfix fix'"
        );
        let ran = machine.run(&commands).exits(2).says(words);
        assert!(!ran.output().contains("install"), "{}", ran.output());
    }
}
