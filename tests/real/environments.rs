//! Conda and uv environments, system folders, and views made of links.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use crate::*;

/// `variable` is what activating the environment at `prefix` sets.
fn patches_only_this_environment(
    variable: &str,
    prefix: &Path,
    toolkit: &Path,
    package_cache: &Path,
) {
    let listing = || {
        isolated("find")
            .arg(package_cache)
            .args([
                "-name",
                "math_functions.h*",
                "-exec",
                "sha256sum",
                "{}",
                "+",
            ])
            .exits(0)
            .stdout
    };
    let header = ["include", "targets/x86_64-linux/include"]
        .map(|include| toolkit.join(include).join("crt").join(H))
        .into_iter()
        .find(|header| header.exists())
        .unwrap();
    let (cached, before) = (listing(), header.metadata().unwrap());
    assert!(cached.contains(H) && (header.is_symlink() || before.nlink() > 1));

    let found = tool("check --json --sysroot")
        .arg(sysroot("2.43"))
        .env(variable, prefix)
        .exits(1)
        .json();
    assert_eq!(
        found["toolkits"][0]["include_dir"],
        header.ancestors().nth(2).unwrap().to_str().unwrap()
    );
    tool("apply --cuda")
        .arg(toolkit.join("bin/nvcc"))
        .arg("--sysroot")
        .arg(sysroot("2.43"))
        .exits(0);
    let after = header.symlink_metadata().unwrap();
    assert_eq!(
        (after.mode(), after.uid(), after.nlink()),
        (before.mode(), before.uid(), 1)
    );
    assert!(text(&header).contains("cuda-hdrfix"));
    assert_eq!(listing(), cached);
}

#[test]
fn micromambas_cache_is_left_alone() {
    for mode in [None, Some("--always-softlink")] {
        let folder = scratch();
        let prefix = folder.path().join("environment");
        let mut create = Command::new("micromamba");
        create.args("create --quiet --yes --override-channels --channel conda-forge cuda-nvcc-impl=12.8.93 cuda-version=12.8".split(' '));
        create
            .args(mode)
            .arg("--root-prefix")
            .arg(cache("mamba"))
            .arg("--prefix")
            .arg(&prefix)
            .exits(0);
        patches_only_this_environment("CONDA_PREFIX", &prefix, &prefix, &cache("mamba/pkgs"));
    }
}

#[test]
fn uvs_cache_is_left_alone() {
    for mode in ["hardlink", "symlink"] {
        let folder = scratch();
        let prefix = folder.path().join("environment");
        let uv = |arguments: &str| {
            let mut command = Command::new(cache("python-tools/bin/uv"));
            command
                .args(arguments.split(' '))
                .env("UV_CACHE_DIR", cache("uv"))
                .env("VIRTUAL_ENV", &prefix)
                .current_dir(&folder)
                .exits(0)
        };
        uv("venv --no-python-downloads environment");
        uv(&format!(
            "pip install --no-deps --link-mode {mode} nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88"
        ));
        let toolkit = isolated("find")
            .arg(&prefix)
            .args(["-name", "cu13"])
            .exits(0)
            .stdout;
        patches_only_this_environment(
            "VIRTUAL_ENV",
            &prefix,
            Path::new(toolkit.trim()),
            &cache("uv"),
        );
    }
}

#[test]
fn an_activated_conda_environment_with_its_old_sysroot_is_no_alarm() {
    let root = scratch();
    link_debian(root.path());
    install_conda(root.path());
    install_tool(root.path());
    let on_path = "export CONDA_PREFIX=/conda PATH=/conda/bin:$PATH";
    inside(
        root.path(),
        &format!("{on_path}; cuda-hdrfix check --verify"),
    )
    .exits(1)
    .says("glibc 2.41")
    .says("not verified");
    let activated = format!(
        "{on_path} NVCC_PREPEND_FLAGS=' -ccbin=/conda/bin/x86_64-conda-linux-gnu-c++'; cuda-hdrfix check --verify"
    );
    inside(root.path(), &activated)
        .exits(0)
        .says("sysroot/usr/include (used by /conda/bin")
        .says("verified");
}

#[test]
fn a_system_include_folder_really_masks_the_clash_from_gxx_only() {
    let bench = Bench::new("12.8");
    let system = bench.work.join("system");
    link_tree(&sysroot("2.41"), &system);
    let include = bench.crt.parent().unwrap();
    link_tree(include, &system.join("usr/include"));
    std::fs::remove_dir_all(include).unwrap();
    add_host_compilers(&bench.work.join("debian"), &system);
    assert_eq!(
        tool("apply --json --root").arg(&system).exits(0).toolkit()["state"],
        "masked"
    );
    bench.nvcc("debian", "-c k.cu").exits(0);
    let failure = bench.nvcc_with("debian", "clang++", "-c k.cu").run();
    write(&bench.work.join("log"), failure.output());
    assert_eq!(
        bench
            .tool("2.41", "explain --json log")
            .exits(1)
            .finding_ids(),
        ["noexcept-mismatch"]
    );

    tool("apply --cuda /usr/include --root")
        .arg(&system)
        .exits(0);
    bench.nvcc_with("debian", "clang++", "-c k.cu").exits(0);
}

