//! The files in `patches/`.

use std::path::PathBuf;
use std::process::Command;

use crate::*;

fn indexed_patch(release: &str) -> PathBuf {
    let index = text(&project("patches/README.md"));
    let lists_release = |row: &&str| {
        row.split('|')
            .nth(1)
            .is_some_and(|cell| cell.split(',').any(|listed| listed.trim() == release))
    };
    project("patches").join(
        index
            .lines()
            .find(lists_release)
            .unwrap()
            .split(['[', ']'])
            .nth(1)
            .unwrap(),
    )
}

#[test]
fn regenerating_changes_nothing() {
    let folder = scratch();
    Command::new(project("patches/regenerate"))
        .arg(folder.path())
        .exits(0);
    let mut committed = snapshot(&project("patches"));
    committed.0.retain(|name, _| name.extension().is_some());
    assert_eq!(snapshot(folder.path()), committed);
}

#[test]
fn patch_and_git_apply_give_the_bytes_of_apply() {
    for (release, _) in releases() {
        let (folder, patch) = (scratch(), indexed_patch(release));
        let include = folder.path().join("include");
        copy(&cache("headers").join(release).join("include"), &include);
        let ours = |arguments: &str| {
            let mut command = tool("--cuda . --sysroot");
            command
                .arg(sysroot("2.43"))
                .args(arguments.split(' '))
                .current_dir(&include);
            command
        };
        let original = snapshot(&include);
        ours("apply").exits(0);
        let patched = snapshot(&include);
        ours("revert --patch").arg(&patch).exits(0);

        let (mut gnu_patch, mut git) = (isolated("patch"), isolated("git"));
        gnu_patch.args(["-p1", "--fuzz=0", "-i"]);
        git.arg("apply")
            .env("GIT_CEILING_DIRECTORIES", folder.path());
        for mut command in [gnu_patch, git, ours("apply --patch")] {
            command.arg(&patch).current_dir(&include).exits(0);
            assert_eq!(snapshot(&include), patched, "{release}: {command:?}");
            ours("revert").exits(0);
            assert_eq!(snapshot(&include), original);
        }
    }
}

#[test]
fn each_patch_that_the_index_calls_proved_is() {
    for (release, _) in releases().into_iter().filter(|(_, has_nvcc)| *has_nvcc) {
        let bench = Bench::new(release.rsplit_once('.').unwrap().0);
        bench
            .nvcc("2.36", "--version")
            .exits(0)
            .says(format!("V{release}"));
        let other = indexed_patch(if release.starts_with("13") {
            "12.8.93"
        } else {
            "13.0.88"
        });
        bench
            .tool("2.43", "apply --patch")
            .arg(other)
            .exits(2)
            .says("another toolkit");
        bench
            .tool("2.43", "apply --patch")
            .arg(indexed_patch(release))
            .exits(0);
        bench.compiles_on_every_glibc();
    }
}
