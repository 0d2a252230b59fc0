//! A log as one stream of words, seen through a window of bounded size.
//!
//! Build tools re-flow messages, and put prefixes and colours into them. With those removed and
//! the lines joined by spaces, a message reads the same however it arrived.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use regex::bytes::Regex;

const WINDOW_BYTES: usize = 256 << 10;
/// The longest message that is sure to be seen whole.
const MESSAGE_BYTES: usize = 8 << 10;
/// How much of its line is kept on either side of a message.
const CONTEXT_BYTES: usize = 400;

const PREFIXES: &[&str] = &[
    r"\[[^\]]{1,60}\]", // [cmake], [12:00:01]
    r"cargo::?warning=",
    r"warning: [\w-]+@\d[\w.+-]*:", // cargo, relaying the same
    r"#\d+ (?:\d+\.\d+(?: |$))?",   // BuildKit
    r"\d+\.\d{2,3}(?: |$)",         // BuildKit's summary
    r"#\d+$",
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-]\d\d:?\d\d)?", // CI
    r"\d\d:\d\d:\d\d[\d.]*",
    r"[\w.+-]*>",                               // a forum, Nix
    r"(?:[\w.-]+ )?(?:\||\xe2\x94\x82)(?: |$)", // Compose, pip, uv
];

#[derive(Default)]
pub struct Window {
    pub text: Vec<u8>,
    /// Where each line starts in `text`, and its number in the log.
    lines: Vec<(usize, usize)>,
}

impl Window {
    /// The number of the line in which `message` starts, and the range of the lines that it touches.
    pub fn around(&self, message: Range<usize>) -> (usize, Range<usize>) {
        let first = self
            .lines
            .partition_point(|(start, _)| *start <= message.start)
            .saturating_sub(1);
        let next = self
            .lines
            .partition_point(|(start, _)| *start < message.end);
        let (start, number) = self.lines.get(first).copied().unwrap_or((0, 1));
        let end = self
            .lines
            .get(next)
            .map_or(self.text.len(), |(start, _)| *start);
        (
            number,
            start.max(message.start.saturating_sub(CONTEXT_BYTES))
                ..end.min(message.end + CONTEXT_BYTES),
        )
    }

    fn drop_before(&mut self, offset: usize) {
        self.text.drain(..offset);
        self.lines.drain(
            ..self
                .lines
                .partition_point(|(start, _)| *start <= offset)
                .saturating_sub(1),
        );
        for (start, _) in &mut self.lines {
            *start = start.saturating_sub(offset);
        }
    }
}

/// Calls `search` with each window, and the range in which messages are to start.
pub fn read(log: impl Read, mut search: impl FnMut(&Window, Range<usize>)) -> io::Result<()> {
    let prefixes =
        Regex::new(&format!("(?-u)^(?: |{})*", PREFIXES.join("|"))).map_err(io::Error::other)?;
    let mut log = BufReader::with_capacity(WINDOW_BYTES, log);
    let mut window = Window::default();
    let (mut raw, mut clean) = (Vec::new(), Vec::new());
    let (mut number, mut searched, mut is_new_line) = (0, 0, true);
    // A very long line comes in pieces.
    while (&mut log)
        .take(WINDOW_BYTES as u64)
        .read_until(b'\n', &mut raw)?
        > 0
    {
        clean_into(&mut clean, &raw);
        let mut words = clean.as_slice();
        if is_new_line {
            number += 1;
            words = words.trim_ascii_start();
            if !words.is_empty() {
                words = &words[prefixes.find(words).map_or(0, |prefix| prefix.end())..];
            }
        }
        if !words.is_empty() && window.lines.last().is_none_or(|(_, last)| *last != number) {
            window.lines.push((window.text.len(), number));
        }
        window.text.extend_from_slice(words);
        is_new_line = raw.ends_with(b"\n");
        raw.clear();

        if window.text.len() >= WINDOW_BYTES {
            let end = window.text.len() - MESSAGE_BYTES;
            search(&window, searched..end);
            window.drop_before(end - CONTEXT_BYTES);
            searched = CONTEXT_BYTES;
        }
    }
    search(&window, searched..window.text.len());
    Ok(())
}

/// Drops escape sequences, straightens quotes, and makes each run of blanks and control codes one space.
fn clean_into(clean: &mut Vec<u8>, mut raw: &[u8]) {
    clean.clear();
    loop {
        let (byte, length) = match raw {
            [] => return,
            [byte @ b'!'..=b'~', ..] => (Some(*byte), 1),
            [0x1b, b'[', rest @ ..] => (
                None,
                2 + rest
                    .iter()
                    .position(|byte| !matches!(byte, b' '..=b'?'))
                    .map_or(rest.len(), |end| end + usize::from(rest[end] >= b'@')),
            ),
            // GCC's links: up to a bell, or up to the escape that ends them.
            [0x1b, b']', rest @ ..] => (
                None,
                2 + rest
                    .iter()
                    .position(|byte| *byte < b' ')
                    .map_or(rest.len(), |end| end + usize::from(rest[end] == 0x07)),
            ),
            [0x1b, b'(', b'B', ..] | [0xef, 0xbb, 0xbf, ..] => (None, 3),
            [0x1b, b'\\', ..] => (None, 2),
            // UTF-16, as PowerShell saves a log, is then readable too.
            [0, ..] | [0xff | 0xfe, ..] => (None, 1),
            [0xe2, 0x80, 0x98 | 0x99, ..] => (Some(b'\''), 3),
            [0xe2, 0x80, 0x9c | 0x9d, ..] => (Some(b'"'), 3),
            [0xc2, 0x80..=0xa0, ..] => (Some(b' '), 2),
            [0..=b' ' | 0x7f, ..] => (Some(b' '), 1),
            [byte, ..] => (Some(*byte), 1),
        };
        if let Some(byte) = byte.filter(|byte| *byte != b' ' || clean.last() != Some(&b' ')) {
            clean.push(byte);
        }
        raw = &raw[length..];
    }
}
