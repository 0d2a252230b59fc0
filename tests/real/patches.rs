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
        .args([folder.path(), &binary()])
        .exits(0);
    let mut committed = snapshot(&project("patches"));
    committed
        .0
        .retain(|name, _| name.extension().is_some() || name.ends_with("clang"));
    assert_eq!(snapshot(folder.path()), committed);
}

#[test]
fn patch_and_git_apply_give_the_bytes_of_apply() {
    for (release, _) in releases().into_iter().filter(|(it, _)| *it < "13.2") {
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
    for (release, source) in releases().into_iter().filter(|(_, source)| *source != "-") {
        let is_lent = source.starts_with(|first: char| first.is_ascii_digit());
        let nvcc = if is_lent {
            source
        } else {
            release.rsplit_once('.').unwrap().0
        };
        let bench = Bench::new(nvcc);
        let version = if is_lent { source } else { release };
        bench
            .nvcc("2.36", "--version")
            .exits(0)
            .says(format!("V{version}"));
        for name in [H, HPP].into_iter().filter(|_| is_lent) {
            write(
                &bench.crt.join(name),
                text(
                    &cache("headers")
                        .join(release)
                        .join("include/crt")
                        .join(name),
                ),
            );
        }
        for glibc in GLIBCS.into_iter().filter(|_| release.starts_with("11.")) {
            host_compiler(
                &bench.host(glibc, "g++"),
                "/usr/bin/g++-11",
                &sysroot(glibc),
            );
        }
        assert_ne!(
            bench.nvcc("2.43", "-ptx k.cu").run().says("\"rsqrt\"").code,
            Some(0)
        );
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
        for glibc in sampled(["2.43", "2.41", "2.36"], 3) {
            bench.nvcc(glibc, "-c k.cu").exits(0);
        }
    }
}

#[test]
fn a_patch_for_an_older_glibc_is_not_called_enough() {
    let bench = Bench::new("12.8");
    bench.tool("2.41", "generate -o old.patch").exits(0);
    let ran = bench
        .tool("2.43", "apply --json --patch old.patch")
        .exits(2)
        .says("rsqrt, rsqrtf still clash");
    assert_eq!(ran.toolkit()["state"], "mismatched");
    assert_ne!(bench.nvcc("2.43", "-c k.cu").run().code, Some(0));
    bench.tool("2.41", "apply --patch old.patch").exits(0);
    bench
        .shell(ran.toolkit()["commands"][0].as_str().unwrap())
        .exits(0);
    bench.compiles_on_every_glibc();
}

#[test]
fn the_readmes_commands_mend_each_release() {
    let commands = crate::docs::commands("README.md", "cuda-hdrfix ");
    for release in sampled(["12.4", "12.0", "13.0", "12.8"], 4) {
        let bench = Bench::new(release);
        let (original, host) = (bench.headers(), bench.work.join("2.43"));
        let run =
            |commands: &str| bench.shell(&format!("PATH={}:$PATH; {commands}", host.display()));
        assert_ne!(run("nvcc -c k.cu").run().code, Some(0));
        run(&format!("set +e\n{}", commands.join("\n"))).exits(0);
        assert_eq!(
            run("nvcc -Wno-deprecated-gpu-targets -c k.cu")
                .exits(0)
                .output(),
            ""
        );
        run("cuda-hdrfix revert").exits(0);
        assert_eq!(bench.headers(), original);
    }
}

#[test]
fn a_programs_own_declaration_needs_noexcept_once_patched() {
    let bench = Bench::new("12.8");
    write(
        &bench.work.join("own.cu"),
        "extern \"C\" __device__ double rsqrt(double);\n",
    );
    bench.nvcc("2.36", "-c own.cu").exits(0);
    bench.tool("2.43", "apply").exits(0);
    assert_ne!(bench.nvcc("2.36", "-c own.cu").run().code, Some(0));
    edit(&bench.work.join("own.cu"), ");", ") noexcept;");
    bench.nvcc("2.36", "-c own.cu").exits(0);
}
