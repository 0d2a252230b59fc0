//! Advice that several rules give, fitted to the build system and the machine.

use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use super::Clues;
use super::situation::Builder;
use crate::model::{Advice, Install, Lineage, Machine, Release, Source};
use crate::text::quote;

pub const DOCTOR: &str = "cuda-hdrfix doctor";

/// Puts `folder` first in a variable that lists folders, and may be unset.
pub fn prepend(variable: &str, folder: &Path) -> String {
    format!(
        "export {variable}={}\"${{{variable}:+:${variable}}}\"",
        quote(folder)
    )
}

/// Leaves only `folders` in such a variable.
pub fn keep_only(variable: &str, folders: &[&PathBuf]) -> Option<String> {
    if folders.is_empty() {
        return Some(format!("unset {variable}"));
    }
    let list = std::env::join_paths(folders).ok()?;
    Some(format!("export {variable}={}", quote(list)))
}

/// What is appended beats the build's own flags.
pub fn append_flags(flags: &str) -> String {
    format!("export NVCC_APPEND_FLAGS=\"$NVCC_APPEND_FLAGS {flags}\"")
}

/// Makes `program` the host compiler of nvcc, and of CMake, which passes its own choice on.
pub fn host_compiler(advice: &str, program: &str) -> Vec<Advice> {
    vec![
        Advice::run(advice, append_flags(&format!("-ccbin {program}"))),
        Advice::run(
            "for CMake, in a clean build folder",
            format!("export CUDAHOSTCXX={program}"),
        ),
    ]
}

/// Runs `build` with one compiler for all its files. `program` is quoted already.
pub fn whole_build(program: &str, build: &str) -> String {
    format!("CXX={program} cuda-hdrfix exec -- {build}")
}

/// Has a CMake folder look for its CUDA compilers again. It keeps the user's options.
pub fn forget_compilers(folder: Option<&Path>) -> String {
    let folder = folder.map_or("BUILD_FOLDER".to_owned(), quote);
    let cached =
        "-U CMAKE_CUDA_COMPILER -U 'CUDAToolkit_*' -U 'CUDA_TOOLKIT_*' -U CUDA_NVCC_EXECUTABLE";
    format!("rm -rf {folder}/CMakeFiles/[0-9]* && cmake {cached} {folder}")
}

/// Has CMake and PyTorch build for that GPU alone. For sm_90a, it takes 90 and "a".
pub fn build_for(number: u32, suffix: &str) -> String {
    let (major, minor) = (number / 10, number % 10);
    format!("export CUDAARCHS={number}{suffix} TORCH_CUDA_ARCH_LIST={major}.{minor}{suffix}")
}

/// Has the builders take that toolkit. nvcc itself goes by PATH alone.
pub fn select(advice: &str, install: &Install, builders: &[Builder]) -> Advice {
    let (root, nvcc) = (install.toolkit.prefix(), install.toolkit.nvcc());
    let mut command = format!(
        "export PATH={}:\"$PATH\" CUDA_HOME={}",
        quote(root.join("bin")),
        quote(root)
    );
    let has = |wanted: &[Builder]| builders.iter().any(|builder| wanted.contains(builder));
    if has(&[Builder::CMake]) {
        command += &format!(" CUDACXX={} CUDAToolkit_ROOT={}", quote(nvcc), quote(root));
    }
    if has(&[Builder::Cargo, Builder::Meson, Builder::Make]) {
        command += &format!(" CUDA_PATH={}", quote(root));
    }
    let cache = match has(&[Builder::CMake, Builder::Meson]) {
        true => ", and configure in a clean folder",
        false => "",
    };
    let release = install.toolkit.release.map(|release| format!(" {release}"));
    Advice::run(
        format!(
            "{advice} the CUDA{} in {}{cache}",
            release.unwrap_or_default(),
            root.display()
        ),
        command,
    )
}

/// Of those that are installed with an nvcc.
pub fn newest_toolkit(machine: &Machine, releases: impl RangeBounds<Release>) -> Option<&Install> {
    let fits = |install: &&Install| {
        install.has_nvcc
            && install
                .toolkit
                .release
                .is_some_and(|release| releases.contains(&release))
    };
    let fitting = machine.installs.iter().filter(fits);
    fitting.max_by_key(|install| install.toolkit.release)
}

/// Selects an installed toolkit of those releases, or else says that one is needed.
pub fn another_toolkit(
    machine: &Machine,
    builders: &[Builder],
    releases: impl RangeBounds<Release>,
    wanted: &str,
) -> Advice {
    match newest_toolkit(machine, releases) {
        Some(install) => select("build with", install, builders),
        None => Advice::say(format!(
            "install {wanted}, put its bin folder first on PATH, and point CUDA_HOME at it"
        )),
    }
}

/// Any release after the build's own.
pub fn later_toolkit(clues: &Clues) -> Advice {
    let own = clues.install().and_then(|install| install.toolkit.release);
    let later = own.map_or(Release::new(u32::MAX, 0), |own| own.next_minor());
    another_toolkit(&clues.machine, &clues.builders(), later.., "a later CUDA")
}

