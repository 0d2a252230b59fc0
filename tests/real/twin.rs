//! `fix --into`, and the same fixes through `exec` and `env`.

use std::os::unix::fs::{chown, symlink};
use std::os::unix::process::CommandExt;

use crate::fix::Machine;
use crate::*;

const OTHER_USER: u32 = 1;

#[test]
fn a_twin_builds_in_a_clean_environment_for_any_user() {
    let cases = [
        ("12.9", &[14][..], ""),
        ("13.0", &[], "--allow-unsupported-compiler --ccbin g++"),
    ];
    for (release, others, options) in sampled(cases, 2) {
        let machine = Machine::new(release, others);
        let bench = &machine.bench;
        if release == "12.9" {
            // As in NVIDIA's own layout.
            symlink("targets/x86_64-linux/include", bench.cuda.join("include")).unwrap();
            symlink("targets/x86_64-linux/lib", bench.cuda.join("lib64")).unwrap();
        }
        let (original, twin) = (bench.headers(), bench.work.join("twin"));
        chown(&bench.work, Some(NOBODY), Some(NOBODY)).unwrap();
        let fix = |into: &str| {
            let mut command = machine.run(&format!("cuda-hdrfix fix {options} {into}"));
            command.uid(NOBODY).gid(NOBODY);
            command
        };
        fix("--into project")
            .exits(2)
            .says("holds something other than a copy");
        fix("--into twin").exits(0).says("export CUDA_HOME=");
        assert_eq!(
            fix("--into twin --json").exits(0).toolkit()["changed"],
            false
        );
        assert_eq!(bench.headers(), original);
        assert!(text(&twin.join("include/crt/host_config.h")).contains("cuda-hdrfix"));

        let elsewhere = bench.work.join("elsewhere");
        write(
            &elsewhere.join("meson.build"),
            "project('k', 'cuda')\nexecutable('k', '../k.cu')\n",
        );
        chown(&elsewhere, Some(OTHER_USER), None).unwrap();
        let build = "cmake -S ../project -B cmake -DCMAKE_CUDA_COMPILER=$CUDA_HOME/bin/nvcc; cmake --build cmake; cmake/app
            PATH=$CUDA_HOME/bin:$PATH; meson setup meson; ninja -C meson; meson/k
            nvcc -c ../k.cu -I$CUDA_HOME/include; g++ k.o -L$CUDA_HOME/lib64 -lcudart";
        let mut shell = isolated("sh");
        shell
            .args(["-ec", build])
            .current_dir(elsewhere)
            .uid(OTHER_USER)
            .env("CUDA_HOME", &twin)
            .env("CCACHE_DISABLE", "1");
        shell.env(
            "PATH",
            format!("{}:/usr/bin:/bin", machine.compilers.display()),
        );
        shell.exits(0).says("total 45, halves 2.5").says("9.5355");
    }
}

#[test]
fn a_twin_of_an_upgraded_toolkit_stops_and_names_the_command() {
    let machine = Machine::new("12.8", &[14]);
    machine
        .run("cuda-hdrfix fix --into twin; echo mine >twin/notes")
        .exits(0);
    std::fs::remove_dir_all(&machine.bench.cuda).unwrap();
    link_tree(&cache("cuda/12.9"), &machine.bench.cuda);
    machine
        .run("cuda-hdrfix check --cuda twin")
        .exits(1)
        .says("stale");
    machine
        .run("cuda-hdrfix doctor --cuda twin")
        .exits(1)
        .says("has been upgraded since");
    let stopped = machine
        .run("twin/bin/nvcc -c k.cu")
        .exits(1)
        .says("has been upgraded")
        .stderr;
    let command = stopped
        .split_once("Run: ")
        .unwrap()
        .1
        .split('"')
        .next()
        .unwrap();
    machine
        .run(&format!(
            "{command}; twin/bin/nvcc k.cu; cuda-hdrfix check --cuda twin; cat twin/notes"
        ))
        .exits(0)
        .says("mine");
}

#[test]
fn debians_nvcc_gets_a_twin_too() {
    let root = debian_with_its_own_cuda();
    inside(root.path(), "cuda-hdrfix fix")
        .exits(0)
        .says("not fixed");
    inside(
        root.path(),
        "cuda-hdrfix fix --into /twin; /twin/bin/nvcc k.cu -o k; ./k",
    )
    .exits(0)
    .says("9.5355");
}

#[test]
fn exec_and_env_bring_every_fix_in_every_shell() {
    for (release, others, options) in [
        ("12.4", &[13][..], ""),
        ("13.0", &[15], ""),
        ("13.0", &[], "--allow-unsupported-compiler --ccbin g++"),
    ] {
        let machine = Machine::new(release, others);
        let home = machine.bench.work.join("it's my home!");
        let run = |commands: &str| machine.run(commands).env("HOME", &home).exits(0);
        let build = "nvcc -Wno-deprecated-gpu-targets k.cu";
        assert_eq!(
            run(&format!(
                "cuda-hdrfix exec -q {options} -- {build}; ./a.out"
            ))
            .output(),
            "9.5355\n"
        );

        let (env, show) = (
            format!("cuda-hdrfix env {options} --shell"),
            "env | grep -e ^NVCC -e ^CXX | sort",
        );
        let expected = run(&format!("eval \"$({env} sh)\"; {show}")).stdout;
        for commands in [
            format!("eval \"$({env} sh)\"; eval \"$({env} sh)\"; {show}"),
            format!("fish -c '{env} fish | source; {show}'"),
            format!("tcsh -f -c 'eval \"`{env} csh`\"; {show}'"),
            format!(
                "{env} modulefile >module; . /usr/share/modules/init/bash; module load ./module; {show}"
            ),
        ] {
            assert_eq!(run(&commands).stdout, expected, "{commands}");
        }
        let checked = run(&format!("eval \"$({env} sh)\"; cuda-hdrfix check --json")).toolkit();
        assert_eq!(checked["needs"], serde_json::json!([]));
    }
}
