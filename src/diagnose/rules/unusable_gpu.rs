//! A program that was built, but cannot reach the GPU. Most of the words are the runtime's own.

use super::{Case, Rule};

pub const UNUSABLE_GPU: Rule = Rule {
    id: "unusable-gpu",
    title: "the program cannot reach the GPU",
    cases: &[
        Case {
            pattern: concat!(
                r"Driver/library version mismatch|unsupported display driver / cuda driver combination",
                r"|forward compatibility was attempted on non supported HW|CUDA_ERROR_(?:SYSTEM_DRIVER_MISMATCH|COMPAT_NOT_SUPPORTED_ON_DEVICE)",
            ),
            is_certain: true,
            cause: "the driver's library is of another release than the kernel module that is loaded.",
            advice: &[
                ("if the driver was upgraded, restart the machine", ""),
                (
                    "otherwise a second libcuda is found first, often in a `compat` folder; look with",
                    "ldconfig -p | grep libcuda.so; printenv LD_LIBRARY_PATH",
                ),
            ],
        },
        Case {
            pattern: r"CUDA driver is a stub library|CUDA_ERROR_STUB_LIBRARY|cudaErrorStubLibrary",
            is_certain: true,
            cause: "the program loaded the toolkit's stub of libcuda, which is only for linking.",
            advice: &[(
                "take the `stubs` folder off LD_LIBRARY_PATH, and out of the program's rpath",
                "",
            )],
        },
        // No capitals may stand between: TensorFlow says it after CUDA_ERROR_NO_DEVICE, and goes on.
        Case {
            pattern: concat!(
                r"(?:CUDA [Ee]rror|[Cc]uda (?:runtime )?error|cudaSuccess|cudaErrorNoDevice|CUDA failure)[^A-Z;]{0,80}?no CUDA-capable device is detected",
                r"|Error: (?:Found no NVIDIA driver on your system|No CUDA GPUs are available)",
            ),
            is_certain: false,
            cause: "no GPU is visible: there is none, its driver is not loaded, or it is hidden from this program.",
            advice: &[
                ("see whether the driver finds one", "nvidia-smi"),
                (
                    "if it does, look at CUDA_VISIBLE_DEVICES; a container needs the GPU passed in, as with `--gpus all`",
                    "",
                ),
                (
                    "to build where there is no GPU, name the architecture; for capability 8.6 that is",
                    "export CUDAARCHS=86 TORCH_CUDA_ARCH_LIST=8.6",
                ),
            ],
        },
    ],
    yields_to: &["missing-driver-library", "unsupported-gpu-arch"],
    ..Rule::BLANK
};
