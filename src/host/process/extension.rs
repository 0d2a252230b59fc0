//! The steps by which PyTorch builds an extension. Its headers take a minute to compile, so they are only found.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::host::{Root, pytorch, variable};
use crate::model::Toolkit;

pub const NVCC_OPTIONS: [&str; 6] = [
    "-c",
    "-Xcompiler=-fPIC",
    "-D__CUDA_NO_HALF_OPERATORS__",
    "-D__CUDA_NO_HALF_CONVERSIONS__",
    "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
    "-D__CUDA_NO_HALF2_OPERATORS__",
];
const HEADERS: [&str; 2] = ["torch/extension.h", "ATen/cuda/CUDAContext.h"];

/// The host compiler reads the headers, and links nvcc's `object`.
pub fn host_steps(root: &Root, toolkit: &Toolkit, dialect: u32, object: &Path) -> [Command; 2] {
    let named = variable("CUDA_HOME").or_else(|| variable("CUDA_PATH"));
    let home = named.map_or(toolkit.prefix().to_owned(), PathBuf::from);
    let words = variable("CXX").and_then(|value| shlex::split(value.to_str()?));
    let words = words
        .filter(|words| !words.is_empty())
        .unwrap_or(vec!["c++".into()]);
    let [mut reading, mut linking] = [(); 2].map(|()| Command::new(&words[0]));

    let own = pytorch::in_use(root).into_iter();
    let own = own.flat_map(|it| {
        ["include", "include/torch/csrc/api/include"].map(|name| it.path.join(name))
    });
    reading.args(&words[1..]).arg(format!("-std=c++{dialect}"));
    for folder in own
        .chain([home.join("include")])
        .chain(pytorch::python_headers(root))
    {
        reading.arg("-I").arg(folder);
    }
    reading.args(HEADERS.into_iter().flat_map(|header| ["-include", header]));
    reading
        .args(["-M", "-xc++", "/dev/null", "-o"])
        .arg(object.with_extension("d"));

    let libraries = Some(home.join("lib64")).filter(|folder| folder.exists());
    linking.args(&words[1..]).arg("-shared").arg(object);
    linking.arg("-L").arg(libraries.unwrap_or(home.join("lib")));
    linking
        .args(["-lcudart", "-o"])
        .arg(object.with_extension("so"));
    [reading, linking]
}
