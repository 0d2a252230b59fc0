//! Compares two sets of declarations.
//!
//! One rule covers both a newer libc and an incomplete earlier edit: if any declaration of a
//! function promises not to throw, each of CUDA's must.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Comparison, Damage, Declaration, Fails, Mismatch, Site, Specifier};

impl Fails {
    fn of(declarations: &[&Declaration], is_in_libc: bool) -> Self {
        let any = |has_specifier: bool, role: fn(&Declaration) -> bool| {
            declarations.iter().any(|declaration| {
                role(declaration) && (declaration.specifier != Specifier::Absent) == has_specifier
            })
        };
        let for_nvcc = |declaration: &Declaration| !declaration.is_for_host_only;
        let prototype =
            |declaration: &Declaration| declaration.is_for_host_only && !declaration.has_body;
        let definition =
            |declaration: &Declaration| declaration.is_for_host_only && declaration.has_body;
        let on_older_libc = any(true, for_nvcc) && (any(false, for_nvcc) || any(false, prototype))
            || any(false, for_nvcc) && any(true, prototype);
        let with_gxx = if is_in_libc {
            any(false, for_nvcc)
        } else {
            on_older_libc
        };
        Self {
            with_gxx,
            with_clang: with_gxx || !is_in_libc || any(false, definition),
            on_older_libc,
        }
    }
}

type ByFunction<'a> = BTreeMap<(&'a str, &'a [String]), Vec<&'a Declaration>>;

fn by_function(declarations: &[Declaration]) -> ByFunction<'_> {
    let mut functions = ByFunction::new();
    for declaration in declarations {
        functions
            .entry((&declaration.name, &declaration.parameters))
            .or_default()
            .push(declaration);
    }
    functions
}

fn non_throwing<'a>(declarations: &[&'a Declaration]) -> Option<&'a Declaration> {
    declarations
        .iter()
        .copied()
        .find(|declaration| declaration.specifier == Specifier::NonThrowing)
}

/// `cuda_elsewhere` is what CUDA's headers declare on other versions of glibc. It adds no
/// mismatch, but a function that is changed must be changed there too.
pub fn compare(
    libc_name: &str,
    libc: &[Declaration],
    cuda: &[Declaration],
    cuda_elsewhere: &[Declaration],
) -> Comparison {
    let (libc, elsewhere) = (by_function(libc), by_function(cuda_elsewhere));
    let mut comparison = Comparison::default();
    for (function, mut declarations) in by_function(cuda) {
        let in_libc = libc
            .get(&function)
            .and_then(|declarations| non_throwing(declarations));
        let in_cuda = non_throwing(&declarations);
        let reference = in_libc.or(in_cuda);
        let needs_change = reference.is_some()
            && declarations
                .iter()
                .any(|declaration| declaration.specifier == Specifier::Absent);
        let fails = Fails::of(&declarations, in_libc.is_some());
        if needs_change {
            declarations.extend(elsewhere.get(&function).into_iter().flatten());
        }
        comparison.damage.extend(
            declarations
                .iter()
                .filter_map(|declaration| damage(declaration, reference.is_some())),
        );
        if reference.is_some() {
            comparison
                .damage
                .extend(uneven_conditions(&declarations, in_libc.is_some()));
        }

        if let Some(reference) = reference.filter(|_| needs_change) {
            declarations.retain(|declaration| declaration.specifier == Specifier::Absent);
            declarations.sort_by_key(|declaration| place(declaration));
            declarations.dedup_by_key(|declaration| place(declaration));
            comparison.mismatches.push(Mismatch {
                reference: reference.clone(),
                libc: in_libc.map(|_| libc_name.to_owned()),
                is_partly_fixed: in_cuda.is_some(),
                fails,
                lacking: declarations.into_iter().cloned().collect(),
            });
        }
    }
    comparison
}

type Place<'a> = (&'a Site, Option<usize>);

fn place(declaration: &Declaration) -> Place<'_> {
    (&declaration.site, declaration.specifier_offset)
}

/// A specifier that comes and goes with the glibc version cannot be joined by one that stays.
/// Where this glibc lacks the function, it is the one that stays that is wrong.
fn uneven_conditions(declarations: &[&Declaration], is_in_libc: bool) -> Vec<Damage> {
    let places = |has_specifier: bool| -> BTreeSet<Place> {
        let chosen = declarations
            .iter()
            .filter(|declaration| (declaration.specifier != Specifier::Absent) == has_specifier);
        chosen.map(|declaration| place(declaration)).collect()
    };
    let (with, without) = (places(true), places(false));
    let (conditional, constant): (Vec<&Place>, Vec<&Place>) =
        with.iter().partition(|place| without.contains(place));
    let (blamed, cause) = match conditional.first() {
        Some((site, _)) if !is_in_libc && !constant.is_empty() => (
            constant,
            format!("is always noexcept here, but only on a newer glibc at line {}", site.line),
        ),
        _ => (
            conditional,
            "has a specifier here that depends on the glibc version, and its other declarations do not follow it".to_owned(),
        ),
    };
    let damage = |(site, _): &Place| {
        Damage::new(
            site,
            format!("`{}` {cause}", declarations[0].name),
            "delete that specifier",
        )
    };
    blamed.into_iter().map(damage).collect()
}

impl Damage {
    fn new(site: &Site, cause: String, remedy: &str) -> Self {
        Self {
            site: site.clone(),
            cause,
            remedy: format!("{remedy} or reinstall the toolkit, then apply again"),
        }
    }
}

fn damage(declaration: &Declaration, must_not_throw: bool) -> Option<Damage> {
    let name = &declaration.name;
    let (cause, remedy) = match &declaration.specifier {
        Specifier::Malformed(ending) => (
            format!("`{name}` is followed by `{ending}`, which is not one exception specification"),
            "delete what follows the parameter list on that line",
        ),
        _ if !must_not_throw => return None,
        Specifier::Other(written) => (
            format!("`{name}` is declared `{written}` here, but noexcept elsewhere"),
            "delete that specifier",
        ),
        Specifier::Absent if declaration.specifier_offset.is_none() => (
            format!(
                "a macro generates the declaration of `{name}`, so there is no place for \
                 a specifier"
            ),
            "write the declaration out in full",
        ),
        Specifier::Absent | Specifier::NonThrowing => return None,
    };
    Some(Damage::new(&declaration.site, cause, remedy))
}
