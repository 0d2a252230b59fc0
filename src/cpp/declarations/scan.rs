//! Splits active tokens into statements and notes the functions that each one names.
//!
//! This decides only what tree-sitter is shown: it is far too slow to be shown everything.

use std::ops::Range;

use super::aliases::Alias;
use crate::cpp::preprocess::{Fault, Kind, Symbol, Symbols, Token, closing_parenthesis};
use crate::limits;

/// A word before a parameter list, in a statement at global scope or with C linkage.
pub struct Mention {
    pub name: Symbol,
    /// The statement, up to its `;` or its body.
    pub head: Range<usize>,
    pub position: usize,
    pub ending: Ending,
    pub parameters: Range<usize>,
    /// The statement holds `noexcept` or `throw`.
    pub has_specifier: bool,
    pub has_body: bool,
}

/// What stands between a parameter list and the end of its statement, attributes aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Nothing,
    NonThrowing,
    Other,
}

/// Words that take a parenthesized operand which says nothing about the function's type.
pub fn is_annotation(word: &[u8]) -> bool {
    matches!(
        word,
        b"__attribute__"
            | b"__attribute"
            | b"__asm__"
            | b"__asm"
            | b"asm"
            | b"__declspec"
            | b"_Pragma"
    )
}

pub fn is_builtin_type(word: &[u8]) -> bool {
    matches!(
        word,
        b"void"
            | b"bool"
            | b"char"
            | b"short"
            | b"int"
            | b"long"
            | b"float"
            | b"double"
            | b"signed"
            | b"unsigned"
    )
}

fn takes_expression(word: &[u8]) -> bool {
    matches!(
        word,
        b"noexcept"
            | b"throw"
            | b"decltype"
            | b"sizeof"
            | b"typeof"
            | b"__typeof"
            | b"__typeof__"
            | b"alignas"
            | b"static_assert"
    )
}

#[derive(Clone, Copy, Default)]
struct Scope {
    in_namespace: bool,
    c_linkage: bool,
}

pub fn scan(tokens: &[Token], symbols: &Symbols) -> Result<(Vec<Mention>, Vec<Alias>), Fault> {
    let (mut mentions, mut aliases) = (Vec::new(), Vec::new());
    let mut blocks: Vec<(Token, Scope)> = Vec::new();
    let mut start = 0;
    while let Some(first) = tokens.get(start) {
        if first.symbol == Symbol::CLOSE_BRACE {
            blocks
                .pop()
                .ok_or_else(|| Fault::at(*first, "this brace closes nothing"))?;
            start += 1;
            continue;
        }
        let end = find_outside_brackets(tokens, start, |symbol| {
            matches!(symbol, Symbol::SEMICOLON | Symbol::OPEN_BRACE)
        })?;
        if tokens[end].origin().file != first.origin().file {
            return Err(Fault::at(*first, UNFINISHED));
        }
        let head = &tokens[start..end];
        let mut scope = blocks.last().map(|(_, scope)| *scope).unwrap_or_default();
        let linkage = match head {
            [keyword, language, ..]
                if keyword.symbol == Symbol::EXTERN && language.kind == Kind::Literal =>
            {
                Some(language.symbol)
            }
            _ => None,
        };
        scope.c_linkage = linkage.map_or(scope.c_linkage, |language| language == Symbol::C_LINKAGE);

        let has_braces = tokens[end].symbol == Symbol::OPEN_BRACE;
        let is_namespace = has_braces && head.iter().any(|token| token.symbol == Symbol::NAMESPACE);
        if is_namespace || (has_braces && linkage.is_some() && head.len() == 2) {
            if blocks.len() == limits::NESTING {
                return Err(too_deep(*first));
            }
            scope.in_namespace |= is_namespace;
            blocks.push((*first, scope));
            start = end + 1;
            continue;
        }
        if scope.c_linkage || !scope.in_namespace {
            note_mentions(&tokens[..end], start, has_braces, symbols, &mut mentions);
            aliases.extend(Alias::declared_by(head).filter(|_| !has_braces));
        }
        // What follows a struct's or an initializer's braces is taken as a statement of its own.
        start = 1 + if has_braces {
            find_outside_brackets(tokens, end + 1, |symbol| symbol == Symbol::CLOSE_BRACE)?
        } else {
            end
        };
    }
    match blocks.last() {
        Some((opening, _)) => Err(Fault::at(
            *opening,
            "this block is never closed; the file may be cut short",
        )),
        None => Ok((mentions, aliases)),
    }
}

