//! For `exec` and `env`: one compiler for every file of a build, under the names that builds use.

use std::path::{Path, PathBuf};

use super::OUTER_PATH;
use super::route::is_same_era;
use crate::fixes::text;
use crate::model::{Compiler, Entry, Family, HostCompiler, Tree, USUAL_NAMES};

/// The folder for PATH. `system` is the compiler that it replaces, which built the system's C++
/// libraries, and `libstdcxx` are the files that a program must link with to use those.
pub fn folder(
    compiler: &Compiler,
    system: Option<&Compiler>,
    libstdcxx: &[PathBuf],
) -> Option<Tree> {
    let (c_program, program) =
        HostCompiler::drivers(&std::path::absolute(&compiler.chosen.program).ok()?);
    let is_apart = |system: &Compiler| {
        [system.family, compiler.family] == [Family::Gcc; 2]
            && !is_same_era(system.major, compiler.major)
    };
    let shared = libstdcxx.first().and_then(|library| library.parent());
    let variables = [
        ("program", program.into()),
        ("c_program", c_program.into()),
        ("library_folder", shared.unwrap_or(Path::new("")).into()),
        ("must_link", text::flag(system.is_some_and(is_apart))),
    ];
    let script = text::script(&[OUTER_PATH, include_str!("compiler.sh")], &variables)?;
    let mut tree = Tree::from(USUAL_NAMES.map(|name| (name.into(), script.clone())));
    tree.insert(
        "share/link_guard.h".into(),
        Entry::text(include_str!("link_guard.h")),
    );
    let links = ["lib/libstdc++.so", "lib/libstdc++.a"]
        .into_iter()
        .zip(libstdcxx);
    tree.extend(links.map(|(name, library)| (name.into(), Entry::Link(library.clone()))));
    Some(tree)
}
