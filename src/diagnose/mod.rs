//! Names the cause of a failure, from a build's log or from the set-up.

mod cleaning;
mod clues;
mod complaints;
mod first_error;
mod history;
pub mod paths;
mod remarks;
pub mod remedies;
mod rules;
mod search;
pub mod situation;
mod status;
mod stream;
mod wrapping;

use std::io;

use crate::model::{Finding, Setup, Verdict};
pub use clues::{Clues, Hit};
pub use rules::dialect::OLD_DIALECT;
pub use rules::libraries::MISSING_CUDA_LIBRARY;
pub use rules::runtime::MISSING_CUDA_RUNTIME;
pub use rules::{Case, RULES, Rule, evidence, grouped, listed, named_or};
pub use search::{Pattern, Searcher};

pub fn searcher_for(rules: &[&Rule]) -> io::Result<Searcher> {
    let of_cases = rules
        .iter()
        .flat_map(|rule| rule.cases)
        .map(|case| case.pattern);
    let patterns = rules
        .iter()
        .flat_map(|rule| rule.patterns)
        .copied()
        .chain(of_cases)
        .chain(rules.iter().filter_map(|rule| rule.only_with));
    Searcher::new(
        patterns
            .chain(situation::patterns())
            .chain(remarks::PATTERNS)
            .chain(first_error::PATTERNS)
            .chain([complaints::CANDIDATE]),
    )
}

pub fn judge(rules: &[&Rule], clues: &Clues) -> Vec<Finding> {
    if clues.is_of_other_gpu() {
        return Vec::new();
    }
    let mut findings: Vec<Finding> = Vec::new();
    for rule in rules {
        if !findings.iter().any(|finding| rule.yields(finding)) {
            findings.extend(rule.findings(clues));
        }
    }
    // A message that a rule knows tells more than a project's own words.
    if findings.is_empty() {
        findings.extend(rules::own_words::finding(clues));
    }
    // CMake appends to its own log, so what stands only there may be from an earlier run.
    let is_direct = |finding: &Finding| finding.evidence.iter().any(|line| line.file.is_none());
    if findings.iter().any(is_direct) {
        findings.sort_by_key(|finding| !is_direct(finding));
        for finding in &mut findings {
            finding.is_certain &= is_direct(finding);
        }
    }
    findings
}

/// `checked` has the result of `check` for each of the set-up's toolkits.
pub fn examine(rules: &[&Rule], setup: &Setup, checked: &[Verdict]) -> Vec<Finding> {
    rules
        .iter()
        .filter_map(|rule| rule.examine)
        .flat_map(|examine| examine(setup, checked))
        .collect()
}

/// Whether it holds even though a test program builds.
pub fn survives_a_build(finding: &Finding) -> bool {
    [rules::mixed::MIXED_TOOLKITS.id, "outdated-fix"].contains(&finding.id)
}
