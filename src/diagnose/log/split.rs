//! Gathers a log's lines into passages: a line with a mark, and the lines that belong to it.

use std::io::{self, Read};

use super::kind::Kind;
use super::lines::{Line, for_each_line};
use crate::limits::MESSAGE_BYTES;

/// CMake re-flows the lines that it indents by this much, and leaves deeper ones as they are.
const CMAKE_INDENT: usize = 2;

pub struct Passage {
    pub kind: Kind,
    pub line: usize,
    pub text: Vec<u8>,
    /// Where its mark ends. Repeats of one message differ only before that.
    pub mark_end: usize,
    /// It is CMake's error for a tool that failed, and the passages that follow are that tool's output.
    pub is_quoting: bool,
    pub indent: usize,
}

impl Passage {
    fn is_cmakes(&self) -> bool {
        self.text.starts_with(b"CMake ")
    }

    /// Whether a line of this kind and indent belongs to it.
    fn takes(&self, kind: Kind, indent: usize) -> bool {
        // One space may be all that is left of a prefix.
        let is_deeper = indent > self.indent + 1;
        match (self.kind, kind) {
            (Kind::Status | Kind::Command | Kind::Pointer, _) => false,
            (_, Kind::Note) => true,
            (Kind::Warning, _) if self.is_cmakes() => is_deeper,
            (Kind::Error, Kind::Plain) => is_deeper || self.is_unfinished(),
            (Kind::Summary | Kind::Plain, _) => false,
            (_, Kind::Plain) => is_deeper,
            _ => is_deeper && self.is_cmakes() && !kind.is_error(),
        }
    }

    /// Its first line ends in a colon, and the sentence after that has not ended. Pasting loses indents.
    fn is_unfinished(&self) -> bool {
        let first = self.text.split(|byte| *byte == b'\n').next();
        first.is_some_and(|first| first.ends_with(b":"))
            && !matches!(self.text.last(), Some(b'.' | b')' | b'"' | b'\n'))
    }
}

struct Splitter<Take> {
    take: Take,
    /// The passage that lines are being added to. Its buffer is used again and again.
    open: Passage,
    /// The indent of the CMake message that the lines are in.
    cmake: Option<usize>,
    /// A line that CMake has re-flowed, as far as it is joined again, and its number.
    paragraph: (Vec<u8>, usize),
}

pub fn for_each_passage(log: impl Read, take: impl FnMut(&Passage)) -> io::Result<()> {
    let mut splitter = Splitter {
        take,
        open: Passage {
            kind: Kind::Status,
            line: 0,
            text: Vec::new(),
            mark_end: 0,
            is_quoting: false,
            indent: 0,
        },
        cmake: None,
        paragraph: (Vec::new(), 0),
    };
    for_each_line(log, |line| splitter.unflow(line))?;
    splitter.end_paragraph();
    (splitter.take)(&splitter.open);
    Ok(())
}

impl<Take: FnMut(&Passage)> Splitter<Take> {
    fn unflow(&mut self, line: Line) {
        let is_flowed = self.cmake.map(|indent| indent + CMAKE_INDENT) == Some(line.indent);
        let (paragraph, number) = &mut self.paragraph;
        if is_flowed && !line.text.is_empty() && paragraph.len() < MESSAGE_BYTES {
            match paragraph.is_empty() {
                true => *number = line.number,
                false => paragraph.push(b' '),
            }
            return paragraph.extend_from_slice(line.text);
        }
        self.end_paragraph();
        if line.text.is_empty() {
            return;
        }
        self.cmake.take_if(|indent| line.indent <= *indent);
        if line.text.starts_with(b"CMake ") && line.text.ends_with(b":") {
            self.cmake = Some(line.indent);
        }
        self.add(line);
    }

    fn end_paragraph(&mut self) {
        if let Some(indent) = self.cmake.filter(|_| !self.paragraph.0.is_empty()) {
            let (text, number) = std::mem::take(&mut self.paragraph);
            self.add(Line {
                number,
                indent: indent + CMAKE_INDENT,
                text: &text,
            });
        }
    }

    fn add(&mut self, line: Line) {
        let (kind, mark_end) = Kind::of(line.text);
        let open = &mut self.open;
        if kind != Kind::Pointer && open.takes(kind, line.indent) {
            if open.text.len() < MESSAGE_BYTES {
                open.text.push(b'\n');
                open.text.extend_from_slice(line.text);
            }
            return;
        }
        open.is_quoting = open.is_cmakes()
            && kind.is_error()
            && line.indent > open.indent
            && memchr::memmem::find(&open.text, b"output").is_some();
        (self.take)(open);
        open.text.clear();
        open.text.extend_from_slice(line.text);
        (open.kind, open.line, open.mark_end) = (kind, line.number, mark_end);
        (open.indent, open.is_quoting) = (line.indent, false);
    }
}
