//! Finds the rules' patterns in a log.
//!
//! A pattern is a regular expression in which a space stands for any run of spaces and quotes,
//! since pasting loses and moves those. `{word}` is a run of anything else, `{path}` is a few
//! words, and `{undefined}` is any linker's way to introduce a missing symbol, up to the end of
//! its leading underscores.
//! Starting a pattern with plain text keeps the search fast.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Range;

use regex::bytes::{Captures, Regex};

use super::paths;
use super::stream::{self, Window};
use crate::model::Evidence;
use crate::text::is_unprintable;

/// Distinct hits kept for each pattern.
const MOST_HITS: usize = 64;

const LONGEST_QUOTE: usize = 2_000;

pub type Pattern = &'static str;

pub struct Hit {
    groups: Vec<String>,
    /// The path that runs up to the start of the match, if one does.
    pub path_before: String,
    pub evidence: Evidence,
}

impl Hit {
    /// Counted from 1. Empty if the group took no part.
    pub fn group(&self, number: usize) -> &str {
        self.groups.get(number - 1).map_or("", String::as_str)
    }
}

pub struct Clues {
    by_pattern: BTreeMap<Pattern, (Regex, Vec<Hit>)>,
}

impl Clues {
    pub fn gather(log: impl Read, patterns: impl Iterator<Item = Pattern>) -> io::Result<Self> {
        let mut by_pattern = BTreeMap::new();
        for pattern in patterns {
            if !by_pattern.contains_key(pattern) {
                by_pattern.insert(
                    pattern,
                    (compile(pattern).map_err(io::Error::other)?, Vec::new()),
                );
            }
        }
        stream::read(log, |window, starts| {
            for (regex, hits) in by_pattern.values_mut() {
                search(regex, window, starts.clone(), hits);
            }
        })?;
        Ok(Self { by_pattern })
    }

    /// In the log's order, without repeats.
    pub fn hits(&self, pattern: Pattern) -> &[Hit] {
        self.by_pattern.get(pattern).map_or(&[], |(_, hits)| hits)
    }

    pub fn has(&self, pattern: Pattern) -> bool {
        !self.hits(pattern).is_empty()
    }
}

fn compile(pattern: Pattern) -> Result<Regex, regex::Error> {
    let expanded = pattern
        .replace(
            "{undefined}",
            "undefined (?:reference to|reference:|symbol:) _*",
        )
        .replace(' ', "(?:[\\x20'\"`]+)")
        .replace("{path}", "{word}(?:\\x20{word}){0,4}?")
        .replace("{word}", "(?:[^\\x20'\"`]+)");
    Regex::new(&format!("(?-u){expanded}"))
}

fn search(regex: &Regex, window: &Window, starts: Range<usize>, hits: &mut Vec<Hit>) {
    // A pattern without groups tells the same each time.
    let most = if regex.captures_len() == 1 {
        1
    } else {
        MOST_HITS
    };
    let mut from = starts.start;
    let mut seen = std::collections::BTreeSet::new();
    while hits.len() < most
        && let Some(found) = regex
            .find_at(&window.text, from)
            .filter(|found| found.start() < starts.end)
    {
        from = found.end();
        let (line, lines) = window.around(found.range());
        let path_before = paths::at_end_of(&window.text[lines.start..found.start()]);
        // Finding the groups is the slow part, so a repeat is dropped before that.
        if !seen.insert((path_before, found.as_bytes())) {
            continue;
        }
        let groups = regex
            .captures_at(&window.text, found.start())
            .iter()
            .flat_map(groups)
            .collect();
        let path_before = text(path_before);
        if !hits
            .iter()
            .any(|hit| hit.groups == groups && hit.path_before == path_before)
        {
            let evidence = Evidence {
                line: Some(line),
                text: text(window.text[lines].trim_ascii()),
            };
            hits.push(Hit {
                groups,
                path_before,
                evidence,
            });
        }
    }
}

fn groups(captures: &Captures) -> Vec<String> {
    captures
        .iter()
        .skip(1)
        .map(|group| {
            group
                .map(|group| text(group.as_bytes()))
                .unwrap_or_default()
        })
        .collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_QUOTE)])
        .replace(is_unprintable, "\u{fffd}")
}
