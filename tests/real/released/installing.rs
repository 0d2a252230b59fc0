//! Each way to install the tool, followed by the main job outside the checkout.

use std::path::Path;
use std::process::Command;

use crate::*;

pub fn does_the_main_job(program: &Path) {
    let bench = Bench::new("12.8");
    isolated(program)
        .args(bench.tool("2.43", "apply").get_args())
        .current_dir(&bench.work)
        .exits(0);
    bench.nvcc("2.43", "-c k.cu").exits(0);
}

#[test]
fn the_wheel_finds_its_own_environments_cuda() {
    let folder = scratch();
    Command::new("python3")
        .args(["-m", "venv"])
        .arg(folder.path())
        .exits(0);
    let mut pip = Command::new(folder.path().join("bin/pip"));
    pip.args(["install", "--no-deps", "nvidia-cuda-crt==13.0.88"])
        .arg(artifact(".whl"))
        .exits(0);
    isolated(folder.path().join("bin/pip"))
        .args(["show", "--files", "cuda-hdrfix"])
        .exits(0)
        .says("LICENSE-CRATES");
    let program = folder.path().join("bin/cuda-hdrfix");
    let found = isolated(&program)
        .args(["check", "--json", "--sysroot"])
        .arg(sysroot("2.43"))
        .exits(1)
        .json();
    assert!(Path::new(found["toolkits"][0]["include_dir"].as_str().unwrap()).starts_with(&folder));
    assert_eq!(found["toolkits"][0]["cuda_version"], "13.0");
    does_the_main_job(&program);
    let mut uvx = Command::new(cache("python-tools/bin/uvx"));
    uvx.env("UV_CACHE_DIR", folder.path().join("uv"))
        .args(["--offline", "--from"]);
    uvx.arg(artifact(".whl"))
        .args(["cuda-hdrfix", "--version"])
        .exits(0)
        .says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn cargo_installs_from_a_packaged_crate_and_from_git() {
    let folder = scratch();
    let cargo = |arguments: &str| {
        let mut command = Command::new(env!("CARGO"));
        command
            .args(arguments.split(' '))
            .env("CARGO_TARGET_DIR", project("target"))
            .current_dir(&folder);
        command
    };
    let name = concat!("cuda-hdrfix-", env!("CARGO_PKG_VERSION"));
    isolated("tar")
        .arg("-xf")
        .arg(artifact(".crate"))
        .current_dir(&folder)
        .exits(0);
    cargo("install --locked --debug --root from-crate --path")
        .arg(name)
        .exits(0);
    // The checkout itself may be shallow, which cargo cannot fetch from.
    let commit =
        "mkdir repository; git -C \"$0\" archive HEAD | tar -x -C repository; cd repository
        git init; git add .; git -c user.name=test -c user.email=test commit -m test";
    Command::new("sh")
        .args(["-ec", commit])
        .arg(project(""))
        .current_dir(&folder)
        .exits(0);
    cargo("install --locked --debug --root from-git --git")
        .arg(format!("file://{}/repository", folder.path().display()))
        .exits(0);
    for root in ["from-crate", "from-git"] {
        does_the_main_job(&folder.path().join(root).join("bin/cuda-hdrfix"));
    }
}

#[test]
fn the_readmes_ways_to_install_work_on_a_releases_files() {
    let folder = scratch();
    let path = format!(
        "{}:{}",
        cache("python-tools/bin").display(),
        std::env::var("PATH").unwrap()
    );
    for command in [
        docs::commands("README.md", "tar "),
        docs::commands("README.md", "uvx "),
    ]
    .concat()
    {
        copy(&project("target/dist/release"), folder.path());
        let mut shell = isolated("bash");
        shell
            .args(["-ec", &command])
            .env("PATH", &path)
            .env("HOME", folder.path());
        shell
            .current_dir(&folder)
            .exits(0)
            .says(env!("CARGO_PKG_VERSION"));
    }
}
