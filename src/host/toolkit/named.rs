//! Finds the toolkits at a place that the user names.

use std::path::{Path, PathBuf};

use crate::host::python::{self, PACKAGE_FOLDERS};
use crate::host::scan::{Reach, Scan, scan};
use crate::host::toolkit::distinct;
use crate::host::{Root, nvcc};
use crate::model::{Error, ErrorKind, Found, Result, Toolkit};
use crate::text::counted;

/// Where uv, Poetry, pixi and people keep a project's.
pub const PROJECT_ENVIRONMENTS: [&str; 3] = [".venv", "venv", ".pixi/envs/*"];

/// Toolkits within `site-packages`, within its `nvidia` folder, and within a release of the HPC SDK.
const INNER_PREFIXES: [&str; 4] = ["nvidia/cu*", "cu1*", "cuda_nvcc", "cuda/1*"];

/// For `--scan`. `note` is told of progress, and of what could not be read.
pub fn scanned_toolkits(root: &Root, typed: &Path, note: &dyn Fn(&str)) -> Result<Vec<Toolkit>> {
    let top = root
        .resolve(&root.enclose(typed))
        .and_then(|top| top.read_dir().map(|_| top));
    let top =
        top.map_err(|error| unusable(typed, &error, "give `--scan` a folder that you can read"))?;
    let progress = |scan: &Scan| {
        let (files, toolkits) = (
            counted(scan.entries, "file"),
            counted(scan.toolkits.len(), "toolkit"),
        );
        note(&format!(
            "scanning {}: {files} and {toolkits} so far",
            top.display()
        ));
    };
    let Scan {
        toolkits,
        unreadable,
        ..
    } = scan(root, &top, Reach::ALL, &progress);
    if let Some(first) = unreadable.first() {
        note(&format!(
            "could not read {}, such as {}",
            counted(unreadable.len(), "folder"),
            first.display()
        ));
    }
    if toolkits.is_empty() {
        let help =
            "scan a folder further up; package caches are left out, and links are not followed";
        return Err(
            Error::in_file(&top, "found no CUDA toolkit below this folder", help)
                .with_kind(ErrorKind::Missing),
        );
    }
    Ok(toolkits)
}

/// What `at` takes, or else a `python`, a project's folder, or the parent of several toolkits.
pub fn at_or_near(root: &Root, path: &Path) -> Scan {
    let mut toolkits = Vec::new();
    let is_folder = root.reach(path).is_ok_and(|path| path.is_dir());
    if !is_folder && python::is_interpreter(path) && root.resolve(path).is_ok() {
        toolkits.extend(
            python::prefixes_of(root, path)
                .iter()
                .flat_map(|prefix| in_environment(root, prefix)),
        );
        // The system's toolkit is not that of its Python.
        toolkits.retain(|toolkit| toolkit.prefix() != root.join("usr"));
    }
    if toolkits.is_empty() {
        toolkits = at(root, path);
    }
    if toolkits.is_empty() {
        let environments = within(root, path, &PROJECT_ENVIRONMENTS);
        toolkits.extend(
            environments
                .iter()
                .flat_map(|prefix| in_environment(root, prefix)),
        );
    }
    match root.resolve(path) {
        Ok(top) if toolkits.is_empty() && is_folder => scan(root, &top, Reach::NEARBY, &|_| {}),
        _ => Scan {
            toolkits,
            ..Scan::default()
        },
    }
}

