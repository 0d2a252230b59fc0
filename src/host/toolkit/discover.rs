//! Finds all the toolkits that the machine has, where the user names none.

use std::path::{Path, PathBuf};

use crate::host::config::{Config, HOOKS_FILE};
use crate::host::named::{PROJECT_ENVIRONMENTS, at, at_or_near, in_environment, marked, within};
use crate::host::python::{self, PACKAGE_FOLDERS};
use crate::host::scan::{Reach, scan};
use crate::host::toolkit::distinct;
use crate::host::{Root, clang, nvcc, variable};
use crate::model::{Error, ErrorKind, Found, Result, Toolkit};

/// Variables that build systems read for a toolkit's root.
pub const TOOLKIT_VARIABLES: [&str; 4] = [
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDAToolkit_ROOT",
    "NVHPC_CUDA_HOME",
];
const ENVIRONMENT_VARIABLES: [&str; 2] = ["CONDA_PREFIX", "VIRTUAL_ENV"];

const STANDARD_PREFIXES: [&str; 5] = [
    "usr/local/cuda*",
    "opt/cuda*",
    "usr/lib/cuda",
    "opt/nvidia/hpc_sdk/*/*/cuda/*",
    "usr",
];

/// Where images and the system keep Python's packages.
const STANDARD_ENVIRONMENTS: [&str; 5] = [
    "opt/venv",
    "opt/conda",
    "opt/conda/envs/*",
    "usr/local",
    "usr",
];

/// All toolkits, the one that a build would use first. `config` lists further places.
pub fn search(root: &Root, config: Option<&Path>) -> Result<Vec<Toolkit>> {
    let mut toolkits = Vec::new();
    let mut looked = Vec::new();
    if root.is_live {
        toolkits.extend(named_to_cmake().iter().flat_map(|place| at(root, place)));
        toolkits.extend(
            nvcc::on_path()
                .iter()
                .flat_map(|it| nvcc::toolkits_of(root, it)),
        );
        looked.extend(["CUDACXX".to_owned(), "nvcc on PATH".to_owned()]);
        for name in TOOLKIT_VARIABLES.into_iter().chain(ENVIRONMENT_VARIABLES) {
            let value = variable(name).map(PathBuf::from);
            toolkits.extend(
                value
                    .iter()
                    .flat_map(|folder| at(root, &root.enclose(folder))),
            );
            looked.push(value.map_or(name.to_owned(), |value| {
                format!("{name} ({})", value.display())
            }));
        }
        toolkits.extend(
            own_environment(root)
                .iter()
                .flat_map(|folder| at(root, folder)),
        );
    }
    for pattern in STANDARD_PREFIXES {
        toolkits.extend(
            root.matching(&root.join(""), pattern)
                .iter()
                .flat_map(|prefix| Toolkit::under_prefix(root, prefix)),
        );
        looked.push(
            root.join(if pattern == "usr" {
                "usr/include"
            } else {
                pattern
            })
            .display()
            .to_string(),
        );
    }
    toolkits.extend(marked(further(root, config), Found::Further));
    looked.push("Python's folders".to_owned());
    if toolkits.is_empty() {
        let error = Error::new(
            format!("found no CUDA toolkit; looked at {}", looked.join(", ")),
            "name one with `--cuda PATH`, search with `--scan DIR`, or accept having none with `--missing-ok`",
        );
        return Err(error.with_kind(ErrorKind::Missing));
    }
    Ok(distinct(toolkits))
}

/// Those in Python's folders, and in the places that the hooks' file lists.
fn further(root: &Root, config: Option<&Path>) -> Vec<Toolkit> {
    let (mut environments, mut toolkits) = (Vec::new(), Vec::new());
    if root.is_live {
        environments.extend(within(
            root,
            &std::env::current_dir().unwrap_or_default(),
            &PROJECT_ENVIRONMENTS,
        ));
        environments.extend(
            python::prefixes_in_use(root)
                .into_iter()
                .chain(python::user_prefix()),
        );
        // `doctor` advises such a folder for a toolkit from conda-forge.
        let advised = variable("HOME").map(|home| root.matching(home.as_ref(), "cuda-1*"));
        let advised = advised.iter().flatten();
        toolkits.extend(advised.flat_map(|prefix| Toolkit::under_prefix(root, prefix)));
        let listed = variable("PYTHONPATH").unwrap_or_default();
        let listed = std::env::split_paths(&listed).filter(|folder| folder.is_absolute());
        let wheels = listed.flat_map(|folder| root.matching(&folder, "nvidia/cu*"));
        toolkits.extend(wheels.flat_map(|prefix| Toolkit::under_prefix(root, &prefix)));
    }
    environments.extend(within(root, &root.join(""), &STANDARD_ENVIRONMENTS));
    let mut seen = std::collections::BTreeSet::new();
    environments.retain(|prefix| seen.insert(prefix.clone()));
    toolkits.splice(
        ..0,
        environments
            .iter()
            .flat_map(|prefix| in_environment(root, prefix)),
    );

    // `apply --config` reports what is wrong with the file.
    let path = config.map_or(root.join(HOOKS_FILE), Path::to_owned);
    let config = Config::read(root, &path).unwrap_or_default();
    toolkits.extend(
        config
            .toolkits
            .iter()
            .flat_map(|path| at_or_near(root, path).toolkits),
    );
    let folders = config
        .scanned
        .iter()
        .filter_map(|folder| root.resolve(folder).ok());
    toolkits.extend(folders.flat_map(|folder| scan(root, &folder, Reach::ALL, &|_| {}).toolkits));
    toolkits
}

/// The nvcc in `CUDACXX`, or the toolkit that a clang there is given. CMake allows flags after the name.
pub fn named_to_cmake() -> Option<PathBuf> {
    if let Some((_, options)) = clang::in_variable() {
        return clang::cuda_path(&options).map(Into::into);
    }
    let value = variable("CUDACXX")?;
    which::which(&value)
        .ok()
        .or_else(|| which::which(shlex::split(value.to_str()?)?.first()?).ok())
}

/// The Python environment that this program's wheel is installed in, activated or not.
fn own_environment(root: &Root) -> Option<PathBuf> {
    let prefix = std::env::current_exe().ok()?.ancestors().nth(2)?.to_owned();
    let has_wheel = |packages| {
        !root
            .matching(&prefix, &format!("{packages}/cuda_hdrfix-*"))
            .is_empty()
    };
    PACKAGE_FOLDERS.into_iter().any(has_wheel).then_some(prefix)
}
