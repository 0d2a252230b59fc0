//! Insertions, and the two records of them: the stamp and the patch file.

mod block;
mod checksum;
mod diff;
mod file;
mod link_stamp;
mod named_fixes;
mod render;
mod stamp;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::cpp::preprocess::BYTE_ORDER_MARK;
use crate::limits;
use crate::model::{Change, Error, Header, Result, Tree};
pub use block::{Block, Place};
pub use checksum::Checksum;
pub use file::PatchFile;
pub use render::render;
pub use stamp::SPECIFIER;

/// The pairs of `before` and `after` that differ.
pub fn changes(before: &[Header], after: &[Header]) -> Vec<Change> {
    let pairs = before
        .iter()
        .zip(after)
        .filter(|(before, after)| before.bytes != after.bytes);
    pairs
        .map(|(before, after)| Change::edit(before, after))
        .collect()
}

/// What turns the additions `before` into those `after`, in the toolkit at `prefix`.
/// Those in `unrunnable` are written again even if their text stays.
pub fn additions(
    prefix: &Path,
    before: &Tree,
    after: &Tree,
    unrunnable: &BTreeSet<PathBuf>,
) -> Vec<Change> {
    let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let is_due =
        |name: &&PathBuf| before.get(*name) != after.get(*name) || unrunnable.contains(*name);
    let change = |name: &PathBuf| Change {
        name: "",
        path: prefix.join(name),
        before: before.get(name).cloned(),
        after: after.get(name).cloned(),
    };
    names.into_iter().filter(is_due).map(change).collect()
}

/// A header taken apart into our insertions and the rest.
pub struct Layers {
    pub base: Header,
    /// Where in `base` the specifiers stood.
    pub offsets: BTreeSet<usize>,
    pub block: Block,
    /// The one at the top of a profile.
    pub top_block: Block,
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
        if let Some((found, inner)) = self.around_block(Place::Usual)? {
            let shift = |offset: &usize| {
                if *offset >= found.range.end {
                    offset - found.range.len()
                } else {
                    *offset
                }
            };
            let inner = inner.with_specifiers(
                &offsets
                    .iter()
                    .filter(|offset| !found.range.contains(offset))
                    .map(shift)
                    .collect(),
            )?;
            return Ok(found.block.insert(&inner, &found.original, Place::Usual));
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

    /// With specifiers at these offsets in its base as well.
    pub fn with_specifiers_in_base(&self, offsets: &BTreeSet<usize>) -> Result<Self> {
        let layers = self.layers()?;
        if offsets.is_subset(&layers.offsets) {
            return Ok(self.clone());
        }
        let merged = layers.base.with_specifiers(&(&layers.offsets | offsets))?;
        merged.with_block(Place::Usual, layers.block)
    }

    /// With `block` in that place, instead of any other. An empty one is left out.
    pub fn with_block(&self, place: Place, block: Block) -> Result<Self> {
        let (original, inner) = match self.around_block(place)? {
            Some((found, _)) if found.block == block => return Ok(self.clone()),
            Some((found, inner)) => (found.original, inner),
            None if block == Block::default() => return Ok(self.clone()),
            None => (Checksum::of(&self.layers()?.base.bytes), self.clone()),
        };
        Ok(match block == Block::default() {
            true => inner,
            false => block.insert(&inner, &original, place),
        })
    }

    /// Its block, and the file without that.
    fn around_block(&self, place: Place) -> Result<Option<(block::Found, Self)>> {
        Ok(block::find(self, place)?.map(|found| {
            let inner = [
                &self.bytes[..found.range.start],
                &self.bytes[found.range.end..],
            ]
            .concat();
            (found, self.with_bytes(inner))
        }))
    }

    pub fn layers(&self) -> Result<Layers> {
        let peeled = |file: &Self, place| -> Result<_> {
            let around = file.around_block(place)?;
            Ok(around.map_or((None, file.clone()), |(found, inner)| (Some(found), inner)))
        };
        let (top, inner) = peeled(self, Place::ProfileTop)?;
        let (usual, inner) = peeled(&inner, Place::Usual)?;
        let mut layers = inner.format_1_layers()?;
        if let Some(found) = usual.as_ref().or(top.as_ref())
            && matches!(layers.history, History::NeverPatched | History::Patched)
        {
            layers.history = match found.original == Checksum::of(&layers.base.bytes) {
                true => History::Patched,
                false => History::EditedSince,
            };
        }
        let [block, top_block] =
            [usual, top].map(|found| found.map(|found| found.block).unwrap_or_default());
        Ok(Layers {
            block,
            top_block,
            ..layers
        })
    }

    fn format_1_layers(&self) -> Result<Layers> {
        let stamp = stamp::find(self)?;
        if stamp.is_none() && memmem::find(&self.bytes, SPECIFIER.as_bytes()).is_none() {
            return Ok(Layers {
                base: self.clone(),
                offsets: BTreeSet::new(),
                block: Block::default(),
                top_block: Block::default(),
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
            block: Block::default(),
            top_block: Block::default(),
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
        b"1" | b"2" | b"" => Ok(()),
        version => Err(Error::in_file(
            path,
            format!(
                "the {record} has format {}, which this cuda-hdrfix does not know",
                version.escape_ascii()
            ),
            "install a newer cuda-hdrfix",
        )),
    }
}
