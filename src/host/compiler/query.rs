//! What a host compiler says about itself.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use crate::host::{process, version};
use crate::model::{Error, Family, HostCompiler, Result};

#[derive(Clone)]
pub struct Answers {
    /// Where it looks for `<headers>`, in order. Never empty.
    pub include_path: Result<Vec<PathBuf>>,
    pub version: Option<(Family, u32)>,
}

impl HostCompiler {
    /// Each compiler is run once.
    pub fn ask(&self) -> Answers {
        static KNOWN: Mutex<Vec<(HostCompiler, Answers)>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, answers)) = known.iter().find(|(compiler, _)| compiler == self) {
            return answers.clone();
        }
        let answers = self.run_query();
        known.push((self.clone(), answers.clone()));
        answers
    }

    /// Whether the two are one compiler, as `gcc` and `g++` are.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let essence = |answers: Answers| (answers.version, answers.include_path.ok());
        essence(self.ask()) == essence(other.ask())
    }

    pub fn has_tile_builtins(&self) -> bool {
        let folders = self.ask().include_path.unwrap_or_default();
        let mut headers = folders
            .iter()
            .filter_map(|folder| std::fs::read(folder.join("amxtileintrin.h")).ok());
        headers.any(|text| memchr::memmem::find(&text, b"__builtin_ia32_ldtilecfg").is_some())
    }

    fn run_query(&self) -> Answers {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::in_file(
                &self.program,
                format!(
                    "the host compiler from {} did not tell its include path: {cause}",
                    self.named_by
                ),
                "name a working g++ or clang++ with `--ccbin`, or the C library with `--sysroot DIR`",
            )
        };
        let mut command = Command::new(&self.program);
        for (name, value) in &self.search_options {
            let has_equals = name.starts_with("--") || *name == "-specs";
            command.arg(
                [OsString::from(name), value.clone()].join(OsStr::new(if has_equals {
                    "="
                } else {
                    ""
                })),
            );
        }
        command.args(["-x", "c++", "-E", "-v", "-dM", "/dev/null"]);
        let run = match self.may_run {
            true => process::run(command, process::QUERY_LIMIT),
            false => Err(std::io::Error::other("it may not be run")),
        };
        let output = match run {
            Ok(output) => output,
            Err(error) => {
                return Answers {
                    include_path: Err(failed(&error)),
                    version: None,
                };
            }
        };
        let lines = || output.bytes.split(|byte| *byte == b'\n');
        let list = lines()
            .skip_while(|line| !line.starts_with(b"#include <...>"))
            .skip(1)
            .map_while(|line| line.strip_prefix(b" "));
        let folders: Vec<PathBuf> = list
            .map(|folder| OsStr::from_bytes(folder).into())
            .collect();
        let last_words = lines()
            .rfind(|line| !line.is_empty())
            .unwrap_or(b"it printed nothing");
        let text = String::from_utf8_lossy(&output.bytes);
        let major = |family, name| Some((family, version::defined_number(&text, name)?));
        Answers {
            include_path: match output.succeeded && !folders.is_empty() {
                true => Ok(folders),
                false => Err(failed(&String::from_utf8_lossy(last_words))),
            },
            version: major(Family::Clang, "__clang_major__")
                .or_else(|| major(Family::Gcc, "__GNUC__")),
        }
    }
}
