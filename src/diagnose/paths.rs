//! Paths in a log. They belong to another machine perhaps, so only their text is looked at.

use std::path::{Component, Path, PathBuf};

use memchr::memmem;

/// The path that `line` ends in, without an option such as `-L` before it. An absolute one may hold spaces.
pub fn at_end_of(line: &[u8]) -> &[u8] {
    let is_separator = |byte: &u8| b" '\"`=,;[".contains(byte);
    let mut last_word = line.rsplit(is_separator).next().unwrap_or(line);
    if let Some(colon) = memmem::rfind(last_word, b":/") {
        last_word = &last_word[colon + 1..];
    } else if last_word.starts_with(b"-") {
        last_word = &last_word[memchr::memchr(b'/', last_word).unwrap_or(0)..];
    }
    let from_slash = &line[memmem::rfind(line, b" /").map_or(0, |space| space + 1)..];
    let is_one_path = from_slash.starts_with(b"/")
        && !from_slash.iter().any(|byte| b":'\"`=(),;[".contains(byte))
        && memmem::find(from_slash, b" -").is_none();
    if is_one_path && !last_word.is_empty() {
        from_slash
    } else {
        last_word
    }
}

/// Without `.`, `..` and doubled slashes.
pub fn tidy(path: &str) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            Component::CurDir => {}
            _ => tidy.push(component),
        }
    }
    tidy
}

/// The root of the toolkit that `path` lies in, if it looks like one.
pub fn toolkit_root(path: &str) -> Option<PathBuf> {
    let path = tidy(path);
    let named = |names: &[&str]| {
        path.ancestors()
            .find(|folder| names.iter().any(|name| folder.ends_with(name)))
    };
    let root = named(&["targets"])
        .or_else(|| named(&["bin", "include", "lib", "lib64"]))?
        .parent()?;
    let text = root.to_string_lossy().to_ascii_lowercase();
    let is_cuda = text.contains("cuda")
        || text.contains("nvidia")
        || path.iter().any(|name| name == "targets");
    (root.is_absolute() && is_cuda).then(|| root.to_owned())
}
