//! The script that stands before nvcc's two front ends, wherever a fix chose or enabled the compiler.

use std::path::Path;

use super::OUTER_PATH;
use super::bridge::rewrites;
use crate::fixes::{Edit, text};
use crate::model::{Route, Setting, Survey, Tree};

const QUESTIONS: &str = concat!(
    include_str!("questions.awk"),
    include_str!("source.awk"),
    include_str!("sizes.awk"),
);

pub fn is_among(added: &Tree) -> bool {
    added.keys().any(|name| name.ends_with("cicc"))
}

/// The same for every fix of `route`.
pub(in crate::fixes) fn edits(survey: &Survey, route: &Route, folder: &Path) -> Option<Vec<Edit>> {
    let (mut parts, mut variables) = (vec![OUTER_PATH], Vec::new());
    if let Some(limit) = survey.layout.gcc_limit.filter(|_| route.is_bridged) {
        parts.extend(rewrites::SCRIPT);
        variables.extend(rewrites::variables(survey.toolkit.release, limit));
    }
    parts.extend([
        super::NVCC,
        include_str!("host.sh"),
        include_str!("layouts.sh"),
        include_str!("sharing.sh"),
        include_str!("front-end.sh"),
    ]);
    let script = text::script(&parts, &variables)?;
    let files = [
        ("cicc", script.clone()),
        ("cudafe++", script),
        ("classes.awk", text::marked(include_str!("classes.awk"))),
        ("questions.awk", text::marked(QUESTIONS)),
        ("verdict.awk", text::marked(include_str!("verdict.awk"))),
    ];
    let added = files.map(|(name, entry)| Edit::Add(folder.join(name), entry));
    let setting = Edit::Setting(Setting::Scripts(folder.into()));
    Some(added.into_iter().chain([setting]).collect())
}
