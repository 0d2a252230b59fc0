//! What `exec` and `env` put into the environment, and what an earlier one has.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::host::nvcc_flags::{self, APPENDED, CCBIN_VARIABLE, OVERLAY_PREFIX, VARIABLE};
use crate::host::{Root, machine, named, nvcc, trust, variable};
use crate::model::{BUILDER_VARIABLES, Toolkit};

/// Has PyTorch leave it to nvcc which compilers to take.
pub const PYTORCH_WAIVER: &str = "TORCH_DONT_CHECK_COMPILER_ABI";

/// Where the linker and CMake look for libraries.
pub const LIBRARY_VARIABLES: [&str; 2] = ["LIBRARY_PATH", "CMAKE_LIBRARY_PATH"];

/// Variables with their new values. One that has none is to be unset.
pub type Variables = std::collections::BTreeMap<&'static str, Option<OsString>>;

/// The folder that the overlay in force puts on the include path.
pub fn overlay_in_force() -> Option<PathBuf> {
    nvcc_flags::overlay_in(&variable(VARIABLE)?).filter(|folder| folder.is_dir())
}

/// Takes the overlay out of this process's environment, and returns what that changed.
///
/// # Safety
/// No other thread may exist.
pub unsafe fn withdraw_overlay() -> Variables {
    let is_ours = |text: &OsStr| text.to_string_lossy().contains(OVERLAY_PREFIX);
    let names = ["PATH", VARIABLE, APPENDED, CCBIN_VARIABLE]
        .into_iter()
        .chain(LIBRARY_VARIABLES)
        .chain(BUILDER_VARIABLES);
    let mut changes = Variables::new();
    for (name, value) in
        names.filter_map(|name| Some((name, variable(name).filter(|value| is_ours(value))?)))
    {
        let rest = match name {
            _ if name.ends_with("PATH") => std::env::join_paths(
                std::env::split_paths(&value).filter(|folder| !is_ours(folder.as_ref())),
            )
            .ok()
            .filter(|rest| !rest.is_empty()),
            VARIABLE | APPENDED => Some(nvcc_flags::without_overlay(&value)),
            _ => None,
        };
        match &rest {
            Some(rest) => unsafe { std::env::set_var(name, rest) },
            None => unsafe { std::env::remove_var(name) },
        }
        changes.insert(name, rest);
    }
    changes
}

/// Those that must change for a build to find `toolkit`. One that runs the nvcc on PATH needs none,
/// unless it `needs_home`, as PyTorch's do.
pub fn selecting(root: &Root, toolkit: &Toolkit, needs_home: bool) -> Variables {
    let mut variables = Variables::new();
    let home = toolkit.twin.as_deref().unwrap_or(toolkit.prefix());
    if !root.is_live || !toolkit.nvcc().exists() || trust::objection(root, toolkit).is_some() {
        return variables;
    }
    let is_it = |others: Vec<Toolkit>| others.iter().any(|other| other.crt == toolkit.crt);
    let first = nvcc::on_path().into_iter().next();
    let is_on_path = first.iter().any(|it| is_it(nvcc::toolkits_of(root, it)));
    if let Some(path) = variable("PATH").filter(|_| !is_on_path) {
        // No earlier than it must be, since a conda environment has a Python of its own.
        let mut folders = Vec::from_iter(std::env::split_paths(&path));
        let rival = folders
            .iter()
            .position(|folder| folder.join("nvcc").exists());
        folders.insert(rival.unwrap_or(folders.len()), home.join("bin"));
        variables.extend(
            std::env::join_paths(folders)
                .ok()
                .map(|path| ("PATH", Some(path))),
        );
    } else if !needs_home {
        return variables;
    }
    for name in ["CUDA_HOME"]
        .into_iter()
        .chain(machine::toolkit_variables(root))
    {
        let value = if name == "CUDACXX" {
            home.join("bin/nvcc")
        } else {
            home.to_owned()
        };
        let is_right = variable(name).is_some_and(|now| is_it(named::at(root, now.as_ref())));
        if !is_right && (name == "CUDA_HOME" || !is_on_path) {
            variables.insert(name, Some(value.into()));
        }
    }
    // PyTorch looks only in `include`, where conda's toolkit has no headers.
    let mut headers = Vec::from_iter(variable("CPATH").iter().flat_map(std::env::split_paths));
    let is_hidden = !home.join("include/cuda_runtime.h").exists();
    if needs_home && is_hidden && !headers.contains(&toolkit.include_dir) {
        headers.push(toolkit.include_dir.clone());
        variables.extend(
            std::env::join_paths(headers)
                .ok()
                .map(|it| ("CPATH", Some(it))),
        );
    }
    variables
}
