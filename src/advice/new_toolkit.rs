//! The steps to a toolkit that is not yet installed.

use super::Fitting;
use super::action::{Action, Step, Verb};
use super::packages;
use crate::host::{installed, probes, pytorch};
use crate::model::{Arch, Family, Lineage, Release};

/// CUDA 13 dropped those before it: Maxwell, Pascal and Volta.
const TURING: Release = Release::new(7, 5);
const LAST_FOR_EARLY_GPUS: Release = Release::new(12, 9);
/// The newest gcc that each release takes, for a toolkit whose own header is not here to tell.
const GCC_LIMITS: [(Release, u32); 5] = [
    (Release::new(13, 5), 16),
    (Release::new(13, 0), 15),
    (Release::new(12, 8), 14),
    (Release::new(12, 4), 13),
    (Release::new(12, 0), 12),
];
/// PyTorch's own headers include those of the first three.
const LIBRARIES: [&str; 4] = [
    "libcublas-dev",
    "libcusparse-dev",
    "libcusolver-dev",
    "libcurand-dev",
];

impl Fitting<'_> {
    pub(super) fn has_early_gpu(&self) -> bool {
        probes::gpu(self.root()).is_some_and(|capability| capability < TURING)
    }

    /// For a machine that has no toolkit, and no PyTorch.
    pub(super) fn to_a_first_toolkit(&self) -> Vec<Step> {
        let (system, is_early) = (self.machine.distribution, self.has_early_gpu());
        let purpose = match system.lineage == Lineage::Debian && !probes::has_non_free(self.root())
        {
            true => "add non-free to apt's sources, and install the distribution's toolkit",
            false => "install the distribution's toolkit",
        };
        let own = system
            .cuda_package()
            .filter(|_| !is_early || system.has_cuda_12());
        let own = own.map(|package| Step::new(purpose, [Action::Install(package.to_owned())]));
        let pin = is_early.then(|| format!("cuda-version={LAST_FOR_EARLY_GPUS}"));
        let conda = packages::conda(
            self.machine,
            None,
            ["cuda-nvcc".to_owned()].into_iter().chain(pin),
        );
        let others = [
            Step::new("in a conda environment, install nvcc with", [conda]),
            Step::say("if you have a toolkit elsewhere, put its bin folder on PATH"),
        ];
        own.into_iter().chain(others).collect()
    }

    /// PyTorch's own release, with a gcc that it takes. The wheels have an nvcc only from CUDA 13 on.
    pub(super) fn to_a_toolkit_for_pytorch(&self, release: Release) -> Vec<Step> {
        let purpose = format!("install CUDA {release}, which PyTorch is built for");
        let gcc = self.gcc_to_install(release);
        let actions = match release.major {
            ..12 => return vec![Step::say(format!("{purpose}, and point CUDA_HOME at it"))],
            12 => {
                let own = [
                    format!("cuda-version={release}"),
                    "cuda-nvcc-impl".to_owned(),
                ];
                let (compiler, _) = packages::conda_compiler(Family::Gcc, Arch::NATIVE);
                let gcc = gcc.map(|major| format!("{compiler}={major}"));
                let all = own
                    .into_iter()
                    .chain(LIBRARIES.map(String::from))
                    .chain(gcc);
                vec![packages::environment(
                    self.machine.conda,
                    &format!("~/cuda-{release}"),
                    all,
                )]
            }
            _ => {
                let wheels = packages::compiler_wheels(self.machine, release);
                let gcc =
                    gcc.map(|major| packages::compiler(self.root(), Family::Gcc, major).install);
                [wheels].into_iter().chain(gcc).collect()
            }
        };
        let nvidias = packages::of_nvidia(self.machine.distribution, "cuda-toolkit", Some(release));
        let nvidias = nvidias.filter(|_| release.major == 12).map(|package| {
            let purpose = "or, with NVIDIA's repository, install its package that has no driver";
            Step::new(purpose, [Action::Install(package)])
        });
        let build = Step::new(
            "then build the extension",
            [Action::run(Verb::Exec, Vec::new())],
        );
        [Step::new(purpose, actions)]
            .into_iter()
            .chain(nvidias)
            .chain([build])
            .collect()
    }

    /// The newest that both that release and PyTorch take, unless one that the release takes is here.
    fn gcc_to_install(&self, release: Release) -> Option<u32> {
        let root = self.root();
        let (_, limit) = GCC_LIMITS
            .into_iter()
            .find(|(first, _)| release >= *first)?;
        let named = installed::all(root, Family::Gcc).map(|(major, _)| major);
        let condas = installed::condas(root).into_iter().map(|(major, _)| major);
        let mut here = probes::gcc(root).into_iter().chain(named).chain(condas);
        let wanted = limit.min(pytorch::gcc_limit(root, release).unwrap_or(limit));
        here.all(|major| major > limit).then_some(wanted)
    }
}