/// One part of the toolkit, by its names in each kind of install.
pub struct Package {
    /// In conda-forge. NVIDIA's own repositories add the release to that.
    pub name: &'static str,
    /// Of the `cuda-toolkit` wheel. Empty if no wheel has it.
    pub extra: &'static str,
}

impl Package {
    pub fn install(&self, machine: &Machine, install: Option<&Install>) -> Vec<Advice> {
        let release = install.and_then(|install| install.toolkit.release);
        let conda = |prefix: String| {
            let pin = release
                .map(|release| format!(" cuda-version={release}"))
                .unwrap_or_default();
            format!(
                "{} install{prefix} -c conda-forge {}{pin}",
                machine.conda.unwrap_or("conda"),
                self.name
            )
        };
        let pip = Some(self.extra)
            .filter(|extra| !extra.is_empty())
            .map(|extra| {
                let release = release.map_or("X.Y".to_owned(), |release| release.to_string());
                format!(
                    "pip install {}",
                    quote(format!("cuda-toolkit[{extra}]=={release}.*"))
                )
            });
        let system = machine.distribution;
        let nvidia = || {
            let name = match system.lineage {
                Lineage::Debian | Lineage::Ubuntu => self.name.replace("-static", "-dev"),
                Lineage::Fedora | Lineage::RedHat | Lineage::Suse => self
                    .name
                    .replace("-static", "-dev")
                    .replace("-dev", "-devel"),
                _ => return None,
            };
            let release = release.map_or("X-Y".to_owned(), |release| {
                release.to_string().replace('.', "-")
            });
            // NVIDIA ships NVTX's headers with its library.
            let name = if name.starts_with("cuda-nvtx") {
                "cuda-nvtx"
            } else {
                &name
            };
            system.install(&format!("{name}-{release}"))
        };
        let command = match install.map(|install| (install.source, install.toolkit.prefix())) {
            Some((Source::Conda, prefix)) => Some(conda(format!(" -p {}", quote(prefix)))),
            Some((Source::Pixi, _)) => Some(format!("pixi add {}", self.name)),
            Some((Source::Pip, _)) => pip.clone(),
            Some((Source::Nvidia, _)) => nvidia(),
            Some((Source::Distribution, _)) => system.install_cuda(),
            _ => None,
        };
        if let Some(command) = command {
            return vec![Advice::run("install the package that has it", command)];
        }
        let ways = [
            (
                "if CUDA came from NVIDIA's repository, install it with",
                nvidia(),
            ),
            (
                "in a conda environment, install it with",
                Some(conda(String::new())),
            ),
            ("among pip's CUDA wheels, install it with", pip),
        ];
        let ways = ways
            .into_iter()
            .filter_map(|(advice, command)| Some(Advice::run(advice, command?)));
        ways.collect()
    }
}

/// `fix`, for the toolkit at `place` if the log names one. `options` each start with a space.
pub fn fix(place: Option<&Path>, options: &str) -> Advice {
    let place = place.filter(|place| place.is_absolute());
    let cuda = place
        .map(|place| format!(" --cuda {}", quote(place)))
        .unwrap_or_default();
    let command = format!("cuda-hdrfix fix{cuda}{options}");
    match place.map(Source::of) {
        Some(Source::Store) => Advice::run(
            "the store cannot be changed, so make a fixed twin of the toolkit",
            command + " --into ~/cuda-fixed",
        ),
        _ => Advice::run("make nvcc build, and prove it", command),
    }
}

pub fn load_no_other_release() -> Vec<Advice> {
    vec![
        Advice::run(
            "try without the folders that the environment adds, then put back those that hold no CUDA",
            "unset LD_LIBRARY_PATH",
        ),
        Advice::run("see which toolkits this machine mixes", DOCTOR),
    ]
}

/// PyTorch takes any toolkit of its own major release. Without `own`, the check was Apex's exact one.
pub fn match_pytorch(machine: &Machine, own: Option<Release>, wanted: Release) -> Vec<Advice> {
    let releases = match own.filter(|own| own.major != wanted.major) {
        Some(_) => Release::new(wanted.major, 0)..=Release::new(wanted.major, u32::MAX),
        None => wanted..=wanted,
    };
    let own = own.map_or("nvcc's CUDA".to_owned(), |own| {
        format!("CUDA {}", own.major)
    });
    vec![
        another_toolkit(
            machine,
            &[Builder::PyTorch],
            releases,
            &format!("CUDA {wanted}"),
        ),
        Advice::say(format!(
            "or install a PyTorch that is built for {own}; pip's --no-build-isolation keeps a build from fetching another"
        )),
    ]
}

pub fn put_first_on_path(root: &Path) -> Advice {
    Advice::run(
        "put that toolkit's nvcc first, as nvcc ignores CUDA_HOME, then build in a clean folder",
        format!("export PATH={}:\"$PATH\"", quote(root.join("bin"))),
    )
}
