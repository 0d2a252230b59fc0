//! The patch file: checksums, then a unified diff. `docs/formats.md` specifies it.

use std::path::{Path, PathBuf};

use diffy::patch_set::{FileOperation, ParseOptions, PatchKind, PatchSet};
use diffy::{Line, Patch};

use super::{Checksum, History, check_format, stamp};
use crate::cpp::preprocess::BYTE_ORDER_MARK;
use crate::model::{Error, Header, Result};

pub(super) const OPENING: &str = "# cuda-hdrfix patch, format ";
pub(super) const CHECKSUM_LABEL: &str = "# sha256 ";
pub(super) const FIXES_LABEL: &str = "# fixes: ";

pub struct PatchFile {
    /// The fixes that a patch of format 2 names. Format 1 has none.
    pub fixes: Vec<String>,
    /// From the format line on.
    pub(super) text: Vec<u8>,
    pub path: PathBuf,
    allowed: Vec<&'static str>,
    had_crlf: bool,
    entries: Vec<Record>,
}

struct Record {
    name: &'static str,
    before: Checksum,
    after: Checksum,
    diff: Vec<u8>,
}

impl PatchFile {
    /// `allowed` names the files that a patch of format 1 may change.
    pub fn parse(path: &Path, bytes: &[u8], allowed: Vec<&'static str>) -> Result<Self> {
        let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let mut file = Self {
            path: path.to_owned(),
            allowed,
            had_crlf: stamp::first_line_ends_in_crlf(bytes),
            entries: Vec::new(),
            fixes: Vec::new(),
            text: Vec::new(),
        };
        if bytes.trim_ascii().is_empty() {
            return Err(file.refuse("the patch is empty"));
        }
        if bytes.contains(&0) {
            return Err(
                file.refuse("this is binary data or UTF-16, not a patch (it holds a NUL byte)")
            );
        }
        let text = file.as_generated(bytes);
        let lines = || text.split(|byte| *byte == b'\n');
        let Some(version) = lines()
            .take_while(|line| !line.starts_with(b"--- "))
            .find_map(|line| line.strip_prefix(OPENING.as_bytes()))
        else {
            return Err(file.refuse("the patch has no cuda-hdrfix format line and checksums"));
        };
        check_format(path, "patch", version)?;
        match version {
            b"1" => {}
            b"2" => return file.naming_fixes(&text),
            [b'1' | b'2', b'\r', ..] => {
                return Err(file.refuse("the patch's lines end in a lone CR, not in LF or CRLF"));
            }
            [b'1' | b'2', b' ' | b'\t', ..] => {
                return Err(file.refuse(
                    "spaces were added at the ends of the patch's lines, as copying from a \
                     terminal does",
                ));
            }
            _ => return Err(file.refuse("the format line is malformed or cut short")),
        }
        let mut checksums = lines()
            .filter_map(|line| line.strip_prefix(CHECKSUM_LABEL.as_bytes()))
            .map(|line| file.checksum_line(line))
            .collect::<Result<Vec<_>>>()?;

        for parsed in PatchSet::parse_bytes(&text, ParseOptions::unidiff()) {
            let parsed = parsed.map_err(|error| {
                file.refuse(format!("the patch is malformed or cut short ({error})"))
            })?;
            let name = file.header_changed_by(parsed.operation())?;
            if file.entry(name).is_some() {
                return Err(file.refuse(format!(
                    "{name} is patched twice; a patch file is for one toolkit"
                )));
            }
            let (Some(index), PatchKind::Text(patch)) = (
                checksums.iter().position(|entry| entry.name == name),
                parsed.patch(),
            ) else {
                return Err(file.refuse(format!("the patch has no checksums for {name}")));
            };
            file.entries.push(Record {
                diff: patch.to_bytes(),
                ..checksums.remove(index)
            });
        }
        match checksums.first() {
            Some(entry) => Err(file.refuse(format!(
                "the diff of {} is missing; the patch is cut short",
                entry.name
            ))),
            None if file.entries.is_empty() => {
                Err(file.refuse("the patch changes nothing; it may be cut short"))
            }
            None => Ok(file),
        }
    }

    /// Undoes what an editor may have done to line ends. The checksums show if that was right.
    fn as_generated(&self, bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(bytes.len() + 1);
        for line in bytes
            .strip_suffix(b"\n")
            .unwrap_or(bytes)
            .split(|byte| *byte == b'\n')
        {
            text.extend_from_slice(
                line.strip_suffix(b"\r")
                    .filter(|_| self.had_crlf)
                    .unwrap_or(line),
            );
            text.push(b'\n');
        }
        text
    }

    fn checksum_line(&self, line: &[u8]) -> Result<Record> {
        let malformed = || self.refuse("a checksum line is malformed or cut short");
        let words: Vec<&[u8]> = line.splitn(6, |byte| *byte == b' ').collect();
        let [path, b"before", before, b"after", after] = words[..] else {
            return Err(malformed());
        };
        Ok(Record {
            name: self.header_name(path, "")?,
            before: Checksum::parse(before).ok_or_else(malformed)?,
            after: Checksum::parse(after).ok_or_else(malformed)?,
            diff: Vec::new(),
        })
    }

