//! The binary as users run it, on copies of the miniature system in `testdata/demo`.
//!
//! A test that writes always gives `--root` or `--cuda`, so this machine's own CUDA is safe.

mod added_fixes;
mod advice;
mod analysis;
mod bad_input;
mod clang;
mod discovery;
mod doctor;
mod explain;
mod fix;
mod hand_edits;
mod layout;
mod libc_choice;
mod overlay;
mod patch_files;
mod probes;
mod round_trip;
mod snapshots;
mod stand_ins;
#[path = "../support/mod.rs"]
mod support;
mod verify;
mod wider_search;
mod writing;

use std::path::{Path, PathBuf};
use std::process::Command;

use support::*;

const CUDA: &str = "usr/local/cuda-12.8";
const MATHCALLS: &str = "usr/include/x86_64-linux-gnu/bits/mathcalls.h";

/// `tests/on-aarch64` puts another in the place of cargo's.
fn binary() -> PathBuf {
    std::env::var_os("BINARY_UNDER_TEST")
        .map_or(env!("CARGO_BIN_EXE_cuda-hdrfix").into(), PathBuf::from)
}

fn is_emulated() -> bool {
    binary() != Path::new(env!("CARGO_BIN_EXE_cuda-hdrfix"))
}

fn tool(arguments: &str) -> Command {
    let mut command = isolated(binary());
    command.args(arguments.split_whitespace());
    command
}

struct System {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl System {
    fn new() -> Self {
        Self::named("system")
    }

    fn named(name: impl AsRef<Path>) -> Self {
        let folder = scratch_in(&std::env::temp_dir());
        let root = folder.path().join(name);
        copy(&project("testdata/demo"), &root);
        Self {
            root,
            _folder: folder,
        }
    }

    fn path(&self, inside: &str) -> PathBuf {
        self.root.join(inside)
    }

    fn include(&self) -> PathBuf {
        self.path(CUDA).join("include")
    }

    fn header(&self, name: &str) -> PathBuf {
        self.include().join("crt").join(name)
    }

    /// Another copy of the miniature toolkit, whose include folder is `inside`.
    fn add_toolkit(&self, inside: &str) -> PathBuf {
        copy(
            &project("testdata/demo").join(CUDA).join("include"),
            &self.path(inside),
        );
        self.path(inside)
    }

    /// Takes from the C library what releases after 2.`minor` added.
    fn use_glibc(&self, minor: u32) {
        copy(
            &project("testdata/demo/usr/include"),
            &self.path("usr/include"),
        );
        edit(
            &self.path("usr/include/features.h"),
            "MINOR__ 43",
            &format!("MINOR__ {minor}"),
        );
        for (name, _) in [("rsqrt", 42), ("sinpi", 41), ("cospi", 41)]
            .iter()
            .filter(|(_, since)| minor < *since)
        {
            edit(
                &self.path(MATHCALLS),
                &format!("__MATHCALL ({name},"),
                "// ",
            );
        }
    }

    /// With `--root`.
    fn tool(&self, arguments: &str) -> Command {
        let mut command = tool("--root");
        command
            .arg(&self.root)
            .args(arguments.split_whitespace())
            .current_dir(&self.root);
        command
    }

    /// With `--cuda` and `--sysroot`, so that the environment counts and programs may be run.
    fn live(&self, arguments: &str) -> Command {
        self.live_with(&binary(), arguments)
    }

    fn live_with(&self, binary: &Path, arguments: &str) -> Command {
        let mut command = isolated(binary);
        command
            .arg("--cuda")
            .arg(self.path(CUDA))
            .arg("--sysroot")
            .arg(&self.root);
        command
            .args(arguments.split_whitespace())
            .env("HOME", self.path("home"));
        command
    }

    fn headers(&self) -> Snapshot {
        snapshot(&self.include())
    }

    /// Expects exit status 2, and nothing written.
    #[track_caller]
    fn refuses(&self, arguments: &str) -> Ran {
        let before = snapshot(&self.root);
        let ran = self.tool(arguments).exits(2);
        assert_eq!(snapshot(&self.root), before, "{}", ran.command);
        ran.says("help: ")
    }
}
