//! What an earlier `env`, or an enclosing `exec`, has put into the environment.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::host::nvcc_flags::{self, APPENDED, CCBIN_VARIABLE, OVERLAY_PREFIX, VARIABLE};
use crate::host::variable;
use crate::model::BUILDER_VARIABLES;

/// Has PyTorch leave it to nvcc which compilers to take.
pub const PYTORCH_WAIVER: &str = "TORCH_DONT_CHECK_COMPILER_ABI";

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
        .chain(BUILDER_VARIABLES);
    let mut changes = Variables::new();
    for (name, value) in
        names.filter_map(|name| Some((name, variable(name).filter(|value| is_ours(value))?)))
    {
        let rest = match name {
            "PATH" => std::env::join_paths(
                std::env::split_paths(&value).filter(|folder| !is_ours(folder.as_ref())),
            )
            .ok(),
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
