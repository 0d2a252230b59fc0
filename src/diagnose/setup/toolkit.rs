//! The findings that `check`'s survey of one toolkit gives.

use super::finding;
use crate::fixes::obstacle;
use crate::model::{Cure, Declaration, Family, Finding, Mismatch, Need, State, Survey};
use crate::text::listed;

const TOO_NEW: &str = "unsupported-host-compiler";

pub fn findings(survey: &Survey) -> Vec<Finding<Cure>> {
    let of_needs = survey.needs.iter().filter_map(|need| of_need(survey, need));
    let own = [
        foreign_headers(survey),
        clash(survey),
        incomplete_edit(survey),
        outdated(survey),
    ];
    own.into_iter().flatten().chain(of_needs).collect()
}

fn foreign_headers(survey: &Survey) -> Option<Finding<Cure>> {
    let label = survey.toolkit.label();
    let (fact, cause) = match survey.state {
        State::Shadowed => (
            "NVCC_PREPEND_FLAGS holds headers from cuda-hdrfix exec or env".to_owned(),
            format!("those headers were not made for {label} as it is now."),
        ),
        State::Stale => (
            format!("{label} is a copy from `cuda-hdrfix fix --into`"),
            format!("{}.", survey.staleness.as_ref()?),
        ),
        _ => return None,
    };
    Some(finding("mixed-toolkits", [fact], cause, vec![Cure::Next]))
}

/// A fact for each mismatch, and the names of their functions.
fn mismatches(survey: &Survey, are_partly_fixed: bool) -> Option<(Vec<String>, String)> {
    let all = survey.comparison.mismatches.iter();
    let chosen = all.filter(|mismatch| mismatch.is_partly_fixed == are_partly_fixed);
    let fact = |mismatch: &Mismatch| {
        let Declaration { name, site, .. } = &mismatch.reference;
        format!(
            "{name} is noexcept at {site}, but not at {}",
            mismatch.lacking[0].site
        )
    };
    let functions = listed(chosen.clone().map(|mismatch| &mismatch.reference.name));
    let is_open = survey.state == State::Mismatched && !functions.is_empty();
    is_open.then(|| (chosen.map(fact).collect(), functions))
}

fn clash(survey: &Survey) -> Option<Finding<Cure>> {
    let (facts, functions) = mismatches(survey, false)?;
    let cause = format!("glibc declares {functions} noexcept, and CUDA does not.");
    Some(finding("noexcept-mismatch", facts, cause, vec![Cure::Next]))
}

fn incomplete_edit(survey: &Survey) -> Option<Finding<Cure>> {
    const ID: &str = "incomplete-header-edit";
    let damage = &survey.comparison.damage;
    if let Some(first) = damage.first() {
        let facts = damage.iter().map(|it| format!("{}: {}", it.site, it.cause));
        let cause = "an earlier edit left something that cuda-hdrfix cannot repair, since it only ever adds text.";
        return Some(finding(
            ID,
            facts,
            cause,
            vec![Cure::Say(first.remedy.clone())],
        ));
    }
    let (facts, functions) = mismatches(survey, true)?;
    let reach = survey.comparison.incomplete_edit()?;
    let cause =
        format!("CUDA has noexcept on only some declarations of {functions}. As it is, {reach}.");
    Some(finding(ID, facts, cause, vec![Cure::Next]))
}

fn outdated(survey: &Survey) -> Option<Finding<Cure>> {
    let needs = survey.needs.iter().filter(|need| need.is_outdated);
    let facts =
        Vec::from_iter(needs.map(|need| format!("{}: {}", survey.toolkit.label(), need.reason)));
    let cause = "an upgrade removed part of a fix, or another release of cuda-hdrfix made it.";
    (!facts.is_empty()).then(|| finding("outdated-fix", facts, cause, vec![Cure::Next]))
}

fn of_need(survey: &Survey, need: &Need) -> Option<Finding<Cure>> {
    match need.finding.filter(|_| !need.is_basic)? {
        TOO_NEW => past_limit(survey),
        id => {
            let cause = format!("{}.", need.reason);
            Some(finding(
                id,
                [survey.toolkit.label()],
                cause,
                vec![Cure::Fix],
            ))
        }
    }
}

fn past_limit(survey: &Survey) -> Option<Finding<Cure>> {
    let compiler = obstacle::refused(&survey.compilers)?;
    let (family, major, limit) = (compiler.family.name(), compiler.major, compiler.limit?);
    let is_hidden = compiler.family == Family::Gcc && !survey.layout.is_limit_enforced;
    let facts = [
        format!("{} is {family} {major}", compiler.chosen.program.display()),
        format!(
            "{} has its limit at {family} {limit}{}",
            survey.toolkit.crt.join("host_config.h").display(),
            if is_hidden {
                ", but its #error line was deleted"
            } else {
                ""
            }
        ),
    ];
    let cause =
        format!("this toolkit takes {family} up to {limit}, and the host compiler is {major}.");
    Some(finding(TOO_NEW, facts, cause, vec![Cure::Fix]))
}
