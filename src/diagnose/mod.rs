//! Names the cause of a failure, from a build's log or from the set-up.
//!
//! A log is split into messages. The rule files select some, checks ask this machine about them, and
//! each message gets one owner.

mod checks;
mod further;
mod judge;
mod log;
mod pattern;
mod rule;
mod scene;
pub mod setup;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use crate::fixes::FIXES;
use crate::host::Root;
use crate::model::{Cause, Finding, Machine, Outcome};
pub use further::{hides_nvcc, named_logs};
pub use judge::causes;
pub use log::Log;

pub fn read(log: impl Read) -> io::Result<Log> {
    Log::read(log, rule::selector())
}

/// For what nvcc has printed in a trial.
pub fn causes_in(root: &Root, machine: &Machine, output: &str) -> Vec<Cause> {
    // nvcc's own words need not show that it was nvcc that ran.
    let machine = Machine {
        build: Some("nvcc probe.cu".to_owned()),
        has_built: true,
        ..machine.clone()
    };
    read(output.as_bytes()).map_or(Vec::new(), |log| causes(root, &machine, &log))
}

/// Those of a failed proof's `findings` that the report on `outcome` does not tell already. `None` if
/// nvcc's own output says more: nothing was found, or the cure is the very command that has failed.
pub fn news(outcome: &Outcome, findings: &[Finding]) -> Option<Vec<Finding>> {
    let is_of_a_fix = |finding: &Finding| FIXES.iter().any(|fix| fix.finding == Some(finding.id));
    let has_failed = matches!(outcome, Outcome::Refused(..)) && findings.iter().any(is_of_a_fix);
    let is_told = |finding: &&Finding| {
        matches!(outcome, Outcome::Checked(..))
            && outcome
                .needs()
                .iter()
                .any(|need| need.finding == Some(finding.id))
    };
    let news = findings.iter().filter(|finding| !is_told(finding));
    (!findings.is_empty() && !has_failed).then(|| news.cloned().collect())
}
