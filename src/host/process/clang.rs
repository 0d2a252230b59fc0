//! Builds the test program with clang as the CUDA compiler.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::probe::PROGRAM;
use crate::host::{clang, process, variable};
use crate::interrupt::Scratch;
use crate::model::{Clang, Error, Header, Input, Proof, Result, Toolkit};

/// Every CUDA that clang knows has this architecture. There is no `-O`, so libstdc++ has its checks.
const OPTIONS: [&str; 2] = ["--cuda-gpu-arch=sm_75", "-Wno-unknown-cuda-version"];
const LIBRARIES: [&str; 4] = ["-lcudart_static", "-ldl", "-lrt", "-pthread"];

pub struct ClangProbe<'a> {
    pub clang: &'a Clang,
    pub toolkit: &'a Toolkit,
    /// These take the place of the toolkit's own.
    pub edited: &'a [&'a Header],
    /// It may hold only headers, so nothing is linked against it.
    pub sysroot: Option<&'a Path>,
    pub limit: Duration,
}

impl ClangProbe<'_> {
    pub fn run(&self) -> Result<Proof> {
        self.build().map_err(|error| {
            let help =
                "check that TMPDIR is writable, or allow more time with `--verify-timeout SECONDS`";
            Error::in_file(
                &self.clang.program,
                format!("could not run the test build: {error}"),
                help,
            )
        })
    }

    fn build(&self) -> io::Result<Proof> {
        let (scratch, toolkit) = (Scratch::new()?, self.toolkit);
        let (folder, include) = (scratch.path(), scratch.path().join("include"));
        fs_err::create_dir_all(include.join("crt"))?;
        fs_err::write(folder.join("probe.cu"), PROGRAM)?;
        for header in self.edited {
            fs_err::write(include.join(header.name), &*header.bytes)?;
        }
        let options = self.clang.named_with.clone().unwrap_or_default();
        let mut command = Command::new(&self.clang.program);
        command.args(&options).args(OPTIONS).arg("-I").arg(&include);
        // conda's headers are only in `targets`. Debian's parts lie apart, and clang knows where.
        let target = toolkit.include_dir.parent().unwrap_or(toolkit.prefix());
        let is_whole =
            |home: &&Path| home.join("include/crt").exists() && home.join("nvvm").exists();
        let home = [toolkit.prefix(), target].into_iter().find(is_whole);
        let home = home.filter(|_| clang::cuda_path(&options).is_none());
        command.args(
            home.map(|home| [OsStr::new("--cuda-path"), home.as_ref()].join(OsStr::new("="))),
        );
        let path = variable("PATH").unwrap_or_default();
        let folders = [toolkit.prefix().join("bin")]
            .into_iter()
            .chain(std::env::split_paths(&path));
        command.envs(std::env::join_paths(folders).map(|path| ("PATH", path)));
        command
            .arg(folder.join("probe.cu"))
            .arg("-o")
            .arg(folder.join("probe"));
        // In one step, as in CMake's test. From release 20 on, clang needs further programs for that.
        match self.sysroot {
            Some(sysroot) => command.args(["-c", "--sysroot"]).arg(sysroot),
            None => command.arg("-L").arg(target.join("lib")).args(LIBRARIES),
        };
        command.env("TMPDIR", folder);
        let output = process::run(command, self.limit)?;
        let [copy, own] = [&include, &toolkit.include_dir].map(|it: &PathBuf| it.to_string_lossy());
        Ok(Proof {
            nvcc: self.clang.program.clone(),
            input: Input::Clang,
            passed: output.succeeded,
            output: String::from_utf8_lossy(&output.bytes).replace(&*copy, &own),
        })
    }
}
