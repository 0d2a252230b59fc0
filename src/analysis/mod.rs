//! From header bytes to mismatches: evaluates both sides, and parses what may differ.

mod analyst;
mod clang;
mod cuda;
mod libc;
mod mismatch;
mod predefined;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cpp::declarations::{Aliases, Ending, Mention, Reader, Unit};
use crate::cpp::preprocess::Sources;
use crate::model::{Comparison, Declaration, Error, REINSTALL, Result, Specifier};
pub use analyst::{Analyst, Work};
pub use clang::undefined_specifiers;
pub use cuda::Cuda;
pub use libc::Libc;
use mismatch::compare;

/// The analysis reads included files through this, and touches nothing itself.
pub trait Files: Sync {
    fn exists(&self, path: &Path) -> bool;
    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>>;
}

type Names = FxHashSet<Vec<u8>>;

pub fn analyse(mut cuda: Cuda, libc: &Libc) -> Result<Comparison> {
    let mut aliases = Aliases::default();
    aliases.add(&libc.unit.aliases, &libc.sources.symbols);
    for unit in &cuda.passes {
        aliases.add(&unit.aliases, &cuda.sources.symbols);
    }
    let names = names_in_doubt(&cuda, libc, &aliases);
    let mut reader = Reader::new(aliases)?;
    let in_libc = read_all(&mut reader, &names, [&libc.unit], &libc.sources)?;
    if let Some(broken) = in_libc
        .iter()
        .find(|declaration| matches!(declaration.specifier, Specifier::Malformed(_)))
    {
        let cause = format!("the declaration of `{}` cannot be read", broken.name);
        return Err(Error::at_line(
            &broken.site.file,
            broken.site.line,
            cause,
            REINSTALL,
        ));
    }
    let mut in_cuda = read_all(&mut reader, &names, &cuda.passes[..1], &cuda.sources)?;
    let for_host = read_all(&mut reader, &names, &cuda.passes[1..], &cuda.sources)?.into_iter();
    in_cuda.extend(for_host.map(|declaration| Declaration {
        is_for_host_only: true,
        ..declaration
    }));
    let comparison = compare(&libc.name(), &in_libc, &in_cuda, &[]);
    if comparison.mismatches.is_empty() {
        return Ok(comparison);
    }

    let changing = comparison
        .mismatches
        .iter()
        .map(|mismatch| mismatch.reference.name.clone().into_bytes())
        .collect();
    let mut elsewhere = Vec::new();
    while let Some(unit) = cuda.next_glibc_variant()? {
        elsewhere.extend(read_all(&mut reader, &changing, [&unit], &cuda.sources)?);
    }
    Ok(if elsewhere.is_empty() {
        comparison
    } else {
        compare(&libc.name(), &in_libc, &in_cuda, &elsewhere)
    })
}

/// How the declarations of one name end, as far as their tokens tell.
#[derive(Default)]
struct Endings {
    /// libc declares the name, or a specifier is involved.
    matter: bool,
    differ: bool,
    by_overload: FxHashMap<usize, Ending>,
}

impl Endings {
    fn add(&mut self, mention: &Mention, floats: usize, matters: bool) {
        let first = *self.by_overload.entry(floats).or_insert(mention.ending);
        self.differ |= mention.ending != first || mention.ending == Ending::Other;
        self.matter |= matters;
    }
}

/// CUDA's functions, less those whose declarations plainly end alike on both sides.
fn names_in_doubt(cuda: &Cuda, libc: &Libc, aliases: &Aliases) -> Names {
    let floats = |unit: &Unit, mention: &Mention, sources: &Sources| {
        aliases.floats(&unit.tokens[mention.parameters.clone()], &sources.symbols)
    };
    let mut by_name: FxHashMap<&[u8], Endings> = FxHashMap::default();
    for unit in &cuda.passes {
        for mention in &unit.mentions {
            let endings = by_name
                .entry(cuda.sources.symbols.spelling(mention.name))
                .or_default();
            endings.add(
                mention,
                floats(unit, mention, &cuda.sources),
                mention.has_specifier,
            );
        }
    }
    for mention in &libc.unit.mentions {
        if let Some(endings) = by_name.get_mut(libc.sources.symbols.spelling(mention.name)) {
            endings.add(mention, floats(&libc.unit, mention, &libc.sources), true);
        }
    }
    by_name.retain(|_, endings| endings.matter && endings.differ);
    by_name.into_keys().map(<[u8]>::to_vec).collect()
}

fn read_all<'a>(
    reader: &mut Reader,
    names: &Names,
    units: impl IntoIterator<Item = &'a Unit>,
    sources: &Sources,
) -> Result<Vec<Declaration>> {
    let mentions = units
        .into_iter()
        .flat_map(|unit| unit.mentions.iter().map(move |mention| (unit, mention)));
    mentions
        .filter(|(_, mention)| names.contains(sources.symbols.spelling(mention.name)))
        .map(|(unit, mention)| reader.read(unit, mention, sources))
        .collect()
}
