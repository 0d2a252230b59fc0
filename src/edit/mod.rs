//! Insertions, and the two records of them: the stamp and the patch file.

mod checksum;
mod diff;
mod file;
mod stamp;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use crate::cpp::preprocess::BYTE_ORDER_MARK;
use crate::limits;
use crate::model::{Change, Error, Header, Result};
pub use checksum::Checksum;
pub use file::{PatchFile, render};
pub use stamp::SPECIFIER;

/// The pairs of `before` and `after` that differ.
pub fn changes(before: &[Header], after: &[Header]) -> Vec<Change> {
    let pairs = before
        .iter()
        .zip(after)
        .filter(|(before, after)| before.bytes != after.bytes);
    pairs
        .map(|(before, after)| Change {
            before: before.clone(),
            after: Arc::clone(&after.bytes),
        })
        .collect()
}

/// A header taken apart into our insertions and the rest.
pub struct Layers {
    pub base: Header,
    /// Where in `base` the specifiers stood.
    pub offsets: BTreeSet<usize>,
    pub history: History,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    NeverPatched,
    Patched,
    /// The base no longer has the checksum in the stamp.
    EditedSince,
    /// There are specifiers but no stamp.
    StampLost,
}

impl Header {
    /// Inserts the specifier at each offset. A stamp that is there already stays as it is, so
    /// that it goes on recording the true original.
    pub fn with_specifiers(&self, offsets: &BTreeSet<usize>) -> Result<Self> {
        if offsets.is_empty() {
            return Ok(self.clone());
        }
        let mut patched = Vec::new();
        let mut copied = 0;
        if stamp::find(self)?.is_none() {
            if self.bytes.starts_with(BYTE_ORDER_MARK)
                && offsets.first() >= Some(&BYTE_ORDER_MARK.len())
            {
                patched.extend_from_slice(BYTE_ORDER_MARK);
                copied = patched.len();
            }
            let stamp = stamp::render(
                &Checksum::of(&self.bytes),
                stamp::first_line_ends_in_crlf(&self.bytes),
            );
            patched.extend_from_slice(stamp.as_bytes());
        }
        for &offset in offsets {
            patched.extend_from_slice(&self.bytes[copied..offset]);
            patched.push(b' ');
            patched.extend_from_slice(SPECIFIER.as_bytes());
            copied = offset;
        }
        patched.extend_from_slice(&self.bytes[copied..]);
        if is_too_large(&patched) {
            let cause = "patched, this header would be too large to read back";
            return Err(Error::in_file(&self.path, cause, crate::model::REINSTALL));
        }
        Ok(self.with_bytes(patched))
    }

    pub fn layers(&self) -> Result<Layers> {
        let stamp = stamp::find(self)?;
        if stamp.is_none() && memmem::find(&self.bytes, SPECIFIER.as_bytes()).is_none() {
            return Ok(Layers {
                base: self.clone(),
                offsets: BTreeSet::new(),
                history: History::NeverPatched,
            });
        }
        let gap = stamp.as_ref().map_or(0..0, |stamp| stamp.range.clone());
        let mut base = Vec::with_capacity(self.bytes.len());
        let mut offsets = BTreeSet::new();
        for mut rest in [&self.bytes[..gap.start], &self.bytes[gap.end..]] {
            while let Some(start) = memmem::find(rest, SPECIFIER.as_bytes()) {
                base.extend_from_slice(rest[..start].strip_suffix(b" ").unwrap_or(&rest[..start]));
                offsets.insert(base.len());
                rest = &rest[start + SPECIFIER.len()..];
            }
            base.extend_from_slice(rest);
        }
        let history = match stamp {
            Some(stamp) if stamp.original == Checksum::of(&base) => History::Patched,
            Some(_) => History::EditedSince,
            None => History::StampLost,
        };
        Ok(Layers {
            base: self.with_bytes(base),
            offsets,
            history,
        })
    }
}

pub fn is_too_large(file: &[u8]) -> bool {
    file.len() > limits::STAMPED_FILE_BYTES
        || file.len() > limits::FILE_BYTES
            && memmem::find(file, stamp::OPENING.as_bytes()).is_none()
}

/// `text` starts with the format version of a stamp or a patch file.
fn check_format(path: &Path, record: &str, text: &[u8]) -> Result<()> {
    let digits = text
        .iter()
        .take(20)
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    match &text[..digits] {
        // With no number the record is malformed, which its reader goes on to report.
        b"1" | b"" => Ok(()),
        version => Err(Error::in_file(
            path,
            format!(
                "the {record} has format {}, and this cuda-hdrfix knows only format 1",
                version.escape_ascii()
            ),
            "install a newer cuda-hdrfix",
        )),
    }
}
