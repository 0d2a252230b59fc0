//! Finds the C library headers that nvcc's host compiler would use.

use std::path::{Path, PathBuf};

use super::{HostCompiler, Root};
use crate::analysis::{Arch, Files, LibcPlace};
use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Debug)]
pub enum LibcSource {
    Sysroot(PathBuf),
    Compiler(HostCompiler),
    System,
}

/// The C libraries that a source offers: a multiarch system has one for each architecture.
pub struct LibcChoice {
    pub source: LibcSource,
    first: LibcPlace,
    others: Vec<LibcPlace>,
}

impl LibcChoice {
    pub fn find(root: &Root, sysroot: Option<&Path>, ccbin: Option<&Path>) -> Result<Self> {
        if let Some(sysroot) = sysroot {
            let folder = root
                .resolve(&root.enclose(sysroot))
                .or_else(|_| sysroot.canonicalize())
                .unwrap_or_else(|_| sysroot.to_owned());
            let places = in_sysroot(root, &folder);
            let help = "give `--sysroot` the folder that holds usr/include/math.h";
            return Self::new(LibcSource::Sysroot(folder), places)
                .ok_or_else(|| missing(sysroot, help));
        }
        if root.is_live
            && let Some(compiler) = HostCompiler::chosen(ccbin)?
        {
            return Self::of_compiler(root, compiler);
        }
        if let Some(choice) = Self::new(LibcSource::System, in_sysroot(root, &root.join(""))) {
            return Ok(choice);
        }
        // NixOS and its like have no /usr/include.
        let on_path = root
            .is_live
            .then(HostCompiler::on_path)
            .flatten()
            .and_then(|compiler| Self::of_compiler(root, compiler).ok());
        on_path.ok_or_else(|| missing(&root.join("usr/include"), INSTALL_HEADERS))
    }

    fn new(source: LibcSource, places: Vec<LibcPlace>) -> Option<Self> {
        let mut places = places.into_iter();
        Some(Self {
            source,
            first: places.next()?,
            others: places.collect(),
        })
    }

    fn of_compiler(root: &Root, compiler: HostCompiler) -> Result<Self> {
        let mut include_path: Vec<PathBuf> = compiler
            .include_path()?
            .iter()
            .filter_map(|folder| folder.canonicalize().ok())
            .collect();
        // The C++ library's <math.h> only wraps the C library's.
        include_path.retain(|folder| !root.exists(&folder.join("cmath")));
        let arch = include_path
            .iter()
            .find_map(|folder| Arch::from_path(folder));
        let place = place(root, include_path, arch)
            .ok_or_else(|| missing(&compiler.program, INSTALL_HEADERS))?;
        Ok(Self {
            source: LibcSource::Compiler(compiler),
            first: place,
            others: Vec::new(),
        })
    }

    pub fn place_for(&self, arch: Arch) -> &LibcPlace {
        let with = |arch| {
            [&self.first]
                .into_iter()
                .chain(&self.others)
                .find(|place| place.arch == arch)
        };
        with(arch)
            .or_else(|| with(Arch::NATIVE))
            .unwrap_or(&self.first)
    }
}

const INSTALL_HEADERS: &str = "install them (libc6-dev, glibc-devel), name others with `--sysroot DIR`, \
    or accept having none with `--missing-ok`";

fn missing(searched: &Path, help: &str) -> Error {
    Error::in_file(searched, "found no C library headers (math.h)", help)
        .with_kind(ErrorKind::Missing)
}

fn place(root: &Root, include_path: Vec<PathBuf>, arch: Option<Arch>) -> Option<LibcPlace> {
    let math_header = include_path
        .iter()
        .map(|folder| folder.join("math.h"))
        .find(|path| root.exists(path))?;
    Some(LibcPlace {
        math_header,
        include_path,
        arch: arch.unwrap_or(Arch::NATIVE),
    })
}

fn in_sysroot(root: &Root, sysroot: &Path) -> Vec<LibcPlace> {
    let arch_of = |folder: &Path| Arch::from_target(folder.file_name()?.to_str()?);
    let triples = |pattern: &str| {
        let folders = ["x86_64-*", "aarch64-*", "powerpc64le-*"].into_iter();
        folders
            .flat_map(|triple| root.matching(sysroot, &format!("{pattern}/{triple}")))
            .filter(|folder| arch_of(folder).is_some())
            .collect::<Vec<_>>()
    };
    let include = sysroot.join("usr/include");
    // Debian's musl has a whole library in its triple's folder, where glibc has only `bits`.
    let (whole, multiarch): (Vec<_>, Vec<_>) = triples("usr/include")
        .into_iter()
        .partition(|folder| root.exists(&folder.join("math.h")));
    let multiarch = multiarch
        .into_iter()
        .filter(|folder| root.exists(&folder.join("bits")))
        .map(|folder| (arch_of(&folder), vec![folder, include.clone()]));
    let flat = |folder: PathBuf| (Arch::from_path(&folder), vec![folder]);

    let mut candidates: Vec<_> = multiarch.collect();
    if candidates.is_empty() || root.exists(&include.join("bits")) {
        candidates.push(flat(include.clone()));
    }
    candidates.extend(whole.into_iter().map(flat));
    candidates.extend(
        triples("usr")
            .into_iter()
            .map(|folder| flat(folder.join("include"))),
    );
    candidates.extend([flat(sysroot.join("include")), flat(sysroot.to_owned())]);
    candidates
        .into_iter()
        .filter_map(|(arch, include_path)| place(root, include_path, arch))
        .collect()
}
