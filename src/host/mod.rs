//! What is on the machine, as plain data. Nothing here writes outside a temporary folder.

mod compiler;
pub mod probes;
mod process;
mod system;
mod toolkit;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use compiler::{Request, clang, facts, installed, libc, libstdcxx, nvcc_flags};
pub use process::{clang::build_with_clang, probe::Probe, watch::Watched};
pub use system::{config, environment, machine, programs, pytorch, root::Root};
use system::{python, root};
pub use toolkit::discover::search;
pub use toolkit::named::{named_toolkits, scanned_toolkits};
pub use toolkit::{build, distinct, layout, nvcc, origin, trust};
use toolkit::{discover, named, profile, scan, version};

/// They add folders to the include path of any C++ compiler.
const INCLUDE_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];

/// An environment variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Those of these variables that are set, each with the folders that it lists.
fn folder_lists(names: &[&'static str]) -> Vec<(&'static str, Vec<PathBuf>)> {
    let list =
        |name: &&'static str| Some((*name, std::env::split_paths(&variable(name)?).collect()));
    names.iter().filter_map(list).collect()
}

/// The file at `path`, or standard input for `-`.
pub fn open_input(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(fs_err::File::open(path)?)
    })
}
