//! Function declarations, as tree-sitter reads them from preprocessed tokens.

mod aliases;
mod parameters;
mod scan;

use tree_sitter::{Node, Parser};

use crate::cpp::preprocess::{Fault, Kind, Sources, Symbol, Symbols, Token, closing_parenthesis};
use crate::limits;
use crate::model::{Declaration, Error, Result, Specifier};
pub use aliases::Aliases;
pub use scan::{Ending, Mention};

/// The result of one run of the preprocessor.
pub struct Unit {
    pub tokens: Vec<Token>,
    pub mentions: Vec<Mention>,
    pub aliases: Vec<aliases::Alias>,
}

impl Unit {
    pub fn new(tokens: Vec<Token>, sources: &Sources) -> Result<Self> {
        let (mentions, aliases) =
            scan::scan(&tokens, &sources.symbols).map_err(|fault| sources.explain(fault))?;
        Ok(Self {
            tokens,
            mentions,
            aliases,
        })
    }

    /// The first word after each parameter list at which something other than a plain specifier follows.
    pub fn unknown_endings(&self, symbols: &Symbols) -> impl Iterator<Item = Token> {
        let mentions = self.mentions.iter();
        let odd = mentions.filter(|it| it.ending == Ending::Other && !it.parameters.is_empty());
        odd.filter_map(move |mention| {
            let ending = &self.tokens[mention.parameters.end + 1..mention.head.end];
            scan::without_annotations(ending, symbols).find(|token| token.kind == Kind::Word)
        })
    }
}

pub struct Reader {
    parser: Parser,
    aliases: Aliases,
    parsed_bytes: usize,
    unusual_bytes: usize,
}

/// A statement as tree-sitter gets it, and where in that text each token starts.
struct Statement {
    tokens: Vec<Token>,
    starts: Vec<usize>,
    text: String,
}

impl Reader {
    pub fn new(aliases: Aliases) -> Result<Self> {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_cpp::LANGUAGE.into())
            .map_err(|error| Error::new(error, "rebuild cuda-hdrfix with `--locked`"))?;
        Ok(Self {
            parser,
            aliases,
            parsed_bytes: 0,
            unusual_bytes: 0,
        })
    }

    pub fn read(
        &mut self,
        unit: &Unit,
        mention: &Mention,
        sources: &Sources,
    ) -> Result<Declaration> {
        let name = unit.tokens[mention.position];
        let spelling = String::from_utf8_lossy(sources.symbols.spelling(name.symbol));
        let unreadable = |cause: &str| {
            sources.explain(Fault::at(
                name,
                format!("the declaration of `{spelling}` {cause}"),
            ))
        };
        let bytes = sources.symbols.length(&unit.tokens[mention.head.clone()]);
        self.admit(bytes).map_err(|cause| unreadable(&cause))?;
        let tokens = plain_tokens(unit, mention, &sources.symbols);
        let whole = Statement::new(&tokens, &sources.symbols);
        if let Some(declaration) = self.parse(&whole, name, &spelling, sources) {
            return Ok(Declaration {
                has_body: mention.has_body,
                ..declaration
            });
        }

        self.unusual_bytes += bytes;
        // If only the ending is at fault, the user can be told which words to remove.
        let close = tokens
            .iter()
            .position(|token| token.symbol == name.symbol)
            .and_then(|position| closing_parenthesis(&tokens, position + 1));
        let shortened = close.and_then(|close| {
            let declaration = self.parse(
                &Statement::new(&tokens[..=close], &sources.symbols),
                name,
                &spelling,
                sources,
            )?;
            let ending = Statement::new(&tokens[close + 1..], &sources.symbols).text;
            Some(Declaration {
                specifier: Specifier::Malformed(ending.trim_end_matches(';').to_owned()),
                text: whole.text,
                ..declaration
            })
        });
        shortened.ok_or_else(|| unreadable("cannot be read"))
    }

    /// Counts a declaration of that size against the limits.
    fn admit(&mut self, bytes: usize) -> std::result::Result<(), String> {
        self.parsed_bytes += bytes;
        if bytes > limits::USUAL_DECLARATION_BYTES {
            self.unusual_bytes += bytes;
        }
        let past = |limit: usize, kind| {
            format!(
                "is past the first {} KiB of {kind} declarations",
                limit >> 10
            )
        };
        if bytes > limits::DECLARATION_BYTES {
            Err(format!(
                "is longer than {} KiB",
                limits::DECLARATION_BYTES >> 10
            ))
        } else if self.unusual_bytes > limits::UNUSUAL_BYTES {
            Err(past(limits::UNUSUAL_BYTES, "long or malformed"))
        } else if self.parsed_bytes > limits::PARSED_BYTES {
            Err(past(limits::PARSED_BYTES, "differing"))
        } else {
            Ok(())
        }
    }

    fn parse(
        &mut self,
        statement: &Statement,
        name: Token,
        spelling: &str,
        sources: &Sources,
    ) -> Option<Declaration> {
        let text = &statement.text;
        let tree = self
            .parser
            .parse(text, None)
            .filter(|tree| !tree.root_node().has_error())?;
        let mut declaration = tree.root_node().named_child(0)?;
        if declaration.kind() == "linkage_specification" {
            declaration = declaration.child_by_field_name("body")?;
        }
        let function = declaration
            .children_by_field_name("declarator", &mut declaration.walk())
            .find_map(|declarator| function_named(spelling, declarator, text))?;
        let list = function.child_by_field_name("parameters")?;
        let close = statement.tokens[statement
            .starts
            .binary_search(&(list.end_byte() - 1))
            .ok()?];
        let is_written = !close.has(Token::GENERATED) && close.origin().file == name.origin().file;
        Some(Declaration {
            name: spelling.to_owned(),
            parameters: parameters::types(list, text, &self.aliases),
            specifier: specifier(function, list, statement, &sources.symbols)?,
            site: sources.site(name.origin()),
            specifier_offset: is_written.then_some(close.origin().offset as usize + 1),
            text: text.clone(),
            has_body: false,
            is_for_host_only: false,
        })
    }
}

