//! A name that is used without its header, which an earlier toolkit or gcc included by chance.

use std::collections::BTreeSet;

use super::{Clues, Hit, Pattern, Rule, evidence, listed};
use crate::diagnose::history::{NOT_IN_NAMESPACE, qualified_name};
use crate::diagnose::remedies::append_flags;
use crate::diagnose::situation::MENTIONS_NVCC;
use crate::model::{Advice, Finding};

/// Only in the words of nvcc's front end: in other files it is no matter of CUDA.
const STANDARD_NAME: Pattern = r"identifier ((?:FLT|DBL)_(?:MAX|MIN|EPSILON)|u?int(?:8|16|32|64|ptr)_t|assert) is undefined|namespace (std) has no member (u?int(?:8|16|32|64|ptr)_t)\b";

/// Each header of Thrust, with the names that it declares.
#[rustfmt::skip]
const OF_THRUST: [(&str, &str); 22] = [
    ("sort", "sort sort_by_key stable_sort stable_sort_by_key"),
    ("unique", "unique unique_by_key unique_copy"),
    ("remove", "remove remove_if remove_copy_if"),
    ("reduce", "reduce reduce_by_key"),
    ("scan", "inclusive_scan exclusive_scan inclusive_scan_by_key exclusive_scan_by_key"),
    ("count", "count count_if"),
    ("copy", "copy_if"),
    ("extrema", "min_element max_element minmax_element"),
    ("sequence", "sequence"),
    ("distance", "distance"),
    ("gather", "gather"),
    ("scatter", "scatter"),
    ("binary_search", "lower_bound upper_bound"),
    ("transform_reduce", "transform_reduce"),
    ("execution_policy", "device host seq"),
    ("host_vector", "host_vector"),
    ("device_vector", "device_vector"),
    ("device_ptr", "device_ptr device_pointer_cast"),
    ("tuple", "tuple make_tuple"),
    ("pair", "pair make_pair"),
    ("iterator/zip_iterator", "zip_iterator make_zip_iterator"),
    ("iterator/counting_iterator", "counting_iterator make_counting_iterator"),
];

pub const MISSING_INCLUDE: Rule = Rule {
    id: "missing-include",
    title: "a header is used but not included",
    patterns: &[STANDARD_NAME, NOT_IN_NAMESPACE],
    // After a header that could not be parsed, any name may be unknown.
    yields_to: &["unsupported-host-compiler", "unsupported-libc-types"],
    judge: |clues| Vec::from_iter(judge(clues)),
    ..Rule::BLANK
};

fn of_thrust(hit: &Hit) -> Option<(String, String)> {
    let name = qualified_name(hit);
    let own = name.strip_prefix("thrust::")?;
    let declares = |(_, names): &&(&str, &str)| names.split(' ').any(|name| name == own);
    let (header, _) = OF_THRUST.iter().find(declares)?;
    Some((name, format!("thrust/{header}.h")))
}

fn of_standard(hit: &Hit) -> (String, String) {
    let (name, header) = match hit.filled(1) {
        "std" => (format!("std::{}", hit.filled(2)), "cstdint"),
        "assert" => ("assert".to_owned(), "assert.h"),
        name if name.ends_with("_t") => (name.to_owned(), "stdint.h"),
        name => (name.to_owned(), "float.h"),
    };
    (name, header.to_owned())
}

fn judge(clues: &Clues) -> Option<Finding> {
    let is_nvcc = clues.has(MENTIONS_NVCC);
    let standard = clues.hits(STANDARD_NAME).iter().filter(|_| is_nvcc);
    let mut needs = Vec::from_iter(standard.map(|hit| (hit, of_standard(hit))));
    let members = clues.hits(NOT_IN_NAMESPACE).iter();
    needs.extend(members.filter_map(|hit| Some((hit, of_thrust(hit)?))));
    let headers = BTreeSet::from_iter(needs.iter().map(|(_, (_, header))| header));
    let each = |shown: fn(&String) -> String| Vec::from_iter(headers.iter().copied().map(shown));
    let cause = format!(
        "the code uses {} without the header. Earlier releases of CUDA and gcc included more headers along the way.",
        listed(needs.iter().map(|(_, (name, _))| name))
    );
    let mut fixes = vec![Advice::say(format!(
        "in the file that fails, include {}",
        each(|header| format!("<{header}>")).join(", ")
    ))];
    if is_nvcc {
        let flags = each(|header| format!("-include {header}")).join(" ");
        fixes.push(Advice::run(
            "or, without editing, have nvcc include that everywhere",
            append_flags(&flags),
        ));
    }
    MISSING_INCLUDE.finding(
        false,
        evidence(needs.iter().map(|(hit, _)| *hit)),
        cause,
        fixes,
    )
}
