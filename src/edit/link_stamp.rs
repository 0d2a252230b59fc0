//! The stamp of format 3 on a file that took the place of a link: one line that names the target.
//!
//! It lies around the other stamps. It goes at the end, so that it moves no line.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use memchr::{memchr, memmem};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode, percent_encode};

use super::block::comment_marks;
use crate::model::Header;

const OPENING: &str = "cuda-hdrfix stamp, format 3: this file was a link to ";
/// Besides all that is not ASCII. These could end the comment, or continue its line.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'*').add(b'\\');

impl Header {
    pub fn with_link_stamp(&self, target: &Path) -> Self {
        let (start, end) = comment_marks(self);
        let target = percent_encode(target.as_os_str().as_bytes(), ESCAPED);
        // The file's last line may have no end.
        let stamp = format!("\n{start}{OPENING}{target}{end}\n");
        self.with_bytes([&self.bytes, stamp.as_bytes()].concat())
    }

    /// The file without that stamp, and the target that the stamp names.
    pub fn without_link_stamp(&self) -> (Self, Option<PathBuf>) {
        let opening = format!("\n{}{OPENING}", comment_marks(self).0);
        let Some(start) = memmem::find_iter(&self.bytes, &opening).last() else {
            return (self.clone(), None);
        };
        let rest = &self.bytes[start + opening.len()..];
        let (line, after) = rest.split_at(memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
        let word = line.split(u8::is_ascii_whitespace).next().unwrap_or(line);
        let target = OsString::from_vec(percent_decode(word).collect());
        let inner = self.with_bytes([&self.bytes[..start], after].concat());
        (inner, Some(target.into()))
    }
}
