//! The stamp that makes a patched header its own record. `docs/formats.md` specifies it.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};

use super::{Checksum, check_format};
use crate::model::{Error, Header, Result};

pub const SPECIFIER: &str = "__CUDA_HDRFIX_NOEXCEPT";

pub const OPENING: &str = "/* cuda-hdrfix stamp, format ";
const CHECKSUM_LABEL: &str = "original sha256: ";

pub struct Stamp {
    pub range: Range<usize>,
    pub original: Checksum,
}

/// Format 1. Headers in the field hold these very bytes, so they can never change.
pub fn render(original: &Checksum, crlf: bool) -> String {
    let stamp = format!(
        "\
{OPENING}1
 * Exception specifications were added to match the C library.
 * To undo: cuda-hdrfix revert
 * {CHECKSUM_LABEL}{original}
 */
#ifndef {SPECIFIER}
#if !defined(__cplusplus)
#define {SPECIFIER}
#elif __cplusplus >= 201103L
#define {SPECIFIER} noexcept(true)
#else
#define {SPECIFIER} throw()
#endif
#endif /* end of cuda-hdrfix stamp */
"
    );
    if crlf {
        stamp.replace('\n', "\r\n")
    } else {
        stamp
    }
}

pub fn first_line_ends_in_crlf(bytes: &[u8]) -> bool {
    memchr(b'\n', bytes).is_some_and(|end| bytes[..end].ends_with(b"\r"))
}

/// The stamp is written at the top, but is found anywhere: people add lines above it.
pub fn find(header: &Header) -> Result<Option<Stamp>> {
    let mut openings = memmem::find_iter(&header.bytes, OPENING);
    let Some(start) = openings.next() else {
        return Ok(None);
    };
    let text = &header.bytes[start..];
    check_format(&header.path, "stamp", &text[OPENING.len()..])?;

    let original = memmem::find(text, CHECKSUM_LABEL.as_bytes()).and_then(|label| {
        Checksum::parse(text[label + CHECKSUM_LABEL.len()..].get(..Checksum::DIGITS)?)
    });
    let stamp = original.and_then(|original| {
        let expected = render(&original, first_line_ends_in_crlf(text));
        text.starts_with(expected.as_bytes()).then(|| Stamp {
            range: start..start + expected.len(),
            original,
        })
    });
    let (offset, cause) = match (stamp, openings.next()) {
        (Some(stamp), None) => return Ok(Some(stamp)),
        (Some(_), Some(second)) => (second, "this is a second cuda-hdrfix stamp"),
        (None, _) => (start, "the cuda-hdrfix stamp has been altered or cut short"),
    };
    Err(altered(header, offset, cause))
}

pub fn altered(header: &Header, offset: usize, cause: &str) -> Error {
    let line = memchr_iter(b'\n', &header.bytes[..offset]).count() + 1;
    let help = "reinstall the toolkit, or delete the lines from there to `end of cuda-hdrfix stamp` and revert with `--force`";
    Error::at_line(&header.path, line, cause, help)
}
