//! Device code that uses what only the host has.

use super::{Case, EVERY_RULE, Rule};

/// Which of the standard library's functions nvcc lets through differs with CUDA, gcc and -std.
pub const HOST_CODE_ON_DEVICE: Rule = Rule {
    id: "host-code-on-device",
    title: "device code uses what only the host has",
    cases: &[Case {
        pattern: concat!(
            r"error(?: #[\w-]+)?: (?:calling a _*host_* function ?\( ?([\w:]+)[^;]{0,400}? from a _*(?:global|device|host_* _*device)_* function",
            r"|identifier ([\w:]+) is undefined in device code)",
        ),
        is_certain: false,
        cause: "code for the GPU uses {}, which this nvcc has only for the host.",
        advice: &[
            (
                "if it is the program's own, mark it __device__; if it is the standard library's, use its twin in cuda::std, or a C function such as powf",
                "",
            ),
            (
                "if the project builds elsewhere, use the CUDA and the gcc that it names",
                "",
            ),
        ],
    }],
    yields_to: &[EVERY_RULE],
    ..Rule::BLANK
};
