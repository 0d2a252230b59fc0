//! Compares two sets of declarations.
//!
//! One rule covers both a newer libc and an unfinished edit by hand: if any declaration of a
//! function promises not to throw, each of CUDA's must.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::declarations::{Declaration, Site, Specifier};

#[derive(Clone, Debug)]
pub struct Mismatch {
    /// A declaration that has the specifier: libc's, or else one in CUDA's own headers.
    pub reference: Declaration,
    /// The name of the C library that it is from.
    pub libc: Option<String>,
    /// Some of CUDA's declarations have the specifier already.
    pub is_partly_fixed: bool,
    /// CUDA's declarations that lack it, in file order. Never empty.
    pub lacking: Vec<Declaration>,
}

/// A fault that inserting cannot mend.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Damage {
    pub site: Site,
    pub cause: String,
    pub remedy: String,
}

#[derive(Debug, Default)]
pub struct Comparison {
    pub mismatches: Vec<Mismatch>,
    pub damage: BTreeSet<Damage>,
}

impl Comparison {
    /// Adds what a comparison with another C library found.
    pub fn merge(&mut self, other: Self) {
        self.damage.extend(other.damage);
        for mismatch in other.mismatches {
            let function = |mismatch: &Mismatch| {
                (
                    mismatch.reference.name.clone(),
                    mismatch.reference.parameters.clone(),
                )
            };
            if let Err(index) = self
                .mismatches
                .binary_search_by_key(&function(&mismatch), function)
            {
                self.mismatches.insert(index, mismatch);
            }
        }
    }

    /// Where `file` needs specifiers.
    pub fn offsets_in(&self, file: &Path) -> BTreeSet<usize> {
        let lacking = self
            .mismatches
            .iter()
            .flat_map(|mismatch| &mismatch.lacking);
        lacking
            .filter(|declaration| declaration.site.file == file)
            .filter_map(|declaration| declaration.specifier_offset)
            .collect()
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
        if needs_change {
            declarations.extend(elsewhere.get(&function).into_iter().flatten());
        }
        let specified = declarations
            .iter()
            .filter(|declaration| declaration.specifier != Specifier::Absent)
            .map(|declaration| place(declaration))
            .collect();
        let damage = declarations
            .iter()
            .filter_map(|declaration| damage(declaration, reference.is_some(), &specified));
        comparison.damage.extend(damage);

        if let Some(reference) = reference.filter(|_| needs_change) {
            declarations.retain(|declaration| declaration.specifier == Specifier::Absent);
            declarations.sort_by_key(|declaration| place(declaration));
            declarations.dedup_by_key(|declaration| place(declaration));
            comparison.mismatches.push(Mismatch {
                reference: reference.clone(),
                libc: in_libc.map(|_| libc_name.to_owned()),
                is_partly_fixed: in_cuda.is_some(),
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

fn damage(
    declaration: &Declaration,
    must_not_throw: bool,
    specified: &BTreeSet<Place>,
) -> Option<Damage> {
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
        Specifier::Absent if specified.contains(&place(declaration)) => (
            format!(
                "`{name}` has a specifier here that depends on the glibc version, and its \
                 other declarations do not follow it"
            ),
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
    Some(Damage {
        site: declaration.site.clone(),
        cause,
        remedy: format!("{remedy} or reinstall the toolkit, then apply again"),
    })
}
