//! A kernel template that is launched in one file and defined in another.

use super::too_new::TOOLKIT_TOO_NEW;
use super::{Clues, Pattern, Rule, evidence};
use crate::diagnose::remedies::append_flags;
use crate::model::{Advice, Finding};

const WARNED: Pattern = r"static-global-template-stub=true in whole program compilation mode";
/// The linker's words, for a template that returns nothing, which is wanted by a file of nvcc's.
const UNDEFINED: Pattern = r"cudafe1\.cpp:\([^()]*\): undefined reference to void [\w:]+<";
const HIDDEN: Pattern =
    r"hidden symbol _*Z\w+ isn t defined|undefined hidden symbol:? (?:void |_*Z)";

/// CUDA 13 keeps each file's stubs for kernel templates to that file. nvcc only warns, and the link fails.
pub const KERNEL_TEMPLATE_ELSEWHERE: Rule = Rule {
    cases: &[],
    patterns: &[WARNED, UNDEFINED, HIDDEN],
    yields_to: &[],
    judge: |clues| Vec::from_iter(judge(clues)),
    ..TOOLKIT_TOO_NEW
};

fn judge(clues: &Clues) -> Option<Finding> {
    let hits = clues.all(&[WARNED, UNDEFINED, HIDDEN]);
    let signs = [WARNED, UNDEFINED, HIDDEN].map(|pattern| clues.has(pattern));
    let is_raised = clues
        .hits(WARNED)
        .iter()
        .any(|hit| hit.before.contains("error #"));
    if signs.iter().filter(|sign| **sign).count() < 2 && !is_raised {
        return None;
    }
    let cause = "a kernel template is launched in one file and defined in another, which CUDA 13.0 no longer links by default.";
    let advice = Advice::run(
        "ask for the earlier behaviour, and build again from clean",
        append_flags("-static-global-template-stub=false"),
    );
    TOOLKIT_TOO_NEW.finding(
        clues.has(WARNED),
        evidence(hits),
        cause.to_owned(),
        vec![advice],
    )
}
