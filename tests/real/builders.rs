//! After one command the user's own build works, whichever compiler it names.

use crate::debian::{Debian, RIGHT_VALUES};
use crate::*;

const FLAG: &str = "--allow-unsupported-compiler";

/// Each is a folder to run in, and commands that build the program and run it.
fn builds() -> Vec<(&'static str, String)> {
    let cmake =
        |program: &str| format!("{program} -S . -B build && {program} --build build && build/app");
    // A server would outlive the chroot.
    let cached = |cache: &str| {
        format!(
            "{cache} nvcc -c kernel.cu -o k.o; failed=$?; sccache --stop-server >/dev/null 2>&1; [ $failed = 0 ] && nvcc k.o main.cpp && ./a.out"
        )
    };
    let sccache = format!(
        "export SCCACHE_SERVER_UDS=/work/socket; {}",
        cached("sccache")
    );
    vec![
        (".", "make && ./app".to_owned()),
        ("native", cmake("/opt/new/bin/cmake")),
        (".", sccache),
        ("find", cmake("cmake")),
        (".", "cargo run --offline".to_owned()),
        ("hidden", cmake("cmake")),
        ("host", cmake("/opt/new/bin/cmake")),
        (
            ".",
            "meson setup meson && ninja -C meson && meson/app".to_owned(),
        ),
        ("native", cmake("cmake")),
        (".", cached("ccache")),
        ("find", cmake("/opt/new/bin/cmake")),
        ("host", cmake("cmake")),
    ]
}

