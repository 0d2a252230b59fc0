//! How two compilers' standard libraries compare.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::host::process;
use crate::interrupt::Scratch;
use crate::model::HostCompiler;

/// The shared and the static libstdc++ of `system`, if `older` would link another against the same C library.
pub fn to_borrow(older: &Path, system: &Path) -> Vec<PathBuf> {
    let file = |compiler: &Path, name: &str| {
        let answer = process::ask(compiler, &[&format!("-print-file-name={name}")])?;
        Some(Path::new(answer.trim_end()))
            .filter(|path| path.is_absolute())?
            .canonicalize()
            .ok()
    };
    let is_shared = |name| file(older, name) == file(system, name);
    if is_shared("libstdc++.so") || !is_shared("libc.so") {
        return Vec::new();
    }
    ["libstdc++.so", "libstdc++.a"]
        .into_iter()
        .map_while(|name| file(system, name))
        .collect()
}

/// What the two see differently in the standard types of C++17. Each is one line.
pub fn differences(pair: [&HostCompiler; 2]) -> std::io::Result<Vec<String>> {
    let folder = Scratch::new()?;
    let source = folder.path().join("types.cpp");
    fs_err::write(&source, include_str!("types.cpp"))?;
    let [one, other] = pair.map(|compiler| {
        let options = [
            "-x",
            "c++",
            "-w",
            "-S",
            "-o",
            "-",
            "-std=c++17",
            &source.to_string_lossy(),
        ]
        .map(str::to_owned);
        let assembly = process::ask(&compiler.program, &options.each_ref().map(String::as_str))
            .unwrap_or_default();
        let facts = assembly
            .lines()
            .filter_map(|line| line.split_once("fact: ")?.1.split_once(" is "));
        BTreeMap::from_iter(facts.map(|(name, value)| (name.to_owned(), value.to_owned())))
    });
    let [first, second] = pair.map(|compiler| compiler.program.display());
    let differing = one.iter().filter_map(|(name, value)| {
        let theirs = other.get(name).filter(|theirs| *theirs != value)?;
        Some(format!(
            "{name} is {value} with {first}, and {theirs} with {second}"
        ))
    });
    Ok(differing.collect())
}