    fn header_name(&self, path: &[u8], prefix: &str) -> Result<&'static str> {
        let mut allowed = self.allowed.iter().copied();
        allowed
            .find(|name| path == format!("{prefix}{name}").as_bytes())
            .ok_or_else(|| {
                self.refuse(format!(
                    "the patch names the path `{}`; only {} may be changed",
                    String::from_utf8_lossy(path),
                    self.allowed.join(" and ")
                ))
            })
    }

    fn header_changed_by(&self, operation: &FileOperation<[u8]>) -> Result<&'static str> {
        match operation {
            FileOperation::Modify { original, modified }
                if self.header_name(original, "a/")? == self.header_name(modified, "b/")? =>
            {
                self.header_name(original, "a/")
            }
            _ => Err(self.refuse("the patch creates, deletes or renames a file")),
        }
    }

    fn entry(&self, name: &str) -> Option<&Record> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub(super) fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        let error = Error::in_file(
            &self.path,
            cause,
            "get a fresh copy, or make one with `cuda-hdrfix generate`; plain `apply` \
             and `revert` need no patch file",
        );
        match self.had_crlf {
            true => {
                error.with_help("the file was saved with CRLF line ends, which may be the cause")
            }
            false => error,
        }
    }

    /// The headers with the patch applied. Those that have it already stay as they are.
    pub fn apply(&self, headers: &[Header]) -> Result<Vec<Header>> {
        self.each_header(headers, |entry, header, checksum| {
            if checksum == entry.before {
                return self.transform(entry, header, false);
            }
            if checksum == entry.after {
                return self.transform(entry, header, true).map(|_| header.clone());
            }
            // Patched for another glibc: keep those insertions and add the patch's.
            let ours = header.layers()?;
            if ours.history != History::Patched || Checksum::of(&ours.base.bytes) != entry.before {
                return Err(self.not_for(header, &checksum, &entry.before));
            }
            let theirs = self.transform(entry, &ours.base, false)?.layers()?;
            header.with_specifiers_in_base(&theirs.offsets)
        })
    }

    pub fn revert(&self, headers: &[Header]) -> Result<Vec<Header>> {
        self.each_header(headers, |entry, header, checksum| {
            if checksum == entry.after {
                self.transform(entry, header, true)
            } else if checksum == entry.before {
                self.transform(entry, header, false).map(|_| header.clone())
            } else {
                Err(self.not_for(header, &checksum, &entry.after))
            }
        })
    }

    fn each_header(
        &self,
        headers: &[Header],
        change: impl Fn(&Record, &Header, Checksum) -> Result<Header>,
    ) -> Result<Vec<Header>> {
        if let Some(entry) = self
            .entries
            .iter()
            .find(|entry| headers.iter().all(|header| header.name != entry.name))
        {
            return Err(self.refuse(format!(
                "the patch is for another toolkit: this one has no {}",
                entry.name
            )));
        }
        let changed = headers.iter().map(|header| match self.entry(header.name) {
            Some(entry) => change(entry, header, Checksum::of(&header.bytes)),
            None => Ok(header.clone()),
        });
        changed.collect()
    }

    fn not_for(&self, header: &Header, found: &Checksum, expected: &Checksum) -> Error {
        let path = header.path.display();
        self.refuse(format!(
            "the patch is for another toolkit, or the header was edited: {path} has \
             the checksum {found:.12}, not {expected:.12}"
        ))
    }

    fn transform(&self, entry: &Record, header: &Header, backwards: bool) -> Result<Header> {
        let altered = |sign: &str| {
            self.refuse(format!(
                "the patch has been altered or cut short: the diff of {} {sign}",
                entry.name
            ))
        };
        let forwards = Patch::from_bytes(&entry.diff).map_err(|_| altered("is malformed"))?;
        let reversed = forwards.reverse();
        let (patch, expected) = if backwards {
            (&reversed, &entry.before)
        } else {
            (&forwards, &entry.after)
        };
        if !fits_exactly(patch, &header.bytes) {
            return Err(altered("does not fit the header"));
        }
        let result = header.with_bytes(
            diffy::apply_bytes(&header.bytes, patch)
                .map_err(|_| altered("does not fit the header"))?,
        );
        if Checksum::of(&result.bytes) != *expected {
            return Err(altered("does not give the recorded checksum"));
        }
        // Anyone can recompute checksums, so they alone do not show that `revert` can undo the result.
        if !differ_only_in_insertions(header, &result)? {
            return Err(altered("changes more than exception specifications"));
        }
        Ok(result)
    }
}

fn differ_only_in_insertions(old: &Header, new: &Header) -> Result<bool> {
    let (before, after) = (old.layers()?, new.layers()?);
    let base = &before.base.bytes;
    let follows_parenthesis = |offset: &usize| base[..*offset].ends_with(b")");
    Ok(*base == after.base.bytes
        && before.block == after.block
        && after
            .offsets
            .difference(&before.offsets)
            .all(follows_parenthesis)
        && match after.history {
            History::NeverPatched => true,
            history if history == before.history => true,
            // A new stamp must be the very one that `apply` writes.
            _ => before.base.with_specifiers(&after.offsets)?.bytes == new.bytes,
        })
}

/// Whether each hunk matches at the very line it names. diffy would search the whole file for
/// one that does not, in quadratic time.
pub(super) fn fits_exactly(patch: &Patch<[u8]>, bytes: &[u8]) -> bool {
    let lines: Vec<&[u8]> = bytes.split_inclusive(|byte| *byte == b'\n').collect();
    let (mut old_end, mut new_end) = (0, 0);
    patch.hunks().iter().all(|hunk| {
        let (old, new) = (hunk.old_range(), hunk.new_range());
        let Some(skipped) = old
            .start()
            .checked_sub(old_end + 1)
            .filter(|_| old.start() <= lines.len())
        else {
            return false;
        };
        let is_in_step = new.start() == new_end + skipped + 1;
        (old_end, new_end) = (old_end + skipped + old.len(), new_end + skipped + new.len());
        let expected = hunk.lines().iter().filter_map(|line| match line {
            Line::Context(text) | Line::Delete(text) => Some(*text),
            Line::Insert(_) => None,
        });
        is_in_step
            && lines
                .get(old.start() - 1..old_end)
                .is_some_and(|found| expected.eq(found.iter().copied()))
    })
}
