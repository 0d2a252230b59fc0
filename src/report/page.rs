//! Styled lines of text. All text passes through here, and loses its control codes on the way.

use anstyle::{AnsiColor, Style};

use crate::model::{Advice, Error};
use crate::text::printable;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const NOTE: Style = AnsiColor::Cyan.on_default().bold();
pub const GUTTER: Style = AnsiColor::Blue.on_default().bold();

#[derive(Default)]
pub struct Page {
    lines: Vec<Vec<(Style, String)>>,
}

impl Page {
    pub fn spans(&mut self, spans: &[(Style, &str)]) -> &mut Self {
        self.lines.push(
            spans
                .iter()
                .map(|(style, text)| (*style, printable(text)))
                .collect(),
        );
        self
    }

    pub fn line(&mut self, text: &str) -> &mut Self {
        self.spans(&[(PLAIN, text)])
    }

    pub fn blank(&mut self) -> &mut Self {
        self.spans(&[])
    }

    /// `label: text`
    pub fn labelled(&mut self, style: Style, label: &str, text: &str) -> &mut Self {
        self.spans(&[(style, label), (PLAIN, ": "), (PLAIN, text)])
    }

    /// The first line of a mismatch, a damage or a finding.
    pub fn problem(&mut self, label: &str, title: &str) -> &mut Self {
        self.spans(&[(BAD, label), (PLAIN, ": "), (STRONG, title)])
    }

    pub fn gutter(&mut self, mark: &str, text: &str) -> &mut Self {
        self.spans(&[(GUTTER, mark), (PLAIN, " "), (PLAIN, text)])
    }

    pub fn error(&mut self, error: &Error) -> &mut Self {
        self.labelled(BAD, "error", &error.message);
        for help in &error.help {
            self.labelled(NOTE, "help", help);
        }
        self
    }

    /// A command stands on a line of its own, ready to paste.
    pub fn fixes(&mut self, fixes: &[Advice]) -> &mut Self {
        for fix in fixes {
            match &fix.command {
                Some(command) => self
                    .labelled(NOTE, "help", &format!("{}:", fix.advice))
                    .spans(&[(PLAIN, "    "), (STRONG, command)]),
                None => self.labelled(NOTE, "help", &fix.advice),
            };
        }
        self
    }

    /// The first in full, and each alternative on one line.
    pub fn briefly(&mut self, advice: &[Advice]) -> &mut Self {
        self.fixes(&advice[..advice.len().min(1)]);
        for other in advice.iter().skip(1) {
            self.labelled(NOTE, "help", &other.to_string());
        }
        self
    }

    pub fn diff(&mut self, patch: &[u8]) -> &mut Self {
        for line in String::from_utf8_lossy(patch).lines() {
            let style = match line.as_bytes() {
                [b'+', ..] => AnsiColor::Green.on_default(),
                [b'-', ..] => AnsiColor::Red.on_default(),
                [b'@', ..] => AnsiColor::Cyan.on_default(),
                _ => PLAIN,
            };
            self.spans(&[(style, &line.replace('\t', "    "))]);
        }
        self
    }

    pub fn render(&self, colored: bool) -> String {
        let mut text = String::new();
        for line in &self.lines {
            for (style, span) in line {
                let style = if colored { *style } else { PLAIN };
                text += &format!("{style}{span}{style:#}");
            }
            text.push('\n');
        }
        text
    }
}