const UNFINISHED: &str = "this declaration never ends; the file may be cut short";

fn too_deep(at: Token) -> Fault {
    Fault::at(
        at,
        format!("brackets nest more than {} deep", limits::NESTING),
    )
}

fn find_outside_brackets(
    tokens: &[Token],
    start: usize,
    wanted: impl Fn(Symbol) -> bool,
) -> Result<usize, Fault> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(start) {
        match token.symbol {
            symbol if depth == 0 && wanted(symbol) => return Ok(index),
            Symbol::OPEN | Symbol::OPEN_BRACE if depth == limits::NESTING => {
                return Err(too_deep(*token));
            }
            Symbol::OPEN | Symbol::OPEN_BRACE => depth += 1,
            Symbol::CLOSE | Symbol::CLOSE_BRACE if depth == 0 => {
                return Err(Fault::at(*token, "this bracket closes nothing"));
            }
            Symbol::CLOSE | Symbol::CLOSE_BRACE => depth -= 1,
            _ => {}
        }
    }
    Err(Fault::at(tokens[start.min(tokens.len() - 1)], UNFINISHED))
}

/// The statement is `tokens[start..]`.
fn note_mentions(
    tokens: &[Token],
    start: usize,
    has_body: bool,
    symbols: &Symbols,
    mentions: &mut Vec<Mention>,
) {
    let symbol_at = |index: usize| tokens.get(index).map(|token| token.symbol);
    let has_specifier = tokens[start..]
        .iter()
        .any(|token| matches!(token.symbol, Symbol::NOEXCEPT | Symbol::THROW));
    let mut position = start;
    let mut is_first = true;
    while let Some(token) = tokens.get(position) {
        if matches!(
            token.symbol,
            Symbol::TEMPLATE | Symbol::TYPEDEF | Symbol::USING | Symbol::ASSIGN
        ) {
            return;
        }
        let is_parenthesized = position > start
            && symbol_at(position - 1) == Some(Symbol::OPEN)
            && symbol_at(position + 1) == Some(Symbol::CLOSE);
        let open = position + 1 + usize::from(is_parenthesized);
        if token.kind == Kind::Word && symbol_at(open) == Some(Symbol::OPEN) {
            let word = symbols.spelling(token.symbol);
            if is_annotation(word) || takes_expression(word) {
                position = closing_parenthesis(tokens, open).unwrap_or(tokens.len());
            } else if !is_builtin_type(word)
                && (position == start || symbol_at(position - 1) != Some(Symbol::SCOPE))
            {
                let close = std::mem::take(&mut is_first)
                    .then(|| closing_parenthesis(tokens, open))
                    .flatten();
                mentions.push(Mention {
                    name: token.symbol,
                    head: start..tokens.len(),
                    position,
                    has_specifier,
                    has_body,
                    parameters: open..close.unwrap_or(open),
                    ending: close
                        .map_or(Ending::Other, |close| ending(&tokens[close + 1..], symbols)),
                });
            }
        }
        position += 1;
    }
}

pub fn without_annotations<'a>(
    mut tokens: &'a [Token],
    symbols: &'a Symbols,
) -> impl Iterator<Item = Token> + 'a {
    std::iter::from_fn(move || {
        loop {
            let (token, rest) = tokens.split_first()?;
            let annotation =
                is_annotation(symbols.spelling(token.symbol)).then(|| closing_parenthesis(rest, 0));
            let Some(Some(close)) = annotation else {
                tokens = rest;
                return Some(*token);
            };
            tokens = &rest[close + 1..];
        }
    })
}

pub fn ending(tokens: &[Token], symbols: &Symbols) -> Ending {
    let mut rest = without_annotations(tokens, symbols).map(|token| token.symbol);
    let Some(keyword) = rest.next() else {
        return Ending::Nothing;
    };
    // However many parentheses stand around it, the operand must be missing or plainly true.
    let mut operand = rest.filter(|symbol| !matches!(*symbol, Symbol::OPEN | Symbol::CLOSE));
    match (keyword, operand.next(), operand.next()) {
        (Symbol::NOEXCEPT | Symbol::THROW, None, _) => Ending::NonThrowing,
        (Symbol::NOEXCEPT, Some(Symbol::TRUE | Symbol::ONE), None) => Ending::NonThrowing,
        _ => Ending::Other,
    }
}
