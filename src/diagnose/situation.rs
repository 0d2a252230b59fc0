//! What a log shows besides its errors: the build system, and the toolkits that took part.

use std::path::PathBuf;

use super::{Clues, Pattern, paths};
use crate::model::{Install, Release, Source, Toolkit};

/// Any sign that a log is about CUDA.
pub const MENTIONS_CUDA: Pattern = r"cuda|CUDA|nvcc|nvlink|\.cuh?\b";
/// Any sign that nvcc was at work.
pub const MENTIONS_NVCC: Pattern =
    r"nvcc|NVCC|cicc|ptxas|cudafe|\.cu\b|Building CUDA|crt/common_functions\.h";

/// AMD's runtime has CUDA's messages, word for word.
const ON_AMD_GPU: Pattern = r"HIP error|hipError[A-Z]|hip[A-Z]\w+\(\) failed|Error \[HIP\]|ROCm error|ROCm devices|ROCm_Host";
/// Unlike a file that ends in `.cu`, which AMD's compiler takes too.
const NAMES_NVCC: Pattern = r"nvcc";

const IDENTIFIED: Pattern = r"CUDA compiler identification is NVIDIA ({release})";
/// In rising order, each with the first of its kind. Without a group, the search for one ends at its first match.
const ARCHITECTURES: [(Pattern, u32); 8] = [
    (r"(?:=compute|h=sm|h sm)_(?:[23]\d|5[02])", 50),
    (r"(?:=compute|h=sm|h sm)_53", 53),
    (r"(?:=compute|h=sm|h sm)_60", 60),
    (r"(?:=compute|h=sm|h sm)_6[12]", 61),
    (r"(?:=compute|h=sm|h sm)_7", 70),
    (r"(?:=compute|h=sm|h sm)_8", 80),
    (r"(?:=compute|h=sm|h sm)_9", 90),
    (r"(?:=compute|h=sm|h sm)_1\d\d", 100),
];
const NVCC_FOLDER: Pattern = r"HERE_*=(/{word})";
const NVCC_PATH: Pattern = r"(/bin/)nvcc\b";
/// nvcc finds its own headers from its own folder.
const OWN_HEADER: Pattern = r"(/bin/)\.\./+(?:targets/|include/)";
const SEARCHED_FOLDER: Pattern =
    r#"-(?:L|I|isystem[=\x20])['"]?(/[^\x20'"`]*(?:cuda|nvidia|targets)[^\x20'"`]*)"#;
const HEADER_PATH: Pattern = r"(/include/)(?:crt/host_runtime|cuda/std/__cccl|cccl/cuda)";
const CRT_HEADER: Pattern = r"(/crt/)(?:host_config|math_functions)\.h";
/// nvcc's option, its echo in `nvcc -v`, and the builders and tools that always imply it.
const NAMES_COMPILER: Pattern = concat!(
    r"-ccbin|--compiler-bindir|CMAKE_CUDA_HOST_COMPILER|_generated_\w+\.cu|cuda-hdrfix exec|cc-rs",
    r"|#\$ [^\x20]{0,200}(?:/[\w.+-]+|\+\+) -(?:D__CUDA_ARCH|std=)",
);
const PYTHON_ENVIRONMENT: Pattern = r"(/lib/python)[\d.]+/site-packages/";

/// The outermost first: pip may run CMake, which runs make.
const BUILDERS: [(Builder, Pattern); 8] = [
    (
        Builder::Cargo,
        r"cargo(?: build| install|::?rerun|::?rustc)|custom build command|build\.rs\b",
    ),
    (Builder::Bazel, r"bazel"),
    (
        Builder::PyTorch,
        r"cpp_extension\.py|torch/include|TORCH_EXTENSION_NAME|flashinfer",
    ),
    (
        Builder::Python,
        r"pip3? install|pip-(?:install|req-build|build-env)|setup\.py|building wheel|Traceback \(most",
    ),
    (Builder::CMake, r"CMake|cmake"),
    (Builder::Meson, r"meson|Meson"),
    (Builder::Ninja, r"ninja"),
    (Builder::Make, r"make(?:\[\d+\])?:"),
];

