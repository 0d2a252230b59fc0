//! Tells whether a terminal has cut a log's lines at its width, even within words.

use std::ops::RangeInclusive;

const WIDTHS: RangeInclusive<usize> = 40..=400;
const USUAL_WIDTHS: [usize; 7] = [60, 72, 80, 100, 120, 132, 160];
/// Cuts that are tried both ways.
const MOST_TRIALS: usize = 32;
/// Lines on either side of a cut that its message may reach into.
const NEIGHBOURS: usize = 3;
/// How the line after an error most often starts.
const FRESH_STARTS: [&str; 8] = [
    "collect2:",
    "make:",
    "make[",
    "gmake",
    "ninja:",
    "/usr/bin/ld",
    "compilation terminated",
    "nvcc ",
];

/// How many messages of a text are recognised, and how many bytes of them.
pub type Coverage = (usize, usize);

#[derive(Clone, Copy)]
pub struct Width {
    columns: usize,
    measure: fn(&[u8]) -> usize,
}

impl Width {
    pub fn cuts(self, line: &[u8], next: &[u8]) -> bool {
        (self.measure)(line) == self.columns
            && !FRESH_STARTS
                .iter()
                .any(|start| next.starts_with(start.as_bytes()))
    }
}

/// No line is longer than the terminal is wide. But a clean log has a longest line too, so the cuts
/// are mended only if that makes more of it known.
pub fn width(lines: &[&[u8]], coverage: impl Fn(&[u8]) -> Coverage) -> Option<Width> {
    let characters = |line: &[u8]| {
        line.iter()
            .filter(|byte| !matches!(byte, 0x80..0xc0))
            .count()
    };
    let measures: [fn(&[u8]) -> usize; 2] = [<[u8]>::len, characters];
    let are_same = lines.iter().all(|line| line.is_ascii());
    let measures = if are_same { &measures[..1] } else { &measures };
    measures.iter().find_map(|&measure| {
        let columns = lines.iter().map(|line| measure(line)).max()?;
        let width = Width { columns, measure };
        (WIDTHS.contains(&columns) && is_wrapped(lines, width, &coverage)).then_some(width)
    })
}

fn is_wrapped(lines: &[&[u8]], width: Width, coverage: impl Fn(&[u8]) -> Coverage) -> bool {
    let is_cut = |line: &&[u8], next: &&[u8]| width.cuts(line, next) && !are_alike(line, next);
    let (mut mended, mut apart, mut start, mut cuts, mut has_long_run) =
        ((0, 0), (0, 0), 0, 0, false);
    for run in lines.chunk_by(is_cut) {
        let end = start + run.len();
        if run.len() > 1 && cuts < MOST_TRIALS {
            let before = lines[start.saturating_sub(NEIGHBOURS)..start].join(&b'\n');
            let after = lines[end..lines.len().min(end + NEIGHBOURS)].join(&b'\n');
            for (total, run) in [(&mut mended, run.concat()), (&mut apart, run.join(&b'\n'))] {
                let (messages, bytes) = coverage(&[&before[..], &run, &after].join(&b'\n'));
                *total = (total.0 + messages, total.1 + bytes);
            }
            cuts += run.len() - 1;
            has_long_run |= run.len() > 2;
        }
        start = end;
    }
    // Text that is wrapped between words has many lines that end just short of the width.
    let is_ragged = || {
        let just_short = width.columns - 10..width.columns - 1;
        lines
            .iter()
            .filter(|line| just_short.contains(&(width.measure)(line)))
            .count()
            >= cuts / 2
    };
    // Any next line would make a name at the end of a message longer, so that alone proves little.
    let has_longer_names = mended > apart && USUAL_WIDTHS.contains(&width.columns);
    mended.0 > apart.0 || has_longer_names || mended >= apart && has_long_run && !is_ragged()
}

/// As two messages of one kind or with one prefix are, and two parts of one message are not.
fn are_alike(line: &[u8], next: &[u8]) -> bool {
    let same = || line.iter().zip(next).filter(|(a, b)| a == b).count();
    line.get(..2) == next.get(..2) || 2 * same() > line.len()
}
