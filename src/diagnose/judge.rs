//! Gives each message of a log its one owner, and folds those with one cause into a finding.

use std::collections::BTreeSet;

use super::checks::{Answer, Question};
use super::log::{Kind, Log, Message};
use super::pattern::Fields;
use super::rule::{Case, Certainty, PATTERNS, Rule};
use super::scene;
use crate::host::Root;
use crate::model::{Cause, Finding, Machine, Scene};
use crate::text::listed;

/// The one field that a finding lists for all its messages.
const NAMES: &str = "names";

pub struct Owned<'a> {
    message: &'a Message,
    pub rule: &'static Rule,
    pub case: &'static Case,
    pub fields: Fields,
    scene: Scene,
    is_confirmed: bool,
}

/// Those of errors come first, each in the order of its earliest message.
pub fn causes(root: &Root, machine: &Machine, log: &Log) -> Vec<Cause> {
    let mut groups: Vec<Vec<Owned>> = Vec::new();
    for owned in owned(root, machine, log) {
        match groups
            .iter_mut()
            .find(|group| group.iter().any(|it| it.has_one_cause_with(&owned)))
        {
            Some(group) => group.push(owned),
            None => groups.push(vec![owned]),
        }
    }
    groups.sort_by_key(|group| !group.iter().any(|owned| owned.message.kind.is_error()));
    groups.iter().map(|group| folded(group)).collect()
}

/// The messages that a case explains. One error brings others with it, so after a step's first, only
/// those count that state their cause.
pub fn owned<'a>(root: &Root, machine: &Machine, log: &'a Log) -> Vec<Owned<'a>> {
    let each = log.messages.iter();
    let mut all = Vec::from_iter(each.filter_map(|message| owner(root, machine, log, message)));
    let errors = all.iter().filter(|owned| owned.message.kind.is_error());
    let explained = BTreeSet::from_iter(errors.map(|owned| owned.message.errors_before));
    let mut counted = BTreeSet::new();
    all.retain(
        |Owned {
             message,
             case,
             rule,
             ..
         }| {
            let (errors, own) = (&log.steps[message.step].errors, message.errors_before);
            let is_echo = own > errors.start
                && case.certainty != Certainty::Stated
                && !matches!(message.kind, Kind::Plain | Kind::Undefined)
                && !counted.contains(&(message.step, rule.id));
            // A program that says so and goes on to fail over something else has done without it.
            let was_passing =
                message.kind == Kind::Plain && errors.contains(&own) && !explained.contains(&own);
            let counts = !is_echo && !was_passing;
            counted.extend(counts.then_some((message.step, rule.id)));
            counts
        },
    );
    all
}

/// A case that this machine confirms comes first, and then the one that spells out the most.
fn owner<'a>(root: &Root, machine: &Machine, log: &Log, message: &'a Message) -> Option<Owned<'a>> {
    let step = &log.steps[message.step];
    let command = message.command.as_ref().or(machine.build.as_ref());
    let symbols = (message.kind == Kind::Undefined).then_some(&step.undefined);
    let parts = [
        command,
        Some(&message.lead),
        Some(&message.text),
        symbols,
        Some(&step.ending),
    ];
    let context = Vec::from_iter(parts.into_iter().flatten().map(String::as_str)).join("\n");
    let scene = scene::of(root, machine, message, &step.ending);
    let candidate = |index: &usize| {
        let (rule, case, pattern) = PATTERNS[*index];
        if case.with.iter().any(|it| !it.is_in(&context))
            || case.unless.iter().any(|it| it.is_in(&context))
        {
            return None;
        }
        let mut question = Question {
            root,
            machine,
            scene: &scene,
            message,
            release: case.release,
            fields: pattern.fields_in(&message.text),
        };
        let answer = case
            .check
            .map_or(Answer::Unknown, |check| check.ask(&mut question));
        if answer == Answer::No || answer == Answer::Unknown && case.certainty == Certainty::Probed
        {
            return None;
        }
        let is_confirmed = answer == Answer::Yes && scene.is_known;
        let conditions = usize::from(case.with.is_some()) + usize::from(answer == Answer::Yes);
        let owned = Owned {
            message,
            rule,
            case,
            fields: question.fields,
            scene: scene.clone(),
            is_confirmed,
        };
        Some(((is_confirmed, pattern.length(), conditions), owned))
    };
    let candidates = message.patterns.iter().filter_map(candidate);
    Some(candidates.max_by_key(|(rank, _)| *rank)?.1)
}

impl Owned<'_> {
    fn says_the_same_as(&self, other: &Self) -> bool {
        let is_fixed = |(name, _): &(&String, &String)| *name != NAMES;
        std::ptr::eq(self.case, other.case)
            && Iterator::eq(
                self.fields.iter().filter(is_fixed),
                other.fields.iter().filter(is_fixed),
            )
    }

    /// One fault gives a compile or a link errors in many words.
    fn has_one_cause_with(&self, other: &Self) -> bool {
        let toolkit =
            |owned: &Self| Some(owned.scene.toolkit.as_ref()?.toolkit.include_dir.clone());
        let is_repeat = toolkit(self) == toolkit(other) && self.says_the_same_as(other);
        self.rule.id == other.rule.id && (self.message.step == other.message.step || is_repeat)
    }
}

/// The first message gives the cause. Those of its case, and a link's other symbols, add their names and cures.
fn folded(group: &[Owned]) -> Cause {
    let first = &group[0];
    let is_symbol = |owned: &Owned| owned.message.kind == Kind::Undefined;
    let alike = group.iter().filter(|owned| {
        std::ptr::eq(owned.case, first.case) || is_symbol(owned) && is_symbol(first)
    });
    let mut fields = first.fields.clone();
    let names = alike.clone().filter_map(|owned| owned.fields.get(NAMES));
    fields.insert(NAMES.to_owned(), listed(names));
    let (mut cures, mut evidence) = (Vec::new(), Vec::new());
    for cure in alike.flat_map(|owned| owned.case.cures(&owned.fields)) {
        cures.extend(Some(cure).filter(|cure| !cures.contains(cure)));
    }
    let mut quoted = BTreeSet::new();
    evidence.extend(group.iter().map(|owned| owned.message.evidence()));
    evidence.retain(|line| quoted.insert(line.text.clone()));
    Cause {
        finding: Finding {
            id: first.rule.id,
            title: &first.rule.title,
            is_certain: first.is_confirmed || first.case.certainty == Certainty::Stated,
            evidence,
            cause: first.case.cause(&fields),
            fixes: cures,
        },
        scene: first.scene.clone(),
        is_vague: first.case.certainty == Certainty::Vague,
    }
}
