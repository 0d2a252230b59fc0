//! What the build's toolkit has, and how it stands to the others here.

use std::cmp::Ordering;

use super::Question;
use crate::host::probes;
use crate::model::{Install, Part, Toolkit};
use crate::text::listed;

pub fn release_is_before(question: &Question) -> Option<bool> {
    let own = question.scene.toolkit.as_ref()?.toolkit.release?;
    Some(own < question.release?)
}

pub fn has_it(question: &Question) -> Option<bool> {
    let toolkit = &question
        .scene
        .here()
        .filter(|_| question.scene.is_known)?
        .toolkit;
    match question.get("space") {
        // Thrust has a header for each algorithm.
        Some(space) => {
            let header = format!("{space}/{}.h", question.get("name")?);
            Some(probes::header_folder(question.root, toolkit, &header).is_some())
        }
        None => has(question, toolkit),
    }
}

/// Whether `toolkit` has the thing that the message names.
fn has(question: &Question, toolkit: &Toolkit) -> Option<bool> {
    let root = question.root;
    if let Some(name) = question.get("name") {
        return Some(probes::header_with(root, toolkit, question.get("space"), name).is_some());
    }
    if let Some(header) = question.get("header") {
        return Some(probes::header_folder(root, toolkit, header).is_some());
    }
    // A log must not choose a program to run.
    let mut installs = question.machine.installs.iter();
    installs.find(|known| known.toolkit.include_dir == toolkit.include_dir)?;
    match question.get("option") {
        Some(option) => probes::knows_option(root, toolkit, option),
        None => probes::knows_architecture(root, toolkit, question.get("architecture")?),
    }
}

/// A component that is not installed says nothing of its release.
fn has_its_place(question: &Question, own: &Toolkit, other: &Toolkit) -> bool {
    let (root, space) = (question.root, question.get("space"));
    let place = match (question.get("name"), question.get("header")) {
        (Some(name), _) if space.is_none() => probes::header_with(root, other, None, name),
        (Some(_), _) => space.map(Into::into),
        (_, Some(header)) => Some(
            header
                .split_once('/')
                .map_or("cuda_runtime.h", |it| it.0)
                .into(),
        ),
        _ => return true,
    };
    place.is_some_and(|place| probes::header_folder(root, own, &place.to_string_lossy()).is_some())
}

/// Of those that do, it takes the nearest release.
pub fn another_has_it(question: &mut Question, order: Ordering) -> Option<bool> {
    let own = &question.scene.here()?.toolkit;
    let release = own.release?;
    let lies_that_way = |other: &&Install| {
        other
            .toolkit
            .release
            .is_some_and(|it| it.cmp(&release) == order)
    };
    let mut others = Vec::from_iter(question.machine.installs.iter().filter(lies_that_way));
    others.retain(|other| other.has_nvcc);
    others.sort_by_key(|other| {
        other
            .toolkit
            .release
            .map(|it| it.number().abs_diff(release.number()))
    });
    if others.is_empty() || has(question, own)? {
        return None;
    }
    let other = others.into_iter().find(|other| {
        has(question, &other.toolkit) == Some(true) && has_its_place(question, own, &other.toolkit)
    })?;
    name_both(question, own, &other.toolkit)
}

pub fn meets_another(question: &mut Question) -> Option<bool> {
    let own = &question.scene.nvcc.as_ref()?.toolkit;
    let mut named = question.scene.named.iter().map(|install| &install.toolkit);
    let other = named.find(|other| other.release.is_some() && other.release != own.release)?;
    name_both(question, own, other)
}

fn name_both(question: &mut Question, own: &Toolkit, other: &Toolkit) -> Option<bool> {
    question.set("own", own.release?);
    question.set("release", other.release?);
    question.set("other", other.prefix().display());
    Some(true)
}

pub fn has_uneven_parts(question: &mut Question) -> Option<bool> {
    let own = &question
        .scene
        .here()
        .filter(|_| question.machine.has_built)?
        .toolkit;
    let unevenness = unevenness(&probes::parts(question.root, own))?;
    question.set("parts", unevenness);
    Some(true)
}

/// A sentence on the parts that are of another release than nvcc, which is the first.
pub fn unevenness(parts: &[Part]) -> Option<String> {
    let (nvcc, others) = parts.split_first()?;
    let uneven = others.iter().filter(|part| part.release != nvcc.release);
    let names = listed(uneven.map(|part| format!("{} ({})", part.name, part.release)));
    (!names.is_empty()).then(|| {
        format!(
            "nvcc is from CUDA {}, but these parts are from another release: {names}.",
            nvcc.release
        )
    })
}