/// The statement without attributes, and without the reserved words that compilers supply as
/// qualifiers. Beside a built-in return type, no such word can be the type.
fn plain_tokens(unit: &Unit, mention: &Mention, symbols: &Symbols) -> Vec<Token> {
    let spelling = |token: &Token| symbols.spelling(token.symbol);
    let mut tokens: Vec<Token> =
        scan::without_annotations(&unit.tokens[mention.head.start..mention.position], symbols)
            .collect();
    if tokens.iter().all(|token| token.symbol != Symbol::OPEN)
        && tokens
            .iter()
            .any(|token| scan::is_builtin_type(spelling(token)))
    {
        tokens.retain(|token| !spelling(token).starts_with(b"_"));
    }
    tokens.extend(scan::without_annotations(
        &unit.tokens[mention.position..mention.head.end],
        symbols,
    ));
    tokens
}

impl Statement {
    fn new(tokens: &[Token], symbols: &Symbols) -> Self {
        let mut text = String::new();
        let mut starts = Vec::with_capacity(tokens.len());
        for token in tokens {
            let is_tight = matches!(token.symbol, Symbol::OPEN | Symbol::CLOSE | Symbol::COMMA)
                || (token.kind == Kind::Word && text.ends_with('*'))
                || text.ends_with('(');
            if !is_tight && !text.is_empty() {
                text.push(' ');
            }
            starts.push(text.len());
            text.push_str(&String::from_utf8_lossy(symbols.spelling(token.symbol)));
        }
        text.push(';');
        Self {
            tokens: tokens.to_vec(),
            starts,
            text,
        }
    }
}

/// The declarator that this one wraps. Not every kind of node has a field for it.
fn inner_declarator(node: Node) -> Option<Node> {
    match node.kind().trim_start_matches("abstract_") {
        "parenthesized_declarator" | "reference_declarator" | "attributed_declarator" => {
            node.named_child(0)
        }
        _ => node.child_by_field_name("declarator"),
    }
}

fn function_named<'tree>(name: &str, declarator: Node<'tree>, text: &str) -> Option<Node<'tree>> {
    let mut function = None;
    for node in std::iter::successors(Some(declarator), |node| inner_declarator(*node)) {
        match node.kind() {
            "identifier" => return function.filter(|_| &text[node.byte_range()] == name),
            "function_declarator" => function = Some(node),
            "parenthesized_declarator" | "attributed_declarator" => {}
            _ => function = None,
        }
    }
    None
}

/// `None` if the grammar let something through that cannot follow a free function's parameters.
fn specifier(
    function: Node,
    list: Node,
    statement: &Statement,
    symbols: &Symbols,
) -> Option<Specifier> {
    let mut specifier = Specifier::Absent;
    for node in function
        .named_children(&mut function.walk())
        .filter(|node| node.start_byte() >= list.end_byte())
    {
        match node.kind() {
            "noexcept" | "throw_specifier" if specifier == Specifier::Absent => {
                let index = |offset| statement.starts.partition_point(|start| *start < offset);
                let tokens = &statement.tokens[index(node.start_byte())..index(node.end_byte())];
                specifier = match scan::ending(tokens, symbols) {
                    Ending::NonThrowing => Specifier::NonThrowing,
                    _ => Specifier::Other(statement.text[node.byte_range()].to_owned()),
                };
            }
            "trailing_return_type" | "attribute_declaration" => {}
            _ => return None,
        }
    }
    Some(specifier)
}
