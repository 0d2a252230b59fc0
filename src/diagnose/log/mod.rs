//! Reads a log of any size into the few messages that a rule may own.

mod cleaning;
mod commands;
mod kind;
mod lines;
mod split;
mod wrapping;

use std::hash::BuildHasher;
use std::io::{self, Read};
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::limits::{MESSAGE_BYTES, MESSAGES_OF_A_FORM};
use crate::model::Evidence;
use commands::Commands;
pub use kind::Kind;
use split::{Passage, for_each_passage};

/// The same words may come from several toolkits or steps, but seldom from more than this.
const REPEATS: usize = 4;
const COUNTED_TEXTS: usize = 1 << 16;
const POINTERS: usize = 8;
const QUOTED_CHARACTERS: usize = 600;

#[derive(Clone)]
pub struct Message {
    pub kind: Kind,
    pub line: usize,
    /// With its notes, each on a line of its own.
    pub text: String,
    /// The chain of includes or the traceback before it.
    pub lead: String,
    /// The one that produced it, if the log shows that.
    pub command: Option<String>,
    /// How many errors came before it.
    pub errors_before: usize,
    pub step: usize,
    /// The patterns that select it.
    pub patterns: Vec<usize>,
}

/// One failed compile, link or script.
#[derive(Default)]
pub struct Step {
    /// Counted over the whole log.
    pub errors: Range<usize>,
    /// The lines of those undefined symbols that a rule knows. They are judged as a set.
    pub undefined: String,
    /// What the compiler and the builders said as it ended.
    pub ending: String,
}

#[derive(Default)]
pub struct Log {
    pub messages: Vec<Message>,
    /// Those that have a message.
    pub steps: Vec<Step>,
    /// Selected or not. If no line is marked as an error, the last before the build stopped.
    pub first_error: Option<Message>,
    /// The lines that name a further log.
    pub pointers: Vec<String>,
    pub is_translated: bool,
}

#[derive(PartialEq)]
enum Stage {
    Running,
    /// A compiler or a linker has said that it failed.
    Failed,
    /// So has make.
    Closed,
}

struct Reader<Select> {
    log: Log,
    select: Select,
    commands: Commands,
    /// The command that ninja or CMake has named for the lines that follow.
    own_command: Option<String>,
    lead: Vec<u8>,
    last_plain: (Vec<u8>, usize),
    follows_failed: bool,
    step: Step,
    stage: Stage,
    repeats: FxHashMap<u64, usize>,
    kept: FxHashMap<usize, usize>,
}

impl Log {
    /// `select` gives the patterns that a message's text has.
    pub fn read(input: impl Read, select: impl FnMut(&[u8]) -> Vec<usize>) -> io::Result<Self> {
        let mut reader = Reader {
            log: Self::default(),
            select,
            commands: Commands::default(),
            own_command: None,
            lead: Vec::new(),
            last_plain: (Vec::new(), 0),
            follows_failed: false,
            step: Step::default(),
            stage: Stage::Running,
            repeats: FxHashMap::default(),
            kept: FxHashMap::default(),
        };
        for_each_passage(input, |passage| reader.take(passage))?;
        reader.log.steps.push(reader.step);
        Ok(reader.log)
    }
}

impl Message {
    pub fn is_compilers(&self) -> bool {
        matches!(self.kind, Kind::CompileError | Kind::Undefined)
    }

    /// Whether another build's `output` has the same error, in whatever file.
    pub fn is_in(&self, output: &str) -> bool {
        let line = self.text.lines().next().unwrap_or_default();
        let words = line.split_once("error").map_or(line, |(_, words)| words);
        !words.is_empty() && output.contains(words)
    }

    pub fn evidence(&self) -> Evidence {
        // What CMake and Python say comes after their first line. A compiler quotes source there.
        let lines = if self.kind == Kind::Error { 4 } else { 1 };
        let words = self
            .text
            .lines()
            .take(lines)
            .flat_map(str::split_whitespace);
        let text = Vec::from_iter(words).join(" ");
        Evidence {
            file: None,
            line: Some(self.line),
            text: text.chars().take(QUOTED_CHARACTERS).collect(),
        }
    }
}

impl<Select: FnMut(&[u8]) -> Vec<usize>> Reader<Select> {
    fn take(&mut self, passage: &Passage) {
        let text = &passage.text[..];
        match passage.kind {
            _ if passage.is_quoting => self.own_command = Some(readable(text)),
            Kind::Command if self.follows_failed => self.own_command = Some(readable(text)),
            Kind::Command => self.commands.remember(text),
            Kind::Lead => {
                let surplus = self.lead.len().saturating_sub(MESSAGE_BYTES);
                self.lead.drain(..surplus);
                self.lead.extend([text, b"\n"].concat());
            }
            Kind::Pointer if self.log.pointers.len() < POINTERS => {
                self.log.pointers.push(readable(text))
            }
            Kind::Status | Kind::Pointer => {}
            Kind::Warning | Kind::Note => self.lead.clear(),
            Kind::Summary => self.take_summary(passage),
            _ => self.take_message(passage),
        }
        self.follows_failed = text.starts_with(b"FAILED: ");
    }

