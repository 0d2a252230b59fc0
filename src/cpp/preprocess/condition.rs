//! The arithmetic of `#if`, on tokens whose macros and `defined` are resolved already.

use super::token::{Kind, Symbol, Symbols, Token, closing_parenthesis};
use crate::limits;

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self {
            bits: i64::from(truth),
            unsigned: false,
        }
    }
}

struct Parser<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    depth: usize,
}

type Outcome<T> = Result<T, String>;

const MALFORMED: &str = "this condition is malformed";

pub fn evaluate(tokens: &[Token], symbols: &Symbols) -> Outcome<bool> {
    let mut parser = Parser {
        tokens,
        symbols,
        depth: 0,
    };
    let value = parser.expression(0, true)?;
    if !parser.tokens.is_empty() {
        return Err(MALFORMED.into());
    }
    Ok(value.bits != 0)
}

const UNARY: u8 = 12;

fn precedence(operator: &[u8]) -> Option<u8> {
    Some(match operator {
        b"?" => 1,
        b"||" | b"or" => 2,
        b"&&" | b"and" => 3,
        b"|" => 4,
        b"^" => 5,
        b"&" => 6,
        b"==" | b"!=" => 7,
        b"<" | b">" | b"<=" | b">=" => 8,
        b"<<" | b">>" => 9,
        b"+" | b"-" => 10,
        b"*" | b"/" | b"%" => 11,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a [u8] {
        self.tokens
            .first()
            .map_or(b"", |token| self.symbols.spelling(token.symbol))
    }

    fn expect(&mut self, spelling: &[u8]) -> Outcome<()> {
        if self.peek() != spelling {
            return Err(MALFORMED.into());
        }
        self.tokens = &self.tokens[1..];
        Ok(())
    }

    /// `live` is false in an operand that short-circuiting skips, where dividing by zero is allowed.
    fn expression(&mut self, weakest: u8, live: bool) -> Outcome<Value> {
        if self.depth == limits::NESTING {
            return Err(format!(
                "this condition nests more than {} deep",
                limits::NESTING
            ));
        }
        self.depth += 1;
        let mut left = self.operand(live)?;
        while let Some(level) = precedence(self.peek()).filter(|level| *level >= weakest) {
            let operator = self.peek();
            self.expect(operator)?;
            let holds = left.bits != 0;
            left = match operator {
                b"?" => {
                    let then = self.expression(0, live && holds)?;
                    self.expect(b":")?;
                    let otherwise = self.expression(level, live && !holds)?;
                    Value {
                        bits: if holds { then.bits } else { otherwise.bits },
                        unsigned: then.unsigned || otherwise.unsigned,
                    }
                }
                b"||" | b"or" => {
                    (self.expression(level + 1, live && !holds)?.bits != 0 || holds).into()
                }
                b"&&" | b"and" => {
                    (self.expression(level + 1, live && holds)?.bits != 0 && holds).into()
                }
                _ => match binary(operator, left, self.expression(level + 1, live)?) {
                    Some(value) => value,
                    None if live => return Err("this condition divides by zero".into()),
                    None => left,
                },
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Outcome<Value> {
        let spelling = self.peek();
        let (token, rest) = self.tokens.split_first().ok_or(MALFORMED)?;
        self.tokens = rest;
        Ok(match (spelling, token.kind) {
            (b"(", _) => {
                let value = self.expression(0, live)?;
                self.expect(b")")?;
                value
            }
            (b"!" | b"not", _) => (self.expression(UNARY, live)?.bits == 0).into(),
            (b"+" | b"-" | b"~", _) => {
                let value = self.expression(UNARY, live)?;
                let bits = match spelling {
                    b"-" => value.bits.wrapping_neg(),
                    b"~" => !value.bits,
                    _ => value.bits,
                };
                Value { bits, ..value }
            }
            (_, Kind::Word) => {
                // A query that only a compiler can answer, such as `__has_builtin (x)`, is false.
                if let Some(close) = closing_parenthesis(self.tokens, 0) {
                    self.tokens = &self.tokens[close + 1..];
                }
                (token.symbol == Symbol::TRUE).into()
            }
            (_, Kind::Number) => integer(spelling).ok_or(MALFORMED)?,
            _ => character(spelling).ok_or(MALFORMED)?,
        })
    }
}

/// `None` for a division by zero.
fn binary(operator: &[u8], left: Value, right: Value) -> Option<Value> {
    if let b"<<" | b">>" = operator {
        return Some(shift(left, right, operator == b"<<"));
    }
    let unsigned = left.unsigned || right.unsigned;
    let (a, b) = (widen(left.bits, unsigned), widen(right.bits, unsigned));
    let bits = match operator {
        b"==" => return Some((a == b).into()),
        b"!=" => return Some((a != b).into()),
        b"<" => return Some((a < b).into()),
        b">" => return Some((a > b).into()),
        b"<=" => return Some((a <= b).into()),
        b">=" => return Some((a >= b).into()),
        b"|" => a | b,
        b"^" => a ^ b,
        b"&" => a & b,
        b"+" => a + b,
        b"-" => a - b,
        b"*" => a.wrapping_mul(b),
        b"/" => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Value {
        bits: bits as i64,
        unsigned,
    })
}

fn widen(bits: i64, unsigned: bool) -> i128 {
    if unsigned {
        i128::from(bits as u64)
    } else {
        i128::from(bits)
    }
}

/// As in GCC, a negative count shifts the other way.
fn shift(value: Value, count: Value, leftwards: bool) -> Value {
    let (wide, count) = (
        widen(value.bits, value.unsigned),
        widen(count.bits, count.unsigned),
    );
    let distance = count.abs().min(64);
    let bits = if leftwards == (count >= 0) {
        wide << distance
    } else {
        wide >> distance
    };
    Value {
        bits: bits as i64,
        ..value
    }
}

fn integer(spelling: &[u8]) -> Option<Value> {
    if let [digit @ b'0'..=b'9'] = spelling {
        return Some(Value {
            bits: i64::from(digit - b'0'),
            unsigned: false,
        });
    }
    let text = str::from_utf8(spelling)
        .ok()?
        .replace('\'', "")
        .to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let (radix, start) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, 2),
        [b'0', b'b', ..] => (2, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    let bits = u64::from_str_radix(&digits[start..], radix).ok()? as i64;
    Some(Value {
        bits,
        unsigned: bits < 0 || text[digits.len()..].contains('u'),
    })
}

fn character(spelling: &[u8]) -> Option<Value> {
    let quoted = spelling.strip_prefix(b"L").unwrap_or(spelling);
    let code = match quoted.strip_prefix(b"'")?.strip_suffix(b"'")? {
        [byte] | [b'\\', byte @ (b'\\' | b'\'')] => *byte,
        b"\\0" => 0,
        b"\\n" => b'\n',
        _ => return None,
    };
    Some(Value {
        bits: i64::from(code),
        unsigned: false,
    })
}
