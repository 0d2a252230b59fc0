//! Builders test nvcc out of sight. This tells when a log may hide its cause, and where more is written.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::log::{Kind, Log, expression};
use super::scene::{paths_in, tidy};
use crate::model::Machine;

/// The words of CMake, Meson, a configure script or a package's set-up, and then some word of CUDA.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    expression(
        r"(?s)(?:^CMake Error[^\n]*\n|CMake Error: |configure: error|: ERROR: |setup\.py|build\.rs).*(?i:cuda|nvcc)",
    )
});

/// Whether the build stopped at a builder's own complaint about CUDA.
pub fn hides_nvcc(log: &Log) -> bool {
    log.first_error.as_ref().is_some_and(|error| {
        let text = format!("{}{}", error.lead, error.text);
        error.kind != Kind::CompileError && COMPLAINT.is_match(text.as_bytes())
    })
}

/// The further logs that are worth reading. Most hold every test that failed, needed or not, so they
/// count only after a complaint about CUDA. vcpkg's hold a port's whole output.
pub fn named_logs(log: &Log, machine: &Machine) -> Vec<PathBuf> {
    let is_complaint = hides_nvcc(log);
    let last_path = |line: &String| paths_in(line).last().map(tidy);
    // A configure script names its folder in one line, and its log in another.
    let is_folder = |line: &&String| line.starts_with("configure: error: in ");
    let folder = log.pointers.iter().find(is_folder).and_then(last_path);
    let files = log.pointers.iter().filter(|line| !is_folder(line));
    let named = files.filter_map(|line| {
        let is_output = line.ends_with("-out.log") || line.ends_with("-err.log");
        let in_folder = || folder.clone().unwrap_or_default().join("config.log");
        let path = last_path(line).or_else(|| line.contains("config.log").then(in_folder));
        path.filter(|_| is_complaint || is_output)
    });
    // CMake no longer names its own.
    let of_cmake = machine.cmake_folder.iter().filter(|_| is_complaint);
    let of_cmake = of_cmake.map(|folder| folder.join("CMakeFiles/CMakeConfigureLog.yaml"));
    let mut files = Vec::from_iter(named);
    files.extend(of_cmake.filter(|file| file.exists() && log.pointers.is_empty()));
    files
}
