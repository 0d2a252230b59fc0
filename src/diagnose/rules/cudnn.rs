//! cuDNN has releases of its own, and changes its interface between them.

use super::{Case, Rule};

pub const OTHER_CUDNN: Rule = Rule {
    id: "other-cudnn",
    title: "the project is written for another release of cuDNN",
    cases: &[
        Case {
            pattern: r"cuDNN version (?:incompatibility|mismatch): PyTorch was compiled|Loaded runtime CuDNN library: [\d.]+ (?:\([^)]*\) )?but source was compiled with",
            is_certain: true,
            cause: "the program loads another cuDNN than the one that it was built with.",
            advice: &[(
                "install the release that the message names, and take any other off LD_LIBRARY_PATH",
                "",
            )],
        },
        Case {
            pattern: concat!(
                r"error: (cudnn[A-Z]\w+|CUDNN_\w+) was not declared|identifier (cudnn[A-Z]\w+|CUDNN_\w+) is undefined",
                r"|is incompatible with parameter of type (?:const )?(cudnn[A-Z]\w+)",
                r"|too (?:few|many) arguments to function cudnnStatus_t (cudnn\w+)",
                r"|(cudnn\w*\.(?:cu|cuh|hpp))\(\d+\): error: too (?:few|many) arguments in function call",
            ),
            is_certain: false,
            cause: "the cuDNN that was found does not fit the code, at {}.",
            advice: &[(
                "install the release of cuDNN that the project names, or build it without cuDNN",
                "",
            )],
        },
    ],
    yields_to: &["missing-cuda-header"],
    ..Rule::BLANK
};
