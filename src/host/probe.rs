//! Compiles a small kernel with a toolkit's own nvcc.

use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use std::time::Duration;

use super::{compiler, nvcc_flags, process};
use crate::model::{Error, Result, Toolkit};

const SOURCE: &str = "#include <math.h>\n__global__ void probe(double *x) { *x = sqrt(*x); }\n";

pub struct Probe {
    pub nvcc: PathBuf,
    /// Try what a build in this shell would meet, not the toolkit's own headers.
    pub keeps_overlay: bool,
    toolkit: Toolkit,
    ccbin: Option<PathBuf>,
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
            keeps_overlay: false,
            toolkit: toolkit.clone(),
            ccbin: ccbin.map(Path::to_owned),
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
        let inside = |name| shell_safe(folder.path().join(name));
        fs_err::write(inside("probe.cu")?, SOURCE)?;
        // It runs in the user's folder, which relative paths in nvcc's variables start from.
        let mut command = compiler::nvcc_command(&self.nvcc, &self.toolkit, self.ccbin.as_deref());
        // `-ptx` would skip the host pass, and so succeed on broken headers.
        command
            .args(["-Wno-deprecated-gpu-targets", "-c"])
            .arg(inside("probe.cu")?);
        command
            .arg("-o")
            .arg(inside("probe.o")?)
            .env("TMPDIR", folder.path());
        // nvcc hands its arguments to a shell, so the user's paths go by links with plain names.
        if let Some(sysroot) = &self.sysroot {
            symlink(sysroot, inside("sysroot")?)?;
            command.arg(format!(
                "-Xcompiler=\"--sysroot={}\"",
                inside("sysroot")?.display()
            ));
        }
        let in_force =
            super::variable(nvcc_flags::VARIABLE).and_then(|flags| nvcc_flags::overlay_in(&flags));
        if let Some(overlay) = overlay.or(in_force.as_deref().filter(|_| self.keeps_overlay)) {
            symlink(overlay, inside("overlay")?)?;
            command.arg("-I").arg(inside("overlay")?);
        }
        if let Some(compiler) = &self.ccbin {
            command.arg("-ccbin").arg(shell_safe(compiler.clone())?);
        }
        process::run(command, self.limit)
    }
}

fn shell_safe(path: PathBuf) -> io::Result<PathBuf> {
    if path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .any(nvcc_flags::is_shell_syntax)
    {
        return Err(io::Error::other(format!(
            "it would let a shell interpret the path {}",
            path.display()
        )));
    }
    Ok(path)
}
