//! The fixes. Each has a file with all that is known about it. `CONTRIBUTING.md` says how to add one.

mod noexcept;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use crate::diagnose::{self, Rule};
use crate::model::{Finding, Header, Need, Result, Survey};
pub use noexcept::FIX as NOEXCEPT;

pub const FIXES: [&Fix; 1] = [&NOEXCEPT];

pub struct Fix {
    pub id: &'static str,
    /// The files that it edits. No others are ever written, or accepted in a patch file.
    pub files: &'static [&'static str],
    /// The reason why a toolkit needs it, if it does.
    pub detect: fn(&Survey) -> Option<String>,
    /// Called for each of its files. It may only insert.
    pub edit: fn(&Survey, &Header) -> Result<Header>,
    /// The log lines that betray its absence, with their samples.
    pub rules: &'static [&'static Rule],
}

impl Fix {
    /// Those of `files` that are its own.
    pub fn among(&self, files: &[Header]) -> Vec<Header> {
        files
            .iter()
            .filter(|file| self.files.contains(&file.name))
            .cloned()
            .collect()
    }
}

pub fn needs(survey: &Survey) -> Vec<Need> {
    let need = |fix: &Fix| {
        Some(Need {
            fix: fix.id,
            reason: (fix.detect)(survey)?,
        })
    };
    FIXES.into_iter().filter_map(need).collect()
}

pub fn files() -> impl Iterator<Item = &'static str> {
    FIXES.into_iter().flat_map(|fix| fix.files).copied()
}

/// Those of the fixes, then those for failures that no fix cures.
pub fn rules() -> Vec<&'static Rule> {
    FIXES
        .into_iter()
        .flat_map(|fix| fix.rules)
        .chain(diagnose::RULES)
        .copied()
        .collect()
}

pub fn explain(log: impl Read) -> io::Result<Vec<Finding>> {
    diagnose::explain(&rules(), log)
}
