//! The flags that nvcc takes from the environment, which is how it is shown an overlay.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

/// nvcc puts these before the flags on its command line.
pub const VARIABLE: &str = "NVCC_PREPEND_FLAGS";
/// How an overlay's name starts, so that its flag can be told from the user's.
pub const OVERLAY_PREFIX: &str = "cuda-hdrfix-overlay-";

/// nvcc hands its arguments to a shell inside double quotes, where these bytes still act.
pub fn is_shell_syntax(byte: &u8) -> bool {
    b"\"$`\\".contains(byte)
}

/// nvcc's `flags`, with `overlay` first on the include path.
pub fn with_overlay(flags: &OsStr, overlay: &Path) -> OsString {
    let mut flag = OsString::from("-I\"");
    flag.push(overlay);
    flag.push(if flags.is_empty() { "\"" } else { "\" " });
    flag.push(flags);
    flag
}

/// nvcc's `flags`, less the overlay of an earlier `env` or an enclosing `exec`, which may be stale.
pub fn without_overlay(flags: &OsStr) -> OsString {
    let mut flags = flags.as_bytes().to_vec();
    let find = |flags: &[u8]| {
        let name = memchr::memmem::find(flags, OVERLAY_PREFIX.as_bytes())?;
        let end = name + memchr::memchr(b'"', &flags[name..])? + 1;
        Some(
            memchr::memmem::rfind(&flags[..name], b"-I\"")?
                ..end + usize::from(flags.get(end) == Some(&b' ')),
        )
    };
    while let Some(flag) = find(&flags) {
        flags.drain(flag);
    }
    OsString::from_vec(flags)
}
