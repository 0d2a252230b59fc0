//! A CMake that is older than the project's use of CUDA, or than the toolkit.

use super::{Case, Rule};

const UPGRADE: &[(&str, &str)] = &[(
    "get a later CMake, and configure in a new build folder",
    "pip install --upgrade 'cmake<4'",
)];

pub const CMAKE_TOO_OLD: Rule = Rule {
    id: "cmake-too-old",
    title: "this CMake is too old for CUDA as the project uses it",
    cases: &[
        Case {
            pattern: r"CUDA_STANDARD is set to invalid value (17|20)",
            is_certain: true,
            cause: "CMake knows C++{} for CUDA files only from 3.18 on.",
            advice: UPGRADE,
        },
        Case {
            pattern: r"By not providing FindCUDAToolkit\.cmake{in context}",
            is_certain: true,
            cause: "find_package(CUDAToolkit) came with CMake 3.17.",
            advice: UPGRADE,
        },
        Case {
            pattern: r"CUDA_cublas_device_LIBRARY \(ADVANCED\)",
            is_certain: true,
            cause: "before 3.12.2, CMake asks for cublas_device, which CUDA 10 removed.",
            advice: UPGRADE,
        },
    ],
    ..Rule::BLANK
};
