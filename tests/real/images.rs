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
            &artifact("/cuda-hdrfix"),
            &builder.folder.path().join("context/cuda-hdrfix"),
        );
        let container = builder.buildah("from scratch").exits(0).stdout;
        builder
            .buildah("add")
            .arg(container.trim())
            .arg(root)
            .arg("/")
            .exits(0);
        builder
            .buildah("commit --rm")
            .args([container.trim(), "base"])
            .exits(0);
        builder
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
    copy(&artifact("/cuda-hdrfix"), &root.path().join("cuda-hdrfix"));
    isolated("chroot")
        .arg(root.path())
        .args(["/cuda-hdrfix", "apply"])
        .exits(0)
        .says("patched: cospi");
}

#[test]
fn the_image_is_reproducible_and_compiles() {
    let root = debian_with_cuda("12.8");
    let builder = Builder::new(root.path());
    // An image's id is the checksum of its configuration, which holds that of each layer.
    let [first, second] = [0, 1].map(|_| {
        builder.build().exits(0).says("patched: cospi");
        text(&builder.folder.path().join("id"))
    });
    assert_eq!(first, second);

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
