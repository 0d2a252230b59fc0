//! The files that `packaging/release` makes, and the recipes that build from source.

use std::path::Path;
use std::process::Command;

use crate::*;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SPEC: &str = "packaging/rpm/cuda-hdrfix.spec";

/// With this process's environment, since cargo may need its proxies, and a profile that is quick.
fn building(folder: &Path, commands: &str) -> Command {
    let mut command = Command::new("bash");
    command
        .args(["-ec", commands])
        .arg(project(""))
        .arg(artifact(".crate"))
        .current_dir(folder);
    command.envs([
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_RELEASE_LTO", "false"),
    ]);
    command.env("CARGO_TARGET_DIR", cache("recipes"));
    command
}

#[test]
fn each_file_is_listed_and_holds_its_machines_binary_and_the_licences() {
    let listed = isolated("sha256sum")
        .args(["-c", "SHA256SUMS"])
        .current_dir(project("target/dist/release"))
        .exits(0);
    assert_eq!(listed.stdout.lines().count(), 11);
    for (machine, debians, binary) in [
        ("x86_64", "amd64", binary()),
        ("aarch64", "arm64", cache("aarch64/cuda-hdrfix")),
    ] {
        let has_path = |path: &str| {
            memchr::memmem::find(&std::fs::read(&binary).unwrap(), path.as_bytes()).is_some()
        };
        assert!(!has_path(env!("CARGO_HOME")) && !has_path(env!("CARGO_MANIFEST_DIR")));
        let endings = [".whl", ".rpm", ".pkg.tar.zst", "-linux.tar.gz"]
            .map(|ending| format!("{machine}{ending}"));
        for file in endings
            .iter()
            .chain([&format!("{debians}.deb")])
            .map(|ending| artifact(ending))
        {
            let folder = scratch();
            let unpack = "case $0 in *.deb) dpkg-deb -x \"$0\" . ;; *) bsdtar -xf \"$0\" ;; esac";
            isolated("sh")
                .args(["-c", unpack])
                .arg(&file)
                .current_dir(&folder)
                .exits(0);
            let files = snapshot(folder.path()).0;
            let named = |name: &str| {
                files
                    .iter()
                    .filter(|(path, _)| path.ends_with(name))
                    .map(|(_, bytes)| bytes)
                    .max_by_key(|bytes| bytes.len())
                    .unwrap()
            };
            assert!(
                *named("cuda-hdrfix") == std::fs::read(&binary).unwrap(),
                "{}",
                file.display()
            );
            for (name, words) in [
                ("LICENSE-CRATES", "tree-sitter-cpp\n\nThe MIT License"),
                ("LICENSE-RUST.html", "Standard Library"),
                ("LICENSE-GLIBC", "GNU LESSER GENERAL PUBLIC LICENSE"),
                ("LICENSE-LIBGCC", "RUNTIME LIBRARY EXCEPTION"),
            ] {
                assert!(
                    String::from_utf8_lossy(named(name)).contains(words),
                    "{name} in {}",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn the_recipes_state_this_version_and_every_crates_licence() {
    let spdx = text(&project("packaging/licences/spdx"));
    for recipe in [
        "packaging/pacman/PKGBUILD",
        SPEC,
        "packaging/conda/recipe.yaml",
    ] {
        let recipe = text(&project(recipe));
        assert!(
            recipe.contains(spdx.trim()) && recipe.contains(VERSION),
            "{recipe}"
        );
    }
    let stated: Vec<&str> = spdx.trim().split(" AND ").collect();
    let crates = text(&cache("bin/licences/LICENSE-CRATES"));
    let terms = crates
        .lines()
        .filter_map(|line| line.strip_prefix("======== ")?.split_once(": "));
    assert!(terms.clone().count() > 30);
    for (name, terms) in terms {
        let terms = terms.split(" http").next().unwrap().trim();
        // Cargo once wrote a choice with a slash.
        let terms = terms.replace('/', " OR ");
        assert!(
            !terms.contains(" AND ") && terms.split(" OR ").any(|choice| stated.contains(&choice)),
            "{name}: {terms}"
        );
    }
}

#[test]
#[ignore = "slow, so only under --full"]
fn another_checkout_gives_the_same_bytes() {
    let folder = scratch();
    let again = "git clone -q \"$0\" other; other/packaging/release";
    Command::new("sh")
        .args(["-ec", again])
        .arg(project(""))
        .current_dir(&folder)
        .exits(0);
    let sums = |checkout: &Path| text(&checkout.join("target/dist/release/SHA256SUMS"));
    assert_eq!(sums(&folder.path().join("other")), sums(&project("")));
}

#[test]
#[ignore = "slow, so only under --full"]
fn the_spec_and_the_pkgbuild_build_from_the_crate() {
    let rpm = format!(
        "mkdir SOURCES; cp \"$1\" SOURCES
        rpmbuild -bb --nodeps --define \"_topdir $PWD\" --define \"_dbpath $PWD/database\" \"$0/{SPEC}\"; bsdtar -xf RPMS/*/*.rpm"
    );
    // makepkg refuses root, so it gets a user namespace in which root has another number.
    let pacman = "cp \"$1\" \"$0\"/packaging/pacman/* .
        PKGEXT=.pkg.tar unshare --map-user=1000 --map-group=1000 makepkg --nodeps; bsdtar -xf *.pkg.tar";
    for commands in [&rpm, pacman] {
        let folder = scratch();
        building(folder.path(), commands).exits(0);
        assert!(
            folder
                .path()
                .join("usr/share/licenses/cuda-hdrfix/LICENSE-CRATES")
                .exists()
        );
        super::installing::does_the_main_job(&folder.path().join("usr/bin/cuda-hdrfix"));
    }
}

#[test]
#[ignore = "slow, so only under --full"]
fn the_conda_recipe_builds() {
    let folder = scratch();
    let commands = "micromamba create -qy -p ./builder --override-channels -c conda-forge rattler-build
        tar -xf \"$1\"
        builder/bin/rattler-build build --recipe cuda-hdrfix-*/packaging/conda --output-dir out -c conda-forge
        bsdtar -xOf out/linux-64/*.conda 'pkg-*' | bsdtar -x";
    building(folder.path(), commands)
        .env("MAMBA_ROOT_PREFIX", cache("mamba"))
        .exits(0);
    super::installing::does_the_main_job(&folder.path().join("bin/cuda-hdrfix"));
}
