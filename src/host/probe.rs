//! Compiles a small kernel with a toolkit's own nvcc.

use std::ffi::OsString;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{HostCompiler, Toolkit, nvcc_flags, process, variable};
use crate::error::{Error, Result};

const SOURCE: &str = "#include <math.h>\n__global__ void probe(double *x) { *x = sqrt(*x); }\n";

pub struct Probe {
    pub nvcc: PathBuf,
    target: Option<OsString>,
    compiler: Option<HostCompiler>,
    sysroot: Option<PathBuf>,
    limit: Duration,
}

pub struct ProbeResult {
    pub passed: bool,
    pub output: String,
}

impl Probe {
    pub fn new(
        toolkit: &Toolkit,
        ccbin: Option<&Path>,
        sysroot: Option<&Path>,
        limit: Duration,
    ) -> Result<Self> {
        let nvcc = toolkit.nvcc();
        if which::which(&nvcc).is_err() {
            return Err(Error::in_file(
                &nvcc,
                "this toolkit has no nvcc to verify with",
                "install its nvcc, or leave out `--verify`",
            ));
        }
        let sysroot = sysroot
            .map(fs_err::canonicalize)
            .transpose()
            .map_err(|error| Error::new(error, "correct `--sysroot`"))?;
        Ok(Self {
            nvcc,
            target: toolkit.foreign_target().map(Into::into),
            compiler: HostCompiler::chosen(ccbin)?,
            sysroot,
            limit,
        })
    }

    /// Headers in `overlay` take the place of the toolkit's.
    pub fn run(&self, overlay: Option<&Path>) -> Result<ProbeResult> {
        let output = self.compile(overlay).map_err(|error| {
            let help = match error.kind() {
                io::ErrorKind::TimedOut => "allow more time with `--verify-timeout SECONDS`",
                _ => "check that nvcc runs and that TMPDIR is writable",
            };
            Error::in_file(
                &self.nvcc,
                format!("could not verify with this nvcc: {error}"),
                help,
            )
        })?;
        Ok(ProbeResult {
            passed: output.succeeded,
            output: String::from_utf8_lossy(&output.bytes).into_owned(),
        })
    }

    fn compile(&self, overlay: Option<&Path>) -> io::Result<process::Output> {
        let folder = crate::interrupt::Scratch::new()?;
        fs_err::write(folder.path().join("probe.cu"), SOURCE)?;
        let mut command = Command::new(&self.nvcc);
        // `-ptx` would skip the host pass, and so succeed on broken headers.
        command
            .args(["-c", "probe.cu", "-Wno-deprecated-gpu-targets"])
            .current_dir(folder.path())
            .env("TMPDIR", ".");
        // It is the toolkit's own headers that are on trial, even in a shell set up by `env`.
        if let Some(flags) = variable(nvcc_flags::VARIABLE) {
            command.env(nvcc_flags::VARIABLE, nvcc_flags::without_overlay(&flags));
        }
        if let Some(target) = &self.target {
            command.arg("--target-directory").arg(target);
        }
        // nvcc hands its arguments to a shell, so the user's paths go by links with plain names.
        if let Some(sysroot) = &self.sysroot {
            symlink(sysroot, folder.path().join("sysroot"))?;
            command.args(["-Xcompiler", "--sysroot=sysroot"]);
        }
        if let Some(overlay) = overlay {
            symlink(overlay, folder.path().join("overlay"))?;
            command.arg("-Ioverlay");
        }
        if let Some(compiler) = &self.compiler {
            command
                .arg("-ccbin")
                .arg(shell_safe(std::path::absolute(&compiler.program)?)?);
        }
        process::run(command, self.limit)
    }
}

/// A compiler finds its parts through its own path, so a link will not do for it.
fn shell_safe(compiler: PathBuf) -> io::Result<PathBuf> {
    if compiler
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .any(nvcc_flags::is_shell_syntax)
    {
        return Err(io::Error::other(format!(
            "it would let a shell interpret the path {}",
            compiler.display()
        )));
    }
    Ok(compiler)
}
