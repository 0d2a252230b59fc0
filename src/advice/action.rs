//! Things for the user to do, and the one place that writes them as commands.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::model::{Advice, Distribution};
use crate::text::quote;

/// One piece of advice: what it is for, and the actions that do it, in order.
#[derive(Clone, PartialEq)]
pub struct Step {
    pub purpose: String,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Apply,
    Check,
    Doctor,
    Env,
    Exec,
    Fix,
    Revert,
}

/// An option of this program, and its value if it takes one.
pub type Flag = (&'static str, Option<OsString>);

#[derive(Clone, PartialEq)]
pub enum Action {
    Run {
        verb: Verb,
        flags: Vec<Flag>,
        with_sudo: bool,
    },
    /// One of the distribution's packages.
    Install(String),
    /// Another program, with its arguments.
    Program(Vec<OsString>),
    /// Has builds take the toolkit in this folder. These variables name another one now.
    Select(PathBuf, Vec<&'static str>),
    /// A variable with an empty value is unset.
    Set(Vec<(String, OsString)>),
    /// Puts a folder first in a variable that lists some.
    Prepend(&'static str, PathBuf),
    /// Gives every run of nvcc these options, which beat the build's own.
    AppendFlags(String),
    /// Has a CMake folder look for CUDA again, or for all its compilers. It keeps the user's options.
    ForgetCmake {
        folder: Option<PathBuf>,
        all_compilers: bool,
    },
    /// Words for the build's files, or a command that is the same on every machine.
    Text(String),
}

/// What the commands are written for.
pub struct Shell {
    pub distribution: Distribution,
    /// The user's build, as it would be typed.
    pub build: String,
}

impl Step {
    pub fn new(purpose: impl Into<String>, actions: impl IntoIterator<Item = Action>) -> Self {
        Self {
            purpose: purpose.into(),
            actions: actions.into_iter().collect(),
        }
    }

    pub fn say(purpose: impl Into<String>) -> Self {
        Self::new(purpose, [])
    }

    /// As the alternative to a step before it.
    pub fn or(self) -> Self {
        Self::new(format!("or {}", self.purpose), self.actions)
    }
}

impl Action {
    pub fn run(verb: Verb, flags: Vec<Flag>) -> Self {
        Self::Run {
            verb,
            flags,
            with_sudo: false,
        }
    }

    pub fn set(variable: &str, value: impl Into<OsString>) -> Self {
        Self::Set(vec![(variable.to_owned(), value.into())])
    }

    pub fn program<Word: Into<OsString>>(words: impl IntoIterator<Item = Word>) -> Self {
        Self::Program(words.into_iter().map(Into::into).collect())
    }
}

impl Shell {
    pub fn advice(&self, step: &Step) -> Advice {
        let commands = Vec::from_iter(step.actions.iter().map(|action| self.command(action)));
        Advice {
            advice: step.purpose.clone(),
            command: (!commands.is_empty()).then(|| commands.join(" && ")),
            is_repeat: false,
        }
    }

    fn command(&self, action: &Action) -> String {
        match action {
            Action::Run {
                verb,
                flags,
                with_sudo,
            } => self.run(*verb, flags, *with_sudo),
            Action::Install(package) => self.distribution.install(package).unwrap_or_default(),
            Action::Program(words) => Vec::from_iter(words.iter().map(word)).join(" "),
            Action::Select(prefix, stale) => {
                let value = |name: &&str| match *name {
                    "CUDACXX" => format!(" {name}={}", word(prefix.join("bin/nvcc"))),
                    "CUDA_HOME" => String::new(),
                    _ => format!(" {name}={}", word(prefix)),
                };
                let (home, bin) = (word(prefix), word(prefix.join("bin")));
                format!(
                    "export CUDA_HOME={home} PATH={bin}:\"$PATH\"{}",
                    String::from_iter(stale.iter().map(value))
                )
            }
            Action::Set(variables) if variables.iter().all(|(_, value)| value.is_empty()) => {
                let names = variables.iter().map(|(name, _)| format!(" {name}"));
                format!("unset{}", String::from_iter(names))
            }
            Action::Set(variables) => {
                let each = variables
                    .iter()
                    .map(|(name, value)| format!(" {name}={}", word(value)));
                format!("export{}", String::from_iter(each))
            }
            Action::Prepend(name, folder) => {
                format!("export {name}={}\"${{{name}:+:${name}}}\"", word(folder))
            }
            Action::AppendFlags(flags) => {
                let escaped = ["\\", "\"", "$", "`"]
                    .iter()
                    .fold(flags.clone(), |text, mark| {
                        text.replace(mark, &format!("\\{mark}"))
                    });
                format!(
                    "export NVCC_APPEND_FLAGS=\"$NVCC_APPEND_FLAGS {}\"",
                    escaped.replace(" ~/", " $HOME/")
                )
            }
            Action::ForgetCmake {
                folder,
                all_compilers,
            } => {
                let folder = folder.as_ref().map_or("BUILD_FOLDER".to_owned(), word);
                let compilers = match all_compilers {
                    true => "-U 'CMAKE_*_COMPILER*' -U CUDA_HOST_COMPILER",
                    false => "-U CMAKE_CUDA_COMPILER",
                };
                let toolkit = "-U 'CUDAToolkit_*' -U 'CUDA_TOOLKIT_*' -U 'CUDA_*_EXECUTABLE' -U 'CUDA_*_LIBRARY' -U CUDA_CUDART";
                format!("rm -rf {folder}/CMakeFiles/[0-9]* && cmake {compilers} {toolkit} {folder}")
            }
            Action::Text(text) => text.clone(),
        }
    }

    fn run(&self, verb: Verb, flags: &[Flag], with_sudo: bool) -> String {
        // sudo has a PATH of its own.
        let program = std::env::current_exe().ok();
        let program = program.filter(|program| with_sudo && !program.starts_with("/usr/bin"));
        let flags = flags.iter().map(|(name, value)| match value {
            Some(value) => format!(" {name} {}", word(value)),
            None => format!(" {name}"),
        });
        let line = format!(
            "{}{} {}{}",
            if with_sudo { "sudo " } else { "" },
            program.map_or("cuda-hdrfix".to_owned(), quote),
            format!("{verb:?}").to_lowercase(),
            String::from_iter(flags)
        );
        match verb {
            Verb::Env => format!("eval \"$({line})\""),
            Verb::Exec => format!("{line} -- {}", self.build),
            _ => line,
        }
    }
}

/// Quoted, but with a `~` at its start left for the shell.
fn word(text: impl AsRef<OsStr>) -> String {
    match Path::new(&text).strip_prefix("~") {
        Ok(rest) => format!("~/{}", quote(rest)),
        Err(_) => quote(text),
    }
}
