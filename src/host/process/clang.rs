//! Builds the test program with clang as the CUDA compiler.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::probe::PROGRAM;
use crate::host::{clang, process, variable};
use crate::interrupt::Scratch;
use crate::model::{Clang, Header, Input, Proof, Toolkit};

/// Every CUDA that clang knows has this architecture. There is no `-O`, so libstdc++ has its checks.
const OPTIONS: [&str; 2] = ["--cuda-gpu-arch=sm_75", "-Wno-unknown-cuda-version"];
const LIBRARIES: [&str; 4] = ["-lcudart_static", "-ldl", "-lrt", "-pthread"];

/// The headers `edited` take the place of the toolkit's own. A sysroot may hold only headers, so
/// nothing is linked against it.
pub fn build_with_clang(
    clang: &Clang,
    toolkit: &Toolkit,
    edited: &[&Header],
    sysroot: Option<&Path>,
    limit: Duration,
) -> io::Result<Proof> {
    let scratch = Scratch::new()?;
    let [include, source, program] =
        ["include", "probe.cu", "probe"].map(|name| scratch.path().join(name));
    fs_err::create_dir_all(include.join("crt"))?;
    fs_err::write(&source, PROGRAM)?;
    for header in edited {
        fs_err::write(include.join(header.name), &*header.bytes)?;
    }
    let options = clang.named_with.clone().unwrap_or_default();
    let mut command = Command::new(&clang.program);
    command.args(&options).args(OPTIONS).arg("-I").arg(&include);
    // conda's headers are only in `targets`. Debian's parts lie apart, and clang knows where.
    let (prefix, target) = (toolkit.prefix(), toolkit.include_dir.parent());
    let target = target.unwrap_or(prefix);
    let is_whole = |home: &&Path| home.join("include/crt").exists() && home.join("nvvm").exists();
    let home = [prefix, target].into_iter().find(is_whole);
    if let Some(home) = home.filter(|_| clang::cuda_path(&options).is_none()) {
        command.arg(OsString::from_iter([
            "--cuda-path=".as_ref(),
            home.as_os_str(),
        ]));
    }
    let mut folders = vec![prefix.join("bin")];
    folders.extend(variable("PATH").iter().flat_map(std::env::split_paths));
    command.envs(std::env::join_paths(folders).map(|path| ("PATH", path)));
    command.env("TMPDIR", scratch.path());
    // In one step, as in CMake's test. From release 20 on, clang needs further programs for that.
    command.arg(source).arg("-o").arg(program);
    match sysroot {
        Some(sysroot) => command.args(["-c", "--sysroot"]).arg(sysroot),
        None => command.arg("-L").arg(target.join("lib")).args(LIBRARIES),
    };
    let output = process::run(command, limit)?;
    let [copy, own] = [&include, &toolkit.include_dir].map(|it| it.to_string_lossy());
    Ok(Proof {
        nvcc: clang.program.clone(),
        input: Input::Clang,
        passed: output.succeeded,
        output: String::from_utf8_lossy(&output.bytes).replace(&*copy, &own),
    })
}
