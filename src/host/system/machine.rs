//! Gathers what advice needs to know. It runs no program.

use crate::analysis::Files;
use crate::host::discover::TOOLKIT_VARIABLES;
use crate::host::{
    INCLUDE_VARIABLES, Root, clang, folder_lists, installed, nvcc, python, pytorch, variable,
    version,
};
use crate::model::{Distribution, Install, Machine, Source, Toolkit};

impl Machine {
    pub fn survey(root: &Root, toolkits: &[Toolkit]) -> Self {
        let on_path = |name: &str| which::which(name).ok().filter(|_| root.is_live);
        let gcc = on_path("gcc").unwrap_or_else(|| root.join("usr/bin/gcc"));

        Self {
            installs: toolkits
                .iter()
                .map(|toolkit| install(root, toolkit))
                .collect(),
            distribution: distribution(root),
            gcc: installed::gcc_version(root, &gcc),
            conda: conda(root),
            stranded_nvcc: on_path("nvcc").filter(|nvcc| nvcc::is_stranded(root, nvcc)),
            pytorch_without_cuda: pytorch::without_cuda(root),
            pytorch: pytorch::in_use(root)
                .filter(|_| root.is_live)
                .map(|it| it.release),
            uses_uv: root.is_live && python::is_uvs(root),
            include_variables: match root.is_live {
                true => folder_lists(&INCLUDE_VARIABLES),
                false => Vec::new(),
            },
            ..Self::default()
        }
    }
}

/// `conda`, or the program that stands in for it. Without any, it is the one that is a single file.
pub fn conda(root: &Root) -> &'static str {
    let is_there = |name: &&str| root.is_live && which::which(name).is_ok();
    let found = ["conda", "mamba"].into_iter().find(is_there);
    found.unwrap_or("micromamba")
}

pub fn distribution(root: &Root) -> Distribution {
    let release = ["etc/os-release", "usr/lib/os-release"]
        .into_iter()
        .find_map(|file| version::start_of(root, &root.join(file)));
    Distribution::new(&release.unwrap_or_default(), user() == 0)
}

/// Those that name a toolkit to a builder, and must change with it. CMake takes an nvcc beside the C++
/// compiler before that on PATH, unless `CUDACXX` is set. A clang there is the user's choice, and stays.
pub fn toolkit_variables(root: &Root) -> Vec<&'static str> {
    let has_rival = which::which("c++").is_ok_and(|cxx| cxx.with_file_name("nvcc").exists());
    let is_due = |name: &&str| variable(name).is_some() || *name == "CUDACXX" && has_rival;
    let of_nvcc = clang::in_variable().is_none().then_some("CUDACXX");
    let names = TOOLKIT_VARIABLES.into_iter().chain(of_nvcc);
    names.filter(|name| root.is_live && is_due(name)).collect()
}

/// The id of the user who will type the advice. Under sudo, that is not root.
pub fn user() -> u32 {
    let own = rustix::process::geteuid().as_raw();
    let before_sudo = || variable("SUDO_UID")?.to_str()?.parse().ok();
    before_sudo().filter(|_| own == 0).unwrap_or(own)
}

pub fn install(root: &Root, toolkit: &Toolkit) -> Install {
    let source = match Source::of(toolkit.prefix()) {
        _ if toolkit.site_packages().is_some() => Source::Pip,
        Source::Unknown if root.exists(&toolkit.prefix().join("conda-meta")) => Source::Conda,
        source => source,
    };
    Install {
        has_nvcc: root.resolve(&toolkit.nvcc()).is_ok() && toolkit.foreign_target().is_none(),
        toolkit: toolkit.clone(),
        is_here: true,
        source,
    }
}
