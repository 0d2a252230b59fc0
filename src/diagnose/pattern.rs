//! The patterns of the rule files.
//!
//! A pattern is a regular expression in which a space stands for any run of spaces, quotes and line
//! ends, since tools and pasting differ in those. It may use the names in `SHORTHANDS`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_syntax::hir::Hir;

/// Each may use those after it.
#[rustfmt::skip]
const SHORTHANDS: [(&str, &str); 13] = [
    // From the end of a file's name to the text of a compiler's error.
    ("{error}", r"(?:\x20?\(\d+\)|[:\d]+): (?:fatal |catastrophic |internal compiler )?error(?: #[\w-]+)?: "),
    // A file of the C++ library.
    ("{libstdcxx}", r"/(?:c\+\+/|g\+\+-v)[\w./+-]+"),
    // Any sign that nvcc compiled it. Only nvcc's front end puts a line's number in brackets.
    ("{cuda}", r"nvcc|NVCC|\.cuh?\b|cudafe|tmpxft_|crt/common_functions|\(\d+\):? (?:catastrophic )?[Ee]rror"),
    // Around a name that a compiler does not know.
    ("{name}", r"(?:identifier |error: |undeclared function |unknown type name )"),
    ("{unknown}", r#"(?: (?:is undefined|was not declared|undeclared|does not name a type|has not been declared)|['"](?:;|\n|$))"#),
    // Around a header that it does not find.
    ("{header}", r"(?:error: |open source file )"),
    ("{not_found}", r#"(?:: No such file| file not found|"(?:\x20\(|\n|$))"#),
    // Before a library that a linker does not find.
    ("{no_library}", r"(?:cannot find -l|unable to find library -l|library not found: |find native static library )"),
    // Before an undefined symbol. Forums swallow its underscores.
    ("{undefined}", r"undefined (?:reference to (?:symbol )?|reference: |symbol: )_*"),
    // Before an architecture that nvcc or ptxas does not know.
    ("{refused_gpu}", r"(?:[Uu]nsupported gpu architecture:? |(?:nvcc|ptxas) fatal ?: Value |nvcc cannot target gpu arch )"),
    // Before the number of one of CUDA's error codes.
    ("{status}", r"(?:(?:CUDA|[Cc]uda) (?:runtime |driver )?(?:[Ee]rror|failure)|(?:cuInit|cudaGetDeviceCount) (?:returned|failed with))(?: error| code)?:? \(?"),
    ("{release}", r"\d{1,2}(?:\.\d{1,2})?"),
    ("{word}", r#"[^\x20'"`\n]+"#),
];
const GAP: &str = r#"(?:[\x20'"`\n]+)"#;

/// The texts of a pattern's named groups.
pub type Fields = BTreeMap<String, String>;

#[derive(serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    pub syntax: Hir,
    /// Compiled when first needed, which for most is never.
    regex: OnceLock<Regex>,
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let expanded = SHORTHANDS.iter().fold(text, |text, (name, meaning)| {
            text.replace(name, &format!("(?:{meaning})"))
        });
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.unicode(false).utf8(false).dot_matches_new_line(true);
        let parsed = parser.build().parse(&expanded.replace(' ', GAP));
        Ok(Self {
            syntax: parsed.map_err(|error| error.to_string())?,
            regex: OnceLock::new(),
        })
    }
}

impl Pattern {
    /// How much text it spells out. The longest pattern that fits a message is the most specific.
    pub fn length(&self) -> usize {
        self.syntax.properties().minimum_len().unwrap_or(0)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(text)
    }

    pub fn fields_in(&self, text: &str) -> Fields {
        let mut found = self.regex().create_captures();
        self.regex().captures(text, &mut found);
        let names = found.group_info().all_names().filter_map(|(.., name)| name);
        let field = |name: &str| {
            let value = &text.as_bytes()[found.get_group_by_name(name)?.range()];
            Some((name.to_owned(), String::from_utf8_lossy(value).into()))
        };
        names.filter_map(field).collect()
    }

    fn regex(&self) -> &Regex {
        self.regex
            .get_or_init(|| compiled(&[&self.syntax], Regex::config()))
    }
}

pub fn compiled(patterns: &[&Hir], settings: regex_automata::meta::Config) -> Regex {
    let mut builder = Regex::builder();
    builder.configure(settings.utf8_empty(false).auto_prefilter(false));
    let built = builder.build_many_from_hir(patterns);
    built.expect("the rules' patterns are far below the size limit")
}