pub fn patterns() -> impl Iterator<Item = Pattern> {
    let own = [
        MENTIONS_CUDA,
        MENTIONS_NVCC,
        ON_AMD_GPU,
        NAMES_NVCC,
        IDENTIFIED,
        NVCC_FOLDER,
        NVCC_PATH,
        OWN_HEADER,
        SEARCHED_FOLDER,
        HEADER_PATH,
        CRT_HEADER,
        NAMES_COMPILER,
        PYTHON_ENVIRONMENT,
    ];
    own.into_iter()
        .chain(ARCHITECTURES.map(|(pattern, _)| pattern))
        .chain(BUILDERS.map(|(_, pattern)| pattern))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builder {
    Cargo,
    Bazel,
    PyTorch,
    Python,
    CMake,
    Meson,
    Ninja,
    Make,
}

impl Clues {
    /// What gcc says of nvcc's output has no word of nvcc, so the command that is watched counts too.
    pub fn shows_nvcc(&self) -> bool {
        self.watches_nvcc() || self.has(MENTIONS_NVCC)
    }

    /// HIP can also be built on top of CUDA.
    pub fn is_of_other_gpu(&self) -> bool {
        self.has(ON_AMD_GPU) && !self.watches_nvcc() && !self.has(NAMES_NVCC)
    }

    pub fn watches_nvcc(&self) -> bool {
        let command = self.machine.build.as_ref();
        command.is_some_and(|command| command.contains("nvcc"))
    }

    pub fn builders(&self) -> Vec<Builder> {
        let seen = BUILDERS.iter().filter(|(_, pattern)| self.has(pattern));
        seen.map(|(builder, _)| *builder).collect()
    }

    /// The build, to be typed again.
    pub fn build_command(&self) -> &str {
        let usual = match self.builders().first() {
            Some(Builder::Cargo) => "cargo build",
            Some(Builder::CMake) => "cmake --build BUILD_FOLDER",
            Some(Builder::Meson) => "meson compile -C BUILD_FOLDER",
            Some(Builder::Ninja) => "ninja",
            Some(Builder::Make) => "make",
            _ => "BUILD_COMMAND",
        };
        self.machine.build.as_deref().unwrap_or(usual)
    }

    pub fn names_compiler(&self) -> bool {
        self.has(NAMES_COMPILER)
    }

    /// The include folder whose `crt` the log's messages name.
    pub fn include_dir(&self) -> Option<PathBuf> {
        let mut folders = self
            .hits(CRT_HEADER)
            .iter()
            .map(|hit| paths::tidy(&hit.path_before));
        folders.find(|folder| folder.is_absolute())
    }

    /// The root of the toolkit whose nvcc the log shows.
    pub fn nvcc_root(&self) -> Option<PathBuf> {
        let stated = self.hits(NVCC_FOLDER).last();
        let stated = stated.and_then(|hit| Some(paths::tidy(hit.group(1)).parent()?.to_owned()));
        let run = self
            .hits(NVCC_PATH)
            .last()
            .map(|hit| paths::tidy(&hit.path_before));
        stated.or(run.filter(|root| root.is_absolute()))
    }

    /// The release of the build's nvcc, if CMake or the name of its folder tells it.
    pub fn release(&self) -> Option<Release> {
        if let Some(hit) = self.hits(IDENTIFIED).last() {
            return Release::parse(hit.group(1));
        }
        let of_header = || Some(paths::tidy(&self.hits(OWN_HEADER).last()?.path_before));
        let root = self.nvcc_root().or_else(of_header)?;
        let number = root.file_name()?.to_str()?.strip_prefix("cuda-")?;
        Release::parse(number).filter(|_| number.contains('.'))
    }

    /// Of those that the log's commands compile for.
    pub fn least_architecture(&self) -> Option<u32> {
        self.first_seen(&ARCHITECTURES)
    }

    /// Unless the log shows that its nvcc is of that release or a later one.
    pub fn may_be_before(&self, release: Release) -> bool {
        self.release().is_none_or(|own| own < release)
    }

    /// The same for the architectures that it compiles for.
    pub fn may_target_before(&self, architecture: u32) -> bool {
        self.least_architecture()
            .is_none_or(|least| least < architecture)
    }

    /// Whether the build's toolkit may be that release or a later one.
    pub fn may_be_at_least(&self, release: Release) -> bool {
        self.release().is_none_or(|own| own >= release)
    }

    pub fn first_seen<T: Copy>(&self, table: &[(Pattern, T)]) -> Option<T> {
        let seen = table.iter().find(|(pattern, _)| self.has(pattern));
        seen.map(|(_, value)| *value)
    }

    /// The roots of the toolkits whose headers and libraries it shows.
    pub fn other_roots(&self) -> impl Iterator<Item = PathBuf> {
        let headers = self
            .hits(HEADER_PATH)
            .iter()
            .map(|hit| format!("{}/include", hit.path_before));
        let searched = self
            .hits(SEARCHED_FOLDER)
            .iter()
            .map(|hit| hit.group(1).to_owned());
        headers
            .chain(searched)
            .filter_map(|path| paths::toolkit_root(&path))
    }

    /// The toolkit that the build used. Of one that is not on this machine, only the path is known.
    pub fn install(&self) -> Option<Install> {
        let installs = &self.machine.installs;
        let local = |root: &PathBuf| installs.iter().find(|install| install.is_at(root));
        let elsewhere = |root: PathBuf| Install {
            source: Source::of(&root),
            toolkit: Toolkit {
                include_dir: root.join("include"),
                ..Toolkit::default()
            },
            ..Install::default()
        };
        if let Some(root) = self.nvcc_root().or_else(|| self.other_roots().next()) {
            return Some(local(&root).cloned().unwrap_or_else(|| elsewhere(root)));
        }
        let environments = self
            .hits(PYTHON_ENVIRONMENT)
            .iter()
            .map(|hit| paths::tidy(&hit.path_before));
        let conda = environments
            .map(elsewhere)
            .find(|install| matches!(install.source, Source::Conda | Source::Pixi));
        let usual = installs
            .iter()
            .find(|install| install.has_nvcc)
            .or(installs.first());
        usual.cloned().or(conda)
    }
}
