//! Names the cause of a failure, from a build's log or from the set-up.

mod clues;
mod paths;
mod rules;
mod stream;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use crate::model::{Finding, Outcome, Setup};
use clues::Clues;
use rules::{RULES, Rule};

impl Finding {
    pub fn is_about_headers(&self) -> bool {
        rules::HEADER_RULES.iter().any(|rule| rule.id == self.id)
    }
}

pub fn explain(log: impl Read) -> io::Result<Vec<Finding>> {
    let clues = Clues::gather(log, RULES.iter().flat_map(|rule| rule.patterns).copied())?;
    let mut findings: Vec<Finding> = Vec::new();
    for rule in RULES {
        if !findings
            .iter()
            .any(|finding| rule.yields_to.iter().any(|other| other.id == finding.id))
        {
            findings.extend((rule.judge)(&clues));
        }
    }
    Ok(findings)
}

/// `headers` has the result of `check` for each of the set-up's toolkits.
pub fn examine(setup: &Setup, headers: &[Outcome]) -> Vec<Finding> {
    RULES
        .iter()
        .filter_map(|rule: &&Rule| rule.examine)
        .flat_map(|examine| examine(setup, headers))
        .collect()
}