/// The toolkits at each of `paths`, each once, and an error for each path that has none.
pub fn named_toolkits(root: &Root, paths: &[PathBuf]) -> (Vec<Toolkit>, Vec<Error>) {
    let (mut toolkits, mut errors) = (Vec::new(), Vec::new());
    for typed in paths {
        let is_program = typed == Path::new("nvcc")
            || python::is_interpreter(typed) && typed.iter().count() == 1;
        let path = (root.is_live && is_program && !typed.exists())
            .then(|| which::which(typed).ok())
            .flatten()
            .unwrap_or_else(|| root.enclose(typed));
        let Scan {
            toolkits: found,
            is_cut_short,
            ..
        } = at_or_near(root, &path);
        if is_cut_short {
            // Some of its toolkits would pass for all.
            let cause = "this is no toolkit, and has too many folders to look through";
            errors.push(
                Error::in_file(
                    &path,
                    cause,
                    "name a toolkit, or search it all with `--scan`",
                )
                .with_kind(ErrorKind::Missing),
            );
            continue;
        }
        if found.is_empty() {
            errors.push(nothing_at(root, &path));
        }
        toolkits.extend(marked(found, Found::ByName));
    }
    (distinct(toolkits), errors)
}

pub fn marked(toolkits: Vec<Toolkit>, found: Found) -> impl Iterator<Item = Toolkit> {
    toolkits
        .into_iter()
        .map(move |toolkit| Toolkit { found, ..toolkit })
}

fn nothing_at(root: &Root, path: &Path) -> Error {
    let help = "give `--cuda` a toolkit's root, an environment, a project's folder, an include folder, nvcc or python";
    match root.resolve(path).and_then(|path| {
        if path.is_dir() {
            path.read_dir().map(drop)
        } else {
            Ok(())
        }
    }) {
        Ok(()) => Error::in_file(
            path,
            "no CUDA toolkit here: found no crt/math_functions.h",
            help,
        )
        .with_kind(ErrorKind::Missing),
        Err(error) => unusable(path, &error, help),
    }
}

fn unusable(path: &Path, error: &std::io::Error, help: &str) -> Error {
    Error::in_file(path, error, help).with_kind(match error.kind() {
        std::io::ErrorKind::NotFound => ErrorKind::Missing,
        _ => ErrorKind::Other,
    })
}

/// Takes whatever people type for a toolkit.
pub fn at(root: &Root, path: &Path) -> Vec<Toolkit> {
    let is_folder = root.reach(path).is_ok_and(|path| path.is_dir());
    let is_header = path
        .extension()
        .is_some_and(|extension| extension == "h" || extension == "hpp");
    if !is_folder && !is_header {
        return if root.resolve(path).is_ok() {
            nvcc::toolkits_of(root, path)
        } else {
            Vec::new()
        };
    }
    let folder = path.parent().filter(|_| !is_folder).unwrap_or(path);
    let is_crt = root
        .resolve(folder)
        .is_ok_and(|folder| folder.ends_with("crt"));
    if let Some(toolkit) = Toolkit::in_include_dir(
        root,
        &if is_crt {
            folder.join("../")
        } else {
            folder.to_owned()
        },
    ) {
        return vec![toolkit];
    }
    let inner = within(root, folder, &INNER_PREFIXES);
    let inner = inner
        .iter()
        .flat_map(|prefix| Toolkit::under_prefix(root, prefix));
    let toolkits = distinct(in_environment(root, folder).into_iter().chain(inner));
    if !toolkits.is_empty() {
        return toolkits;
    }
    let compilers = ["nvcc", "bin/nvcc"]
        .into_iter()
        .flat_map(|pattern| root.matching(folder, pattern));
    compilers
        .flat_map(|compiler| nvcc::toolkits_of(root, &compiler))
        .collect()
}

pub fn within(root: &Root, folder: &Path, patterns: &[&str]) -> Vec<PathBuf> {
    patterns
        .iter()
        .flat_map(|pattern| root.matching(folder, pattern))
        .collect()
}

/// Its own toolkit, as in conda, then those of its wheels.
pub fn in_environment(root: &Root, prefix: &Path) -> Vec<Toolkit> {
    let wheels = PACKAGE_FOLDERS
        .iter()
        .flat_map(|packages| root.matching(prefix, &format!("{packages}/nvidia/cu*")));
    let prefixes = [prefix.to_owned()].into_iter().chain(wheels);
    prefixes
        .flat_map(|prefix| Toolkit::under_prefix(root, &prefix))
        .collect()
}
