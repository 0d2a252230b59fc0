//! Finds the C library headers that nvcc's host compiler would use.

use std::path::{Path, PathBuf};

use crate::analysis::Files;
use crate::host::{Request, Root, variable};
use crate::model::{
    Arch, Error, ErrorKind, Family, HostCompiler, LibcPlace, LibcSource, LibcUsed, Result, Toolkit,
};

/// The C libraries that builds use, each once, and any warning. nvcc's comes first, then CMake's if
/// `CUDAHOSTCXX` leads to another.
pub fn find(
    root: &Root,
    toolkit: &Toolkit,
    request: Request,
) -> Result<(Vec<LibcUsed>, Option<String>)> {
    if !request.is_plain {
        return in_this_shell(root, toolkit, request);
    }
    // What is to make plain nvcc work must serve this shell and `--sysroot` as well.
    let mut libcs = vec![LibcUsed::of_compiler(
        root,
        toolkit,
        HostCompiler::of(root, toolkit, request, None)?,
    )?];
    let (others, warning) = match in_this_shell(
        root,
        toolkit,
        Request {
            is_plain: false,
            ..request
        },
    ) {
        Err(_) if request.sysroot.is_none() => (Vec::new(), None),
        found => found?,
    };
    let own = libcs[0].place.math_header.clone();
    libcs.extend(
        others
            .into_iter()
            .filter(|libc| libc.place.math_header != own),
    );
    Ok((libcs, warning))
}

/// On aarch64, `<math.h>` declares vector functions with types that are built into the compiler.
pub fn has_vector_types(root: &Root, libc: &LibcUsed) -> bool {
    let mut headers = libc
        .place
        .include_path
        .iter()
        .map(|folder| folder.join("bits/math-vector.h"));
    libc.place.arch == Arch::Aarch64
        && headers.any(|header| {
            root.read(&header)
                .is_ok_and(|bytes| memchr::memmem::find(&bytes, b"__Float32x4_t").is_some())
        })
}

fn in_this_shell(
    root: &Root,
    toolkit: &Toolkit,
    request: Request,
) -> Result<(Vec<LibcUsed>, Option<String>)> {
    let only = |libc| (vec![libc], None);
    if let Some(sysroot) = request.sysroot {
        let folder = root
            .resolve(&root.enclose(sysroot))
            .or_else(|_| sysroot.canonicalize())
            .unwrap_or_else(|_| sysroot.to_owned());
        let help = "give `--sysroot` the folder that holds usr/include/math.h";
        let choice =
            LibcUsed::in_sysroot(root, toolkit, &folder, LibcSource::Sysroot(folder.clone()));
        return choice.map(only).ok_or_else(|| missing(sysroot, help));
    }
    if !root.is_live {
        return LibcUsed::of_system(root, toolkit).map(only);
    }
    let find = |by_cmake| {
        LibcUsed::of_compiler(
            root,
            toolkit,
            HostCompiler::of(root, toolkit, request, by_cmake)?,
        )
    };
    let of_nvcc = find(None)?;
    let is_cmake_possible = request.ccbin.is_none() && request.command_line.is_empty();
    let Some(by_cmake) = variable("CUDAHOSTCXX")
        .map(PathBuf::from)
        .filter(|_| is_cmake_possible)
    else {
        return Ok(only(of_nvcc));
    };
    let essence = |libc: &LibcUsed| (root.resolve(&libc.place.math_header).ok(), libc.masks_clash);
    Ok(match find(Some(&by_cmake)) {
        Ok(of_cmake) if essence(&of_cmake) == essence(&of_nvcc) => only(of_nvcc),
        Ok(of_cmake) => (vec![of_nvcc, of_cmake], None),
        Err(error) => (
            vec![of_nvcc],
            Some(format!(
                "{}; nvcc ignores CUDAHOSTCXX, but CMake will fail",
                error.message
            )),
        ),
    })
}

impl LibcUsed {
    pub fn of_system(root: &Root, toolkit: &Toolkit) -> Result<Self> {
        Self::in_sysroot(root, toolkit, &root.join(""), LibcSource::System)
            .ok_or_else(|| missing(&root.join("usr/include"), INSTALL_HEADERS))
    }

    /// A multiarch system has a C library for each architecture.
    fn in_sysroot(
        root: &Root,
        toolkit: &Toolkit,
        sysroot: &Path,
        source: LibcSource,
    ) -> Option<Self> {
        let mut places = in_sysroot(root, sysroot).into_iter();
        let with = |arch| places.clone().find(|place| place.arch == arch);
        let place = with(toolkit.arch())
            .or_else(|| with(Arch::NATIVE))
            .or_else(|| places.next())?;
        let standard = ["usr/include", "usr/local/include"].map(|folder| root.join(folder));
        let is_toolkits = |folder: &PathBuf| {
            root.resolve(folder)
                .is_ok_and(|folder| folder == toolkit.include_dir)
        };
        Some(Self {
            source,
            version: None,
            masks_clash: standard.iter().chain(&place.include_path).any(is_toolkits),
            place,
        })
    }

