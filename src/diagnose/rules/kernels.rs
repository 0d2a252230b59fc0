//! Device code that ptxas, nvlink or the GPU refuses.

use super::{Case, Rule};
use crate::diagnose::status::or_status;

pub const KERNEL_TOO_LARGE: Rule = Rule {
    id: "kernel-too-large",
    title: "a kernel needs more than the GPU architecture has",
    cases: &[
        Case {
            pattern: concat!(
                "too many resources requested for launch",
                or_status!("701", "LaunchOutOfResources", "LAUNCH_OUT_OF_RESOURCES")
            ),
            is_certain: false,
            cause: "a block of that many threads needs more registers than the GPU has. Another GPU, CUDA or -G changes how many a kernel takes.",
            advice: &[(
                "launch smaller blocks, give the kernel __launch_bounds__, or limit every kernel with",
                r#"export NVCC_APPEND_FLAGS="$NVCC_APPEND_FLAGS -maxrregcount=64""#,
            )],
        },
        Case {
            pattern: r"with max regcount of \d+ calls function|Register allocation failed with register count",
            is_certain: true,
            cause: "the code needs more registers than __launch_bounds__ or -maxrregcount leaves it on this architecture.",
            advice: &[(
                "raise that limit, or give every file the same -maxrregcount",
                "",
            )],
        },
        Case {
            pattern: r"out of resource: shared memory, Required: \d",
            is_certain: true,
            cause: "a kernel of Triton's takes more shared memory than this GPU has.",
            advice: &[("make its blocks smaller, or lower num_stages", "")],
        },
        Case {
            pattern: r"uses too much (shared data|parameter space|local data|(?:global )?constant data|data for compiler-generated constants)|Formal (parameter space) overflowed",
            is_certain: true,
            cause: "a kernel takes more {} than one of the architectures that it is built for allows.",
            advice: &[
                (
                    "build for your own GPU only, in case an older one is to blame; for capability 8.6 that is",
                    "export CUDAARCHS=86 TORCH_CUDA_ARCH_LIST=8.6",
                ),
                (
                    "or make the kernel's arrays smaller; past 48 KiB, shared memory must be dynamic",
                    "",
                ),
            ],
        },
    ],
    ..Rule::BLANK
};

pub const DUPLICATE_DEVICE_SYMBOL: Rule = Rule {
    id: "duplicate-device-symbol",
    title: "a device function or variable is defined twice",
    cases: &[
        Case {
            pattern: r"nvlink (?:error|fatal) ?: (?:Size|Prototype) doesn t match for",
            is_certain: true,
            cause: "two objects declare it differently, as happens when they are compiled with other macros or headers.",
            advice: &[(
                "build all of them again, with one nvcc and the same flags",
                "",
            )],
        },
        Case {
            pattern: r"multiple definition of _*cudaRegisterLinkedBinary",
            is_certain: true,
            cause: "the same objects went through two device links, and the program has the output of both.",
            advice: &[(
                "make one device link, of all the objects; in CMake, set CUDA_RESOLVE_DEVICE_SYMBOLS on the final target only",
                "",
            )],
        },
        Case {
            pattern: r"multiple definition of _*device_stub_*Z",
            is_certain: true,
            cause: "two objects define the same kernel, as happens when a header holds it, or a .cu file is included.",
            advice: &[(
                "make the kernel `static`, or move it to one .cu file; and link each object once",
                "",
            )],
        },
        Case {
            pattern: concat!(
                r"nvlink (?:error|fatal) ?: Multiple definition of \w+ in ({word})",
                r"|nvlink info ?: ([^\x20:]+): link error: (?:error: )?Linking globals named \w+ ?: symbol multiply defined"
            ),
            is_certain: true,
            cause: "{} defines what another object does too, as happens when a header holds the definition.",
            advice: &[(
                "make the definition `inline` or `static`, or move it to one .cu file; and link each object once",
                "",
            )],
        },
    ],
    ..Rule::BLANK
};
