//! The packages that bring a compiler, a toolkit or a part of one to this machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::action::{Action, Step};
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
pub fn compiler(system: Distribution, family: Family, limit: u32) -> NewCompiler {
    if let Some((major, package)) = system.compiler_package(family, limit) {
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
    let package = format!("{package}={limit}");
    NewCompiler {
        purpose: "get a supported compiler from conda-forge",
        install: Action::program([
            "micromamba",
            "create",
            "-y",
            "-p",
            &folder,
            "-c",
            "conda-forge",
            &package,
        ]),
        program: Path::new(&folder).join("bin").join(program),
        major: limit,
        is_found: false,
    }
}

/// Its package, and its program.
fn conda_compiler(family: Family, arch: Arch) -> (String, String) {
    match family {
        Family::Gcc => (
            format!("gxx_{}", arch.conda_platform()),
            format!("{}-conda-linux-gnu-g++", arch.name()),
        ),
        Family::Clang => ("clangxx".to_owned(), "clang++".to_owned()),
    }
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

fn conda(
    machine: &Machine,
    prefix: Option<&Path>,
    packages: impl IntoIterator<Item = String>,
) -> Action {
    let mut words = Vec::from([machine.conda.unwrap_or("conda"), "install"].map(OsString::from));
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
    let wheel = format!("cuda-toolkit[{extra}]=={number}.*");
    let pip = (!extra.is_empty()).then(|| Action::program(["pip", "install", &wheel]));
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
fn of_nvidia(system: Distribution, package: &str, release: Option<Release>) -> Option<String> {
    let name = match package {
        "cuda-nvtx-dev" => "cuda-nvtx".to_owned(),
        _ => package.replace("-static", "-dev"),
    };
    let name = match system.lineage {
        Lineage::Debian | Lineage::Ubuntu => name,
        Lineage::Fedora | Lineage::RedHat | Lineage::Suse => name.replace("-dev", "-devel"),
        _ => return None,
    };
    let number = release.map_or("X-Y".to_owned(), |it| format!("{}-{}", it.major, it.minor));
    Some(format!("{name}-{number}"))
}

/// For a machine that has no toolkit at all.
pub fn any_toolkit(machine: &Machine) -> Vec<Step> {
    let package = machine.distribution.cuda_package();
    let own = package.map(|it| {
        Step::new(
            "install the distribution's toolkit",
            [Action::Install(it.to_owned())],
        )
    });
    let others = [
        Step::new(
            "in a conda environment, install nvcc with",
            [conda(machine, None, ["cuda-nvcc".to_owned()])],
        ),
        Step::say(
            "no toolkit with an nvcc was found here, and neither the driver nor PyTorch has one. If you have one elsewhere, put its bin folder on PATH",
        ),
    ];
    own.into_iter().chain(others).collect()
}

/// Makes every part of the toolkit that release.
pub fn even_parts(install: &Install, release: Release) -> Step {
    if install.source != Source::Pip {
        return Step::say(format!(
            "reinstall the toolkit with every package at {release}"
        ));
    }
    let wheels = [
        "nvidia-cuda-nvcc",
        "nvidia-cuda-crt",
        "nvidia-nvvm",
        "nvidia-cuda-runtime",
    ];
    let pinned = wheels.map(|wheel| format!("{wheel}=={release}.*"));
    let words = ["pip".to_owned(), "install".to_owned()]
        .into_iter()
        .chain(pinned);
    Step::new(
        "pip mixes releases unless each wheel is pinned",
        [Action::program(words)],
    )
}

#[test]
fn condas_compiler_is_for_this_architecture() {
    let (package, program) = conda_compiler(Family::Gcc, Arch::Aarch64);
    assert_eq!(
        [package, program],
        ["gxx_linux-aarch64", "aarch64-conda-linux-gnu-g++"]
    );
}
