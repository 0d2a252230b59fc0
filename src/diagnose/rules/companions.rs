//! NVIDIA's libraries that have releases of their own, and change their interfaces between them.

use super::components::starts_one_of;
use super::{Case, Clues, Explanation, Pattern, Rule, advice_of, evidence, listed};
use crate::diagnose::history::UNKNOWN_NAME;
use crate::model::Finding;

const OTHER_FORM: Pattern = concat!(
    r"is incompatible with parameter of type (?:const )?(cudnn[A-Z]\w+)",
    r"|too (?:few|many) arguments to function cudnnStatus_t (cudnn\w+)",
    r"|(cudnn\w*\.(?:cu|cuh|hpp))\(\d+\): error: too (?:few|many) arguments in function call",
);

pub const OTHER_CUDNN: Rule = Rule {
    id: "other-cudnn",
    title: "the project is written for another release of cuDNN",
    cases: &[
        Case {
            pattern: r"cuDNN version (?:incompatibility|mismatch): PyTorch was compiled|Loaded runtime CuDNN library: [\d.]+ (?:\([^)]*\) )?but source was compiled with|CUDNN_STATUS_(?:SUBLIBRARY_)?VERSION_MISMATCH",
            is_certain: true,
            cause: "the program loads another cuDNN than the one that it was built with.",
            advice: &[(
                "install the release that the message names, and take any other off LD_LIBRARY_PATH",
                "",
            )],
        },
        Case {
            pattern: OTHER_FORM,
            is_certain: false,
            cause: "the cuDNN that was found does not fit the code, at {}.",
            advice: &[(
                "install the release of cuDNN that the project names, or build it without cuDNN",
                "",
            )],
        },
    ],
    patterns: &[UNKNOWN_NAME],
    yields_to: &["missing-cuda-header"],
    judge: |clues| {
        Vec::from_iter(
            unknown_names(&OTHER_CUDNN, "cudnn CUDNN_", clues).filter(|_| !clues.has(OTHER_FORM)),
        )
    },
    ..Rule::BLANK
};

const AS_NAMED: &[(&str, &str)] = &[(
    "install the release that the project names, and take any other off the search paths; or update the project",
    "",
)];

const WITH_ITS_OWN_CCCL: &[(&str, &str)] = &[(
    "build with the CUDA that the project names, and with no second copy of CUB on the include path; or update the project",
    "",
)];

