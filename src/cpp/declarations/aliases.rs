//! Names that `typedef` and `using` give to plain types, such as `double_t`.

use rustc_hash::FxHashMap;

use crate::cpp::preprocess::{Kind, Symbol, Symbols, Token};

/// From the compiler's own headers, which the analysis does not read.
const BUILT_IN: [(&str, &str); 2] = [("size_t", "unsigned long"), ("ptrdiff_t", "long")];

/// A statement that names a type made of words and stars. Other types keep their alias.
pub struct Alias {
    name: Symbol,
    words: Vec<Symbol>,
}

impl Alias {
    pub fn declared_by(statement: &[Token]) -> Option<Self> {
        let (name, words) = match statement {
            [using, name, assign, words @ ..]
                if (using.symbol, assign.symbol) == (Symbol::USING, Symbol::ASSIGN) =>
            {
                (name, words)
            }
            [typedef, words @ .., name] | [_, typedef, words @ .., name]
                if typedef.symbol == Symbol::TYPEDEF =>
            {
                (name, words)
            }
            _ => return None,
        };
        let is_plain = |token: &Token| token.kind == Kind::Word || token.symbol == Symbol::STAR;
        (!words.is_empty() && words.iter().all(is_plain)).then(|| Self {
            name: name.symbol,
            words: words.iter().map(|token| token.symbol).collect(),
        })
    }
}

/// Each name with the type that it finally stands for.
pub struct Aliases(FxHashMap<Vec<u8>, String>);

impl Default for Aliases {
    fn default() -> Self {
        Self(
            BUILT_IN
                .iter()
                .map(|(name, plain)| (name.as_bytes().to_vec(), (*plain).to_owned()))
                .collect(),
        )
    }
}

impl Aliases {
    /// Longer types are left under their alias, or each typedef could double the one before.
    const LONGEST_TYPE: usize = 100;

    pub fn add(&mut self, aliases: &[Alias], symbols: &Symbols) {
        for alias in aliases {
            let words = alias.words.iter().take(Self::LONGEST_TYPE).map(|word| {
                let word = symbols.spelling(*word);
                self.get(word)
                    .map_or_else(|| String::from_utf8_lossy(word), Into::into)
            });
            let plain = words.collect::<Vec<_>>().join(" ");
            if plain.len() <= Self::LONGEST_TYPE {
                self.0.insert(symbols.spelling(alias.name).to_vec(), plain);
            }
        }
    }

    pub fn get(&self, name: &[u8]) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// How often a parameter list says `float`. This tells most overloads apart without a parse.
    pub fn floats(&self, parameters: &[Token], symbols: &Symbols) -> usize {
        let is_float = |token: &&Token| {
            token.symbol == Symbol::FLOAT
                || token.kind == Kind::Word
                    && self
                        .get(symbols.spelling(token.symbol))
                        .is_some_and(|plain| plain.split(' ').any(|word| word == "float"))
        };
        parameters.iter().filter(is_float).count()
    }
}
