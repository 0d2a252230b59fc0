//! The installed toolkits and sysroots, and throw-away copies of them.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

pub const NVCC: &str = "nvcc -Wno-deprecated-gpu-targets -w";
pub const GLIBCS: [&str; 3] = ["2.36", "2.41", "2.43"];

/// Calls all six functions on both sides, and the `float` overloads.
pub const KERNEL: &str = r#"
#include <cmath>
#include <cstdio>
__host__ __device__ double all(double x) {
    float f = x;
    return sinpi(x) + cospi(x) + rsqrt(x) + sinpif(f) + cospif(f) + rsqrtf(f) + sinpi(f) + rsqrt(f);
}
__global__ void kernel(double *x) { *x = all(*x); }
int main(int count, char **) { std::printf("%.4f\n", all(0.25 * count)); }
"#;

pub fn cache(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("REAL_CACHE").expect("run this suite with tests/real/run"))
        .join(path)
}

pub fn scratch() -> tempfile::TempDir {
    scratch_in(&cache("scratch"))
}

pub fn binary() -> PathBuf {
    cache("bin/cuda-hdrfix")
}

pub fn tool(arguments: &str) -> Command {
    let mut command = isolated(binary());
    command.args(arguments.split_whitespace());
    command
}

/// The one from the folder of sysroots, or else the public one.
pub fn sysroot(glibc: &str) -> PathBuf {
    let given = cache(&format!("sysroots/glibc-{glibc}"));
    if given.exists() {
        given
    } else {
        cache(&format!("sysroots/public-{glibc}"))
    }
}

/// All of `cases` under `--full`, and otherwise every `step`th, to keep CI short.
pub fn sampled<T>(cases: impl IntoIterator<Item = T>, step: usize) -> impl Iterator<Item = T> {
    let is_full = std::env::var_os("REAL_FULL").is_some();
    cases.into_iter().step_by(if is_full { 1 } else { step })
}

