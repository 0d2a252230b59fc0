//! The packages that bring a compiler, a toolkit or a part of one to this machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::action::{Action, Step};
use crate::host::{Root, machine};
use crate::model::{
    Arch, Component, Distribution, Family, Install, Lineage, Machine, Release, Source, Supply,
};

pub struct NewCompiler {
    pub purpose: &'static str,
    pub install: Action,
    pub program: PathBuf,
    pub major: u32,
    /// `fix` and `exec` then find it by themselves.
    pub is_found: bool,
}

/// The newest up to `limit` that the distribution has, or else that release from conda-forge.
pub fn compiler(root: &Root, family: Family, limit: u32) -> NewCompiler {
    if let Some((major, package)) = machine::distribution(root).compiler_package(family, limit) {
        return NewCompiler {
            purpose: "install a supported compiler",
            install: Action::Install(package),
            program: family.program(major).into(),
            major,
            is_found: true,
        };
    }
    let folder = format!("~/{}-{limit}", family.name());
    let (package, program) = conda_compiler(family, Arch::NATIVE);
    NewCompiler {
        purpose: "get a supported compiler from conda-forge, which needs no root",
        install: environment(
            machine::conda(root),
            &folder,
            [format!("{package}={limit}")],
        ),
        program: Path::new(&folder).join("bin").join(program),
        major: limit,
        is_found: family == Family::Gcc,
    }
}

/// Its package, and its program.
pub fn conda_compiler(family: Family, arch: Arch) -> (String, String) {
    match family {
        Family::Gcc => (
            format!("gxx_{}", arch.conda_platform()),
            format!("{}-conda-linux-gnu-g++", arch.name()),
        ),
        Family::Clang => ("clangxx".to_owned(), "clang++".to_owned()),
    }
}

/// Makes a conda environment in `folder`.
pub fn environment(
    conda: &str,
    folder: &str,
    packages: impl IntoIterator<Item = String>,
) -> Action {
    let start = [conda, "create", "-y", "-p", folder, "-c", "conda-forge"];
    Action::program(start.map(String::from).into_iter().chain(packages))
}

/// All that nvcc needs. PyTorch brings the other libraries that its extensions include, but not always cuRAND.
pub fn compiler_wheels(machine: &Machine, release: Release) -> Action {
    let further = machine.pytorch.map_or("", |_| ",curand");
    let extras = format!("nvcc,crt,nvvm,cudart,cccl{further}");
    wheels(machine, &extras, &release.to_string())
}

/// NVIDIA's wheels for these parts, all of one release.
fn wheels(machine: &Machine, extras: &str, release: &str) -> Action {
    let wheel = format!("cuda-toolkit[{extras}]=={release}.*");
    let words = ["uv", "pip", "install", &wheel];
    Action::program(words.into_iter().skip(usize::from(!machine.uses_uv)))
}

/// The C++ compiler that goes with `program`, which nvcc could not run.
pub fn cxx(machine: &Machine, program: &str) -> Step {
    if program.contains("-conda") {
        let (package, _) = conda_compiler(Family::Gcc, Arch::NATIVE);
        return Step::new(
            "install conda's C++ compiler",
            [conda(machine, None, [package])],
        );
    }
    let system = machine.distribution;
    // Debian's `gcc` may be switched to any version, whose g++ is then not the default package.
    let switched = machine
        .gcc
        .filter(|_| matches!(system.lineage, Lineage::Debian | Lineage::Ubuntu));
    let named = program.rsplit('-').next().and_then(|it| it.parse().ok());
    let major = named.or(switched);
    match system
        .cxx_package(major)
        .filter(|_| !program.contains("clang"))
    {
        Some(package) => Step::new("install it", [Action::Install(package)]),
        None => Step::say(format!("install the C++ compiler that goes with {program}")),
    }
}

pub fn python_headers(system: Distribution) -> Step {
    let package = match system.lineage {
        Lineage::Debian | Lineage::Ubuntu => "python3-dev",
        Lineage::Fedora | Lineage::RedHat | Lineage::Suse => "python3-devel",
        _ => return Step::say("install the headers of the Python in use"),
    };
    Step::new(
        "for the system's Python, install them with",
        [Action::Install(package.to_owned())],
    )
}

pub fn conda(
    machine: &Machine,
    prefix: Option<&Path>,
    packages: impl IntoIterator<Item = String>,
) -> Action {
    let mut words = Vec::from([machine.conda, "install"].map(OsString::from));
    words.extend(
        prefix
            .into_iter()
            .flat_map(|prefix| ["-p".into(), prefix.into()]),
    );
    words.extend(["-c".into(), "conda-forge".into()]);
    words.extend(packages.into_iter().map(OsString::from));
    Action::Program(words)
}

