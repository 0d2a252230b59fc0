//! The patch file of format 2. It is never applied as it stands: the fixes that it names are made.

use std::path::Path;

use diffy::Patch;
use memchr::memmem;

use super::file::{CHECKSUM_LABEL, FIXES_LABEL, OPENING, fits_exactly};
use super::{Checksum, Layers, PatchFile};
use crate::model::{Error, Header, Result};

impl PatchFile {
    pub(super) fn naming_fixes(mut self, text: &[u8]) -> Result<Self> {
        self.text = text[memmem::find(text, OPENING.as_bytes()).unwrap_or(0)..].to_vec();
        let named = lines(text).find_map(|line| line.strip_prefix(FIXES_LABEL.as_bytes()));
        let named =
            named.ok_or_else(|| self.refuse("the patch is of format 2, but names no fixes"))?;
        self.fixes = String::from_utf8_lossy(named)
            .split(' ')
            .map(Into::into)
            .collect();
        Ok(self)
    }

    /// It was made from headers alone, and so names nothing of a toolkit's layout.
    pub fn is_for_any_layout(&self) -> bool {
        let mut changed = lines(&self.text).filter(|line| line.starts_with(b"diff --git "));
        changed.all(|line| line.starts_with(b"diff --git a/include/crt/"))
    }

    /// What its own diff would make of `file`, whose path in the patch is `name`.
    pub fn result_for(&self, name: &Path, file: &Header) -> Result<Layers> {
        let from = |start: String| Some(&self.text[memmem::find(&self.text, start.as_bytes())?..]);
        let name = name.display();
        let label = format!("{CHECKSUM_LABEL}{name} before ");
        let rest = match from(format!("--- a/{name}\n")) {
            Some(rest) => rest,
            None if from(label.clone()).is_some() => return Err(self.unlike_ours()),
            None => return file.layers(),
        };
        let label = format!("{label}{} after ", Checksum::of(&file.bytes));
        if from(label.clone()).is_none() {
            let path = file.path.display();
            return Err(self.refuse(format!(
                "the patch is for another toolkit, or {path} was edited"
            )));
        }
        let diff = &rest[..memmem::find(rest, b"\ndiff --git ").map_or(rest.len(), |end| end + 1)];
        let base = file.layers()?.base.bytes;
        let only_inserts = |layers: &Layers| {
            let follows_parenthesis = |offset: &usize| base[..*offset].ends_with(b")");
            layers.base.bytes == base && layers.offsets.iter().all(follows_parenthesis)
        };
        Patch::from_bytes(diff)
            .ok()
            .filter(|patch| fits_exactly(patch, &file.bytes))
            .and_then(|patch| diffy::apply_bytes(&file.bytes, &patch).ok())
            .filter(|bytes| from(format!("{label}{}", Checksum::of(bytes))).is_some())
            .and_then(|bytes| file.with_bytes(bytes).layers().ok())
            .filter(only_inserts)
            .ok_or_else(|| self.unlike_ours())
    }

    /// Whether its checksums are those of `rendered`. If not, another release made it.
    pub fn has_checksums_of(&self, rendered: &[u8]) -> bool {
        let checksums =
            |text| lines(text).filter(|line| line.starts_with(CHECKSUM_LABEL.as_bytes()));
        checksums(&self.text).eq(checksums(rendered))
    }

    pub fn is(&self, rendered: &[u8]) -> bool {
        // Mail programs and editors drop the space of an empty context line, and add lines at the end.
        let tidied = |text| lines(text).map(|line| if line == b" " { &[][..] } else { line });
        tidied(self.text.trim_ascii_end()).eq(tidied(rendered.trim_ascii_end()))
    }

    pub fn unlike_ours(&self) -> Error {
        self.refuse("the patch has been altered or cut short, or is for another toolkit: it is not what its fixes give here")
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| *byte == b'\n')
}
