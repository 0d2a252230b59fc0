//! Python's folders, parents of toolkits, `--scan`, and the hooks' file.

use std::fs;
use std::os::unix::fs::symlink;

use crate::discovery::found;
use crate::*;

fn wheel_in(prefix: &str) -> String {
    format!("{prefix}/lib/python3.12/site-packages/nvidia/cu13/include")
}

fn with_toolkits<const N: usize>(places: [&str; N]) -> System {
    let system = System::new();
    places
        .iter()
        .for_each(|place| drop(system.add_toolkit(place)));
    system
}

fn add_python(system: &System, prefix: &str) {
    script(&system.path(prefix).join("bin/python"), "exit 9");
}

#[test]
fn what_a_build_here_could_use_is_found_once_by_every_verb() {
    let places = [
        wheel_in("project/.venv"),
        "project/.pixi/envs/default/targets/x86_64-linux/include".to_owned(),
        wheel_in("home/.local"),
        wheel_in("pyenv/versions/3.12.10"),
        "target/nvidia/cu13/include".to_owned(),
    ];
    let system = with_toolkits(places.each_ref().map(String::as_str));
    system.add_toolkit(&wheel_in("pyenv/versions/3.12.9"));
    script(&system.path("pyenv/shims/python"), "exit 9");
    write(&system.path("project/.python-version"), "3.12\n");
    // Were this machine's own CUDA found too, a dry run would not harm it.
    for verb in ["check", "apply --dry-run", "revert --dry-run"] {
        let mut command = tool(&format!("{verb} --sysroot"));
        command
            .arg(&system.root)
            .current_dir(system.path("project"))
            .env("PATH", system.path("pyenv/shims"))
            .env("HOME", system.path("home"))
            .env("PYTHONPATH", system.path("target"));
        assert_eq!(found(&system, &mut command), places, "{verb}");
    }
}

#[test]
fn a_virtual_environment_on_path_counts_without_being_activated() {
    let system = with_toolkits([&wheel_in("env"), &wheel_in("base")]);
    add_python(&system, "base");
    fs::create_dir(system.path("env/bin")).unwrap();
    symlink("../../base/bin/python", system.path("env/bin/python")).unwrap();
    for (setting, count) in [("false", 1), ("true", 2)] {
        write(
            &system.path("env/pyvenv.cfg"),
            format!("include-system-site-packages = {setting}\n"),
        );
        let mut command = tool("check");
        command.env("PATH", system.path("env/bin"));
        assert_eq!(
            found(&system, &mut command),
            [wheel_in("env"), wheel_in("base")][..count]
        );
    }
}

#[test]
fn an_images_python_folders_are_searched_and_count_last() {
    let places = [
        &wheel_in("opt/venv"),
        "opt/conda/targets/x86_64-linux/include",
        &wheel_in("opt/conda/envs/app"),
        "usr/local/lib/python3.12/dist-packages/nvidia/cu13/include",
        "usr/lib/python3/dist-packages/nvidia/cuda_nvcc/include",
    ];
    let system = with_toolkits(places);
    assert_eq!(found(&system, &mut system.tool("check"))[1..], places);
    assert_eq!(
        found(&system, &mut system.tool("generate")),
        [format!("{CUDA}/include")]
    );
}

#[test]
fn cuda_takes_a_project_a_python_and_a_parent() {
    let spack = ["12.4", "12.8"].map(|release| {
        format!("spack/opt/spack/linux/gcc-13/cuda-{release}-abc/targets/x86_64-linux/include")
    });
    let system = with_toolkits([
        &wheel_in("project/.venv"),
        "software/CUDA/12.8.0/include",
        &spack[0],
        &spack[1],
    ]);
    add_python(&system, "project/.venv");
    write(&system.path("project/.venv/pyvenv.cfg"), "");
    let named = |path: &str| found(&system, system.tool("check --cuda").arg(path));
    for path in ["project", "project/.venv/bin/python"] {
        assert_eq!(named(path), [wheel_in("project/.venv")]);
    }
    assert_eq!(named("software"), ["software/CUDA/12.8.0/include"]);
    assert_eq!(named("spack"), spack);
    let mut bare = tool("check --cuda python");
    assert_eq!(
        found(&system, bare.env("PATH", system.path("project/.venv/bin"))),
        [wheel_in("project/.venv")]
    );
}

#[test]
fn a_scan_finds_every_toolkit_outside_the_caches() {
    let wanted = [
        wheel_in("home/a/b/c/d/e/f/.venv"),
        "home/conda/envs/old/targets/x86_64-linux/include".to_owned(),
    ];
    let cached = [
        "home/conda/pkgs/cuda-crt-12.8/targets/x86_64-linux/include",
        "home/.cache/uv/archive-v0/abc/nvidia/cu13/include",
        "home/elsewhere/cuda-crt-12.8/targets/x86_64-linux/include",
    ];
    let system = with_toolkits([&wanted[0], &wanted[1], cached[0], cached[1], cached[2]]);
    for file in [
        "home/conda/pkgs/urls.txt",
        "home/elsewhere/cuda-crt-12.8/info/index.json",
        "home/a/b/c/d/e/f/.venv/CACHEDIR.TAG",
    ] {
        write(&system.path(file), "");
    }
    symlink("..", system.path("home/a/loop")).unwrap();
    let original = snapshot(&system.root);
    for verb in ["apply", "check", "revert"] {
        assert_eq!(
            found(
                &system,
                &mut system.tool(&format!("{verb} --scan home --scan home/a"))
            ),
            wanted
        );
    }
    assert_eq!(snapshot(&system.root), original);
    for folder in ["home/.cache/uv/archive-v0/abc", "absent"] {
        system
            .refuses(&format!("apply --scan {folder}"))
            .says(folder);
    }
}

#[test]
fn the_hooks_file_adds_places_for_every_verb() {
    let system = with_toolkits([
        "srv/my #1/include",
        &wheel_in("home/a/env"),
        "data/x/y/include",
    ]);
    for (verb, config) in [
        (
            "apply --config etc/cuda-hdrfix/hooks.conf",
            "\u{feff}# More.\r\ncuda /srv/my #1\r\ncuda /home/*/env\r\ncuda /gone\r\nscan /data",
        ),
        (
            "check",
            "cuda /srv/my #1 # ours\ncuda /home/*/env\t#theirs\nscan /data # all #2\n",
        ),
        (
            "revert",
            "# More.\rcuda /srv/my #1\rcuda /home/*/env\rscan /data\r",
        ),
    ] {
        write(&system.path("etc/cuda-hdrfix/hooks.conf"), config);
        assert_eq!(
            found(&system, &mut system.tool(verb))[1..],
            [
                "srv/my #1/include",
                &wheel_in("home/a/env"),
                "data/x/y/include"
            ]
        );
    }
    write(&system.path("other.conf"), "cuda relative\n");
    system
        .tool("apply --config other.conf")
        .exits(2)
        .says("other.conf:1: ");
}
