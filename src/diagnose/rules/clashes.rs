//! A name of the project's that CUDA's headers have too, or bring in. Each release takes up more.

use super::{Case, Clues, EVERY_RULE, Rule, Steps, evidence};
use crate::diagnose::paths;
use crate::diagnose::situation::MENTIONS_CUDA;
use crate::model::{Advice, Finding};

pub const CLASH_WITH_CUDA: Rule = Rule {
    id: "clash-with-cuda-header",
    title: "the project's names clash with CUDA's",
    cases: &[
        Case {
            pattern: concat!(
                r"error: function _*((?:atomic[A-Z]|make_(?:[a-z]+\d|bfloat|half)|h2?(?:max|min|fma|add|sub|mul|tanh|exp)|shfl|syncwarp|ldg\b|(?:half|float|bfloat16)2|dp[24]a)\w*)",
                r"(?:\([^()]*\))? has already been defined",
            ),
            is_certain: false,
            cause: "the code defines {} for toolkits or GPUs that lack it, and this toolkit has its own.",
            advice: &[(
                "delete the project's definition, or correct the #if around it; a later version of the project may have done so",
                "",
            )],
        },
        Case {
            pattern: r"cuda_(?:fp|bf)\d+\.h(?:pp)? ?\(\d+\): error: (?:more than one instance of overloaded function [^\x20]+ has|this declaration may not have extern) C linkage",
            is_certain: true,
            cause: r#"a header of CUDA's that has C++ in it is included inside `extern "C"`. cuBLAS and NCCL bring that one in."#,
            advice: &[(r#"move the #include out of the `extern "C"` block"#, "")],
        },
        Case {
            pattern: r"\): error: (?:more than one instance of overloaded function lerp matches|function lerp\(float, float, float\) conflicts with)",
            is_certain: false,
            cause: "C++20 has a lerp, and so has the project or its copy of NVIDIA's helper_math.h.",
            advice: &[(
                "delete the project's lerp for float, or compile as C++17",
                "",
            )],
        },
        Case {
            pattern: r"error: (?:invalid redeclaration of type name|multiple definition of enum|redefinition of (?:struct|enum)) nvtx[A-Z]",
            is_certain: false,
            cause: "the file includes both the old <nvToolsExt.h> and that of NVTX 3, which a later CUB brings in.",
            advice: &[(
                "include <nvtx3/nvToolsExt.h> in place of the old header",
                "",
            )],
        },
        Case {
            pattern: r"more than one instance of overloaded function std::_*(to_address) matches",
            is_certain: false,
            cause: "gcc's library calls its __{} without a namespace, and for a type of Thrust or libcu++ also finds theirs.",
            advice: &[(
                "where a unique_ptr of such a type becomes a shared_ptr, make the shared_ptr directly; or use another release of CUDA",
                "",
            )],
        },
        Case {
            pattern: r"error: (?:reference to )?(cuda|cub|thrust)(?:::std::cuda)? is ambiguous",
            is_certain: false,
            cause: "a `using namespace` brings in a second namespace called {}, beside that of CUDA's headers. A later CUDA uses more of those.",
            advice: &[(
                "drop that line, which is often for cv, thrust or at, or move it below the includes",
                "",
            )],
        },
    ],
    yields_to: &[EVERY_RULE],
    judge: |clues| Vec::from_iter(in_toolkit(clues)),
    ..Rule::BLANK
};

macro_rules! common_type {
    () => {
        r"(half2?|dim3|(?:u?(?:char|short|int|long)|float|double)[234]|cuda(?:Stream|Event|Error)_t)\b"
    };
}

/// Projects define these for their builds without CUDA.
pub const CLASH_OF_TYPES: Rule = Rule {
    cases: &[Case {
        pattern: concat!(
            "error: (?:type ",
            common_type!(),
            r" has already been defined|(?:invalid redeclaration of type name|redefinition of(?: struct| class)?|conflicting declaration typedef(?: [\w*]+){1,3}?) ",
            common_type!(),
            "|(?:reference to )?",
            common_type!(),
            " is ambiguous)",
        ),
        is_certain: false,
        cause: "the project or one of its libraries defines {}, and so do CUDA's headers.",
        advice: &[(
            "leave that definition out of builds with CUDA, or keep it in a namespace and name it in full",
            "",
        )],
    }],
    only_with: Some(MENTIONS_CUDA),
    judge: Rule::BLANK.judge,
    ..CLASH_WITH_CUDA
};

/// Only the two headers that a program gets from CUDA's without asking.
pub const CLASH_WITH_LIBC: Rule = Rule {
    id: CLASH_WITH_CUDA.id,
    title: "the project's names clash with the C library's",
    cases: &[
        Case {
            pattern: concat!(
                r"unistd\.h ?\(\d+\): error: (?:linkage specification is incompatible with previous (\w+)",
                r"|declaration is incompatible with (?:[\w:<>*&]+\x20)+[*&]*(\w+))",
                r"|error: declaration is incompatible with (?:[\w*]+\x20)+\**(\w+)\([^:]{0,300}?/unistd\.h(?:\)|\(\d+\): here)",
            ),
            is_certain: false,
            cause: "the project has its own {}, and so has <unistd.h>. A later Thrust, CUB or libcu++ includes that in more places.",
            advice: RENAME,
        },
        Case {
            // Not in a .h file, which may be one of CUDA's own math headers.
            pattern: concat!(
                r"\.cuh? ?\(\d+\): error: declaration is incompatible with (?:[\w*]+\x20)+\**(\w+)\([^:]{0,300}?/mathcalls[\w-]*\.h(?:\)|\(\d+\): here)",
                r"|\.cuh?:\d+:\d+: error: (?:\w+\x20)+(\w+)\([^()]*\) was declared extern and later static.{0,800}?/mathcalls[\w-]*\.h[:\d]+ note",
            ),
            is_certain: false,
            cause: "the project has its own {}, and so has <math.h>, which nvcc includes in every file. A later glibc has more functions there.",
            advice: RENAME,
        },
    ],
    only_with: Some(MENTIONS_CUDA),
    yields_to: &[EVERY_RULE],
    ..Rule::BLANK
};

const RENAME: Steps = &[("rename it in the project", "")];

fn in_toolkit(clues: &Clues) -> Option<Finding> {
    let error = clues.first_compile_error()?;
    paths::toolkit_root(error.path)?;
    // Those in crt are about the compiler.
    let is_refusal = error.hit.after.starts_with("#error") && !error.path.contains("/crt/");
    if is_refusal || error.hit.after.split(' ').nth(1) == Some("redefined") {
        let cause = "this header of CUDA's refuses what was included or defined before it. Releases differ in that.";
        let advice = Advice::say(
            "change the includes or the macros as its message says, or build with the CUDA that the project names",
        );
        return CLASH_WITH_CUDA.finding(
            false,
            evidence([error.hit]),
            cause.to_owned(),
            vec![advice],
        );
    }
    // Any other name may be unknown through the program's own template arguments.
    let unknown = error.hit.after.strip_prefix("identifier ");
    let is_reserved = |name: &str| name.trim_start_matches('"').starts_with("__");
    let is_broken = error.is_unparsed || unknown.is_some_and(is_reserved);
    let meets_macro = error.hit.after.starts_with("macro ");
    if !(meets_macro || is_broken && error.is_of_nvcc) {
        return None;
    }
    let cause = "this header of CUDA's compiles by itself, so something before it breaks it: a macro, a namespace around it, or a second copy of CUB or Thrust.";
    let fixes = vec![
        Advice::say(
            "include it first in the file that fails, and look for a macro with the name of a word in that line",
        ),
        Advice::say("or build with the CUDA that the project names"),
    ];
    CLASH_WITH_CUDA.finding(false, evidence([error.hit]), cause.to_owned(), fixes)
}
