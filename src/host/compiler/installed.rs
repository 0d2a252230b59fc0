//! Which compilers are installed, and their versions, as far as their files tell.

use std::path::{Path, PathBuf};

use crate::host::{Root, nvcc, trust};
use crate::model::{Arch, Family};

const NEWEST: u32 = 30;

/// Newest first.
pub fn all(root: &Root, family: Family) -> impl Iterator<Item = (u32, PathBuf)> {
    (5..=NEWEST)
        .rev()
        .filter_map(move |major| Some((major, program(root, family, major)?)))
}

/// Debian and Gentoo have the version in the real path. Elsewhere the plain `gcc` is the newest
/// one that has no name of its own.
pub fn gcc_version(root: &Root, program: &Path) -> Option<u32> {
    let number = |path: &Path| {
        path.file_name()?
            .to_str()?
            .rsplit('-')
            .next()?
            .split('.')
            .next()?
            .parse::<u32>()
            .ok()
    };
    let real = root.resolve(program).ok()?;
    let by_folder = || {
        let triples = ["usr/lib/gcc/*", "usr/lib64/gcc/*"]
            .into_iter()
            .flat_map(|pattern| root.matching(&root.join(""), pattern));
        let native = triples.filter(|triple| Arch::from_path(triple) == Some(Arch::NATIVE));
        let majors = native
            .flat_map(|triple| root.matching(&triple, "*/crtbegin.o"))
            .filter_map(|file| number(file.parent()?));
        let is_another = |major: &u32| {
            root.resolve(&root.join(format!("usr/bin/gcc-{major}")))
                .is_ok_and(|other| other != real)
        };
        majors
            .filter(|major| !is_another(major))
            .max()
            .filter(|_| real.parent() == Some(&root.join("usr/bin")))
    };
    number(&real)
        .or_else(|| number(real.parent()?))
        .or_else(by_folder)
}

/// As that system itself names it.
fn program(root: &Root, family: Family, major: u32) -> Option<PathBuf> {
    let name = family.program(major);
    let on_path = which::which(&name)
        .ok()
        .filter(|program| root.is_live && trust::may_run(program));
    let mut standard = vec![format!("/usr/bin/{name}")];
    if family == Family::Gcc {
        standard.push(format!("/opt/rh/gcc-toolset-{major}/root/usr/bin/g++"));
        let triples =
            ["pc", "unknown"].map(|vendor| format!("{}-{vendor}-linux-gnu", Arch::NATIVE.name()));
        standard.extend(triples.map(|triple| format!("/usr/{triple}/gcc-bin/{major}/g++")));
    }
    on_path
        .and_then(|program| nvcc::behind_cache(&program, crate::host::variable("PATH")))
        .or_else(|| {
            standard
                .into_iter()
                .map(PathBuf::from)
                .find(|program| root.resolve(&root.join(program)).is_ok())
        })
}
