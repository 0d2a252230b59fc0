//! Tells whether a terminal has cut a log's lines at its width, even within words.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::cleaning::{cleaned, unprefixed};
use super::kind::Kind;

const WIDTHS: RangeInclusive<usize> = 40..=400;
const USUAL_WIDTHS: [usize; 7] = [60, 72, 80, 100, 120, 132, 160];

#[derive(Clone, Copy)]
pub struct Width {
    columns: usize,
    /// Few lines have it, which may be chance.
    is_doubtful: bool,
}

impl Width {
    /// No line is longer than the terminal is wide. But a clean log has a longest line too, so a width
    /// is certain only if different lines reach it, and fewer end just short of it.
    pub fn of(lines: &[&[u8]]) -> Option<Self> {
        let widths = Vec::from_iter(lines.iter().map(|line| columns(line)));
        let widest = *widths.iter().max().filter(|most| WIDTHS.contains(most))?;
        let full = lines.iter().zip(&widths).filter(|(_, it)| **it == widest);
        let starts = BTreeSet::from_iter(full.clone().map(|(line, _)| &line[..4]));
        let ends = BTreeSet::from_iter(full.map(|(line, _)| &line[line.len() - 4..]));
        let just_short = widest - 5..widest;
        let ragged = widths.iter().filter(|it| just_short.contains(it)).count();
        let is_doubtful = starts.len().min(ends.len()) <= ragged.max(2);
        (USUAL_WIDTHS.contains(&widest) || !is_doubtful).then_some(Self {
            columns: widest,
            is_doubtful,
        })
    }

    /// A line may also just happen to be as wide. Then the next one most often has a mark of its own,
    /// or the same prefix.
    pub fn has_cut(self, line: &[u8], next: &[u8]) -> bool {
        if columns(line) != self.columns || next.starts_with(&line[..4]) {
            return false;
        }
        let kind = |line: &[u8]| Kind::of(unprefixed(&cleaned(line)).1).0;
        match (kind(line), kind(next)) {
            (_, Kind::Summary | Kind::Status) => false,
            (first, _) if self.is_doubtful && !first.is_error() => false,
            (Kind::Plain, _) | (_, Kind::Plain | Kind::Note) => true,
            _ => false,
        }
    }
}

fn columns(line: &[u8]) -> usize {
    match line.is_ascii() {
        true => line.len(),
        false => String::from_utf8_lossy(line).chars().count(),
    }
}
