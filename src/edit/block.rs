//! The stamp of format 2: one block that holds each fix's lines and names what was added.
//!
//! It lies around format 1, which is unchanged: without the block, a file is as format 1 left it.
//! `docs/formats.md` specifies it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use memchr::memmem;

use super::{Checksum, stamp};
use crate::cpp::preprocess::BYTE_ORDER_MARK;
use crate::model::{Header, Result};

const CLOSING: &str = "end of cuda-hdrfix stamp, whose sha256 is ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// The lines that each fix puts here. A fix that works on other files has none.
    pub sections: BTreeMap<String, String>,
    /// What was added, by its path from the toolkit's prefix. Each link has its target.
    pub added: BTreeMap<PathBuf, Option<PathBuf>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// In a header it must come first. In a profile the last line wins, so it goes at the end.
    Usual,
    /// Format 3: a second block at the top of a profile, for readers that take a variable's first value.
    ProfileTop,
}

impl Place {
    fn opening(self) -> &'static str {
        match self {
            Self::Usual => "cuda-hdrfix stamp, format 2",
            Self::ProfileTop => "cuda-hdrfix stamp, format 3",
        }
    }

    fn is_at_end(self, file: &Header) -> bool {
        self == Self::Usual && is_profile(file)
    }
}

pub struct Found {
    pub block: Block,
    pub original: Checksum,
    pub range: Range<usize>,
}

/// How a line of the block's own starts and ends.
pub fn comment_marks(file: &Header) -> (&'static str, &'static str) {
    if is_profile(file) {
        ("# ", "")
    } else {
        ("/* ", " */")
    }
}

fn is_profile(file: &Header) -> bool {
    file.name.ends_with(".profile")
}

impl Block {
    /// `file`, which has no block, with this one.
    pub fn insert(&self, file: &Header, original: &Checksum, place: Place) -> Header {
        let (start, end) = comment_marks(file);
        let line = |text: &str| format!("{start}{text}{end}\n");
        let mut text = line(place.opening())
            + &line("To undo: cuda-hdrfix revert")
            + &line(&format!("original sha256: {original}"));
        for (path, target) in &self.added {
            text += &line(&match target {
                Some(target) => format!("added link: {} -> {}", path.display(), target.display()),
                None => format!("added file: {}", path.display()),
            });
        }
        for (id, lines) in &self.sections {
            text += &(line(&format!("fix: {id}")) + lines);
        }
        text += &line(&format!("{CLOSING}{}", Checksum::of(text.as_bytes())));
        let at = match place.is_at_end(file) {
            true => {
                // The file's last line may have no end.
                text.insert(0, '\n');
                file.bytes.len()
            }
            // To nvcc, a profile's byte order mark is a part of its first line, and so stays there.
            false if file.bytes.starts_with(BYTE_ORDER_MARK) && !is_profile(file) => {
                BYTE_ORDER_MARK.len()
            }
            false => 0,
        };
        if stamp::first_line_ends_in_crlf(&file.bytes) {
            text = text.replace('\n', "\r\n");
        }
        file.with_bytes([&file.bytes[..at], text.as_bytes(), &file.bytes[at..]].concat())
    }
}

pub fn find(file: &Header, place: Place) -> Result<Option<Found>> {
    let (start, end) = comment_marks(file);
    let opening = format!("{start}{}{end}", place.opening());
    let searched = Some(&file.bytes).filter(|_| place == Place::Usual || is_profile(file));
    let Some(offset) = searched.and_then(|bytes| memmem::find(bytes, opening.as_bytes())) else {
        return Ok(None);
    };
    let altered = || {
        stamp::altered(
            file,
            offset,
            "the cuda-hdrfix stamp has been altered or cut short",
        )
    };
    let mut found = parse(&file.bytes[offset..], (start, end)).ok_or_else(altered)?;
    let line_end: &[u8] = if stamp::first_line_ends_in_crlf(&file.bytes[offset..]) {
        b"\r\n"
    } else {
        b"\n"
    };
    let lead = if place.is_at_end(file) && file.bytes[..offset].ends_with(line_end) {
        line_end.len()
    } else {
        0
    };
    found.range = offset - lead..offset + found.range.end;
    Ok(Some(found))
}

fn parse(bytes: &[u8], (start, end): (&str, &str)) -> Option<Found> {
    let (mut block, mut original, mut section) = (Block::default(), None, None);
    let (mut text, mut length) = (String::new(), 0);
    for raw in bytes.split_inclusive(|byte| *byte == b'\n') {
        length += raw.len();
        let line = str::from_utf8(raw).ok()?.trim_end_matches(['\r', '\n']);
        let own = line
            .strip_prefix(start)
            .and_then(|line| line.strip_suffix(end))
            .unwrap_or_default();
        if let Some(digits) = own.strip_prefix(CLOSING) {
            let is_intact = Checksum::parse(digits.as_bytes())? == Checksum::of(text.as_bytes());
            return is_intact.then_some(Found {
                block,
                original: original?,
                range: 0..length,
            });
        }
        text += &format!("{line}\n");
        match (own.split_once(": "), &section) {
            (Some(("fix", id)), _) => {
                block.sections.insert(id.to_owned(), String::new());
                section = Some(id);
            }
            (_, Some(id)) => *block.sections.get_mut(*id)? += &format!("{line}\n"),
            (Some(("original sha256", digits)), _) => original = Checksum::parse(digits.as_bytes()),
            (Some(("added file", path)), _) => drop(block.added.insert(inner_path(path)?, None)),
            (Some(("added link", link)), _) => {
                let (path, target) = link.split_once(" -> ")?;
                block.added.insert(inner_path(path)?, Some(target.into()));
            }
            _ => {}
        }
    }
    None
}

/// `revert` removes these as root, so none may lead out of the toolkit.
fn inner_path(text: &str) -> Option<PathBuf> {
    let is_inner = Path::new(text)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    is_inner.then(|| text.into())
}
