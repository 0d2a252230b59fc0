//! The newest host compiler that a toolkit takes, and how this machine's compare with it.

use std::path::{Path, PathBuf};

use crate::host::profile::Profile;
use crate::host::toolkit::limit::newest_accepted;
use crate::host::{Request, Root, nvcc, trust};
use crate::model::{Arch, Compiler, Family, HostCompiler, Toolkit};

/// The one that nvcc would use. It is run only if its files do not tell its version.
pub fn compiler(root: &Root, toolkit: &Toolkit, request: Request) -> Option<Compiler> {
    let chosen = match root.is_live {
        true => HostCompiler::of(root, toolkit, request, None).ok()??,
        false => installed_default(root, toolkit),
    };
    let is_asked =
        root.is_live && chosen.may_run && (request.may_run_nvcc || !chosen.is_ordinary(root));
    let (family, major) = match is_asked {
        true => chosen.ask().version?,
        false => (Family::Gcc, gcc_version(root, &chosen.program)?),
    };
    let limit = newest_accepted(root, toolkit, family).map(|(limit, _)| limit);
    let majors = limit
        .filter(|limit| major > *limit)
        .into_iter()
        .flat_map(|limit| (5..=limit.min(99)).rev());
    let substitutes = majors
        .filter_map(|major| installed(root, family, major))
        .collect();
    Some(Compiler {
        chosen,
        family,
        major,
        limit,
        substitutes,
    })
}

/// Under `--root`: the compiler that the `host-compiler` fix chose, or the system's.
fn installed_default(root: &Root, toolkit: &Toolkit) -> HostCompiler {
    let folder = Profile::of(root, toolkit)
        .get("CICC_PATH")
        .map(PathBuf::from)
        .filter(|folder| folder.ends_with(crate::host::layout::OWN_FOLDER));
    let commands = folder
        .into_iter()
        .flat_map(|folder| nvcc::started_by(root, &folder.join("gcc")));
    let mut programs = commands.filter_map(|words| Some(root.join(words.first()?)));
    let program = programs.find(|program| root.resolve(program).is_ok());
    HostCompiler::on_path(program.unwrap_or_else(|| root.join("usr/bin/gcc")))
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
pub fn installed(root: &Root, family: Family, major: u32) -> Option<PathBuf> {
    let name = family.program(major);
    let on_path = which::which(&name)
        .ok()
        .filter(|program| root.is_live && trust::may_run(program));
    let toolset =
        (family == Family::Gcc).then(|| format!("/opt/rh/gcc-toolset-{major}/root/usr/bin/g++"));
    let mut standard = [format!("/usr/bin/{name}")]
        .into_iter()
        .chain(toolset)
        .map(PathBuf::from);
    on_path
        .and_then(|program| nvcc::behind_cache(&program, crate::host::variable("PATH")))
        .or_else(|| standard.find(|program| root.resolve(&root.join(program)).is_ok()))
}
