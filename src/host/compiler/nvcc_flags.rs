//! nvcc's flags, from the environment or a command line, read as nvcc reads them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use crate::host::{Root, variable};
use crate::limits;

/// nvcc puts these before the flags on its command line, and those after.
pub const VARIABLE: &str = "NVCC_PREPEND_FLAGS";
pub const APPENDED: &str = "NVCC_APPEND_FLAGS";
pub const CCBIN_VARIABLE: &str = "NVCC_CCBIN";
/// How an overlay's name starts, so that its flag can be told from the user's.
pub const OVERLAY_PREFIX: &str = "cuda-hdrfix-overlay-";

const CCBIN: [&str; 2] = ["-ccbin", "--compiler-bindir"];
/// The host compiler's options that decide where it finds headers. Each takes a value.
const SEARCH_OPTIONS: [&str; 10] = [
    "--sysroot",
    "-isysroot",
    "-isystem",
    "-idirafter",
    "-I",
    "-B",
    "-specs",
    "--gcc-toolchain",
    "--gcc-install-dir",
    "--target",
];

/// What some flags say about the host compiler.
#[derive(Default)]
pub struct Flags {
    pub ccbin: Option<PathBuf>,
    /// What nvcc hands on to it.
    pub for_host: Vec<OsString>,
}

impl Flags {
    pub fn in_variable(root: &Root, name: &str) -> Self {
        Self::of(
            root,
            words(&without_overlay(&variable(name).unwrap_or_default())),
        )
    }

    pub fn of(root: &Root, mut words: Vec<OsString>) -> Self {
        let mut flags = Self::default();
        let mut files = 0;
        words.reverse();
        while let Some(word) = words.pop() {
            let mut value = |names: &[&str]| value_of(names, &word, || words.pop());
            if let Some(compiler) = value(&CCBIN) {
                flags.ccbin = Some(compiler.into());
            } else if let Some(list) = value(&["-Xcompiler", "--compiler-options"]) {
                let split = items(&list).filter_map(shlex::bytes::split);
                flags
                    .for_host
                    .extend(split.flatten().map(OsString::from_vec));
            } else if let Some(list) = value(&["-isystem", "--system-include"]) {
                flags
                    .for_host
                    .extend(items(&list).flat_map(|item| ["-isystem".into(), unquoted(item)]));
            } else if let Some(list) = value(&["-optf", "--options-file"]) {
                // Files can name each other in a circle.
                for file in items(&list)
                    .rev()
                    .take(limits::NESTING.saturating_sub(files))
                {
                    files += 1;
                    let text = root.read_start(unquoted(file).as_ref(), limits::PATCH_BYTES);
                    let inner = self::words(OsStr::from_bytes(&text.unwrap_or_default()));
                    words.extend(inner.iter().rev().map(|word| unquoted(word.as_bytes())));
                }
            } else {
                // Besides -I, this is for -forward-unknown-to-host-compiler.
                flags.for_host.push(unquoted(word.as_bytes()));
            }
        }
        flags
    }
}

/// The value of `word` if it is one of the options `names`: after `=`, or the `next` word.
fn value_of(
    names: &[&str],
    word: &OsStr,
    next: impl FnOnce() -> Option<OsString>,
) -> Option<OsString> {
    match names
        .iter()
        .find_map(|name| word.as_bytes().strip_prefix(name.as_bytes()))?
    {
        [] => next(),
        [b'=', value @ ..] => Some(OsStr::from_bytes(value).into()),
        _ => None,
    }
}

fn items(list: &OsStr) -> impl DoubleEndedIterator<Item = &[u8]> {
    list.as_bytes().split(|byte| *byte == b',')
}

fn unquoted(word: &[u8]) -> OsString {
    OsString::from_vec(word.iter().copied().filter(|byte| *byte != b'"').collect())
}

/// Only double quotes hold a word together, and they stay in it.
fn words(text: &OsStr) -> Vec<OsString> {
    let mut is_quoted = false;
    let split = text.as_bytes().split(|byte| {
        is_quoted ^= *byte == b'"';
        !is_quoted && byte.is_ascii_whitespace()
    });
    split
        .filter(|word| !word.is_empty())
        .map(|word| OsStr::from_bytes(word).into())
        .collect()
}

/// Of a host compiler's `arguments`, those that decide where it finds headers, each with its value.
pub fn search_options(arguments: &[OsString]) -> Vec<(&'static str, OsString)> {
    let mut options = Vec::new();
    let mut arguments = arguments.iter();
    while let Some(word) = arguments.next() {
        let named =
            |name: &'static str| Some((name, word.as_bytes().strip_prefix(name.as_bytes())?));
        match SEARCH_OPTIONS.into_iter().find_map(named) {
            Some((name, [])) => options.extend(arguments.next().map(|value| (name, value.clone()))),
            Some((name, [b'=', value @ ..] | value)) => {
                options.push((name, OsStr::from_bytes(value).into()))
            }
            None => {}
        }
    }
    options
}

/// nvcc hands its arguments to a shell inside double quotes, where these bytes still act.
pub fn is_shell_syntax(byte: &u8) -> bool {
    b"\"$`\\".contains(byte)
}

/// A single word that gives the host compiler `option` with `path`. `-I` and `-L` go to nvcc
/// itself, unless it would garble an apostrophe in them.
pub fn with_path(option: &str, path: &Path) -> OsString {
    let is_nvccs = matches!(option, "-I" | "-L") && !path.as_os_str().as_bytes().contains(&b'\'');
    let start = if is_nvccs {
        format!("{option}\"")
    } else {
        format!("-Xcompiler=\"{option}")
    };
    [start.as_ref(), path.as_os_str(), "\"".as_ref()].join(OsStr::new(""))
}

pub fn overlay_in(flags: &OsStr) -> Option<PathBuf> {
    let word = words(flags)
        .into_iter()
        .find(|word| word.to_string_lossy().contains(OVERLAY_PREFIX))?;
    let start = memchr::memchr(b'/', word.as_bytes())?;
    Some(unquoted(&word.as_bytes()[start..]).into())
}

/// nvcc's `flags`, less the overlay of an earlier `env` or an enclosing `exec`, which may be stale.
pub fn without_overlay(flags: &OsStr) -> OsString {
    let mut words = words(flags);
    let count = words.len();
    words.retain(|word| !word.to_string_lossy().contains(OVERLAY_PREFIX));
    if words.len() == count {
        flags.to_owned()
    } else {
        words.join(" ".as_ref())
    }
}

pub fn without_ccbin(flags: &OsStr) -> OsString {
    let (mut kept, mut words) = (Vec::new(), words(flags).into_iter());
    while let Some(word) = words.next() {
        kept.extend(
            value_of(&CCBIN, &word, || words.next())
                .is_none()
                .then_some(word),
        );
    }
    kept.join(" ".as_ref())
}
