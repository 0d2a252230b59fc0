//! The findings in how the shell and the packages have put a toolkit together.

use std::path::PathBuf;

use super::{finding, setting};
use crate::diagnose::checks::toolkit::unevenness;
use crate::model::{Cure, Finding, Part, Runtime, Setup, Toolkit};
use crate::text::listed;

const MIXED: &str = "mixed-toolkits";

pub fn findings(setup: &Setup) -> Vec<Finding<Cure>> {
    let checks = [
        no_nvcc,
        shadowed_toolkit,
        uneven_parts,
        foreign_libraries,
        against_pytorch,
        pytorch_without_cuda,
    ];
    checks.iter().filter_map(|check| check(setup)).collect()
}

fn no_nvcc(setup: &Setup) -> Option<Finding<Cure>> {
    let (fact, cause) = match (&setup.machine.stranded_nvcc, setup.nvccs.first()) {
        _ if !setup.goes_by_path => return None,
        (Some(link), Some(nvcc)) => (
            format!(
                "{} is a link to {}",
                link.display(),
                nvcc.real_path.display()
            ),
            "nvcc is started through a link. It looks for its toolkit beside the link, and finds none.",
        ),
        (_, None) => (
            "there is no nvcc on PATH".to_owned(),
            "most builds start nvcc by its bare name.",
        ),
        _ => return None,
    };
    let any = Cure::Toolkit {
        from: None,
        before: None,
    };
    Some(finding("nvcc-not-found", [fact], cause, vec![any]))
}

fn shadowed_toolkit(setup: &Setup) -> Option<Finding<Cure>> {
    let nvcc = setup.nvccs.first()?;
    let version = nvcc.release?;
    let is_other = |toolkit: &&Toolkit| {
        nvcc.toolkit
            .as_ref()
            .is_none_or(|own| own.crt != toolkit.crt)
    };
    let (variable, toolkit, named) = setup.variables.iter().find_map(|variable| {
        let toolkit = variable.toolkit.as_ref().filter(is_other)?;
        Some((
            variable.name,
            toolkit,
            toolkit.release.filter(|named| *named != version)?,
        ))
    })?;
    let facts = [
        format!(
            "the first nvcc on PATH is {}, of CUDA {version}",
            nvcc.path.display()
        ),
        format!("{variable} names {}", toolkit.label()),
    ];
    let cause = format!(
        "nvcc {version} shadows the CUDA {named} that {variable} names, so a \
         build takes its compiler from one and its headers and libraries from the other."
    );
    let stay = setting(format!("or stay with CUDA {version}"), variable, "");
    Some(finding(
        MIXED,
        facts,
        cause,
        vec![Cure::Use(toolkit.prefix().into()), stay],
    ))
}

fn uneven_parts(setup: &Setup) -> Option<Finding<Cure>> {
    let (cause, nvcc) = (unevenness(&setup.parts)?, &setup.parts[0]);
    let uneven = setup
        .parts
        .iter()
        .filter(|part| part.release != nvcc.release);
    let fact = |part: &Part| {
        format!(
            "{}: CUDA {}, in {}",
            part.name,
            part.release,
            part.path.display()
        )
    };
    let facts = [nvcc].into_iter().chain(uneven).map(fact);
    Some(finding(MIXED, facts, cause, vec![Cure::EvenParts]))
}

fn foreign_libraries(setup: &Setup) -> Option<Finding<Cure>> {
    let of_nvcc = setup.parts.first().map(|nvcc| nvcc.release);
    let own = of_nvcc.or(setup.toolkits.first()?.release)?;
    // The linker takes the first of any release. The loader goes by the major number in the file's
    // name, and a later runtime of that number does no harm.
    let is_met = |runtime: &&Runtime| match runtime.variable {
        "LIBRARY_PATH" => runtime.can_be_linked,
        _ => runtime.release.major == own.major,
    };
    let is_foreign = |runtime: &&Runtime| {
        let is_other =
            runtime.release.major != own.major || runtime.is_minor_known && runtime.release != own;
        is_other && (runtime.variable == "LIBRARY_PATH" || runtime.release < own)
    };
    let (mut foreign, mut cures) = (Vec::new(), Vec::new());
    for (name, folders) in &setup.library_paths {
        let runtimes = setup
            .runtimes
            .iter()
            .filter(|runtime| runtime.variable == *name);
        let found = Vec::from_iter(runtimes.filter(is_met).take_while(is_foreign));
        let is_kept = |folder: &&PathBuf| found.iter().all(|runtime| runtime.folder != **folder);
        let kept = std::env::join_paths(folders.iter().filter(is_kept)).ok()?;
        cures.extend(
            found
                .first()
                .map(|_| setting(format!("take them off {name}"), name, kept.display())),
        );
        foreign.extend(found);
    }
    let facts = foreign.iter().map(|runtime| {
        let (variable, folder) = (runtime.variable, runtime.folder.display());
        format!(
            "{variable} holds {folder}, with the runtime of CUDA {}",
            runtime.label()
        )
    });
    let cause = format!(
        "the compiler is from CUDA {own}, but the linker or loader can pick up the libraries of CUDA {}.",
        listed(foreign.iter().map(|runtime| runtime.label()))
    );
    (!foreign.is_empty()).then(|| Finding {
        is_certain: false,
        ..finding(MIXED, facts, cause, cures)
    })
}

/// PyTorch refuses to build an extension with another major release than its own.
fn against_pytorch(setup: &Setup) -> Option<Finding<Cure>> {
    let pytorch = setup.pytorch.as_ref()?;
    let variables = setup.variables.iter();
    let mut homes = variables.filter(|variable| matches!(variable.name, "CUDA_HOME" | "CUDA_PATH"));
    let toolkit = homes
        .find_map(|home| home.toolkit.as_ref())
        .or(setup.toolkits.first())?;
    let (own, wanted) = (toolkit.release?, pytorch.release);
    let facts = [
        format!("{} is built for CUDA {wanted}", pytorch.path.display()),
        format!("its extensions would be built with {}", toolkit.label()),
    ];
    let cause = format!(
        "PyTorch builds extensions only with a CUDA {}, and nvcc is {own}.",
        wanted.major
    );
    (own.major != wanted.major).then(|| finding(MIXED, facts, cause, vec![Cure::Pytorch(wanted)]))
}

fn pytorch_without_cuda(setup: &Setup) -> Option<Finding<Cure>> {
    let folder = setup.machine.pytorch_without_cuda.as_ref()?.display();
    let cure = "install a PyTorch that is built for CUDA, or leave this Python environment";
    Some(finding(
        MIXED,
        [format!("{folder} is built for the CPU only")],
        "no CUDA extension can be built for this PyTorch, whatever nvcc does.",
        vec![Cure::Say(cure.to_owned())],
    ))
}
