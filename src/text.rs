//! Making users' text safe to print.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// Control codes, and the marks that make a terminal reorder a line.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// One word of a shell command for a person to paste.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    let plain = word.to_str().filter(|text| !text.contains(is_unprintable));
    match plain.and_then(|text| shlex::try_quote(text).ok()) {
        Some(quoted) => quoted.into_owned(),
        None => format!("$'{}'", word.as_bytes().escape_ascii()),
    }
}

/// `1 function`, `2 functions`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b, c and 4 more`, sorted and without repeats.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 6;
    let names = BTreeSet::from_iter(names.into_iter().map(|name| name.as_ref().to_owned()));
    let shown = Vec::from_iter(names.iter().take(SHOWN).map(String::as_str)).join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_leaves_nothing_for_a_shell_or_terminal_to_act_on() {
        assert_eq!(quote("/usr/local/cuda-12.8"), "/usr/local/cuda-12.8");
        assert_eq!(quote("/a b/$(x)"), "'/a b/$(x)'");
        assert_eq!(
            quote(OsStr::from_bytes(b"/caf\xe9's\x1b")),
            r"$'/caf\xe9\'s\x1b'"
        );
    }

    #[test]
    fn control_codes_are_spelled_out() {
        assert_eq!(printable("é\x1b[2J\u{9b}\n"), r"é\u{1b}[2J\u{9b}\n");
    }
}
