//! The commands in the docs, run as they are written.

use std::collections::BTreeSet;

use crate::*;

/// The lines of the page's shell blocks that start so.
pub fn commands(page: &str, start: &str) -> Vec<String> {
    let text = text(&project(page));
    let blocks = text
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let found: Vec<String> = blocks
        .flat_map(str::lines)
        .filter(|line| line.starts_with(start))
        .map(str::to_owned)
        .collect();
    assert!(!found.is_empty(), "{page} has no command {start}");
    found
}

#[test]
fn each_command_of_the_patches_index_mends_the_toolkit() {
    for command in commands("patches/README.md", "") {
        let root = debian_with_cuda("12.8");
        install_tool(root.path());
        copy(
            "/usr/bin/patch".as_ref(),
            &root.path().join("usr/bin/patch"),
        );
        copy(&project("patches"), &root.path().join("patches"));
        // As in NVIDIA's own layout.
        let link = "ln -s targets/x86_64-linux/include /usr/local/cuda/include";
        let build = "/usr/local/cuda/bin/nvcc -ptx /k.cu";
        inside(
            root.path(),
            &format!("{link}; if {build}; then exit 1; fi; cd /patches; {command}; {build}"),
        )
        .exits(0);
    }
}

#[test]
fn the_commands_of_the_diagnosis_page_name_a_failure() {
    let bench = Bench::new("12.8");
    write(&bench.work.join("Makefile"), "k.ptx:\n\tnvcc -ptx k.cu\n");
    let host = bench.work.join("2.43");
    bench.shell_with(&host, "make >build.log 2>&1").exits(2);
    for command in commands("docs/diagnosis.md", "cuda-hdrfix ") {
        assert_ne!(
            bench
                .shell_with(&host, &command)
                .run()
                .says("noexcept-mismatch")
                .code,
            Some(0)
        );
    }
}

#[test]
fn the_readme_shows_what_fix_prints() {
    let readme = text(&project("README.md"));
    let (_, shown) = readme.split_once("$ cuda-hdrfix fix\n").unwrap();
    let root = debian_with_cuda("12.8");
    install_tool(root.path());
    let printed = inside(root.path(), "cuda-hdrfix fix 2>&1").exits(0).stdout;
    // The test builds run side by side, so either may end first.
    let lines =
        |text: &str| BTreeSet::from_iter(text.replace("[2/", "[1/").lines().map(String::from));
    assert_eq!(lines(&printed), lines(shown.split_once("```").unwrap().0));
}
