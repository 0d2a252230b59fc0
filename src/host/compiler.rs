//! The host compiler that nvcc is told to use.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{nvcc_flags, process, variable};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct HostCompiler {
    pub program: PathBuf,
    /// The option or variable that names it.
    pub named_by: &'static str,
}

impl HostCompiler {
    /// As in nvcc, a flag beats `NVCC_CCBIN`, and the last flag wins.
    pub fn chosen(option: Option<&Path>) -> Result<Option<Self>> {
        let in_flags = |name| {
            (
                name,
                variable(name).and_then(|flags| last_ccbin(flags.as_bytes())),
            )
        };
        let in_variable = |name| (name, variable(name).map(PathBuf::from));
        let candidates = [
            ("--ccbin", option.map(Path::to_owned)),
            in_flags("NVCC_APPEND_FLAGS"),
            in_flags(nvcc_flags::VARIABLE),
            in_variable("NVCC_CCBIN"),
            in_variable("CUDAHOSTCXX"),
        ];
        let Some((named_by, name)) = candidates
            .into_iter()
            .find_map(|(named_by, name)| Some((named_by, name?)))
        else {
            return Ok(None);
        };
        // nvcc also takes the folder that the compiler is in.
        let program = if name.is_dir() {
            which::which(name.join("g++")).or_else(|_| which::which(name.join("gcc")))
        } else {
            which::which(&name)
        };
        let program = program.map_err(|_| {
            Error::in_file(
                &name,
                format!("{named_by} names this host compiler, but there is no such program"),
                format!("correct {named_by}, or name the C library with `--sysroot DIR`"),
            )
        })?;
        Ok(Some(Self { program, named_by }))
    }

    /// The one that nvcc uses unless told otherwise.
    pub fn on_path() -> Option<Self> {
        Some(Self {
            program: which::which("gcc").ok()?,
            named_by: "PATH",
        })
    }

    /// Where it looks for `<headers>`, in order.
    pub fn include_path(&self) -> Result<Vec<PathBuf>> {
        let failed = |cause: &dyn std::fmt::Display| {
            let message = format!(
                "the host compiler from {} did not tell its include path: {cause}",
                self.named_by
            );
            Error::in_file(
                &self.program,
                message,
                "name a working g++ or clang++ with `--ccbin`, or the C library with \
                 `--sysroot DIR`",
            )
        };
        let mut command = Command::new(&self.program);
        command.args(["-x", "c++", "-E", "-v", "/dev/null"]);
        let output = process::run(command, process::QUERY_LIMIT).map_err(|error| failed(&error))?;
        let lines = || output.bytes.split(|byte| *byte == b'\n');
        let list = lines()
            .skip_while(|line| !line.starts_with(b"#include <...>"))
            .skip(1)
            .map_while(|line| line.strip_prefix(b" "));
        let folders: Vec<PathBuf> = list
            .map(|folder| OsStr::from_bytes(folder).into())
            .collect();
        if !output.succeeded || folders.is_empty() {
            return Err(failed(&String::from_utf8_lossy(
                lines()
                    .rfind(|line| !line.is_empty())
                    .unwrap_or(b"it printed nothing"),
            )));
        }
        Ok(folders)
    }
}

fn last_ccbin(flags: &[u8]) -> Option<PathBuf> {
    let words = shlex::bytes::split(flags)?;
    let value = words.iter().enumerate().rev().find_map(|(index, word)| {
        match word
            .strip_prefix(b"-ccbin")
            .or_else(|| word.strip_prefix(b"--compiler-bindir"))?
        {
            [] => words.get(index + 1).map(Vec::as_slice),
            rest => rest.strip_prefix(b"="),
        }
    })?;
    Some(OsStr::from_bytes(value).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_ccbin_in_each_form_that_nvcc_takes() {
        for flags in [
            "-ccbin /a/g++",
            " -O2 -ccbin=/a/g++ -g",
            "--compiler-bindir \"/a/g++\"",
            "-ccbin c++ --compiler-bindir=/a/g++",
        ] {
            assert_eq!(
                last_ccbin(flags.as_bytes()),
                Some("/a/g++".into()),
                "{flags}"
            );
        }
        assert_eq!(last_ccbin(b"-O2 -ccbin"), None);
    }
}
