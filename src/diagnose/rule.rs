//! The rule files, one for each id. `CONTRIBUTING.md` describes them.

use std::sync::LazyLock;

use regex_automata::meta::{self, Regex};
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::{Input, MatchKind, PatternSet};
use serde_json::Value;

use super::checks::Check;
use super::pattern::{self, Fields, Pattern};
use crate::model::{Cure, Release};
use crate::text::quote;

const AUTOMATON_BYTES: usize = 16 << 20;

macro_rules! files {
    ($($id:literal)*) => { &[$(($id, include_str!(concat!("rules/", $id, ".toml")))),*] };
}

pub const FILES: &[(&str, &str)] = files!(
    "assertion-in-kernel" "bad-nvcc-option" "built-without-cuda" "clash-with-cuda-header"
    "cmake-too-old"
    "cmake-without-findcuda" "cuda-object-with-lto" "cuda-object-without-pic" "cxx-dialect-too-old"
    "driver-too-old" "duplicate-device-symbol" "executable-stack" "fortran-missing-cuda-flag"
    "fortran-wrong-linker" "host-compiler-too-old" "incompatible-compiler-cache"
    "incomplete-header-edit" "kernel-too-large" "misread-by-nvcc" "missing-build-tool"
    "missing-cuda-header" "missing-cuda-library" "missing-cuda-runtime" "missing-device-link"
    "missing-driver-library" "missing-host-compiler" "missing-host-library" "missing-include"
    "mixed-host-compilers" "mixed-toolkits" "noexcept-mismatch" "not-compiled-by-nvcc"
    "nvcc-crashed" "nvcc-not-found" "old-cuda-runtime" "other-cudnn" "other-nvidia-library"
    "other-pytorch" "out-of-memory" "outdated-fix" "own-math-declaration" "pytorch-too-new"
    "static-data-too-large" "test-build-failed" "toolkit-too-new" "toolkit-too-old"
    "undefined-specifier" "unresolved-device-symbol" "unsupported-gpu-arch"
    "unsupported-host-compiler" "unsupported-libc-types" "unusable-gpu" "unwritable-output" "warning-as-error"
);

#[derive(serde::Deserialize)]
pub struct Rule {
    #[serde(skip)]
    pub id: &'static str,
    pub title: String,
    #[serde(default, rename = "case")]
    pub cases: Vec<Case>,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The message has one of these.
    pub when: Vec<Pattern>,
    /// The message, its command, its lead or the end of its step has this.
    pub with: Option<Pattern>,
    pub unless: Option<Pattern>,
    pub check: Option<Check>,
    /// The release that the check compares with.
    pub release: Option<Release>,
    #[serde(default)]
    pub certainty: Certainty,
    cause: String,
    pub advice: Vec<Value>,
    #[cfg_attr(not(test), expect(dead_code))]
    pub examples: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Certainty {
    /// The tool's own message states the cause.
    #[default]
    Stated,
    /// The message has one usual cause, which a check may confirm.
    Likely,
    /// There is no finding unless the check confirms it.
    Probed,
    /// A builder's test of nvcc has failed, and a trial may tell why.
    Vague,
}

pub static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let parsed = |(id, text): &(&'static str, &str)| Rule {
        id,
        ..toml::from_str(text).unwrap_or_else(|error| panic!("{id}.toml: {error}"))
    };
    FILES.iter().map(parsed).collect()
});

/// Every pattern of every case. A message names those that it has by their place here.
pub static PATTERNS: LazyLock<Vec<(&Rule, &Case, &Pattern)>> = LazyLock::new(|| {
    let cases = RULES
        .iter()
        .flat_map(|rule| rule.cases.iter().map(move |case| (rule, case)));
    cases
        .flat_map(|(rule, case)| case.when.iter().map(move |pattern| (rule, case, pattern)))
        .collect()
});

static ALL_AT_ONCE: LazyLock<Regex> = LazyLock::new(|| {
    let settings = meta::Config::new()
        .match_kind(MatchKind::All)
        .which_captures(WhichCaptures::None)
        .hybrid_cache_capacity(AUTOMATON_BYTES);
    let patterns = PATTERNS.iter().map(|(.., pattern)| &pattern.syntax);
    pattern::compiled(&Vec::from_iter(patterns), settings)
});

/// A function that gives the patterns which a text has, in one pass.
pub fn selector() -> impl FnMut(&[u8]) -> Vec<usize> {
    let mut found = PatternSet::new(PATTERNS.len());
    move |text| {
        ALL_AT_ONCE.which_overlapping_matches(&Input::new(text), &mut found);
        if found.is_empty() {
            return Vec::new();
        }
        let patterns = found.iter().map(|pattern| pattern.as_usize()).collect();
        found.clear();
        patterns
    }
}

pub fn title_of(id: &str) -> &'static str {
    let rule = RULES.iter().find(|rule| rule.id == id);
    &rule.expect("every id has a rule file").title
}

impl Case {
    pub fn cause(&self, fields: &Fields) -> String {
        filled(&self.cause, fields, |text| text.to_owned()).unwrap_or_default()
    }

    /// A cure that needs a field which this message lacks is left out.
    pub fn cures(&self, fields: &Fields) -> Vec<Cure> {
        let cure = |value| serde_json::from_value(with_fields("", value, fields)?).ok();
        self.advice.iter().filter_map(cure).collect()
    }
}

fn with_fields(key: &str, value: &Value, fields: &Fields) -> Option<Value> {
    Some(match value {
        // A log's words go into a command only as quoted text.
        Value::String(text) if key == "run" => filled(text, fields, |text| quote(text))?.into(),
        Value::String(text) => filled(text, fields, |text| text.to_owned())?.into(),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| {
                let name = filled(key, fields, |text| text.to_owned())?;
                Some((name, with_fields(key, value, fields)?))
            };
            Value::Object(entries.iter().map(entry).collect::<Option<_>>()?)
        }
        other => other.clone(),
    })
}

/// `template` with each `{name}` replaced by that field.
fn filled(template: &str, fields: &Fields, written: fn(&str) -> String) -> Option<String> {
    let mut parts = template.split('{');
    let start = parts.next()?.to_owned();
    parts.try_fold(start, |text, part| {
        let (name, rest) = part.split_once('}')?;
        Some(text + &written(fields.get(name)?) + rest)
    })
}
