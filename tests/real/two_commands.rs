//! An ordinary user on Debian 13 follows `doctor`'s first answer word for word, and builds an extension from PyPI.

use std::path::Path;
use std::process::Command;

use crate::provoking::command;
use crate::*;

const EXTENSION: &str = "torchsort==0.1.10";
/// Without an nvcc on PATH, the package leaves its CUDA part out.
const USE: &str = "python -c 'import torch, torchsort, torchsort.isotonic_cuda; \
    print(torchsort.soft_rank(torch.tensor([[8., 0., 5.]]), regularization_strength=0.1).tolist())'";

/// `pytorch` is the major release of its CUDA.
fn system(pytorch: u32) -> tempfile::TempDir {
    let root = scratch();
    link_tree(&cache(&format!("systems/pytorch-{pytorch}")), root.path());
    install_tool(root.path());
    root
}

/// There is no GPU to take the architecture from.
fn as_user(root: &Path, commands: &str) -> Command {
    let start =
        "cd; . venv/bin/activate; PATH=$PATH:/usr/local/cuda/bin; export TORCH_CUDA_ARCH_LIST=9.0";
    write(&root.join("commands"), format!("{start}\n{commands}"));
    let user = format!("--reuid={NOBODY} --regid={NOBODY} --clear-groups");
    inside(
        root,
        &format!("HOME=/home/user setpriv {user} bash -e /commands"),
    )
}

/// Returns the command that installs.
fn follow_doctor(root: &Path) -> String {
    let doctor = as_user(root, "cuda-hdrfix doctor --json").run();
    let install = command(&doctor.json()["findings"][0], 0).to_owned();
    let build = format!("cuda-hdrfix exec -- pip install --no-build-isolation {EXTENSION}");
    println!("{install}\n{build}");
    assert!(!install.contains("&&"), "{install}");
    as_user(root, &format!("{install}\n{build}\n{USE}"))
        .exits(0)
        .says("[[3.0, 1.0, 2.0]]");
    as_user(root, "cuda-hdrfix doctor")
        .exits(1)
        .says("next: eval");
    as_user(root, "eval \"$(cuda-hdrfix env)\"; cuda-hdrfix doctor")
        .exits(0)
        .says("as a PyTorch extension: passed");
    install
}

#[test]
#[ignore]
fn from_no_cuda() {
    assert!(follow_doctor(system(13).path()).ends_with("==13.2.*'"));
}

#[test]
#[ignore]
fn from_a_cuda_that_pytorch_refuses() {
    let root = system(13);
    link_tree(&cache("cuda/12.4"), &root.path().join("usr/local/cuda"));
    let doctor = as_user(root.path(), "cuda-hdrfix doctor").exits(1);
    assert!(!doctor.stdout.contains("hdrfix fix"), "{}", doctor.stdout);
    follow_doctor(root.path());
}

#[test]
#[ignore]
fn from_wheels_of_different_releases() {
    let root = system(13);
    as_user(root.path(), "pip install nvidia-cuda-nvcc").exits(0);
    write(&root.path().join("k.cu"), "#include <cub/cub.cuh>\n");
    let others = [
        "exec -- true",
        "fix --dry-run",
        "explain -- venv/lib/*/site-packages/nvidia/cu13/bin/nvcc -c /k.cu",
    ];
    let others = others.map(|verb| as_user(root.path(), &format!("cuda-hdrfix {verb}")).run());
    let install = follow_doctor(root.path());
    others.into_iter().for_each(|ran| drop(ran.says(&install)));
}

#[test]
#[ignore]
fn from_a_pytorch_for_cuda_12_with_only_gcc_16() {
    let root = system(12);
    only_gcc_16(root.path());
    let mut copying = Command::new("sh");
    copying.args(["-c", "cp \"$(command -v micromamba)\" usr/bin"]);
    copying.current_dir(&root).exits(0);
    assert!(follow_doctor(root.path()).contains("=14"));
}