/// From where that toolkit came, or else from each place where it may have.
pub fn component(machine: &Machine, install: Option<&Install>, component: &Component) -> Vec<Step> {
    let (package, extra) = match component.supply {
        Supply::Toolkit { package, extra } => (package, extra),
        Supply::Apart(source) => {
            let title = component.title;
            return vec![Step::say(format!(
                "{title} is no part of the toolkit: install it {source}"
            ))];
        }
    };
    let (release, system) = (
        install.and_then(|it| it.toolkit.release),
        machine.distribution,
    );
    let pinned = || {
        [package.to_owned()]
            .into_iter()
            .chain(release.map(|it| format!("cuda-version={it}")))
    };
    let number = release.map_or("X.Y".to_owned(), |release| release.to_string());
    let pip = (!extra.is_empty()).then(|| wheels(machine, extra, &number));
    let nvidia = of_nvidia(system, package, release).map(Action::Install);
    let own = install.and_then(|install| match install.source {
        Source::Conda => Some(conda(machine, Some(install.toolkit.prefix()), pinned())),
        Source::Pixi => Some(Action::program(["pixi", "add", package])),
        Source::Pip => pip.clone(),
        Source::Nvidia => nvidia.clone(),
        Source::Distribution => system
            .cuda_package()
            .map(|it| Action::Install(it.to_owned())),
        Source::Store | Source::Unknown => None,
    });
    let ways = match own {
        Some(_) => vec![("install the package that has it", own)],
        None => vec![
            (
                "if CUDA came from NVIDIA's repository, install it with",
                nvidia,
            ),
            (
                "in a conda environment, install it with",
                Some(conda(machine, None, pinned())),
            ),
            ("among pip's CUDA wheels, install it with", pip),
        ],
    };
    let steps = ways
        .into_iter()
        .filter_map(|(purpose, action)| Some(Step::new(purpose, [action?])));
    steps.collect()
}

/// What NVIDIA's repositories call conda-forge's `package`.
pub fn of_nvidia(system: Distribution, package: &str, release: Option<Release>) -> Option<String> {
    let is_from = |major, minor| release.is_none_or(|it| it >= Release::new(major, minor));
    let is_rpm = match system.lineage {
        Lineage::Debian | Lineage::Ubuntu => false,
        Lineage::Fedora | Lineage::RedHat | Lineage::Suse => true,
        _ => return None,
    };
    let name = match package {
        "cuda-nvtx-dev" => "cuda-nvtx",
        "cuda-cupti-dev" if is_rpm => "cuda-cupti",
        "cuda-cccl" if is_from(13, 3) => "cccl",
        "cuda-nvvm-impl" if is_from(13, 0) => "libnvvm",
        "libnvptxcompiler-dev" if is_from(13, 0) => "libnvptxcompiler",
        "cuda-nvvm-impl" if is_from(12, 2) => "cuda-nvvm",
        "cuda-nvvm-impl" | "libnvptxcompiler-dev" => "cuda-nvcc",
        _ => package,
    };
    let name = name
        .replace("-static", "-dev")
        .replace("-dev", if is_rpm { "-devel" } else { "-dev" });
    let number = release.map_or("X-Y".to_owned(), |it| format!("{}-{}", it.major, it.minor));
    Some(format!("{name}-{number}"))
}

/// Makes every part of the toolkit that release.
pub fn even_parts(machine: &Machine, install: &Install, release: Release) -> Step {
    if install.source != Source::Pip {
        return Step::say(format!(
            "reinstall the toolkit with every package at {release}"
        ));
    }
    // PyTorch has pinned the runtime to its own release.
    let release = machine
        .pytorch
        .filter(|it| it.major == release.major)
        .unwrap_or(release);
    let install = compiler_wheels(machine, release);
    Step::new(
        "pin the wheels to one release, since pip otherwise mixes them",
        [install],
    )
}

#[test]
fn nvidias_packages_have_the_names_of_their_release() {
    for (system, package, release, name) in [
        ("debian", "cuda-cccl", "13.2", "cuda-cccl-13-2"),
        ("debian", "cuda-cccl", "13.3", "cccl-13-3"),
        ("debian", "cuda-nvvm-impl", "13.0", "libnvvm-13-0"),
        (
            "fedora",
            "libnvptxcompiler-dev",
            "13.1",
            "libnvptxcompiler-13-1",
        ),
        ("fedora", "cuda-cupti-dev", "12.8", "cuda-cupti-12-8"),
        (
            "fedora",
            "cuda-cudart-static",
            "12.8",
            "cuda-cudart-devel-12-8",
        ),
    ] {
        let system = Distribution::new(&format!("ID={system}"), true);
        assert_eq!(
            of_nvidia(system, package, Release::parse(release)).unwrap(),
            name
        );
    }
}

#[test]
fn condas_compiler_is_for_this_architecture() {
    let (package, program) = conda_compiler(Family::Gcc, Arch::Aarch64);
    assert_eq!(
        [package, program],
        ["gxx_linux-aarch64", "aarch64-conda-linux-gnu-g++"]
    );
}
