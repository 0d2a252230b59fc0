//! Compiles a test program with a toolkit's own nvcc.

use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::extension;
use crate::host::{Request, Root, compiler, nvcc_flags, process, trust};
use crate::interrupt::Scratch;
use crate::model::{Error, Found, Input, Proof, Result, Toolkit};

pub(super) const PROGRAM: &str = include_str!("program.cu");
const KERNEL: &str = "#include <math.h>\n__global__ void probe(double *x) { *x = sqrt(*x); }\n";

/// Most builds pass these. With the first, nvcc translates much of the standard library for the GPU.
const BUILDERS_OPTIONS: [&str; 2] = ["--expt-relaxed-constexpr", "--expt-extended-lambda"];

const NEEDED_BYTES: u64 = 100 << 20;

pub struct Probe<'a> {
    pub toolkit: &'a Toolkit,
    /// The toolkit's own, or a link or wrapper that leads there.
    pub nvcc: PathBuf,
    pub request: Request<'a>,
    pub input: Input,
    pub limit: Duration,
    /// Try what a build in this shell would meet, not the toolkit's own files.
    pub keeps_overlay: bool,
}

impl Probe<'_> {
    /// With the nvcc in `twin`, if there is one.
    pub fn run(&self, root: &Root, twin: Option<&Path>) -> Result<Proof> {
        let nvcc = self.nvcc.clone();
        if which::which(&nvcc).is_err() {
            let cause = "this toolkit has no nvcc to verify with";
            return Err(Error::in_file(
                &nvcc,
                cause,
                "install its nvcc, or run plain `apply`, which needs none",
            ));
        }
        let is_named = self.toolkit.found == Found::ByName;
        if let Some(error) = trust::objection(root, self.toolkit)
            .or_else(|| trust::objection_to(&nvcc).filter(|_| !is_named))
        {
            return Err(error);
        }
        let started = twin.map_or(nvcc.clone(), |twin| twin.join("bin/nvcc"));
        let output = self.compile(root, &started).map_err(|error| {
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
        if !output.succeeded {
            expect_space()?;
        }
        let mut text = String::from_utf8_lossy(&output.bytes).into_owned();
        if let Some(twin) = twin {
            text = text.replace(
                &*twin.to_string_lossy(),
                &self.toolkit.prefix().to_string_lossy(),
            );
        }
        Ok(Proof {
            nvcc,
            input: self.input,
            passed: output.succeeded,
            output: text,
        })
    }

    fn compile(&self, root: &Root, nvcc: &Path) -> io::Result<process::Output> {
        let folder = Scratch::new()?;
        let inside = |name| shell_safe(folder.path().join(name));
        let (source, options): (_, &[&str]) = match self.input {
            // `-ptx` would skip the host pass, and so succeed on broken headers.
            Input::Kernel => (KERNEL, &["-c"]),
            Input::Program | Input::Clang => (PROGRAM, &[]),
            Input::Object | Input::Types => (PROGRAM, &["-c"]),
            Input::Extension(_) => (PROGRAM, &extension::NVCC_OPTIONS),
            Input::Cxx20 => (PROGRAM, &["-c", "-std=c++20"]),
        };
        fs_err::write(inside("probe.cu")?, source)?;
        // It runs in the user's folder, which relative paths in nvcc's variables start from.
        let mut command = compiler::nvcc_command(nvcc, self.toolkit, self.request);
        if self.keeps_overlay {
            let names = [nvcc_flags::VARIABLE, nvcc_flags::APPENDED].into_iter();
            command.envs(names.filter_map(|name| Some((name, crate::host::variable(name)?))));
        }
        if self.input != Input::Kernel {
            command.args(BUILDERS_OPTIONS);
        }
        command
            .arg("-Wno-deprecated-gpu-targets")
            .args(options)
            .arg(inside("probe.cu")?);
        command
            .arg("-o")
            .arg(inside("probe")?)
            .env("TMPDIR", folder.path());
        if let Some(sysroot) = self.request.sysroot {
            // nvcc hands its arguments to a shell, so the user's path goes by a link with a plain name.
            symlink(fs_err::canonicalize(sysroot)?, inside("sysroot")?)?;
            command.arg(nvcc_flags::with_path("--sysroot=", &inside("sysroot")?));
        }
        if let Some(compiler) = self.request.ccbin {
            command.arg("-ccbin").arg(shell_safe(compiler.to_owned())?);
        }
        let Input::Extension(dialect) = self.input else {
            return process::run(command, self.limit);
        };
        command.arg(format!("-std=c++{dialect}"));
        let mut output = process::run(command, self.limit)?;
        for step in extension::host_steps(root, self.toolkit, dialect, &inside("probe")?) {
            if output.succeeded {
                output = process::run(step, self.limit)?;
            }
        }
        Ok(output)
    }
}

/// On a full disk a compiler fails in many ways, and seldom says why.
fn expect_space() -> Result<()> {
    let folder = std::env::temp_dir();
    match rustix::fs::statvfs(&folder) {
        Ok(disk)
            if disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < NEEDED_BYTES =>
        {
            Err(Error::in_file(
                &folder,
                format!(
                    "there is too little free space here for a test build, which may need {} MiB",
                    NEEDED_BYTES >> 20
                ),
                "free some, or set TMPDIR to another folder",
            ))
        }
        _ => Ok(()),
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
