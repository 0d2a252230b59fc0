//! How a change to the fixes themselves shows: in a toolkit, or in a build folder that remembers them.

use crate::diagnose::remedies::forget_compilers;
use crate::diagnose::{Pattern, Rule, evidence};
use crate::model::{Advice, Evidence, Finding, Verdict};

const GONE: Pattern = concat!(
    r"nvcc\.hdrfix/g\+\+ ?(?:: (?:command )?not found|: No such file)",
    r"|Linking CUDA (?:{word} ){1,4}Error running link command: [Nn]o such file",
    r"|overlay-\w+/compiler/[\w+]+ ?(?:: not found|: No such file|is not a full path)",
);

pub const OUTDATED_FIX: Rule = Rule {
    id: "outdated-fix",
    title: "a fix is not as it was, or as it should be",
    patterns: &[GONE],
    judge: |clues| {
        let cause = "this CMake folder has cached the old choice: a compiler, or a script of cuda-hdrfix, that has since been removed.";
        let advice = Advice::run(
            "have CMake find its compilers again",
            forget_compilers(clues.machine.cmake_folder.as_deref()),
        );
        Vec::from_iter(OUTDATED_FIX.finding(
            true,
            evidence(clues.hits(GONE)),
            cause.to_owned(),
            vec![advice],
        ))
    },
    examine: Some(|_, checked| checked.iter().filter_map(in_toolkit).collect()),
    ..Rule::BLANK
};

fn in_toolkit(Verdict { outcome, next }: &Verdict) -> Option<Finding> {
    let needs = outcome.needs().iter().filter(|need| need.is_outdated);
    let facts =
        needs.map(|need| Evidence::fact(format!("{}: {}", outcome.toolkit().label(), need.reason)));
    let cause = "an upgrade has erased part of a fix, or another release of cuda-hdrfix made it.";
    OUTDATED_FIX.finding(true, facts.collect(), cause.to_owned(), next.clone())
}