pub const OTHER_COMPANION: Rule = Rule {
    id: "other-nvidia-library",
    title: "the project is written for another release of an NVIDIA library",
    cases: &[
        Case {
            pattern: concat!(
                r"nvinfer1(?:::\w+){0,2} has no member (?:named )?(\w+)|error: (\w+) (?:is not a member of|in namespace) nvinfer1",
                r"|overridden function is virtual [^;]{0,60}?nvinfer1::(\w+)|nvinfer1::(\w+)::~\w+\(\)(?: noexcept)? is protected",
                r"|looser (?:throw specifier for|exception specification on overriding virtual function) [^;]{0,160}?nvinfer1::(\w+)",
                r"|exception specification for virtual function [^;]{0,200}? overridden function nvinfer1::(\w+)",
                r"|tensorrt[\w.]* (?:object )?has no attribute (\w+)|(?:fatal error: |cannot find -l)(Nv(?:Caffe|Uff)Parser\.h|NvUtils\.h|nvparsers|nvcaffe_parser)",
            ),
            is_certain: false,
            cause: "the TensorRT that was found does not fit the code, at {}.",
            advice: AS_NAMED,
        },
        Case {
            pattern: r"(?:ncclConfig|NV_ENC_|CUVID|Optix)\w+{aka} has no member (?:named )?(\w+)",
            is_certain: false,
            cause: "the code uses {}, which the library's headers here do not have.",
            advice: AS_NAMED,
        },
        Case {
            pattern: r"(?:class|struct) cub::(?:\w+::)?(\w+)(?:<[^;]{0,200}?>)? has no member",
            is_certain: false,
            cause: "the CUB that was found lacks a member of {}. Each CUDA has its own release of CUB.",
            advice: WITH_ITS_OWN_CCCL,
        },
        Case {
            pattern: concat!(
                r"identifier (_(?:CCCL|LIBCUDACXX)_\w+) is undefined|error: (_(?:CCCL|LIBCUDACXX)_\w+) {undeclared}",
                r"|has no storage class or type specifier (_(?:CCCL|LIBCUDACXX)_\w+)",
            ),
            is_certain: false,
            cause: "the code uses {}, a private macro of Thrust, CUB and libcu++ that this release of them lacks.",
            advice: WITH_ITS_OWN_CCCL,
        },
        Case {
            pattern: concat!(
                r"namespace ((?:rmm|cuvs|cuco|cudf)(?:::\w+){0,4}) has no member|is not a member of (rmm|cuvs|cuco|cudf)\b",
                r"|no matching function for call to ((?:rmm|cuvs|cuco|cudf)::[\w:]+)",
            ),
            is_certain: false,
            cause: "the RAPIDS library that was found does not fit the code, at {}. All parts of RAPIDS must be of one release.",
            advice: AS_NAMED,
        },
        Case {
            pattern: r"cannot import name (cudart|cuda|nvrtc) from cuda \(",
            is_certain: false,
            cause: "the code imports cuda.{}, which cuda-python 13 has only in cuda.bindings.",
            advice: &[(
                "update the project, or install the earlier bindings",
                "pip install 'cuda-python<13'",
            )],
        },
        Case {
            pattern: r"Error: No module named cuda\.bindings\b",
            is_certain: false,
            cause: "the code imports cuda.bindings, which an earlier cuda-python does not have.",
            advice: &[(
                "install later bindings, of the major release that the program's CUDA has",
                "pip install --upgrade 'cuda-python==CUDA_MAJOR.*'",
            )],
        },
        Case {
            pattern: r"namespace (?:cutlass|cute)(?:::\w+){0,4} has no member (?:class )?(\w+)",
            is_certain: false,
            cause: "the CUTLASS that was found has no {}.",
            advice: &[(
                "use the CUTLASS that the project pins, which is often a submodule",
                "git submodule update --init --recursive",
            )],
        },
    ],
    yields_to: &[
        "missing-cuda-header",
        "toolkit-too-old",
        "unsupported-gpu-arch",
    ],
    patterns: &[UNKNOWN_NAME],
    judge: |clues| Vec::from_iter(unknown_names(&OTHER_COMPANION, UNDATED, clues)),
    ..Rule::BLANK
};

/// How the names start of the libraries whose releases the table of names does not have.
const UNDATED: &str = "nccl NCCL_ nvshmem NVSHMEM optix Optix OPTIX_ cuvid CUVID NV_ENC_ cutensor CUTENSOR_ \
    cudss CUDSS_ cupti CUpti_ CUPTI_ cuFile nvJitLink NVJITLINK_";

fn unknown_names(rule: &Rule, starts: &str, clues: &Clues) -> Option<Finding> {
    let mut hits = clues.all(&[UNKNOWN_NAME]);
    hits.retain(|hit| {
        let name = hit.filled(1);
        // Such a name as `cudnn_handle` is the program's own. Only NVSHMEM has no capitals.
        let is_of_library = name.contains(char::is_uppercase) || name.starts_with("nvshmem");
        is_of_library && starts_one_of(starts, name)
    });
    let cause = format!(
        "the code uses {}, which the library's headers here do not have.",
        listed(hits.iter().map(|hit| hit.filled(1)))
    );
    rule.finding(false, evidence(hits), cause, advice_of(AS_NAMED))
}

pub fn other_release_wanted(name: &str) -> (&'static Rule, Explanation) {
    let cause =
        format!("the project asks for another release of {name} than the one that it found.");
    let rule = match name.eq_ignore_ascii_case("cudnn") {
        true => &OTHER_CUDNN,
        false => &OTHER_COMPANION,
    };
    (rule, (cause, advice_of(AS_NAMED)))
}