/// Runs each build in a fresh copy of the project. `$BUILD` holds its commands.
fn run_each(debian: &Debian, builds: impl Iterator<Item = (&'static str, String)>, commands: &str) {
    for (folder, build) in builds {
        let clean = "rm -rf ./*.o app a.out target meson ./*/build home/.cache/*ccache";
        debian
            .run(&format!("{clean}; cd {folder}; {commands}"))
            .env("BUILD", build)
            .exits(0)
            .says(RIGHT_VALUES);
    }
}

#[test]
fn the_bridge_reaches_every_build_with_or_without_an_older_gcc() {
    for has_older_gcc in sampled([true, false], 2) {
        let debian = Debian::new(has_older_gcc, 0);
        let ran = debian.run(&format!("cuda-hdrfix fix {FLAG}")).exits(0);
        assert!(!ran.output().contains("not fixed"));
        // The first eight have each builder once.
        let builds = builds().into_iter();
        let selected = builds.clone().take(8).chain(sampled(builds, 99).skip(8));
        run_each(&debian, selected, r#"sh -c "$BUILD""#);
    }
}

#[test]
fn exec_reaches_every_build_without_the_bridge_and_without_root() {
    let debian = Debian::new(true, NOBODY);
    run_each(
        &debian,
        sampled(builds(), 2),
        r#"cuda-hdrfix exec -- sh -c "$BUILD""#,
    );
}

#[test]
fn a_bridged_twin_reaches_every_build_without_root() {
    let debian = Debian::new(false, NOBODY);
    let refusal = debian
        .run(&format!("cuda-hdrfix fix {FLAG} --json"))
        .exits(2);
    assert!(!refusal.stderr.contains("building"), "{}", refusal.stderr);
    let command = refusal.toolkit()["commands"][0]
        .as_str()
        .unwrap()
        .to_owned();
    debian.run(&command).exits(0);
    let select = command.split_once(" && ").unwrap().1;
    run_each(
        &debian,
        sampled(builds(), 4),
        &format!(r#"{select}; sh -c "$BUILD""#),
    );
}

/// From the state that `before` leaves, the build works, or does after the first command that is offered.
fn advice_cures(
    has_older_gcc: bool,
    user: u32,
    before: &str,
    builds: impl Iterator<Item = (&'static str, String)>,
) {
    for (folder, build) in builds {
        let debian = Debian::new(has_older_gcc, user);
        debian.run(before).exits(0);
        let run = |commands: &str| {
            debian
                .run(&format!("cd {folder}; {commands}"))
                .env("BUILD", &build)
                .run()
        };
        let mut ran = run(r#"cuda-hdrfix explain --json -- sh -c "$BUILD""#);
        if ran.code != Some(0) {
            let command = ran.json()["findings"][0]["commands"][0]
                .as_str()
                .unwrap_or_else(|| panic!("{}", ran.output()))
                .to_owned();
            ran = run(&format!(r#"{command}; sh -c "$BUILD""#));
        }
        ran.says(RIGHT_VALUES);
    }
}

#[test]
fn after_a_substitute_the_first_advice_cures_the_build() {
    let builds = builds().into_iter();
    let selected = builds.clone().take(3).chain(sampled(builds, 99).skip(3));
    advice_cures(true, 0, "cuda-hdrfix apply --with host-compiler", selected);
}

#[test]
fn with_no_older_gcc_the_first_advice_cures_the_build() {
    advice_cures(
        false,
        0,
        "true",
        sampled(builds().into_iter().cycle().skip(5).take(12), 12),
    );
}

#[test]
fn without_root_the_first_advice_cures_the_build() {
    advice_cures(
        true,
        NOBODY,
        "true",
        sampled(builds().into_iter().cycle().skip(3).take(12), 12),
    );
}

#[test]
fn a_cmake_folder_outlives_revert() {
    for choice in ["", "--ccbin g++-13"] {
        let debian = Debian::new(true, 0);
        let build = "/opt/new/bin/cmake --build build";
        // With no C++ file, CMake links with the g++ that nvcc would.
        write(
            &debian.path("work/main.cu"),
            text(&debian.path("work/main.cpp")),
        );
        edit(
            &debian.path("work/native/CMakeLists.txt"),
            "main.cpp",
            "main.cu",
        );
        debian
            .run(&format!(
                "cuda-hdrfix fix {choice}; cd native; /opt/new/bin/cmake -B build; {build}"
            ))
            .exits(0);
        let again = format!(
            "cuda-hdrfix revert; cuda-hdrfix apply --with newer-gcc; cd native; cuda-hdrfix explain --json -- {build}"
        );
        let ran = debian.run(&again).run();
        assert_eq!(ran.code == Some(0), choice.is_empty(), "{}", ran.output());
        let cure = ran
            .stdout
            .lines()
            .find(|line| line.trim_start().starts_with("\"rm -rf"))
            .unwrap_or("\"true\"");
        let cure: String = serde_json::from_str(cure).unwrap();
        debian
            .run(&format!(
                "cd native; PATH=/opt/new/bin:$PATH; {cure}; {build}; build/app"
            ))
            .exits(0)
            .says(RIGHT_VALUES);
    }
}

#[test]
fn debians_own_package_is_fixed_with_or_without_an_older_gcc() {
    for has_older_gcc in sampled([false, true], 2) {
        let root = debian_with_its_own_cuda();
        link_tree(&cache("builders"), &root.path().join("opt/new"));
        copy(&project("testdata/builders"), &root.path().join("work"));
        let run = |commands: &str| inside(root.path(), &format!("cd /work; {commands}"));
        if !has_older_gcc {
            run("cuda-hdrfix check").exits(0);
            run("rm /usr/bin/*-13; cuda-hdrfix check")
                .exits(1)
                .says("finds no supported g++");
            run("cuda-hdrfix fix").exits(2).says(FLAG);
        }
        run(&format!("cuda-hdrfix fix {FLAG}; cuda-hdrfix check")).exits(0);
        let cmake = if has_older_gcc {
            "cmake"
        } else {
            "/opt/new/bin/cmake"
        };
        for build in [
            format!("{cmake} -S native -B b; {cmake} --build b; b/app"),
            "nvcc -ccbin /usr/bin/g++ kernel.cu main.cpp; ./a.out".to_owned(),
            "nvcc kernel.cu main.cpp; ./a.out".to_owned(),
        ] {
            run(&build).exits(0).says(RIGHT_VALUES);
        }
        let link = run(
            "cuda-hdrfix revert -q >&2; find /usr/lib/nvidia-cuda-toolkit -name '*-6'; readlink /usr/lib/nvidia-cuda-toolkit/bin/nvcc.profile",
        )
        .exits(0);
        assert_eq!(link.stdout, "/etc/nvcc.profile\n");
    }
}