    fn take_message(&mut self, passage: &Passage) {
        let is_error = passage.kind.is_error();
        let patterns = self.selected(passage);
        if self.stage != Stage::Running && (is_error || !patterns.is_empty()) {
            self.begin_step();
        }
        if is_error && self.step.errors.end == 0 {
            self.log.first_error = Some(self.message(passage, Vec::new()));
        }
        let is_symbol = passage.kind == Kind::Undefined && !patterns.is_empty();
        if is_symbol && self.step.undefined.len() < MESSAGE_BYTES {
            self.step.undefined += &(readable(&passage.text) + "\n");
        }
        self.keep(passage, patterns);
        self.lead.clear();
        self.log.is_translated |= passage.kind == Kind::Translated;
        self.step.errors.end += usize::from(is_error);
        if self.log.first_error.is_none() {
            self.last_plain.0.clone_from(&passage.text);
            self.last_plain.1 = passage.line;
        }
    }

    fn take_summary(&mut self, passage: &Passage) {
        // A builder's line ends the output of the command that it has named.
        if !passage.text[0].is_ascii_digit() {
            self.own_command = None;
        }
        let patterns = self.selected(passage);
        // ninja says that a step has failed before it shows its output.
        let is_heading = passage.text.starts_with(b"FAILED: ");
        if is_heading || self.stage == Stage::Closed && !patterns.is_empty() {
            self.begin_step();
        }
        if memchr::memmem::find(&passage.text, b" *** [").is_some() {
            self.stage = Stage::Closed;
        } else if !is_heading && self.stage == Stage::Running {
            self.stage = Stage::Failed;
        }
        self.keep(passage, patterns);
        if self.log.first_error.is_none() && !is_heading {
            let mut last_words = self.message(passage, Vec::new());
            if let (text, line @ 1..) = &self.last_plain {
                (last_words.text, last_words.line) = (readable(text), *line);
            }
            self.log.first_error = Some(last_words);
        }
        if self.step.ending.len() < MESSAGE_BYTES {
            let (text, step) = (readable(&passage.text), self.log.steps.len());
            let messages = self.log.messages.iter_mut().rev();
            for message in messages.take_while(|message| message.step == step) {
                message.command = message
                    .command
                    .take()
                    .or_else(|| self.commands.naming(&text));
            }
            self.step.ending += &(text + "\n");
        }
    }

    fn begin_step(&mut self) {
        let next = Step {
            errors: self.step.errors.end..self.step.errors.end,
            ..Step::default()
        };
        self.stage = Stage::Running;
        let ended = std::mem::replace(&mut self.step, next);
        if self.log.messages.last().map(|last| last.step) == Some(self.log.steps.len()) {
            self.log.steps.push(ended);
        }
    }

    /// None for a repeat, and none of which enough messages are kept already.
    fn selected(&mut self, passage: &Passage) -> Vec<usize> {
        if self.repeats.len() == COUNTED_TEXTS {
            self.repeats.clear();
        }
        let is_placed = matches!(passage.kind, Kind::CompileError);
        let start = if is_placed { passage.mark_end } else { 0 };
        let words = FxBuildHasher.hash_one(&passage.text[start..]);
        let repeats = self.repeats.entry(words).or_default();
        *repeats += 1;
        if *repeats > REPEATS {
            return Vec::new();
        }
        let mut patterns = (self.select)(&passage.text);
        patterns.retain(|pattern| {
            let kept = self.kept.entry(*pattern).or_default();
            *kept += 1;
            *kept <= MESSAGES_OF_A_FORM
        });
        patterns
    }

    fn keep(&mut self, passage: &Passage, patterns: Vec<usize>) {
        if !patterns.is_empty() {
            let message = self.message(passage, patterns);
            self.log.messages.push(message);
        }
    }

    fn message(&self, passage: &Passage, patterns: Vec<usize>) -> Message {
        let (text, lead) = (readable(&passage.text), readable(&self.lead));
        let named = || self.commands.naming(&format!("{text}\n{lead}"));
        Message {
            kind: passage.kind,
            line: passage.line,
            command: self.own_command.clone().or_else(named),
            errors_before: self.step.errors.end,
            step: self.log.steps.len(),
            text,
            lead,
            patterns,
        }
    }
}

/// No control code of a log is passed on.
fn readable(bytes: &[u8]) -> String {
    let is_unprintable = |character| character != '\n' && crate::text::is_unprintable(character);
    String::from_utf8_lossy(bytes).replace(is_unprintable, "\u{fffd}")
}

/// One of this program's own regular expressions, for text in any encoding.
pub fn expression(pattern: &str) -> Regex {
    let expression = RegexBuilder::new(pattern).unicode(false).build();
    expression.expect("the program's own patterns are valid")
}
