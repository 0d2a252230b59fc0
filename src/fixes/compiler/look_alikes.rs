//! Errors in gcc's own headers that look as if it were too new, but come from the build's options.

use super::header_rule::gcc_in;
use crate::diagnose::remedies::append_flags;
use crate::diagnose::{Case, Clues, Hit, OLD_DIALECT, Pattern, Rule, evidence};
use crate::model::{Advice, Finding};

/// The host compiler preprocesses its library for C++20, and nvcc parses that as an earlier C++.
const LATER_KEYWORD: Pattern =
    r"/(?:c\+\+/|g\+\+-v)([\w./+-]+) ?\(\d+\): error: identifier char8_t is undefined";
/// This gcc does so without being asked.
const FIRST_WITH_CXX20: u32 = 16;

pub const HOST_IN_LATER_DIALECT: Rule = Rule {
    id: OLD_DIALECT.id,
    title: OLD_DIALECT.title,
    patterns: &[LATER_KEYWORD],
    yields_to: &["unsupported-host-compiler"],
    judge: |clues| Vec::from_iter(judge(clues)),
    ..Rule::BLANK
};

fn judge(clues: &Clues) -> Option<Finding> {
    let is_asked = |hit: &&Hit| gcc_in(hit).is_some_and(|major| major < FIRST_WITH_CXX20);
    let hit = clues.hits(LATER_KEYWORD).first().filter(is_asked)?;
    let cause = "the host compiler is given C++20 through -Xcompiler, as FindCUDA does with CXXFLAGS, and nvcc itself is not.";
    let advice = Advice::run("give nvcc the same", append_flags("-std=c++20"));
    HOST_IN_LATER_DIALECT.finding(false, evidence([hit]), cause.to_owned(), vec![advice])
}

/// conda's gcc has a C library of its own, whose macros the system's headers do not find.
pub const TWO_C_LIBRARIES: Rule = Rule {
    id: "mixed-host-compilers",
    title: "conda's compiler is given the system's headers",
    cases: &[Case {
        pattern: r"/usr/include/(?:stdlib|stdio|string|wchar|time|unistd)\.h ?\(\d+\): error: (?:attributes are not permitted|expected )",
        is_certain: false,
        cause: "/usr/include is on the include path, so the system's C library meets the one that conda's gcc brings.",
        advice: &[(
            "take /usr/include out of the -I options and CPATH, and install what the build needs from there with conda; or build with the system's gcc",
            "",
        )],
    }],
    only_with: Some(r"-conda-linux-gnu"),
    yields_to: &["unsupported-host-compiler"],
    ..Rule::BLANK
};
