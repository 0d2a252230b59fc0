//! A running program that opens a library by the name without a number, which is meant for linking.

use super::libraries::NO_SHARED_LIBRARY;
use super::{Clues, Hit, Rule, evidence};
use crate::diagnose::remedies::prepend;
use crate::model::{Advice, Finding};
use crate::text::quote;

/// The finding of `rule`, if the first of the libraries that are `absent` is of this kind.
/// `install` is the advice for a machine that has no such file.
pub fn finding(
    rule: &Rule,
    clues: &Clues,
    absent: &[&Hit],
    install: Vec<Advice>,
) -> Option<Finding> {
    let hit = *absent.first()?;
    let mut of_loader = clues.hits(NO_SHARED_LIBRARY).iter();
    let library = hit.group(1);
    if library.is_empty()
        || !hit.group(2).is_empty()
        || !of_loader.any(|own| std::ptr::eq(own, hit))
    {
        return None;
    }
    let name = format!("lib{library}.so");
    let cause = format!(
        "the program opens {name} while it runs. Either the library is absent, or only its numbered file is installed, as in wheels and many containers."
    );
    let advice = match library {
        // What a toolkit has under these names is a stub.
        "cuda" | "nvidia-ml" => vec![
            Advice::run(
                "find the driver's file; if there is none, install the driver, or pass the GPU into the container",
                format!("ldconfig -p | grep {name}.1"),
            ),
            link("NUMBERED_FILE", &name),
        ],
        _ => match from_toolkit(clues, library, &name) {
            Some(advice) => vec![advice],
            None => [vec![link("NUMBERED_FILE", &name)], install].concat(),
        },
    };
    rule.finding(true, evidence(absent.iter().copied()), cause, advice)
}

fn from_toolkit(clues: &Clues, library: &str, name: &str) -> Option<Advice> {
    let own = clues.install();
    own.iter()
        .chain(&clues.machine.installs)
        .find_map(|install| match install.folder_of(name) {
            Some(folder) => Some(Advice::run(
                "let the loader find it",
                prepend("LD_LIBRARY_PATH", folder),
            )),
            None => Some(link(&quote(install.numbered_library(library)?), name)),
        })
}

fn link(numbered_file: &str, name: &str) -> Advice {
    const FOLDER: &str = "$HOME/.local/lib/cuda-links";
    Advice::run(
        "give the numbered file that name, in a folder that the loader searches",
        format!(
            "mkdir -p \"{FOLDER}\" && ln -sf {numbered_file} \"{FOLDER}/{name}\" && export LD_LIBRARY_PATH=\"{FOLDER}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}\""
        ),
    )
}
