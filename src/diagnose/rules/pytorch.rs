//! An extension, or a GPU, that does not go with the PyTorch in use.

use super::{Case, Rule};

pub const PYTORCH_TOO_NEW: Rule = Rule {
    id: "pytorch-too-new",
    title: "the extension is not ready for this PyTorch",
    cases: &[
        Case {
            pattern: r"fatal error:? (THC?/\w+\.(?:h|cuh))|(THC?/\w+\.h): No such file|identifier (THC[A-Za-z]\w+|AT_CHECK) is undefined|error: (THC[A-Za-z]\w+|AT_CHECK) (?:was not declared|does not name)",
            is_certain: true,
            cause: "the extension uses {}, which PyTorch has removed.",
            advice: &[
                (
                    "update the extension, or build it with the PyTorch that it was written for",
                    "",
                ),
                (
                    "to port it: ATen/cuda/CUDAContext.h replaces THC, and TORCH_CHECK replaces AT_CHECK",
                    "",
                ),
            ],
        },
        Case {
            pattern: r"(?:no suitable conversion function from|cannot convert) const at::DeprecatedTypeProperties to c10::ScalarType",
            is_certain: true,
            cause: "the extension gives `tensor.type()` to a dispatch macro, which PyTorch no longer takes.",
            advice: &[(
                "in the AT_DISPATCH lines that fail, write `.scalar_type()` for `.type()`",
                "",
            )],
        },
    ],
    ..Rule::BLANK
};
