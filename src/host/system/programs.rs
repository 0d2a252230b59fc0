//! The programs that the fixes' scripts run, besides sh and coreutils.

use std::path::Path;

use super::root::Root;
use crate::model::{Error, Result};

/// Each with the package that has it in every distribution, and the variable that may name another.
const NEEDED: [(&str, &str, Option<&str>); 4] = [
    ("awk", "gawk", None),
    ("c++filt", "binutils", Some("CXXFILT")),
    ("grep", "grep", None),
    ("sed", "sed", None),
];

/// Fails if this machine lacks one that the scripts before `nvcc`'s front end need.
pub fn expect_for(root: &Root, nvcc: &Path) -> Result<()> {
    if !root.is_live {
        return Ok(());
    }
    let is_missing = |(program, _, variable): &(&str, _, Option<&str>)| {
        which::which(
            variable
                .and_then(crate::host::variable)
                .unwrap_or(program.into()),
        )
        .is_err()
    };
    let missing = NEEDED.into_iter().filter(is_missing);
    let (programs, packages): (Vec<_>, Vec<_>) = missing
        .map(|(program, package, _)| (program, package))
        .unzip();
    if programs.is_empty() {
        return Ok(());
    }
    let (programs, packages) = (programs.join(" and "), packages.join(" "));
    let help = super::machine::distribution(root)
        .install(&packages)
        .map_or(format!("install these packages: {packages}"), |command| {
            format!("run: {command}")
        });
    Err(Error::in_file(
        nvcc,
        format!("with this fix, each compile needs {programs}, which PATH lacks"),
        help,
    ))
}
