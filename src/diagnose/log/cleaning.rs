//! Takes from a line what builders, terminals, JSON and web pages have put into it.

use std::sync::LazyLock;

use regex::bytes::Regex;

const PREFIXES: [&str; 12] = [
    r"\[(?:[^\[\]=Ww]|[Ww][^Aa\]])(?:[^\[\]=]{0,60}|[^\[\] ]{0,60})\]", // [cmake], but not [WARNING]
    r"cargo::?warning=|warning: [\w-]+@\d[\w.+-]*:",
    r"\([\w =-]{1,40}pid=\d+\)|ERROR \d\d-\d\d [\d:]+ (?:\S+\] )?", // vLLM
    r"#\d+(?: \d+\.\d+)?(?: |$)",                                   // BuildKit
    r"(?:\d\.\d{3}|\d\d\.\d\d?|\d{3,}\.\d)(?: |$)",                 // BuildKit's summary
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-]\d\d:?\d\d)?", // CI
    r"\d\d:\d\d:\d\d[\d.]*",
    r">|[\w.+-]+>(?: |$)",                               // a forum, Nix
    r"(?:[A-Za-z][\w.-]* +)?(?:\||\xe2\x94\x82)(?: |$)", // Compose, pip, uv
    r#"",?(?: |$)"#,                                     // between JSON strings
    r#""(?:, ?"\w+": ?"[^" ]*")*\}"#,                    // the end of a JSON record
    r#"\{?"\w+": ?""#,                                   // the start of one
];

static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| super::expression(&format!("^(?: |{})*", PREFIXES.join("|"))));

const ENTITIES: [(&[u8], u8); 9] = [
    (b"&quot;", b'"'),
    (b"&#34;", b'"'),
    (b"&#39;", b'\''),
    (b"&#x27;", b'\''),
    (b"&apos;", b'\''),
    (b"&lt;", b'<'),
    (b"&gt;", b'>'),
    (b"&amp;", b'&'),
    (b"&nbsp;", b' '),
];

/// The indent and the text of a clean line.
pub fn unprefixed(line: &[u8]) -> (usize, &[u8]) {
    let (prefix, text) = line.split_at(PREFIX.find(line).map_or(0, |prefix| prefix.end()));
    let outside_brackets = prefix
        .split(|byte| b"[]".contains(byte))
        .step_by(2)
        .flatten();
    (outside_brackets.filter(|byte| **byte == b' ').count(), text)
}

/// Whether `cleaned` would leave it as it is. Most lines are so, and this is far quicker.
pub fn is_clean(line: &[u8]) -> bool {
    let is_odd = |byte: &u8| !matches!(byte, b' '..=b'~') | matches!(byte, b'\\' | b'&');
    !line.iter().fold(false, |odd, byte| odd | is_odd(byte))
}

/// Undoes escapes, drops colours, and straightens quotes. The result may be several lines.
pub fn cleaned(line: &[u8]) -> Vec<u8> {
    let mut line = unescaped(line);
    if line.contains(&0x1b) {
        line = anstream::adapter::strip_bytes(&line).into_vec();
    }
    let (mut rest, mut clean) = (&line[..], Vec::with_capacity(line.len()));
    loop {
        let (byte, length) = match rest {
            [] => return clean,
            [byte @ (b' '..=b'~' | b'\n'), ..] => (Some(*byte), 1),
            [0xef, 0xbb, 0xbf, ..] => (None, 3),
            // UTF-16, as PowerShell saves a log, is then readable too.
            [0 | 0xff | 0xfe, ..] => (None, 1),
            [0xe2, 0x80, 0x98 | 0x99, ..] => (Some(b'\''), 3),
            [0xe2, 0x80, 0x9c | 0x9d, ..] => (Some(b'"'), 3),
            [0xc2, 0x80..=0xa0, ..] => (Some(b' '), 2),
            [0..b' ' | 0x7f, ..] => (Some(b' '), 1),
            [byte, ..] => (Some(*byte), 1),
        };
        clean.extend(byte);
        rest = &rest[length..];
    }
}

/// Without the escapes of a JSON or Python string, and of HTML.
fn unescaped(mut raw: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(raw.len());
    while let Some(start) = memchr::memchr2(b'\\', b'&', raw) {
        plain.extend_from_slice(&raw[..start]);
        raw = &raw[start..];
        let length = match raw {
            [b'\\', rest @ ..] => 1 + unescape_one(&mut plain, rest),
            _ => {
                let entity = ENTITIES.iter().find(|(name, _)| raw.starts_with(name));
                let (name, byte) = entity.unwrap_or(&(b"&", b'&'));
                plain.push(*byte);
                name.len()
            }
        };
        raw = &raw[length..];
    }
    plain.extend_from_slice(raw);
    plain
}

/// Adds what stands after a backslash, and returns how many bytes that took.
fn unescape_one(plain: &mut Vec<u8>, rest: &[u8]) -> usize {
    let number = |digits| u32::from_str_radix(str::from_utf8(rest.get(1..=digits)?).ok()?, 16).ok();
    let mut add = |bytes: &[u8], length| {
        plain.extend_from_slice(bytes);
        length
    };
    match (rest.first(), number(2), number(4).and_then(char::from_u32)) {
        // A string within a string has its backslashes doubled.
        (Some(b'\\' | b'"' | b'\'' | b'/'), ..) => 0,
        (Some(b'n'), ..) => add(b"\n", 1),
        (Some(b'r' | b't'), ..) => add(b" ", 1),
        (Some(b'x'), Some(byte), _) => add(&[byte as u8], 3),
        (Some(b'u'), _, Some(character)) => add(character.encode_utf8(&mut [0; 4]).as_bytes(), 5),
        _ => add(b"\\", 0),
    }
}
