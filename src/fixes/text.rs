//! Turns the `.h` and `.sh` files beside the fixes into what a toolkit gets.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use super::Edit;
use crate::edit::Checksum;
use crate::host::layout::OWN_MARK;
use crate::model::Entry;

const SHEBANG: &str = "#!/bin/sh\n";

/// Without its `//` comments, which are for this project's readers.
pub fn header(source: &str) -> String {
    let lines = source.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("//")).collect()
}

pub fn under_nvcc(lines: &str) -> String {
    header(include_str!("under_nvcc.h")).replace("@LINES@\n", lines)
}

/// An added file whose comments start with `#`.
pub fn marked(text: &str) -> Entry {
    Entry::text(format!("{OWN_MARK}{text}"))
}

/// One script of `parts`, which first sets these variables. `None` if a value has a NUL byte.
pub fn script(parts: &[&str], variables: &[(&str, OsString)]) -> Option<Entry> {
    let mut text = [SHEBANG, OWN_MARK].concat().into_bytes();
    for (name, value) in variables {
        let value = shlex::bytes::try_quote(value.as_bytes()).ok()?;
        text.extend([name.as_bytes(), b"=", &value, b"\n"].concat());
    }
    text.extend(parts.concat().replace(SHEBANG, "\n").bytes());
    Some(Entry::text(text))
}

/// The note on which the script before nvcc's front ends acts. It changes with `files`, and with those
/// that `edits` add, since compiler caches see only the headers. For the GPU it compiles only under that
/// script, so nothing can go round the script's checks unnoticed.
pub fn fingerprint<'a>(
    name: &str,
    files: impl IntoIterator<Item = &'a Entry>,
    edits: &'a [Edit],
) -> String {
    let added = edits.iter().filter_map(|edit| match edit {
        Edit::Add(_, entry) => Some(entry),
        _ => None,
    });
    let files = files.into_iter().chain(added);
    let bytes = Vec::from_iter(files.flat_map(Entry::bytes).copied());
    format!(
        "struct __cuda_hdrfix_{name}_{:.16};\n\
         #if defined(__CUDA_ARCH__)\nextern __cuda_hdrfix_script_has_not_run __cuda_hdrfix_proof;\n#endif\n",
        Checksum::of(&bytes)
    )
}

/// A script's variable that is set or empty.
pub fn flag(is_set: bool) -> OsString {
    if is_set { "yes" } else { "" }.into()
}
