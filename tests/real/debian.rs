//! Debian 13 with gcc 14, an unfixed CUDA 12.4 in NVIDIA's layout, and the usual build systems.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::*;

pub const RIGHT_VALUES: &str = "total 45, wave 2.70711";

pub struct Debian {
    pub root: tempfile::TempDir,
    user: u32,
}

impl Debian {
    /// With g++-12 and g++-13 only if `has_older_gcc`. `user` owns /work, which holds `testdata/builders`.
    pub fn new(has_older_gcc: bool, user: u32) -> Self {
        let root = scratch();
        let path = |inside: &str| root.path().join(inside);
        link_tree(&cache("systems/builders"), root.path());
        link_tree(&cache("cuda/12.4"), &path("usr/local/cuda"));
        link_tree(&cache("builders"), &path("opt/new"));
        symlink(
            "targets/x86_64-linux/include",
            path("usr/local/cuda/include"),
        )
        .unwrap();
        symlink("targets/x86_64-linux/lib", path("usr/local/cuda/lib64")).unwrap();
        std::fs::remove_dir_all(path("usr/local/cuda/targets/x86_64-linux/bin")).unwrap();
        install_tool(root.path());
        copy(&cache("cargo-project"), &path("work"));
        copy(&project("testdata/builders"), &path("work"));
        let debian = Self { root, user: 0 };
        let removal = if has_older_gcc {
            ""
        } else {
            "rm /usr/bin/*-1[23]; "
        };
        debian
            .run(&format!(
                "{removal}mkdir /work/home /rust; chown -R {user} /work"
            ))
            .exits(0);
        Self { user, ..debian }
    }

    pub fn path(&self, inside: &str) -> PathBuf {
        self.root.path().join(inside)
    }

    /// In /work. The newest CMake and the compiler caches are in /opt/new/bin, and last on PATH.
    pub fn run(&self, commands: &str) -> Command {
        let rust = Command::new("rustc")
            .args(["--print", "sysroot"])
            .exits(0)
            .stdout;
        let enter = r#"mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && { [ ! -d "$0/rust" ] || mount --bind "$2" "$0/rust"; } &&
            exec chroot --userspec "$3:$3" "$0" bash -ec "cd /work; $1""#;
        let mut command = isolated("unshare");
        command
            .args(["--mount", "sh", "-c", enter])
            .arg(self.root.path())
            .arg(commands);
        command
            .arg(Path::new(rust.trim()))
            .arg(self.user.to_string())
            .env("HOME", "/work/home");
        command.env(
            "PATH",
            "/usr/local/cuda/bin:/usr/sbin:/usr/bin:/rust/bin:/opt/new/bin",
        );
        command
    }
}
