//! Which of the commands that a log shows has produced a message.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// Far more than the jobs that a builder runs at once.
const REMEMBERED: usize = 256;

/// A source file or an object without its ending, a library, or an option or value that a tool quotes.
static NAMES: LazyLock<Regex> = LazyLock::new(|| {
    super::expression(
        r#"([\w+-]+\.)(?:cu?|cc|cpp|cxx|o)\b|(-l[\w+-]+)|(?:option|architecture|Value|with) '([^ ']+)'"#,
    )
});

#[derive(Default)]
pub struct Commands(VecDeque<Vec<u8>>);

impl Commands {
    pub fn remember(&mut self, command: &[u8]) {
        let is_full = self.0.len() == REMEMBERED;
        let oldest = is_full.then(|| self.0.pop_front()).flatten();
        let mut buffer = oldest.unwrap_or_default();
        command.clone_into(&mut buffer);
        self.0.push_back(buffer);
    }

    /// Builders run commands side by side, so the last one counts only if it has what `text` names.
    pub fn naming(&self, text: &str) -> Option<String> {
        let has = |command: &[u8], name: &[u8]| {
            memchr::memmem::find_iter(command, name)
                .any(|start| start > 0 && b" /=,'\"".contains(&command[start - 1]))
        };
        let command = NAMES.captures_iter(text.as_bytes()).find_map(|found| {
            let (_, [name]) = found.extract();
            self.0.iter().rfind(|command| has(command, name))
        })?;
        Some(String::from_utf8_lossy(command).into_owned())
    }
}
