//! A log's lines as the tools printed them, without what was put around them on the way.

use std::io::{self, Read};

use super::cleaning;
use super::wrapping::Width;
use crate::limits::MESSAGE_BYTES;

const BLOCK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// In the log as it arrived. The lines of one JSON string share it.
    pub number: usize,
    /// The spaces before the text, counting those between prefixes.
    pub indent: usize,
    pub text: &'a [u8],
}

pub fn for_each_line(mut log: impl Read, mut take: impl FnMut(Line)) -> io::Result<()> {
    let (mut block, mut number) = (Vec::new(), 1);
    loop {
        let added = (&mut log)
            .take(BLOCK_BYTES as u64)
            .read_to_end(&mut block)?;
        let is_last = added < BLOCK_BYTES;
        // A very long line comes in pieces, which are cut where no escape can be.
        let cut = memchr::memrchr(b'\n', &block).or_else(|| memchr::memrchr(b' ', &block));
        let taken = cut.filter(|_| !is_last).map_or(block.len(), |cut| cut + 1);
        let lines = lines_of(&block[..taken]);
        let width = Width::of(&lines);
        for run in lines.chunk_by(|line, next| width.is_some_and(|it| it.has_cut(line, next))) {
            match run {
                [line] if cleaning::is_clean(line) => hand_over(line, number, &mut take),
                _ => lines_of(&cleaning::cleaned(&run.concat()))
                    .into_iter()
                    .for_each(|line| hand_over(line, number, &mut take)),
            }
            number += run.len();
        }
        if is_last {
            return Ok(());
        }
        number -= usize::from(block[taken - 1] != b'\n');
        block.drain(..taken);
    }
}

/// A line that is longer than any message is handed over in pieces.
fn hand_over(line: &[u8], number: usize, take: &mut impl FnMut(Line)) {
    let (indent, mut rest) = cleaning::unprefixed(line);
    loop {
        let end = match rest.split_at_checked(MESSAGE_BYTES) {
            Some((start, end)) => memchr::memrchr(b' ', start)
                .or_else(|| Some(MESSAGE_BYTES + memchr::memchr(b' ', end)?)),
            None => None,
        };
        let text = rest[..end.unwrap_or(rest.len()).min(MESSAGE_BYTES)].trim_ascii_end();
        take(Line {
            number,
            indent,
            text,
        });
        let Some(end) = end else { return };
        rest = &rest[end + 1..];
    }
}

/// Without their endings.
fn lines_of(block: &[u8]) -> Vec<&[u8]> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for end in memchr::memchr_iter(b'\n', block) {
        let line = &block[start..end];
        lines.push(line.strip_suffix(b"\r").unwrap_or(line));
        start = end + 1;
    }
    lines.extend(Some(&block[start..]).filter(|rest| !rest.is_empty()));
    lines
}
