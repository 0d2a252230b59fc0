//! How headers are replaced. Injected faults are in the real-toolchain suite.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::*;

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[test]
fn links_into_a_cache_are_replaced_not_followed() {
    let system = System::new();
    let cache = system.add_toolkit("cache").join("crt");
    let owner = if is_root() {
        NOBODY
    } else {
        cache.metadata().unwrap().uid()
    };
    for name in [H, HPP] {
        fs::remove_file(system.header(name)).unwrap();
        chown(cache.join(name), Some(owner), None).unwrap();
        fs::set_permissions(cache.join(name), fs::Permissions::from_mode(0o440)).unwrap();
    }
    fs::hard_link(cache.join(H), system.header(H)).unwrap();
    symlink(cache.join(HPP), system.header(HPP)).unwrap();
    let (before, linked) = (snapshot(&cache), system.headers());

    system.live("apply").exits(0);
    assert_eq!(snapshot(&cache), before);
    for name in [H, HPP] {
        let metadata = system.header(name).symlink_metadata().unwrap();
        assert_eq!(
            (metadata.mode(), metadata.uid(), metadata.nlink()),
            (0o100440, owner, 1)
        );
    }
    system.live("revert").exits(0);
    assert_eq!(system.headers(), linked);
}

#[test]
fn without_permission_sudo_and_exec_are_offered() {
    let system = System::new();
    let crt = system.include().join("crt");
    // Root may write anywhere, so it hands over to a user, who may not be able to reach the build folder.
    copy(&binary(), &system.path("cuda-hdrfix"));
    isolated("chmod")
        .args(["-R", "a+rX"])
        .arg(&system.root)
        .exits(0);
    let mut apply = system.live_with(&system.path("cuda-hdrfix"), "apply");
    if is_root() {
        apply.uid(NOBODY).gid(NOBODY);
    }
    let before = system.headers();
    fs::set_permissions(&crt, fs::Permissions::from_mode(0o555)).unwrap();
    let ran = apply.run();
    fs::set_permissions(&crt, fs::Permissions::from_mode(0o755)).unwrap();

    assert_eq!(ran.code, Some(2));
    let cuda = format!("--cuda {}", system.include().display());
    let program = match is_emulated() {
        true => binary().with_file_name("aarch64/cuda-hdrfix"),
        false => system.path("cuda-hdrfix"),
    };
    ran.says("Permission denied")
        .says(format!("sudo {} apply {cuda}", program.display()))
        .says(format!("cuda-hdrfix exec {cuda}"));
    assert_eq!(system.headers(), before);
}

#[test]
fn concurrent_runs_all_succeed() {
    let system = System::new();
    let original = system.headers();
    let verbs = ["apply", "revert", "apply --dry-run"]
        .into_iter()
        .cycle()
        .take(24);
    let children: Vec<_> = verbs
        .map(|verb| {
            system
                .tool(verb)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    system.tool("revert").exits(0);
    assert_eq!(system.headers(), original);
}

#[test]
fn only_a_run_that_may_write_clears_leftovers() {
    let system = System::new();
    let leftover = system.header(".cuda-hdrfix-Ab12Cd");
    write(&leftover, "half a header");
    system.tool("check").exits(1);
    system.tool("apply --dry-run").exits(0);
    assert!(leftover.exists());
    system.tool("revert").exits(0);
    assert!(!leftover.exists());
}

#[test]
fn revert_brings_back_each_link_whose_target_is_still_there() {
    use std::os::unix::ffi::OsStrExt;

    let system = System::new();
    let store = Path::new(std::ffi::OsStr::from_bytes(b"/my st*/%41\xe9"));
    let inside = system.root.join(store.strip_prefix("/").unwrap());
    write(&system.header("common.h"), format!("#include \"{H}\""));
    copy(&system.include().join("crt"), &inside);
    for name in [H, HPP, "common.h"] {
        std::fs::remove_file(system.header(name)).unwrap();
        symlink(store.join(name), system.header(name)).unwrap();
    }
    let (original, stored) = (snapshot(&system.root), snapshot(&inside));
    system.tool("apply").exits(0);
    assert!(!system.header("common.h").is_symlink() && snapshot(&inside) == stored);
    assert_eq!(
        system.tool("apply --json").exits(0).toolkit()["changed"],
        false
    );
    system.tool("revert").exits(0);
    assert_eq!(snapshot(&system.root), original);

    system.tool("apply").exits(0);
    std::fs::remove_dir_all(&inside).unwrap();
    system.tool("revert").exits(0);
    assert_eq!(snapshot(&system.include().join("crt")), stored);
}
