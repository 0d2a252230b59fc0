//! Takes from a line what terminals, JSON and web pages have put into it.

/// Undoes the escapes of a JSON or Python string, and of HTML. The result may be several lines.
pub fn unescape_into(plain: &mut Vec<u8>, mut raw: &[u8]) {
    plain.clear();
    while let Some(start) = memchr::memchr2(b'\\', b'&', raw) {
        plain.extend_from_slice(&raw[..start]);
        raw = &raw[start..];
        let length = match raw {
            [b'\\', rest @ ..] => 1 + unescape_one(plain, rest),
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
}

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

/// Whether `clean_into` would leave it as it is. Most lines are so, and this is far quicker.
pub fn is_clean(line: &[u8]) -> bool {
    let has_odd_byte = line
        .iter()
        .fold(false, |odd, byte| odd | !matches!(byte, b' '..=b'~'));
    let pairs = line.iter().zip(line.get(1..).unwrap_or_default());
    !has_odd_byte && !pairs.fold(false, |run, (a, b)| run | (*a == b' ') & (*b == b' '))
}

/// Drops escape sequences, straightens quotes, and makes each run of blanks and control codes one space.
pub fn clean_into(clean: &mut Vec<u8>, raw: &[u8]) {
    clean.clear();
    let stripped = raw
        .contains(&0x1b)
        .then(|| anstream::adapter::strip_bytes(raw).into_vec());
    let mut raw = stripped.as_deref().unwrap_or(raw);
    loop {
        let (byte, length) = match raw {
            [] => return,
            [byte @ b'!'..=b'~', ..] => (Some(*byte), 1),
            [0xef, 0xbb, 0xbf, ..] => (None, 3),
            // UTF-16, as PowerShell saves a log, is then readable too.
            [0, ..] | [0xff | 0xfe, ..] => (None, 1),
            [0xe2, 0x80, 0x98 | 0x99, ..] => (Some(b'\''), 3),
            [0xe2, 0x80, 0x9c | 0x9d, ..] => (Some(b'"'), 3),
            [0xc2, 0x80..=0xa0, ..] => (Some(b' '), 2),
            [0..=b' ' | 0x7f, ..] => (Some(b' '), 1),
            [byte, ..] => (Some(*byte), 1),
        };
        if let Some(byte) = byte.filter(|byte| *byte != b' ' || clean.last() != Some(&b' ')) {
            clean.push(byte);
        }
        raw = &raw[length..];
    }
}
