//! C++ that is valid for the host compiler, but not in a CUDA file.

use super::{Case, Clues, EVERY_RULE, Pattern, Rule, evidence};
use crate::model::{Advice, Finding};

pub const NOT_ALLOWED_IN_CUDA: Rule = Rule {
    id: "not-allowed-in-cuda",
    title: "the code uses what CUDA's C++ does not have",
    cases: &[
        Case {
            pattern: r"error: (?:The enclosing parent function [^;]{0,200}? for an|An) extended (?:_*host_* )?_*device_* lambda (?:cannot|must)",
            is_certain: true,
            cause: "nvcc restricts where a lambda for the device may stand, and what it may capture.",
            advice: &[(
                "move the lambda to a plain, public function, or write it as a struct with a __device__ operator()",
                "",
            )],
        },
        Case {
            pattern: r"error: The closure type for a lambda [^;]{0,300}? cannot be used in the template argument type of a _*global",
            is_certain: true,
            cause: "a kernel is given a lambda of the host.",
            advice: &[(
                "mark the lambda __device__, and compile with",
                "--extended-lambda",
            )],
        },
        Case {
            pattern: r"contains (a vector|a 128-bit [\w-]+), which is not supported in device code",
            is_certain: true,
            cause: "code for the GPU uses a type that has {}. Libraries choose such types when they do not see that they are compiled as CUDA.",
            advice: &[(
                "turn off the library's vector instructions or wide numbers for CUDA files, or keep that type to the host",
                "",
            )],
        },
        Case {
            pattern: r"function (atomic[A-Z]\w+) matches the argument list argument types are: \((?:u?int(?:8|16|64)_t|size_t|(?:unsigned |signed )?(?:long|short|char)|long long|bool) \*",
            is_certain: false,
            cause: "CUDA has no {} for that integer type. It has int, unsigned int and unsigned long long, which is not the same type as a 64-bit long.",
            advice: &[(
                "use one of those, or cuda::atomic_ref from <cuda/atomic>",
                "",
            )],
        },
        Case {
            pattern: r"more than one operator \S{1,2} matches these operands: built-in operator [^;]{0,60}?function operator\S{1,2}\(const _*(half|nv_bfloat16) &",
            is_certain: false,
            cause: "a {} meets another type in one operation, and either could be converted to the other.",
            advice: &[("cast one of the two", "")],
        },
        Case {
            pattern: r"function (atomic(?:Max|Min|CAS|Sub|Inc|Dec|And|Or|Xor)) matches the argument list argument types are: \((?:float|double) \*",
            is_certain: false,
            cause: "CUDA has {} only for integers.",
            advice: &[(
                "use cuda::atomic_ref from <cuda/atomic>, or a loop around atomicCAS on the number's bits",
                "",
            )],
        },
        Case {
            pattern: r"error: declaration is incompatible with previous (\w+) [^;]{0,300}?extern [\w()\x20]{0,60}?shared",
            is_certain: false,
            cause: "the file declares the dynamic shared memory {} with two types, as a template does that is used for two.",
            advice: &[(
                "declare it once as `extern __shared__ char`, and cast that to the type",
                "",
            )],
        },
        Case {
            pattern: r"more than one instance of overloaded function (min|max) matches the argument list: function m(?:in|ax)\((?:int|long|float)",
            is_certain: false,
            cause: "CUDA has a {} for each common pair of types, and none for the pair that this call has.",
            advice: &[(
                "cast both arguments to one type, such as long long or float",
                "",
            )],
        },
    ],
    yields_to: &[EVERY_RULE],
    ..Rule::BLANK
};

/// The front end has some 150 such messages, and no other speaks in these terms. The source line
/// that it quotes may follow, but not the colon of another message.
const IN_TERMS_OF_CUDA: Pattern = concat!(
    r"\): error(?: #[\w-]+)?: (?:[^:;]|::){0,200}?(?:__(?:global|device|host|shared|constant|managed|grid_constant)__",
    r" (?:function|variable|lambda|annotation|memory space|must)|(?:allowed|supported|declarations) in device code",
    r"|device code does not|asm operand|execution space|memory qualifier|call cannot be configured|extended lambda)",
);

pub const OTHER_RESTRICTION: Rule = Rule {
    cases: &[],
    patterns: &[IN_TERMS_OF_CUDA],
    judge: |clues| Vec::from_iter(other_restriction(clues)),
    ..NOT_ALLOWED_IN_CUDA
};

fn other_restriction(clues: &Clues) -> Option<Finding> {
    let cause = "this line breaks one of nvcc's rules for kernels and device code, which the message states.";
    let fixes = vec![
        Advice::say("change the code as the message says"),
        Advice::say(
            "if the project builds elsewhere, use the CUDA that it names, since releases differ in these rules",
        ),
    ];
    let hits = evidence(clues.as_first_error(IN_TERMS_OF_CUDA));
    OTHER_RESTRICTION.finding(false, hits, cause.to_owned(), fixes)
}
