//! Reads back the choice that the added scripts record.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use super::{C_DRIVER, CXX_DRIVER};
use crate::model::{Choice, Entry, Substitute, Tree};

pub fn choice_in(added: &Tree) -> Option<Choice> {
    added
        .values()
        .find_map(in_variables)
        .or_else(|| of_format_2(added))
}

fn words(script: &Entry) -> impl Iterator<Item = Vec<Vec<u8>>> {
    script
        .bytes()
        .split(|byte| *byte == b'\n')
        .filter_map(shlex::bytes::split)
}

fn in_variables(script: &Entry) -> Option<Choice> {
    let value = |name: &str| {
        let mut assignments = words(script).take_while(|line| line.len() < 2).flatten();
        let value = assignments
            .find_map(|word| Some(word.strip_prefix(format!("{name}=").as_bytes())?.to_vec()));
        value.map(OsString::from_vec)
    };
    let number = |name| value(name)?.to_str()?.parse().ok();
    Some(Choice {
        program: value("program")?.into(),
        substitute: number("major").map(|major| Substitute {
            major,
            also_for: number("also_for"),
        }),
    })
}

/// There a script starts with `[ -x PROGRAM ]`, and `g++` has that only if the user named it.
fn of_format_2(added: &Tree) -> Option<Choice> {
    let program_in = |name: &str| {
        let (_, script) = added.iter().find(|(path, _)| path.ends_with(name))?;
        words(script).find_map(|line| match &line[..] {
            [bracket, test, program, ..] if bracket == b"[" && test == b"-x" => {
                Some(PathBuf::from(OsString::from_vec(program.clone())))
            }
            _ => None,
        })
    };
    if let Some(program) = program_in(CXX_DRIVER) {
        return Some(Choice {
            program,
            substitute: None,
        });
    }
    let program = program_in(C_DRIVER)?;
    let substitute = Substitute {
        major: major_in(&program)?,
        also_for: None,
    };
    Some(Choice {
        program,
        substitute: Some(substitute),
    })
}

/// A substitute was always `g++-N`, or in `gcc-toolset-N`.
fn major_in(program: &Path) -> Option<u32> {
    program
        .iter()
        .rev()
        .find_map(|name| name.to_str()?.rsplit_once('-')?.1.parse().ok())
}
