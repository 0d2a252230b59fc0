//! Edited and broken headers, for the miniatures and the real ones alike.

use std::path::Path;

use super::{HPP, Run, isolated, text};

/// What people do to the headers by hand, as `sed` lines that fit the real ones and the miniatures.
pub fn hand_edits() -> Vec<(String, Vec<String>)> {
    let append = |names: &str, specifier: &str| {
        format!(r"s/^(extern .* ({names})\((double|float) x\));/\1 {specifier};/")
    };
    let mut edits = Vec::new();
    for specifier in [
        "noexcept",
        "noexcept(true)",
        "noexcept (true)",
        "throw()",
        "__THROW",
    ] {
        for names in ["cospi", "(sin|cos)pif?", "(sin|cos)pif?|rsqrtf?"] {
            edits.push((
                format!("{names} {specifier}"),
                vec![append(names, specifier)],
            ));
        }
    }
    let special = [
        ("mixed", vec![append("sinpi", "noexcept"), append("cospi", "throw()"), append("rsqrtf?", "__THROW")]),
        ("sincospi", vec![r"s/^(extern .* sincospi\(double x.*\));/\1 noexcept;/".to_owned()]),
        ("float overloads", vec![r"s/^(.* float (rsqrt|sinpi|cospi)\(const float a\));/\1 noexcept;/".to_owned()]),
        ("pair", vec![r"s/^(extern .* (sin|cos)pif?\((double|float) x\));/#if __GLIBC_MINOR__ >= 41\n\1 noexcept(true);\n#else\n\1;\n#endif/".to_owned()]),
        ("pair behind a macro", vec![r"s/^(extern .* cospi\(double x\));/#define NEW_LIBC (__GLIBC_MINOR__ > 40)\n#if NEW_LIBC\n\1 noexcept;\n#else\n\1;\n#endif/".to_owned()]),
        ("nested pair", vec![r"s/^(extern .* rsqrtf?\((double|float) x\));/#ifdef __GLIBC_PREREQ\n#if __GLIBC_PREREQ(2, 42)\n\1 noexcept;\n#elif __GLIBC_MINOR__ == 41\n\1;\n#else\n\1;\n#endif\n#endif/".to_owned()]),
    ];
    edits.extend(special.map(|(name, lines)| (name.to_owned(), lines)));
    edits
}

pub fn sed(path: &Path, lines: &[String]) {
    let before = text(path);
    isolated("sed")
        .args(["-E", "-i", &lines.join("\n")])
        .arg(path)
        .exits(0);
    assert_ne!(text(path), before, "{lines:?} changes nothing");
}

/// Content for any header, each with a name and words that its refusal must say.
pub fn bad_headers() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let doubling = |body: &str| {
        (1..60)
            .map(|level| {
                format!(
                    "#define M{level}(x) {}\n",
                    body.replace('@', &format!("M{}", level - 1))
                )
            })
            .collect::<String>()
    };
    let (open, close) = ("(".repeat(100_000), ")".repeat(100_000));
    let cases = [
        ("empty", String::new(), "empty"),
        ("binary", "\x7fELF\x02\0\0".to_owned(), "binary"),
        ("lone CR", "int a;\rint b;\r".to_owned(), "lone CR"),
        ("unclosed comments", "/* ".repeat(100_000), "never closed"),
        (
            "unfinished declaration",
            "extern double cospi(double x".to_owned(),
            "never ends",
        ),
        ("unclosed #if", "#if 1\n".to_owned(), "no #endif"),
        (
            "nested #if",
            "#if 1\n".repeat(100_000) + &"#endif\n".repeat(100_000),
            "200 deep",
        ),
        (
            "nested condition",
            format!("#if {open}1{close}\n#endif\n"),
            "200 deep",
        ),
        (
            "negations",
            format!("#if {}1\n#endif\n", "!".repeat(100_000)),
            "200 deep",
        ),
        (
            "nested parentheses",
            format!("double cospi{open}{close};"),
            "200 deep",
        ),
        (
            "nested blocks",
            "namespace a {".repeat(100_000) + &"}".repeat(100_000),
            "200 deep",
        ),
        (
            "nested calls",
            format!("#define F(x) x\n{}{close}", "F(".repeat(100_000)),
            "expand to more than",
        ),
        (
            "include cycle",
            format!(
                "#if __has_include(\"{HPP}\")\n#include \"{HPP}\"\n#else\n#include \"mathcalls.h\"\n#endif\n"
            ),
            "cycle",
        ),
        (
            "doubling tokens",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(x) @(x)")),
            "expand to more than",
        ),
        (
            "doubling arguments",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(x x)")),
            "expand to more than",
        ),
        (
            "doubling nothing",
            format!("#define M0(x)\n{}M59(a);", doubling("@(x) @(x)")),
            "expand to more than",
        ),
        (
            "doubling a word",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(x##x)")),
            "longer than",
        ),
        (
            "doubling a string",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(#x)")),
            "longer than",
        ),
        (
            "a long word repeated",
            format!(
                "#define W {}\ndouble sqrt(double {});",
                "w".repeat(1 << 20),
                "W ".repeat(4000)
            ),
            "longer than",
        ),
        (
            "a long declaration",
            format!("double sqrt({}int);", "int, ".repeat(100_000)),
            "longer than",
        ),
        (
            "many declarators",
            format!("double {}sqrt();", "sqrt(), ".repeat(1_000)).repeat(100),
            "past the first",
        ),
        (
            "many malformed endings",
            format!("double sqrt() {};", "a < b * ".repeat(900)).repeat(80),
            "past the first",
        ),
        ("many tokens", ";".repeat(4 << 20), "tokens"),
        ("many bytes", " ".repeat(9 << 20), "larger than 8 MiB"),
    ];
    cases
        .map(|(name, text, cause)| (name, text.into_bytes(), cause))
        .into()
}
