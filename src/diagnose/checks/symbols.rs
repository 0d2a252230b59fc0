//! The names that a linker gives C++ functions.

use std::fmt::{self, Write};

use super::Question;

const LONGEST_NAME: usize = 400;

/// It asks nothing of the machine. Forums swallow the leading underscore.
pub fn demangle(question: &mut Question) -> Option<bool> {
    let symbol = question.get("names")?.trim_start_matches('_');
    let mangled = symbol.starts_with('Z').then(|| format!("_{symbol}"))?;
    let mut name = Bounded(String::new());
    let parsed = cpp_demangle::Symbol::new(mangled.as_bytes()).ok()?;
    let options = cpp_demangle::DemangleOptions::new();
    parsed.structured_demangle(&mut name, &options).ok()?;
    question.set("names", name.0);
    None
}

/// A short symbol can stand for an exponentially long name.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text;
        (self.0.len() <= LONGEST_NAME)
            .then_some(())
            .ok_or(fmt::Error)
    }
}