#[test]
fn an_nvcc_that_is_a_link_to_ccache_leads_to_its_toolkit() {
    let bench = Bench::new("12.8");
    let commands = "mkdir cached; ln -s /usr/bin/ccache cached/nvcc; export CCACHE_DIR=$PWD/store
        export PATH=$PWD/cached:$PATH NVCC_CCBIN=$PWD/2.43/g++
        if nvcc -c k.cu; then exit 9; fi
        cuda-hdrfix apply --cuda cached/nvcc; nvcc -c k.cu; cuda-hdrfix check --cuda nvcc";
    bench
        .shell(commands)
        .exits(0)
        .says("exception specification");
}

#[test]
fn a_view_made_of_links_is_patched_for_every_glibc() {
    let store = Bench::new("12.8");
    // g++ resolves a link only if that makes the path shorter.
    let view = store.work.join("a-view-with-a-longer-path-than-the-store");
    isolated("cp")
        .arg("-rs")
        .args([&store.cuda, &view])
        .exits(0);
    let original = store.headers();
    tool("apply --sysroot")
        .arg(sysroot("2.43"))
        .arg("--cuda")
        .arg(&view)
        .exits(0);
    for glibc in GLIBCS {
        for option in ["-DNONE", "-isystem=$0/targets/x86_64-linux/include"] {
            store
                .shell(&format!("$0/bin/nvcc -ccbin {glibc}/g++ {option} -c k.cu"))
                .arg(&view)
                .exits(0);
        }
    }
    tool("revert --cuda").arg(&view).exits(0);
    isolated("diff")
        .arg("-r")
        .args([&store.cuda, &view])
        .exits(0);
    assert_eq!(store.headers(), original);
}

#[test]
fn root_runs_no_discovered_program_that_another_user_can_replace() {
    let folder = scratch();
    let (project, witness) = (folder.path(), folder.path().join("was run"));
    let cuda = project.join(".venv/lib/python3.12/site-packages/nvidia/cu13");
    copy(&cache("headers/13.0.88/include"), &cuda.join("include"));
    for name in ["nvcc", "ptxas", "gcc"] {
        script(
            &cuda.join("bin").join(name),
            &format!("touch '{}'; exit 1", witness.display()),
        );
    }
    write(&cuda.join("bin/nvcc.profile"), "PATH += $(_HERE_):\n");
    let run = |arguments: &str| {
        let mut command = tool(arguments);
        command
            .current_dir(project)
            .env("PATH", format!("/usr/bin:{}/bin", cuda.display()));
        command.env("HOME", project).run()
    };
    let path = |path: &std::path::Path| path.display().to_string();
    for (open, close) in [
        (
            format!("chown {NOBODY} {}", path(project)),
            format!("chown 0 {}", path(project)),
        ),
        (
            format!("chmod o+w {}/bin", path(&cuda)),
            format!("chmod o-w {}/bin", path(&cuda)),
        ),
        (
            format!("setfacl -m u:{NOBODY}:rw {}/bin/nvcc.profile", path(&cuda)),
            format!("setfacl -b {}/bin/nvcc.profile", path(&cuda)),
        ),
    ] {
        isolated("sh").args(["-c", &open]).exits(0);
        for verb in ["fix", "fix --scan .", "check --verify", "doctor"] {
            assert_eq!(run(verb).says("will not run this as root").code, Some(2));
        }
        for verb in ["check", "env", "apply --dry-run"] {
            assert_eq!(run(verb).code, Some(0));
        }
        assert!(!witness.exists(), "{open}");
        run("check --verify --cuda .");
        std::fs::remove_file(&witness).unwrap();
        isolated("sh").args(["-c", &close]).exits(0);
    }
    std::os::unix::fs::symlink("itself", cuda.join("bin/itself")).unwrap();
    run("check --verify");
    assert!(witness.exists());
}

#[test]
fn a_scan_goes_past_a_folder_that_it_cannot_read() {
    use std::os::unix::process::CommandExt;
    let folder = scratch();
    copy(
        &cache("headers/12.8.93/include"),
        &folder.path().join("open/include"),
    );
    isolated("mkdir")
        .args(["-m", "700", "closed"])
        .current_dir(&folder)
        .exits(0);
    let mut scan = tool("check --scan .");
    scan.current_dir(&folder)
        .uid(NOBODY)
        .exits(0)
        .says("could not read 1 folder")
        .says("open/include");
}

#[test]
fn fix_in_a_project_mends_its_wheels_beside_a_sound_system_toolkit() {
    let root = debian_with_cuda("13.2");
    install_tool(root.path());
    link_tree(
        &cache("cuda/13.0.wheels"),
        &root.path().join("app/.venv/lib/python3.13/site-packages"),
    );
    write(&root.path().join("a.cu"), "int main() {}\n");
    let build = "cd /app; .venv/lib/*/site-packages/nvidia/cu13/bin/nvcc /a.cu";
    assert_ne!(inside(root.path(), build).run().code, Some(0));
    inside(root.path(), &format!("cd /app; cuda-hdrfix fix; {build}"))
        .exits(0)
        .says("2 toolkits");
}
