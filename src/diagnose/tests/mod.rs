//! Holds each rule file to its own examples and look-alikes.

mod journeys;
mod properties;

use std::collections::BTreeSet;

use super::rule::{Case, Certainty, FILES, PATTERNS, RULES, Rule};
use super::{judge, read};
use crate::host::Root;
use crate::model::{Cause, Machine};

/// The keys of a rule file that only the tests read.
#[derive(serde::Deserialize)]
struct Notes {
    summary: String,
    #[serde(default)]
    look_alikes: Vec<String>,
}

fn notes() -> impl Iterator<Item = (&'static str, Notes)> {
    let each = FILES.iter();
    each.map(|(id, text)| (*id, toml::from_str(text).unwrap()))
}

fn examples() -> impl Iterator<Item = (&'static Rule, &'static Case, &'static str)> {
    RULES.iter().flat_map(|rule| {
        let cases = rule.cases.iter();
        cases.flat_map(move |case| case.examples.iter().map(move |log| (rule, case, &**log)))
    })
}

/// Those that give a finding on any machine.
fn failures() -> Vec<&'static str> {
    let unprobed = examples().filter(|(_, case, _)| case.certainty != Certainty::Probed);
    unprobed.map(|(.., log)| log).collect()
}

/// A system that has nothing.
fn root() -> Root {
    Root::new(Some("testdata/stand-ins".as_ref())).unwrap()
}

fn causes(log: &str) -> Vec<Cause> {
    judge::causes(&root(), &Machine::default(), &read(log.as_bytes()).unwrap())
}

/// Each finding's id and cause.
fn findings(log: &str) -> Vec<String> {
    let said = |Cause { finding, .. }| format!("{}: {}", finding.id, finding.cause);
    causes(log).into_iter().map(said).collect()
}

#[test]
fn every_rule_file_is_built_in_and_every_case_has_an_example() {
    let files = std::fs::read_dir("src/diagnose/rules").unwrap();
    assert_eq!(
        BTreeSet::from_iter(files.map(|file| file.unwrap().file_name())),
        FILES
            .iter()
            .map(|(id, _)| format!("{id}.toml").into())
            .collect()
    );
    for (rule, case, _) in PATTERNS.iter() {
        assert!(!case.examples.is_empty(), "{}", rule.id);
    }
}

/// `tests/cli/probes.rs` gives the probed cases a machine to ask.
#[test]
fn each_example_belongs_to_its_case_and_gives_its_cause() {
    let mut causes = String::new();
    for (rule, case, text) in examples() {
        let log = read(text.as_bytes()).unwrap();
        if case.certainty == Certainty::Probed {
            let mut patterns = log.messages.iter().flat_map(|message| &message.patterns);
            assert!(
                patterns.any(|it| std::ptr::eq(PATTERNS[*it].1, case)),
                "{text}"
            );
            continue;
        }
        let all = judge::owned(&root(), &Machine::default(), &log);
        let owned = all.iter().find(|owned| std::ptr::eq(owned.case, case));
        let fields = &owned
            .unwrap_or_else(|| panic!("{}: {text}", rule.id))
            .fields;
        // Only a check that is confirmed gives the other toolkit.
        let unfilled = case
            .advice
            .iter()
            .filter(|it| it.to_string().contains("{other}"));
        let cures = case.cures(fields).len() + unfilled.count();
        assert_eq!(cures, case.advice.len(), "{text}");
        let line = format!("{}: {}\n", rule.id, case.cause(fields));
        assert!(line.ends_with(".\n"), "{text}");
        causes.extend(Some(line).filter(|line| !causes.contains(line)));
    }
    let snapshot = "tests/snapshots/causes.txt";
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(snapshot, &causes).unwrap();
    }
    assert_eq!(std::fs::read_to_string(snapshot).unwrap(), causes);
}

#[test]
fn no_look_alike_gives_its_rules_finding() {
    for (id, notes) in notes() {
        for log in notes.look_alikes {
            assert!(causes(&log).iter().all(|it| it.finding.id != id), "{log}");
        }
    }
}

#[test]
fn the_manuals_table_is_that_of_the_rule_files() {
    let manual = std::fs::read_to_string("docs/diagnosis.md").unwrap();
    let row = |(id, notes): (&str, Notes)| format!("| `{id}` | {} |\n", notes.summary);
    let table = format!("|---|---|\n{}\n", String::from_iter(notes().map(row)));
    assert!(manual.contains(&table), "{table}");
}
