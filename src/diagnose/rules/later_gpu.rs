//! Code that is compiled for an earlier GPU than it needs.

use super::architecture::UNSUPPORTED_GPU_ARCH;
use super::{Clues, Hit, Pattern, Rule, evidence};
use crate::diagnose::history::built_ins::{Lack, UNKNOWN_BUILT_IN};
use crate::diagnose::remedies::build_for;
use crate::model::{Advice, Finding};

/// Every current toolkit knows it, and earlier GPUs lack more than one message shows.
const TURING: u32 = 75;

/// The group is the number of the architecture.
const STATED: Pattern = concat!(
    r"requires \.target sm_(\d+)\w? or higher|only supported (?:for|on) sm_(\d+) and (?:up|above)",
    r"|only allowed for architecture compute_(\d+) or later|only allowed on the compute_(\d+) architecture or above",
    r"|\): error: [^:;]{0,80}?(?:supported on architecture sm_(\d+) or above|only supported for compute_(\d+) or later",
    r"|not supported (?:on arch < sm|for architectures lower than compute|in tile code for architectures below sm)_(\d+))",
);
/// CUDA's headers leave out types and overloads for an earlier GPU, and nvcc then misses those.
const LEFT_OUT: [(Pattern, u32); 3] = [
    (
        concat!(
            r"requires compute capability 7\.0 or greater|cooperative_groups has no member labeled_partition",
            r"|function atomicAdd matches the argument list argument types are: \((?:c10::)?(?:double|_*half)",
            r"|function atomic(?:Min|Max|And|Or|Xor) matches the argument list argument types are: \(unsigned long long",
            r"|function atomicCAS matches the argument list argument types are: \(unsigned short \*, unsigned short, unsigned short\)",
            r"|must be a namespace name using namespace nvcuda|must be a class or namespace name (?:[\w:]+ )?(?:nvcuda::)?wmma::",
        ),
        TURING,
    ),
    (
        concat!(
            r"function _*(?:atomicAdd|ld[gc]\w?|h[a-z2]\w+) matches the argument list argument types are: \((?:const )?(?:c10::)?_*nv_bfloat16",
            r"|matches these operands operand types are: (?:const )?_*nv_bfloat162? \S{1,2} (?:const )?_*nv_bfloat16",
            r"|no suitable user-defined conversion from (?:const )?_*nv_bfloat162?{aka} to (?:const )?_*half",
            r"|incomplete type (?:nvcuda::)?wmma::fragment<[^>]{0,100}?(?:bfloat16|tf32)",
        ),
        80,
    ),
    (
        concat!(
            r"function atomicAdd matches the argument list argument types are: \(float[24] \*, float[24]\)",
            r"|cooperative_groups has no member (?:cluster_group|this_cluster)",
            r"|(?:cluster_dims|block_size)_* is not supported for this GPU|max blocks per cluster for this GPU",
        ),
        90,
    ),
];

pub const NEEDS_LATER_GPU: Rule = Rule {
    cases: &[],
    patterns: &[
        STATED,
        UNKNOWN_BUILT_IN,
        LEFT_OUT[0].0,
        LEFT_OUT[1].0,
        LEFT_OUT[2].0,
    ],
    judge: |clues| Vec::from_iter(judge(clues)),
    ..UNSUPPORTED_GPU_ARCH
};

fn judge(clues: &Clues) -> Option<Finding> {
    let stated = |hit| Some((hit, Hit::filled(hit, 1).parse().ok()?));
    let mut needs: Vec<(&Hit, u32)> = clues.hits(STATED).iter().filter_map(stated).collect();
    for (pattern, number) in LEFT_OUT {
        // With a late enough GPU, the same words mean a mistake in the code.
        if clues.may_target_before(number) {
            needs.extend(clues.hits(pattern).iter().map(|hit| (hit, number)));
        }
    }
    for (hit, lack) in clues.unknown_built_ins() {
        if let Lack::Gpu(number) = lack {
            needs.push((hit, number));
        }
    }
    let number = needs.iter().map(|(_, number)| *number).max()?.max(TURING);
    let cause = format!(
        "the code needs a later GPU than one that it is compiled for. sm_{number} is late enough."
    );
    let fixes = vec![
        Advice::run(
            "leave out the earlier architectures; for plain nvcc that is",
            format!("-arch=sm_{number}"),
        ),
        Advice::run("for CMake and PyTorch", build_for(number, "")),
    ];
    let hits = needs.iter().map(|(hit, _)| *hit);
    NEEDS_LATER_GPU.finding(false, evidence(hits), cause, fixes)
}