/// The release's file whose name has this ending; for x86-64, unless the ending says otherwise.
pub fn artifact(ending: &str) -> PathBuf {
    let is_wanted = |name: &str| {
        name.ends_with(ending)
            && ["aarch64", "arm64"]
                .iter()
                .all(|arm| name.contains(arm) == ending.contains(arm))
    };
    let files = std::fs::read_dir(project("target/dist/release"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|path| is_wanted(path.file_name().unwrap().to_str().unwrap()))
        .max()
        .unwrap()
}

/// The affected releases, each with where its nvcc comes from.
pub fn releases() -> Vec<(&'static str, &'static str)> {
    let rows = include_str!("releases")
        .lines()
        .filter(|line| !line.starts_with('#'));
    rows.map(|row| {
        (
            row.split(' ').next().unwrap(),
            row.rsplit(' ').next().unwrap(),
        )
    })
    .collect()
}

/// The release of each installed nvcc, such as `12.8`.
pub fn installed_toolkits() -> Vec<String> {
    let entries = std::fs::read_dir(cache("cuda")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut releases: Vec<String> = names
        .filter_map(|name| Some(name.strip_suffix(".done")?.to_owned()))
        .collect();
    releases.sort();
    assert!(releases.len() >= 8, "{releases:?}");
    releases
}

/// Hard links make it cheap, and are safe as long as nothing writes in place.
pub fn link_tree(from: &Path, to: &Path) {
    std::fs::create_dir_all(to.parent().unwrap()).unwrap();
    isolated("cp").arg("-alT").args([from, to]).exits(0);
}

/// Writes a script that runs `program` on the headers in `sysroot`. Those come without libraries,
/// so it links with Debian 13's glibc 2.41, and the program then loads that one.
pub fn host_compiler(path: &Path, program: &str, sysroot: &Path) {
    let (sysroot, debian) = (sysroot.display(), cache("systems/compiler"));
    let (debian, libraries) = (debian.display(), debian.join("usr/lib/x86_64-linux-gnu"));
    let libraries = libraries.display();
    script(path, &format!(
        "case \" $* \" in *' -c '* | *' -E '* | *' -M'* | ' -v ' | *' --version '* | *' -dump'* | *' -fsyntax-only '*)
            exec {program} --sysroot={sysroot} -idirafter {sysroot}/usr/include/x86_64-linux-gnu \"$@\"
        esac
        exec {program} --sysroot={debian} -idirafter {debian}/usr/include/x86_64-linux-gnu -B{libraries} -L{libraries} \"$@\" \\
            -Wl,-rpath,{libraries},--dynamic-linker={libraries}/ld-linux-x86-64.so.2"
    ));
}

/// CUDA before 12.8 needs the older clang.
pub fn add_host_compilers(folder: &Path, sysroot: &Path) {
    for (name, program) in [
        ("gcc", "/usr/bin/gcc"),
        ("g++", "/usr/bin/g++"),
        ("clang++", "clang++-19 --gcc-toolchain=/usr"),
        ("clang++-14", "clang++-14 --gcc-toolchain=/usr"),
    ] {
        host_compiler(&folder.join(name), program, sysroot);
    }
}

/// A copy of one toolkit, beside a folder to build in.
pub struct Bench {
    pub release: String,
    pub cuda: PathBuf,
    pub crt: PathBuf,
    pub work: PathBuf,
    _folder: tempfile::TempDir,
}

impl Bench {
    pub fn new(release: &str) -> Self {
        let folder = scratch();
        let (cuda, work) = (folder.path().join("cuda"), folder.path().join("work"));
        let family = if release.starts_with("11") {
            "cuda-11"
        } else {
            "cuda"
        };
        link_tree(&cache(family).join(release).canonicalize().unwrap(), &cuda);
        write(&work.join("k.cu"), KERNEL);
        for glibc in GLIBCS {
            add_host_compilers(&work.join(glibc), &sysroot(glibc));
        }
        let include = ["targets/x86_64-linux/include", "include"]
            .map(|include| cuda.join(include))
            .into_iter()
            .find(|include| include.exists());
        Self {
            release: release.to_owned(),
            crt: include.unwrap().join("crt"),
            cuda,
            work,
            _folder: folder,
        }
    }

    /// `compiler` is one of those from `add_host_compilers`.
    pub fn host(&self, glibc: &str, compiler: &str) -> PathBuf {
        self.work.join(glibc).join(compiler)
    }

    pub fn tool(&self, glibc: &str, arguments: &str) -> Command {
        let mut command = tool("--cuda");
        command.arg(&self.cuda).arg("--sysroot").arg(sysroot(glibc));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.work);
        command
    }

    pub fn nvcc_with(&self, glibc: &str, compiler: &str, arguments: &str) -> Command {
        let mut command = isolated(self.cuda.join("bin/nvcc"));
        command
            .arg("-ccbin")
            .arg(self.host(glibc, compiler))
            .arg("-Wno-deprecated-gpu-targets");
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.work);
        command
    }

    /// A folder whose `gcc` and `g++` are that release of gcc, on that glibc.
    pub fn gcc(&self, major: u32, glibc: &str) -> PathBuf {
        let folder = self.work.join(format!("gcc-{major}-on-{glibc}"));
        for name in ["gcc", "g++"] {
            let program = cache(&format!("gcc/{major}/bin/x86_64-conda-linux-gnu-{name}"));
            host_compiler(
                &folder.join(name),
                &format!("{} -static-libstdc++", program.display()),
                &sysroot(glibc),
            );
        }
        folder
    }

    /// The same for `gcc 15` or `clang 23`. A clang has Debian 13's libstdc++, and links as C++ by any name.
    pub fn compiler(&self, name: &str, glibc: &str) -> PathBuf {
        let (family, major) = name.split_once(' ').unwrap();
        let clang = match (family, major) {
            ("gcc", "12") => return self.work.join(glibc),
            ("gcc", _) => return self.gcc(major.parse().unwrap(), glibc),
            (_, "19") => "/usr/bin/clang++-19".into(),
            _ => cache(&format!("clang/{major}/bin/clang++")),
        };
        let (folder, toolchain) = (
            self.work.join(format!("clang-{major}-on-{glibc}")),
            cache("systems/compiler/usr"),
        );
        let options =
            "--no-default-config --target=x86_64-linux-gnu -Wno-unused-command-line-argument";
        for name in ["gcc", "g++"] {
            let program = format!(
                "{} {options} --gcc-toolchain={}",
                clang.display(),
                toolchain.display()
            );
            host_compiler(&folder.join(name), &program, &sysroot(glibc));
        }
        folder
    }

    /// The newest gcc that this toolkit supports.
    pub fn gcc_limit(&self) -> u32 {
        let header = text(&self.crt.join("host_config.h"));
        header.split_once("gcc versions later than ").unwrap().1[..2]
            .parse()
            .unwrap()
    }

    /// A shell in which `compilers` come before this machine's own.
    pub fn shell_with(&self, compilers: &Path, commands: &str) -> Command {
        self.shell(&format!("PATH={}:$PATH; {commands}", compilers.display()))
    }

    pub fn nvcc(&self, glibc: &str, arguments: &str) -> Command {
        self.nvcc_with(glibc, "g++", arguments)
    }

    #[track_caller]
    pub fn compiles_on_every_glibc(&self) {
        for glibc in GLIBCS {
            self.nvcc(glibc, "-c k.cu").exits(0);
        }
    }

    /// A shell in the work folder, with this toolkit and the tool on PATH.
    pub fn shell(&self, commands: &str) -> Command {
        let mut command = isolated("bash");
        let path = format!(
            "{}/bin:{}:/usr/bin:/bin",
            self.cuda.display(),
            cache("bin").display()
        );
        command
            .args(["-ec", commands])
            .env("PATH", path)
            .current_dir(&self.work);
        command
    }

    pub fn headers(&self) -> Snapshot {
        snapshot(&self.crt)
    }
}

