//! Which compilers are installed, and their versions, as far as their files tell.

use std::path::{Path, PathBuf};

use crate::host::{Root, nvcc, trust, variable};
use crate::model::{Arch, Family, HostCompiler};

const NEWEST: u32 = 30;

/// Newest first.
pub fn all(root: &Root, family: Family) -> impl Iterator<Item = (u32, PathBuf)> {
    (5..=NEWEST)
        .rev()
        .filter_map(move |major| Some((major, program(root, family, major)?)))
}

/// conda-forge's, newest first: on PATH, in the active environment, and in the folders that advice names.
/// Each has the options that show it the system's headers in the place of its own.
pub fn condas(root: &Root) -> Vec<(u32, HostCompiler)> {
    let name = format!("{}-conda-linux-gnu", Arch::NATIVE.name());
    let on_path = which::which_all(format!("{name}-g++"))
        .into_iter()
        .flatten();
    let on_path = on_path.filter_map(|program| Some(program.ancestors().nth(2)?.to_owned()));
    let home = PathBuf::from(variable("HOME").unwrap_or_default());
    let advised = ["gcc-*", "cuda-1*"]
        .into_iter()
        .filter(|_| home.is_absolute());
    let prefixes = on_path
        .chain(variable("CONDA_PREFIX").map(PathBuf::from))
        .chain(advised.flat_map(|pattern| root.matching(&home, pattern)));
    let compiler = |prefix: PathBuf| {
        let program = prefix.join(format!("bin/{name}-g++"));
        let stage = root
            .matching(&prefix, &format!("libexec/gcc/{name}/*/cc1plus"))
            .pop()?;
        let release = stage.parent()?.file_name()?.to_str()?;
        let multiarch = format!("/usr/include/{}-linux-gnu", Arch::NATIVE.name());
        let chosen = HostCompiler {
            search_options: vec![("--sysroot", "/".into()), ("-idirafter", multiarch.into())],
            ..HostCompiler::new(program, HostCompiler::INSTALLED)
        };
        let major = release.split('.').next()?.parse().ok()?;
        (root.is_live && trust::may_run(&chosen.program)).then_some((major, chosen))
    };
    let mut all = Vec::from_iter(prefixes.filter_map(compiler));
    all.sort_by_key(|(major, _)| std::cmp::Reverse(*major));
    all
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
        .and_then(|program| nvcc::behind_cache(&program, variable("PATH")))
        .or_else(|| {
            standard
                .into_iter()
                .map(PathBuf::from)
                .find(|program| root.resolve(&root.join(program)).is_ok())
        })
}
