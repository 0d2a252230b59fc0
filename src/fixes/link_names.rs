//! `link-names`: a wheel cannot hold links, so pip's toolkits lack `lib64`, where nvcc looks for
//! its libraries, `libcudart.so`, which `-lcudart` looks for, and `nvvm/lib64`, which `-dlto` needs.

use super::{Edit, Fix, Occasion, Remedy};
use crate::diagnose::{
    Clues, MISSING_CUDA_LIBRARY, MISSING_CUDA_RUNTIME, Pattern, Rule, evidence, remedies,
};
use crate::model::{Advice, Finding, Lineage, Route, Setting, Source, Survey};

pub const FIX: Fix = Fix {
    id: "link-names",
    files: &[],
    adds: &[],
    occasion: Occasion::Useful(|_| true),
    needs_consent: false,
    is_portable: true,
    detect: |survey| {
        let reason = "it looks for its libraries in lib64, and this toolkit has only lib";
        (survey.layout.cannot_link && !survey.present.contains(FIX.id)).then(|| reason.to_owned())
    },
    remedy,
    rules: &[&BEFORE_A_BUILD, &WITHOUT_NVVM],
};

/// In a log it is one of the lines of that rule, which cannot tell it from a missing -L.
const BEFORE_A_BUILD: Rule = Rule {
    id: MISSING_CUDA_RUNTIME.id,
    title: "this toolkit lacks the names that the linker looks for",
    examine: Some(|_, checked| BEFORE_A_BUILD.for_need(FIX.id, checked)),
    ..Rule::BLANK
};

const NVVM_NOT_LOADED: Pattern = r"elfLink linker library load error";

/// Debian's package has the same fault as the wheels, but its libnvvm is among the system's libraries.
const WITHOUT_NVVM: Rule = Rule {
    id: MISSING_CUDA_LIBRARY.id,
    title: "nvlink does not find the library for link-time optimisation",
    patterns: &[NVVM_NOT_LOADED],
    judge: |clues| Vec::from_iter(without_nvvm(clues)),
    ..Rule::BLANK
};

fn without_nvvm(clues: &Clues) -> Option<Finding> {
    let hit = clues.hits(NVVM_NOT_LOADED).first()?;
    let install = clues.install();
    let source = install.as_ref().map(|own| own.source).unwrap_or_default();
    let mut fixes = vec![match (source, clues.machine.distribution.lineage) {
        (Source::Pip | Source::Unknown, _) => {
            remedies::fix(install.as_ref().map(|own| own.toolkit.prefix()), "")
        }
        (Source::Distribution, Lineage::Debian | Lineage::Ubuntu) => Advice::run(
            "as root, show nvlink the system's libraries",
            r#"ln -sT ../"$(uname -m)"-linux-gnu /usr/lib/nvidia-cuda-toolkit/lib64"#,
        ),
        _ => Advice::say("install the toolkit again, with its folder nvvm"),
    }];
    fixes.push(Advice::say(
        "or build without -dlto; in CMake, turn INTERPROCEDURAL_OPTIMIZATION off",
    ));
    let cause = "-dlto needs libnvvm.so, which nvlink looks for only in the lib64 beside libdevice. pip's and Debian's toolkits keep it elsewhere.";
    WITHOUT_NVVM.finding(true, evidence([hit]), cause.to_owned(), fixes)
}

fn remedy(survey: &Survey, _: &Route) -> Option<Remedy> {
    let links = Some(&survey.layout.link_names).filter(|links| !links.is_empty())?;
    let names = crate::diagnose::listed(links.keys().map(|name| name.to_string_lossy()));
    let added = links
        .iter()
        .map(|(name, link)| Edit::Add(name.clone(), link.clone()));
    let folders =
        ["lib", "lib64"].map(|folder| Edit::Setting(Setting::LibraryFolder(folder.into())));
    Some(Remedy {
        change: format!("adds the links {names}"),
        edits: added.chain(folders).collect(),
    })
}
