//! What is on the machine, as plain data. Nothing here changes it.

mod compiler;
mod discover;
mod libc;
mod nvcc;
mod probe;
mod process;
mod root;
pub mod setup;
mod toolkit;
mod version;

use std::ffi::OsString;

pub use compiler::HostCompiler;
pub use discover::{named_toolkits, search};
pub use libc::{LibcChoice, LibcSource};
pub use probe::{Probe, ProbeResult};
pub use root::Root;
pub use toolkit::Toolkit;

/// The flags that nvcc puts before those on its command line.
pub const NVCC_FLAGS: &str = "NVCC_PREPEND_FLAGS";

/// An environment variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
