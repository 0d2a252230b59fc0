//! A toolkit that does not go with the GPU.

use super::{Hit, Pattern, Rule, evidence, grouped, listed};
use crate::model::{Advice, Finding};

const UNKNOWN_ARCH: Pattern = r"Unsupported (?:CUDA )?gpu architecture:? ((?:compute|sm)_?(\d*)\w*)|Value ((?:compute|sm)_?(\d*)\w*) is not defined for option";

/// For each architecture that some release has dropped: the newest in its group, and that release.
const DROPPED: [(u32, &str); 4] = [(21, "9.0"), (32, "11.0"), (37, "12.0"), (72, "13.0")];
/// For later ones: the first release that has it.
const ADDED: [(u32, &str); 10] = [
    (75, "10.0"),
    (80, "11.0"),
    (86, "11.1"),
    (89, "11.8"),
    (90, "11.8"),
    (100, "12.8"),
    (103, "12.9"),
    (110, "13.0"),
    (120, "12.8"),
    (121, "12.9"),
];

/// Each release knows a range of GPUs, and a build's detection finds nothing where there is no GPU.
pub const UNSUPPORTED_GPU_ARCH: Rule = Rule {
    id: "unsupported-gpu-arch",
    title: "this CUDA does not know the requested GPU architecture",
    patterns: &[UNKNOWN_ARCH],
    yields_to: &[],
    judge: |clues| {
        grouped(clues.hits(UNKNOWN_ARCH), |hit| {
            [hit.group(2), hit.group(4)].concat()
        })
        .into_iter()
        .filter_map(unknown_arch)
        .collect()
    },
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "nvcc fatal   : Unsupported gpu architecture 'compute_120'",
            "too old for compute_120, which needs CUDA 12.8",
        ),
        (
            "ptxas fatal   : Value 'sm_90a' is not defined for option 'gpu-name'",
            "too old for sm_90a",
        ),
        (
            "nvcc fatal   : Unsupported gpu architecture 'sm_61'",
            "too new: CUDA 13.0 dropped sm_61",
        ),
        (
            "nvcc fatal   : Unsupported gpu architecture 'compute_'",
            "found no GPU",
        ),
        (
            "nvcc fatal   : Unsupported gpu architecture 'compute_native'",
            "too old to detect",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "nvcc fatal   : Value 'c++26' is not defined for option 'std'",
        "clang: error: Unsupported gpu architecture 'gfx1201'",
    ],
};

fn unknown_arch((number, hits): (String, Vec<&Hit>)) -> Option<Finding> {
    let name = listed(hits.iter().flat_map(|hit| [hit.group(1), hit.group(3)]));
    let list = Advice::run(
        "or ask for one that this nvcc knows (CMake: -DCMAKE_CUDA_ARCHITECTURES=NN), as listed by",
        "nvcc --list-gpu-arch",
    );
    let (is_certain, cause, remedy) = match number.parse::<u32>().ok() {
        None if name.ends_with("native") => (
            true,
            "the toolkit is too old to detect the GPU by itself.".to_owned(),
            Advice::say("use CUDA 11.6 or later"),
        ),
        None => (
            false,
            format!(
                "`{name}` has no number: the build's detection found no GPU, or left a \
                 variable empty."
            ),
            Advice::run(
                "set the architecture by hand; this shows the GPU's",
                "nvidia-smi --query-gpu=compute_cap --format=csv",
            ),
        ),
        Some(number) => match (
            DROPPED.iter().find(|(newest, _)| number <= *newest),
            ADDED.iter().find(|(added, _)| number == *added),
        ) {
            (Some((_, release)), _) => (
                false,
                format!("the toolkit is too new: CUDA {release} dropped {name}."),
                Advice::say(format!("for that GPU, use a toolkit before {release}")),
            ),
            (_, Some((_, release))) => (
                true,
                format!("the toolkit is too old for {name}, which needs CUDA {release} or later."),
                Advice::say(format!(
                    "use CUDA {release} or later, and check that its nvcc is first on PATH"
                )),
            ),
            _ => (
                false,
                format!("the toolkit is too old for {name}, or there is no such architecture."),
                Advice::say("use a newer toolkit"),
            ),
        },
    };
    UNSUPPORTED_GPU_ARCH.finding(is_certain, evidence(hits), cause, vec![remedy, list])
}