/// Runs `commands` in the system at `root`. rpm needs it to be a mount point, and nvcc needs /proc.
pub fn inside(root: &Path, commands: &str) -> Command {
    let enter = r#"mount --bind "$0" "$0" && mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" sh -ec "$1""#;
    let mut command = isolated("unshare");
    command
        .args(["--mount", "sh", "-c", enter])
        .arg(root)
        .arg(commands);
    command
}

/// Debian 13 with its compilers. /var is a real copy: through hard links, apt and dpkg would
/// share their locks with those of other tests.
pub fn link_debian(root: &Path) {
    let (debian, state) = (cache("systems/compiler"), root.join("var"));
    link_tree(&debian, root);
    std::fs::remove_dir_all(&state).unwrap();
    isolated("cp")
        .arg("-aT")
        .args([debian.join("var"), state])
        .exits(0);
}

/// Debian 13, with g++ 14 and glibc 2.41, and that release unpatched in /usr/local/cuda.
pub fn debian_with_cuda(release: &str) -> tempfile::TempDir {
    let root = scratch();
    link_debian(root.path());
    link_tree(
        &cache("cuda").join(release).canonicalize().unwrap(),
        &root.path().join("usr/local/cuda"),
    );
    write(&root.path().join("k.cu"), KERNEL);
    root
}

/// Debian 13 with its package of nvcc 12.4. The package with the headers is nearly 1 GB, so the
/// same release's from conda-forge are put in its places.
pub fn debian_with_its_own_cuda() -> tempfile::TempDir {
    let root = scratch();
    link_debian(root.path());
    for part in ["etc", "usr"] {
        link_tree(&cache("debian-nvcc").join(part), &root.path().join(part));
    }
    let target = cache("cuda/12.4/targets/x86_64-linux");
    link_tree(&target.join("include"), &root.path().join("usr/include"));
    link_tree(
        &target.join("lib"),
        &root.path().join("usr/lib/x86_64-linux-gnu"),
    );
    write(&root.path().join("k.cu"), KERNEL);
    install_tool(root.path());
    root
}

pub fn install_tool(root: &Path) {
    copy(&binary(), &root.join("usr/bin/cuda-hdrfix"));
}

/// Adds an environment in /conda, with CUDA 12.8 and a g++ 12 that has its own old sysroot.
pub fn install_conda(root: &Path) {
    link_tree(&cache("conda-compiler"), &root.join("conda"));
}

/// Puts gcc 16 in the place of that Debian's compilers.
pub fn only_gcc_16(root: &Path) {
    link_tree(&cache("gcc/16"), &root.join("opt/gcc"));
    inside(root, "rm -f /usr/bin/*gcc /usr/bin/*gcc-1? /usr/bin/*g++*").exits(0);
    let system = "--sysroot=/ -idirafter /usr/include/x86_64-linux-gnu -B/usr/lib/x86_64-linux-gnu";
    for driver in ["gcc", "g++"] {
        let program = format!("/opt/gcc/bin/x86_64-conda-linux-gnu-{driver}");
        script(
            &root.join("usr/bin").join(driver),
            &format!("exec {program} {system} \"$@\""),
        );
        let long_name = root.join(format!("usr/bin/x86_64-linux-gnu-{driver}"));
        std::os::unix::fs::symlink(driver, long_name).unwrap();
    }
}
