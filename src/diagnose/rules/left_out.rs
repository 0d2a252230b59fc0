//! A program or a library whose CUDA part was not built.

use super::{Case, EVERY_RULE, Explanation, Rule, Steps, advice_of};
use crate::diagnose::remedies::DOCTOR;

const WITH_CUDA: Steps = &[
    (
        "install the project's package for CUDA, or build it in a clean folder with its CUDA option on",
        "",
    ),
    ("before you build, see that nvcc works", DOCTOR),
];

pub const BUILT_WITHOUT_CUDA: Rule = Rule {
    id: "built-without-cuda",
    title: "the program was built without its GPU code",
    cases: &[
        Case {
            pattern: r"No module named ((?:\w+\.)*\w*_cuda(?:_\w+)?|[\w.]+\._ext)\b|Error: No module named ([\w.]+\._C)\b|NameError: name (_C) is not defined|cannot import name (_C) from",
            is_certain: false,
            cause: "{} is a package's compiled CUDA part. It was not built for this Python, or its build found no CUDA and left it out.",
            advice: &[
                ("see that nvcc works", DOCTOR),
                (
                    "then build the package again, in this environment",
                    "pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation PACKAGE",
                ),
            ],
        },
        Case {
            pattern: r"translation rule for primitive (\w+) not found for platform cuda",
            is_certain: false,
            cause: "JAX has no code for the GPU for {}. The package that defines it was built without CUDA, or has no such code.",
            advice: WITH_CUDA,
        },
        Case {
            pattern: r"AttributeError: module (?:faiss|cv2|torch\._C)[\w.]* has no attribute (\w*Gpu\w*|_cuda_(?:[gs]etDevice|init))|(libbitsandbytes_cpu)\.so: (?:undefined symbol|cannot open)",
            is_certain: false,
            cause: "the package is a build for the CPU only, as {} shows.",
            advice: WITH_CUDA,
        },
        Case {
            pattern: r"fatal error: (opencv2/(?:cuda\w+|cudev[\w/]*|gpu/gpu)\.hpp)|requires enabled (cudev) module",
            is_certain: false,
            cause: "{} is in OpenCV's modules for CUDA, which this OpenCV lacks.",
            advice: &[(
                "get opencv_contrib of the same release, and configure OpenCV with",
                "-DWITH_CUDA=ON -DOPENCV_EXTRA_MODULES_PATH=OPENCV_CONTRIB/modules",
            )],
        },
    ],
    only_with: Some(r"cuda|CUDA|Gpu|opencv2|bitsandbytes"),
    // A package that then tries to compile it shows the better cause.
    yields_to: &[EVERY_RULE],
    ..Rule::BLANK
};

pub fn for_cpu_only() -> Explanation {
    let cause = "this is a build for the CPU only. Either it came so, or its build found no CUDA and went on without it.";
    (cause.to_owned(), advice_of(WITH_CUDA))
}
