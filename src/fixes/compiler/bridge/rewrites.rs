//! What the bridge changes in the preprocessed text, just before nvcc's front end reads it.
//!
//! The preprocessor has finished by then, so no `#if` takes another branch than with the plain compiler.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Range;

use crate::fixes::text;
use crate::model::Release;

pub const SCRIPT: [&str; 2] = [include_str!("intrinsics.sh"), include_str!("rewrite.sh")];

/// Where no macro helps, sed edits a header of libstdc++, for the releases of CUDA that need it.
const RULES: [(&str, Range<Release>); 14] = [
    (include_str!("rules/map_key.sed"), before(12, 0)),
    (include_str!("rules/optional_storage.sed"), before(12, 0)),
    (include_str!("rules/substr.sed"), EVERY),
    (include_str!("rules/hash_key.sed"), before(12, 0)),
    (include_str!("rules/from_tuple.sed"), before(12, 4)),
    (include_str!("rules/bound_member.sed"), before(12, 0)),
    (include_str!("rules/optional_base.sed"), before(12, 4)),
    (include_str!("rules/static_call.sed"), before(12, 6)),
    (include_str!("rules/format_scanner.sed"), before(12, 8)),
    (include_str!("rules/format_visitor.sed"), before(12, 8)),
    (include_str!("rules/empty_member.sed"), FROM_12_9_TO_13_1),
    (include_str!("rules/byte_builtins.sed"), EVERY),
    (include_str!("rules/constant_test.sed"), EVERY),
    (include_str!("rules/const_function.sed"), EVERY),
];

const UNKNOWN: Release = Release::new(0, 0);
const EVERY: Range<Release> = before(99, 0);
const FROM_12_9_TO_13_1: Range<Release> = Release::new(12, 9)..Release::new(13, 2);

const fn before(major: u32, minor: u32) -> Range<Release> {
    UNKNOWN..Release::new(major, minor)
}

/// The headers that brought `<cstdint>` along, each with the last gcc in which it did.
const STDINT_BRINGERS: [(&str, u32); 2] = [("bits/char_traits.h", 12), ("bits/align.h", 14)];

/// Those that `SCRIPT` reads.
pub fn variables(release: Option<Release>, gcc_limit: u32) -> [(&'static str, OsString); 4] {
    let (always, for_gpu) = ("// Rewrites: ", "// Rewrites for the GPU: ");
    [
        ("unknown_types", unknown_types(release).into()),
        ("host_rewrites", rewrites(release, &[always]).into()),
        ("gpu_rewrites", rewrites(release, &[always, for_gpu]).into()),
        ("stdint", stdint(gcc_limit).into()),
    ]
}

/// Those in the signatures of gcc's intrinsics, as a regular expression.
fn unknown_types(release: Option<Release>) -> &'static str {
    match release {
        _ if release < Some(Release::new(12, 0)) => "_Float16|__bf16",
        _ if release < Some(Release::new(12, 4)) => "__bf16",
        _ => "",
    }
}

/// A sed address for the markers before lines of that header of libstdc++, or of any for `*`. Gentoo's folder is `g++-vN`.
fn marker(header: &str, line: &str) -> String {
    let header = header.replace('.', r"\.").replace('*', ".*");
    format!(r#"\|^# {line} ".*/[cg]++[^/]*\(/[0-9.]*\)\{{0,1\}}/{header}"|"#)
}

/// A sed script that runs each rule from a marker of its header up to the next marker. A rule names
/// its headers after one of these `labels`.
fn rewrites(release: Option<Release>, labels: &[&str]) -> String {
    let mut by_header = BTreeMap::<&str, String>::new();
    let release = release.unwrap_or(UNKNOWN);
    for (rule, _) in RULES
        .iter()
        .filter(|(_, needing)| needing.contains(&release))
    {
        let named = rule
            .lines()
            .filter_map(|line| labels.iter().find_map(|label| line.strip_prefix(label)));
        for header in named.flat_map(|headers| headers.split(' ')) {
            *by_header.entry(header).or_default() += &text::header(rule);
        }
    }
    let everywhere = by_header.get("*").cloned().unwrap_or_default();
    let block = |(number, (header, commands))| {
        let everywhere = if header == "*" { "" } else { &everywhere };
        let marker = marker(header, "[0-9]*");
        format!(
            "{marker}{{\n:in{number}\nn\n/^# [0-9]/b marker\n{commands}{everywhere}b in{number}\n}}\n"
        )
    };
    // The first block that matches takes the lines, so `*` must come last.
    String::from_iter(by_header.into_iter().rev().enumerate().map(block))
}

/// A sed script that adds `stdint.h` wherever the newest supported gcc had `<cstdint>`.
fn stdint(gcc_limit: u32) -> String {
    let lines = text::header(include_str!("stdint.h"));
    let lines = lines.trim_end().replace('\n', "\\\n");
    let bringers = STDINT_BRINGERS
        .into_iter()
        .filter(|(_, last)| gcc_limit <= *last);
    String::from_iter(bringers.map(|(header, _)| format!("{} a\\\n{lines}\n", marker(header, "1"))))
}
