use std::path::Path;
use std::process::Command;

use crate::*;

struct Builder {
    folder: tempfile::TempDir,
}

impl Builder {
    /// Its image `base` holds the system at `root`.
    fn new(root: &Path) -> Self {
        let builder = Self { folder: scratch() };
        copy(
            &binary(),
            &builder.folder.path().join("context/cuda-hdrfix"),
        );
        builder.add_image("base", root);
        builder
    }

    fn add_image(&self, name: &str, root: &Path) {
        let container = self.buildah("from scratch").exits(0).stdout;
        self.buildah("add")
            .arg(container.trim())
            .arg(root)
            .arg("/")
            .exits(0);
        self.buildah("commit --rm")
            .args([container.trim(), name])
            .exits(0);
    }

    fn buildah(&self, arguments: &str) -> Command {
        let mut command = isolated("buildah");
        command
            .arg("--root")
            .arg(self.folder.path().join("root"))
            .arg("--runroot")
            .arg(self.folder.path().join("run"));
        command
            .args(["--storage-driver", "vfs"])
            .args(arguments.split(' '))
            .env("HOME", self.folder.path())
            .current_dir(&self.folder);
        command
    }

    fn build(&self) -> Command {
        let mut command = self.buildah("bud --isolation chroot --pull-never --timestamp 0 --build-arg BASE=base --iidfile id -f");
        command
            .arg(project("packaging/image/Containerfile"))
            .arg("context");
        command
    }
}

#[test]
fn the_static_binary_runs_in_an_empty_chroot() {
    let root = scratch();
    copy(&project("testdata/demo"), root.path());
    copy(&binary(), &root.path().join("cuda-hdrfix"));
    isolated("chroot")
        .arg(root.path())
        .args(["/cuda-hdrfix", "apply"])
        .exits(0)
        .says("patched: cospi");
}

#[test]
fn the_image_is_reproducible() {
    let builder = Builder::new(&project("testdata/demo"));
    // An image's id is the checksum of its configuration, which holds that of each layer.
    let [first, second] = [0, 1].map(|_| {
        builder.build().exits(0).says("patched: cospi");
        text(&builder.folder.path().join("id"))
    });
    assert_eq!(first, second);
}

#[test]
#[ignore = "slow, so only under --full"]
fn the_image_from_a_checkout_compiles() {
    let builder = Builder::new(debian_with_cuda("12.8").path());
    // Stands in for Rust's own image, with the crates at hand and a quick profile.
    let (rust, home) = (scratch(), Path::new(env!("CARGO_HOME")));
    link_debian(rust.path());
    for part in ["bin", "lib", "share/doc/rust"] {
        let toolchain = format!("target/rust-{}.0/{part}", env!("CARGO_PKG_RUST_VERSION"));
        copy(
            &project(&toolchain),
            &rust.path().join("usr/local").join(part),
        );
    }
    for part in ["index", "cache"] {
        copy(
            &home.join("registry").join(part),
            &rust.path().join("root/.cargo/registry").join(part),
        );
    }
    let settings = "net.offline = true\nprofile.release = { opt-level = 0, lto = false, codegen-units = 16 }\n";
    write(&rust.path().join("root/.cargo/config.toml"), settings);
    builder.add_image("rust", rust.path());
    let mut build = builder.buildah("bud --isolation chroot --pull-never --build-arg BASE=base --build-arg RUST=rust --iidfile id");
    build.arg(project("")).exits(0).says("patched: cospi");
    let first = text(&builder.folder.path().join("id"));

    let container = builder
        .buildah("from --pull-never")
        .arg(first)
        .exits(0)
        .stdout;
    let steps = "test -z \"$(find / -xdev -name cuda-hdrfix -size +0)\" && /usr/local/cuda/bin/nvcc -c /k.cu";
    builder
        .buildah("run --isolation chroot")
        .args([container.trim(), "sh", "-c", steps])
        .exits(0);
}

#[test]
fn the_step_fails_without_a_toolkit_or_libc_headers() {
    for (only, words) in [
        ("usr/include", "found no CUDA toolkit"),
        ("usr/local", "found no C library headers"),
    ] {
        let root = scratch();
        copy(
            &project("testdata/demo").join(only),
            &root.path().join(only),
        );
        assert_ne!(
            Builder::new(root.path()).build().run().says(words).code,
            Some(0)
        );
    }
}
