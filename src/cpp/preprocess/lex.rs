//! Header bytes to tokens, grouped into directives and the text between them.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::token::{Fault, FileId, Kind, Origin, Symbol, Symbols, Token};
use crate::limits;

pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Token>,
    pub parts: Vec<Part>,
}

/// A range of tokens. A directive's starts with its `#`.
pub enum Part {
    Directive(Range<u32>),
    Text(Range<u32>),
}

struct Lexer<'a> {
    bytes: &'a [u8],
    at: usize,
    file: FileId,
    comment_end: memmem::Finder<'static>,
}

/// What separates a token from the one before it.
#[derive(Default)]
struct Gap {
    spaced: bool,
    new_line: bool,
}

pub fn lex(
    bytes: &[u8],
    file: FileId,
    symbols: &mut Symbols,
    token_limit: usize,
) -> Result<Lexed, Fault> {
    let mut lexer = Lexer {
        bytes,
        at: if bytes.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len()
        } else {
            0
        },
        file,
        comment_end: memmem::Finder::new(b"*/"),
    };
    lexer.refuse_foreign_bytes()?;

    // Real headers have a token in every ten bytes or so. Growing the list would copy it.
    let mut lexed = Lexed {
        tokens: Vec::with_capacity(bytes.len() / 8),
        parts: Vec::new(),
    };
    loop {
        let gap = lexer.skip_gap()?;
        if lexer.at == bytes.len() {
            return Ok(lexed);
        }
        if lexed.tokens.len() == token_limit {
            return Err(lexer.fault(
                lexer.at,
                format!("the headers hold more than {} tokens", limits::TOKENS),
            ));
        }
        let start = lexer.at;
        let token = lexer.token(&gap, symbols);
        if lexer.at - start > limits::TOKEN_BYTES {
            return Err(lexer.fault(
                start,
                format!(
                    "this word or literal is longer than {} bytes",
                    limits::TOKEN_BYTES
                ),
            ));
        }
        lexed.push(token, gap.new_line || lexed.tokens.is_empty());
    }
}

impl Lexed {
    fn push(&mut self, token: Token, starts_line: bool) {
        let index = self.tokens.len() as u32;
        self.tokens.push(token);
        match self.parts.last_mut() {
            _ if starts_line && token.symbol == Symbol::HASH => {
                self.parts.push(Part::Directive(index..index + 1))
            }
            Some(Part::Text(range)) => range.end += 1,
            Some(Part::Directive(range)) if !starts_line => range.end += 1,
            _ => self.parts.push(Part::Text(index..index + 1)),
        }
    }
}

impl Lexer<'_> {
    fn fault(&self, offset: usize, cause: impl Into<String>) -> Fault {
        Fault {
            origin: Origin {
                file: self.file,
                offset: offset as u32,
            },
            cause: cause.into(),
        }
    }

    fn refuse_foreign_bytes(&self) -> Result<(), Fault> {
        if let Some(offset) = memchr(0, self.bytes) {
            return Err(self.fault(
                offset,
                "this is binary data or UTF-16, not a header (it holds a NUL byte)",
            ));
        }
        if memchr(b'\n', self.bytes).is_none() && memchr(b'\r', self.bytes).is_some() {
            return Err(self.fault(0, "lines end in a lone CR, not in LF or CRLF"));
        }
        Ok(())
    }

    /// The length of the backslash and line end at `at`, if that is what stands there.
    fn splice(&self, at: usize) -> Option<usize> {
        let rest = self.bytes.get(at..)?.strip_prefix(b"\\")?;
        let blanks = rest
            .iter()
            .position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
        (rest[blanks] == b'\n').then_some(blanks + 2)
    }

    fn skip_gap(&mut self) -> Result<Gap, Fault> {
        let mut gap = Gap::default();
        loop {
            match self.bytes[self.at..] {
                [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => self.at += 1,
                [b'\n', ..] => {
                    gap.new_line = true;
                    self.at += 1;
                }
                [b'/', b'*', ..] => match self.comment_end.find(&self.bytes[self.at + 2..]) {
                    Some(length) => self.at += length + 4,
                    None => {
                        return Err(self.fault(
                            self.at,
                            "this comment is never closed; the file may be cut short",
                        ));
                    }
                },
                [b'/', b'/', ..] => self.skip_line_comment(),
                [b'\\', ..] => match self.splice(self.at) {
                    Some(length) => {
                        self.at += length;
                        continue;
                    }
                    None => return Ok(gap),
                },
                _ => return Ok(gap),
            }
            gap.spaced = true;
        }
    }

    fn skip_line_comment(&mut self) {
        while self.bytes.get(self.at).is_some_and(|byte| *byte != b'\n') {
            self.at += self.splice(self.at).unwrap_or(1);
        }
    }

    fn token(&mut self, gap: &Gap, symbols: &mut Symbols) -> Token {
        let start = self.at;
        let kind = kind_of(&self.bytes[start..]);
        self.at += length_of(kind, &self.bytes[start..]);
        let symbol = if kind != Kind::Punctuator && self.splice(self.at).is_some() {
            symbols.intern(&self.rest_of_spliced_word(start, kind))
        } else {
            symbols.intern(&self.bytes[start..self.at])
        };
        Token {
            symbol,
            offset: start as u32,
            file: self.file,
            kind,
            flags: if gap.spaced { Token::SPACED } else { 0 },
        }
    }

    fn rest_of_spliced_word(&mut self, start: usize, kind: Kind) -> Vec<u8> {
        let mut word = self.bytes[start..self.at].to_vec();
        while let Some(splice) = self.splice(self.at).filter(|_| kind != Kind::Literal) {
            let rest = &self.bytes[self.at + splice..];
            let length = length_of(Kind::Word, rest);
            word.extend_from_slice(&rest[..length]);
            self.at += splice + length;
        }
        word
    }
}

fn is_word_byte(byte: u8) -> bool {
    const WORD_BYTES: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    WORD_BYTES[byte as usize]
}

pub fn kind_of(text: &[u8]) -> Kind {
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Kind::Number,
        [b'"' | b'\'', ..] | [b'L' | b'u' | b'U', b'"' | b'\'', ..] => Kind::Literal,
        [first, ..] if is_word_byte(*first) => Kind::Word,
        _ => Kind::Punctuator,
    }
}

fn length_of(kind: Kind, text: &[u8]) -> usize {
    match kind {
        Kind::Word => text.iter().take_while(|byte| is_word_byte(**byte)).count(),
        Kind::Number => number_length(text),
        Kind::Literal => literal_length(text),
        _ => match text {
            [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
            [
                a @ (b'#' | b'<' | b'>' | b'&' | b'|' | b'+' | b'-' | b':'),
                b,
                ..,
            ] if a == b => 2,
            [
                b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^',
                b'=',
                ..,
            ]
            | [b'-', b'>', ..] => 2,
            _ => 1,
        },
    }
}

fn number_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        length += match text[length..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 2,
            [b'\'', digit, ..] if digit.is_ascii_alphanumeric() => 2,
            [byte, ..] if byte == b'.' || is_word_byte(byte) => 1,
            _ => return length,
        };
    }
}

/// An unclosed literal ends with its line, as the apostrophe in `#error don't` must.
fn literal_length(text: &[u8]) -> usize {
    let opening = usize::from(text[0].is_ascii_alphabetic());
    let mut length = opening + 1;
    loop {
        length += match text[length..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => return length,
            [byte, ..] if byte == text[opening] => return length + 1,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}