    fn of_compiler(root: &Root, toolkit: &Toolkit, compiler: Option<HostCompiler>) -> Result<Self> {
        // A target for another architecture is never built with the gcc on PATH.
        let compiler = compiler
            .filter(|compiler| toolkit.foreign_target().is_none() || compiler.named_by != "PATH");
        let Some(compiler) = compiler else {
            return Self::of_system(root, toolkit);
        };
        if !compiler.may_run {
            return Self::inferred(root, toolkit, &compiler);
        }
        let system = Self::of_system(root, toolkit);
        if compiler.is_ordinary(root) && system.is_ok() {
            return system;
        }
        let answers = compiler.ask();
        let resolved = |folders: Vec<PathBuf>| -> Vec<PathBuf> {
            folders
                .iter()
                .filter_map(|folder| folder.canonicalize().ok())
                .collect()
        };
        let mut include_path = match answers.include_path {
            // An image may have a gcc for C alone, and get its g++ later.
            Err(_) if compiler.named_by == "PATH" && compiler.search_options.is_empty() => {
                return system;
            }
            folders => resolved(folders?),
        };
        let is_clang = matches!(answers.version, Some((Family::Clang, _)));
        let listed = |variable_name, option: &str| {
            let given = compiler
                .search_options
                .iter()
                .filter(|(name, _)| *name == option);
            let folders = std::env::split_paths(&variable(variable_name).unwrap_or_default())
                .chain(given.map(|(_, folder)| folder.into()))
                .collect();
            resolved(folders).contains(&toolkit.include_dir)
        };
        // CPATH and -I add to the same list, but make no folder a system folder.
        let is_system = listed("CPLUS_INCLUDE_PATH", "-isystem")
            || !listed("CPATH", "-I")
            || toolkit.include_dir == Path::new("/usr/include");
        let masks_clash = !is_clang && is_system && include_path.contains(&toolkit.include_dir);
        // The C++ library's <math.h> only wraps the C library's.
        include_path.retain(|folder| !root.exists(&folder.join("cmath")));
        let arch = include_path
            .iter()
            .filter(|folder| !folder.starts_with(toolkit.prefix().join("targets")))
            .find_map(|folder| Arch::from_path(folder));
        let place = place(root, include_path, arch)
            .ok_or_else(|| missing(&compiler.program, INSTALL_HEADERS))?;
        let is_systems = compiler.named_by == "PATH"
            && system.is_ok_and(|system| system.place.math_header == place.math_header);
        let source = if is_systems {
            LibcSource::System
        } else {
            LibcSource::Compiler(compiler)
        };
        Ok(Self {
            source,
            place,
            version: None,
            masks_clash,
        })
    }

    /// conda's `x86_64-conda-linux-gnu-gcc` has its C library in `../x86_64-conda-linux-gnu/sysroot`.
    fn inferred(root: &Root, toolkit: &Toolkit, compiler: &HostCompiler) -> Result<Self> {
        let beside = || {
            let real = compiler.program.canonicalize().ok()?;
            let (triple, _) = real.file_name()?.to_str()?.rsplit_once('-')?;
            Some(real.parent()?.with_file_name(triple).join("sysroot"))
        };
        let source = LibcSource::Inferred(compiler.program.clone());
        let sysroot = compiler.sysroot().map(Path::to_owned).or_else(beside);
        match sysroot.and_then(|sysroot| Self::in_sysroot(root, toolkit, &sysroot, source.clone()))
        {
            Some(choice) => Ok(choice),
            None => Ok(Self {
                source,
                ..Self::of_system(root, toolkit)?
            }),
        }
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

pub fn in_sysroot(root: &Root, sysroot: &Path) -> Vec<LibcPlace> {
    let arch_of = |folder: &Path| Arch::from_target(folder.file_name()?.to_str()?);
    let triples = |pattern: &str| {
        let entries = root.matching(sysroot, &format!("{pattern}/*"));
        let named = |start: &'static str| {
            entries.iter().filter(move |folder| {
                let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
                name.starts_with(start.as_bytes()) && arch_of(folder).is_some()
            })
        };
        let starts = ["x86_64-", "aarch64-", "powerpc64le-"].into_iter();
        Vec::from_iter(starts.flat_map(named).cloned())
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
