//! Compiles a test program with a toolkit's own nvcc.

use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Request, compiler, nvcc_flags, process};
use crate::interrupt::Scratch;
use crate::model::{Error, Proof, Result, Toolkit};

const SOURCE: &str = "#include <math.h>\n__global__ void probe(double *x) { *x = sqrt(*x); }\n";

pub struct Probe<'a> {
    pub toolkit: &'a Toolkit,
    pub request: Request<'a>,
    pub limit: Duration,
}

impl Probe<'_> {
    /// Headers in `overlay` take the place of the toolkit's. The proof has no findings yet.
    pub fn run(&self, overlay: Option<&Path>) -> Result<Proof> {
        let nvcc = self.toolkit.nvcc();
        if which::which(&nvcc).is_err() {
            let cause = "this toolkit has no nvcc to verify with";
            return Err(Error::in_file(
                &nvcc,
                cause,
                "install its nvcc, or leave out `--verify`",
            ));
        }
        let output = self.compile(&nvcc, overlay).map_err(|error| {
            let help = match error.kind() {
                io::ErrorKind::TimedOut => "allow more time with `--verify-timeout SECONDS`",
                _ => "check that nvcc runs and that TMPDIR is writable",
            };
            Error::in_file(
                &nvcc,
                format!("could not verify with this nvcc: {error}"),
                help,
            )
        })?;
        Ok(Proof {
            nvcc,
            passed: output.succeeded,
            output: String::from_utf8_lossy(&output.bytes).into_owned(),
            findings: Vec::new(),
        })
    }

    fn compile(&self, nvcc: &Path, overlay: Option<&Path>) -> io::Result<process::Output> {
        let folder = Scratch::new()?;
        let inside = |name| shell_safe(folder.path().join(name));
        fs_err::write(inside("probe.cu")?, SOURCE)?;
        // It runs in the user's folder, which relative paths in nvcc's variables start from.
        let mut command = compiler::nvcc_command(nvcc, self.toolkit, self.request.ccbin);
        // `-ptx` would skip the host pass, and so succeed on broken headers.
        command
            .args(["-Wno-deprecated-gpu-targets", "-c"])
            .arg(inside("probe.cu")?);
        command
            .arg("-o")
            .arg(inside("probe.o")?)
            .env("TMPDIR", folder.path());
        // nvcc hands its arguments to a shell, so the user's paths go by links with plain names.
        for (option, name, target) in [
            ("--sysroot=", "sysroot", self.request.sysroot),
            ("-I", "overlay", overlay),
        ] {
            if let Some(target) = target {
                symlink(fs_err::canonicalize(target)?, inside(name)?)?;
                command.arg(format!(
                    "-Xcompiler=\"{option}{}\"",
                    inside(name)?.display()
                ));
            }
        }
        if let Some(compiler) = self.request.ccbin {
            command.arg("-ccbin").arg(shell_safe(compiler.to_owned())?);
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
        let cause = format!("it would let a shell interpret the path {}", path.display());
        return Err(io::Error::other(cause));
    }
    Ok(path)
}
