//! The findings in how the shell and the packages have put a toolkit together.

use std::path::PathBuf;

use super::{finding, setting};
use crate::diagnose::checks::toolkit::unevenness;
use crate::host::{nvcc_flags::APPENDED, variable};
use crate::model::{Cure, Finding, Part, Release, Runtime, Setup, Toolkit};
use crate::text::listed;

const MIXED: &str = "mixed-toolkits";

pub fn findings(setup: &Setup) -> Vec<Finding<Cure>> {
    let checks = [
        |setup: &Setup| uneven_parts(&setup.parts),
        no_nvcc,
        shadowed_toolkit,
        foreign_libraries,
        |setup: &Setup| against_pytorch(setup.pytorch.as_ref()?, pytorchs_toolkit(setup)?),
        pytorch_without_cuda,
        no_python_headers,
        dialect_before_cxx20,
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

pub fn uneven_parts(parts: &[Part]) -> Option<Finding<Cure>> {
    let (cause, nvcc) = (unevenness(parts)?, &parts[0]);
    let uneven = parts.iter().filter(|part| part.release != nvcc.release);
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

pub fn pytorchs_toolkit(setup: &Setup) -> Option<&Toolkit> {
    let variables = setup.variables.iter();
    let mut homes = variables.filter(|variable| matches!(variable.name, "CUDA_HOME" | "CUDA_PATH"));
    let named = homes.find_map(|home| home.toolkit.as_ref());
    named.or(setup.toolkits.first())
}

/// PyTorch refuses to build an extension with another major release than its own.
pub fn against_pytorch(pytorch: &Part, toolkit: &Toolkit) -> Option<Finding<Cure>> {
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

fn no_python_headers(setup: &Setup) -> Option<Finding<Cure>> {
    setup.dialect.filter(|_| !setup.has_python_headers)?;
    Some(finding(
        "missing-build-tool",
        ["the Python in use has no Python.h".to_owned()],
        "every PyTorch extension includes that header.",
        vec![Cure::PythonHeaders],
    ))
}

/// nvcc 13.3 and 13.4 drop a `typename` in PyTorch's headers, which only C++20 does without.
fn dialect_before_cxx20(setup: &Setup) -> Option<Finding<Cure>> {
    const OPTION: &str = "-std=c++20";
    let (dialect, toolkit) = (setup.dialect?, pytorchs_toolkit(setup)?);
    let cured = Release::new(13, 5);
    let is_given = variable(APPENDED).is_some_and(|flags| flags.to_string_lossy().contains(OPTION));
    let fails =
        (Release::new(13, 3)..cured).contains(&toolkit.release?) && dialect < 20 && !is_given;
    let cures = vec![
        Cure::Flags {
            say: "compile the CUDA files as C++20".to_owned(),
            flags: OPTION.to_owned(),
        },
        Cure::Toolkit {
            from: Some(cured),
            before: None,
        },
    ];
    let facts = [
        toolkit.label(),
        format!("PyTorch compiles extensions as C++{dialect}"),
    ];
    let cause = "nvcc 13.3 and 13.4 fail on PyTorch's headers before C++20.";
    fails.then(|| finding("misread-by-nvcc", facts, cause, cures))
}
