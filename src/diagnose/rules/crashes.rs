//! A stage of nvcc that stops for no fault of the code.

use super::{Case, Clues, Hit, Pattern, Rule, advice_of, evidence};
use crate::diagnose::remedies::DOCTOR;

const CRASH: Case = Case {
    pattern: concat!(
        r"nvcc error ?: (?:[^\x20]*/)?[\w+]+ died due to signal (?:4|6|7|8|11)\b",
        r"|internal error: assertion failed[^;]{0,200}?/(?:edg|EDG)|Internal Compiler Error \(codegen\)",
        r"|\.(?:cuh?|hpp)\(\d+\) Error: unsupported operation|Segmentation fault (?:\(core dumped\) )?(?:error: command [^\x20]*nvcc failed|make[\[\]\d]*: \*\*\* \[[^\]]*\.cu\.o\])",
        r"|nvcc error ?: (?:[^\x20]*/)?(?:cicc|cudafe\+\+) died with status|\.cu\.o\] (?:Error 139|Segmentation fault)",
        r"|ptxas fatal ?: (?:\(C\d+\) )?Internal compiler error|nvlink fatal ?: Internal error|\.cuh?(?:\(\d+\): internal|:\d[:\d]* internal compiler) error",
        r"|(?:CUDA|cuda)\.cpp\.o\] Error 139",
    ),
    is_certain: false,
    cause: "this release of nvcc has a bug that the file sets off, or ran out of stack.",
    advice: &[
        ("build again with more stack", "ulimit -s unlimited"),
        ("if it still crashes, use another release of CUDA", ""),
        ("see which toolkits are here", DOCTOR),
    ],
};
/// All that the shell says when nvcc itself crashes.
const BARE_CRASH: Pattern =
    r"Segmentation fault (?:\(core dumped\) )?(make|Makefile|ninja: |\[\d+/\d+\])?";

/// A builder has printed nvcc's command just before, or the command under watch is nvcc itself.
fn is_of_nvcc(hit: &Hit, clues: &Clues) -> bool {
    let is_nvccs =
        |word: &str| word.ends_with(".cu") || word.contains("=compute_") || word.contains("=sm_");
    let mut last_words = hit.before.split_whitespace().rev().take(3);
    let watched = clues.machine.build.as_deref().unwrap_or_default();
    !hit.group(1).is_empty() && last_words.any(is_nvccs)
        || watched
            .split(' ')
            .next()
            .is_some_and(|program| program.ends_with("nvcc"))
}

pub const NVCC_CRASHED: Rule = Rule {
    id: "nvcc-crashed",
    title: "a stage of nvcc crashed",
    cases: &[CRASH],
    patterns: &[BARE_CRASH],
    judge: |clues| {
        let hits = clues
            .hits(BARE_CRASH)
            .iter()
            .filter(|hit| is_of_nvcc(hit, clues));
        let (cause, fixes) = (CRASH.cause.to_owned(), advice_of(CRASH.advice));
        let finding = NVCC_CRASHED.finding(false, evidence(hits), cause, fixes);
        Vec::from_iter(finding.filter(|_| !clues.has(CRASH.pattern)))
    },
    yields_to: &["unsupported-host-compiler", "out-of-memory"],
    ..Rule::BLANK
};

/// nvcc keeps what each stage writes, for each architecture, in files named `tmpxft_`.
pub const UNWRITABLE_OUTPUT: Rule = Rule {
    id: "unwritable-output",
    title: "nvcc cannot write a file",
    cases: &[
        Case {
            pattern: r"Could not open output file [^\x20]*tmpxft_|(?:tmpxft_[^\x20]* ?:?|while writing generated [\w+]+ file:) No space left on device",
            is_certain: true,
            cause: "the folder for temporary files is full, missing or not writable.",
            advice: &[(
                "give nvcc another one",
                r#"mkdir -p "$HOME/tmp" && export TMPDIR="$HOME/tmp""#,
            )],
        },
        Case {
            pattern: r"nvcc fatal ?: Could not open output file ([^\x20'`]+\.(?:o|d|NVCC-depend|ptx|cubin|fatbin))\b",
            is_certain: false,
            cause: "the folder of {} is missing, or belongs to another user, as after a build with sudo.",
            advice: &[("build in a new folder of your own", "")],
        },
    ],
    ..Rule::BLANK
};
