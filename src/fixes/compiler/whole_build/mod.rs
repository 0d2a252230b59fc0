//! For `exec` and `env`: one compiler for every file of a build, under the names that builds use.

use std::path::{Path, PathBuf};

use super::OUTER_PATH;
use crate::fixes::text;
use crate::model::{Arch, Compiler, Entry, HostCompiler, Tree, USUAL_NAMES};

/// The folder for PATH. `system` is the compiler that it replaces, which built the system's C++
/// libraries, and `libstdcxx` are the files that a program must link with to use those.
pub fn folder(
    compiler: &Compiler,
    system: Option<&Compiler>,
    libstdcxx: &[PathBuf],
) -> Option<Tree> {
    let (c_program, program) =
        HostCompiler::drivers(&std::path::absolute(&compiler.chosen.program).ok()?);
    let replaces_gcc = system.is_some_and(|system| system.is_other_gcc_than(compiler));
    let chosen = &compiler.chosen;
    let is_borrowed =
        chosen.named_by == HostCompiler::INSTALLED && HostCompiler::is_condas(&chosen.program);
    let multiarch = is_borrowed.then(|| format!("{}-linux-gnu", Arch::NATIVE.name()));
    let variables = [
        ("multiarch", multiarch.unwrap_or_default().into()),
        ("program", program.into()),
        ("c_program", c_program.into()),
        ("replaces_gcc", text::flag(replaces_gcc)),
    ];
    let script = text::script(&[OUTER_PATH, include_str!("compiler.sh")], &variables)?;
    let mut tree = Tree::from(USUAL_NAMES.map(|name| (name.into(), script.clone())));
    tree.insert(
        "share/link_guard.h".into(),
        Entry::text(include_str!("link_guard.h")),
    );
    let home = chosen.program.ancestors().nth(2).filter(|_| is_borrowed);
    let home = home.unwrap_or("/usr".as_ref());
    let shared = libstdcxx.first().and_then(|library| library.parent());
    let variables = [
        ("gcc_home", home.into()),
        ("major", compiler.major.to_string().into()),
        (
            "system_major",
            system.map_or(0, |system| system.major).to_string().into(),
        ),
        ("library_folder", shared.unwrap_or(Path::new("")).into()),
    ];
    tree.insert(
        "lib/collect2".into(),
        text::script(&[include_str!("collect2.sh")], &variables)?,
    );
    let links = ["lib/libstdc++.so", "lib/libstdc++.a"]
        .into_iter()
        .zip(libstdcxx);
    tree.extend(links.map(|(name, library)| (name.into(), Entry::Link(library.clone()))));
    Some(tree)
}
