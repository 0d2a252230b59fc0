//! `doctor`'s table of what it found on the machine.

use super::page::{GOOD, NOTE, PLAIN, Page, STRONG};
use crate::model::{Advice, Input, LibcUsed, Nvcc, Outcome, Setup, Verdict};

pub fn describe(setup: &Setup, checked: &[Verdict]) -> Page {
    let mut page = Page::default();
    let mut row = |label: &str, text: &str| {
        page.spans(&[(STRONG, &format!("{label:<16} ")), (PLAIN, text)]);
    };
    if setup.is_live && setup.nvccs.is_empty() {
        row("nvcc on PATH", "none");
    }
    for (index, nvcc) in setup.nvccs.iter().enumerate() {
        row(
            if index == 0 { "nvcc on PATH" } else { "  then" },
            &describe_nvcc(nvcc),
        );
    }
    for variable in &setup.variables {
        let toolkit = match (&variable.toolkit, variable.is_clang) {
            (Some(toolkit), true) => {
                format!("clang compiles the CUDA files, with {}", toolkit.label())
            }
            (None, true) => "clang compiles the CUDA files".to_owned(),
            (Some(toolkit), false) => toolkit.label(),
            (None, false) => "no toolkit there".to_owned(),
        };
        row(
            variable.name,
            &format!("{}: {toolkit}", variable.value.display()),
        );
    }
    for runtime in &setup.runtimes {
        row(
            runtime.variable,
            &format!(
                "{}: runtime of CUDA {}",
                runtime.folder.display(),
                runtime.label()
            ),
        );
    }
    match &setup.compiler {
        Some(compiler) => {
            let limit = compiler
                .limit
                .map(|limit| format!("; the toolkit takes up to {limit}"))
                .unwrap_or_default();
            let (chosen, family) = (&compiler.chosen, compiler.family.name());
            row(
                "host compiler",
                &format!(
                    "{} (from {}): {family} {}{limit}",
                    chosen.program.display(),
                    chosen.named_by,
                    compiler.major
                ),
            );
        }
        None if setup.is_live => row(
            "host compiler",
            "none that answers; nvcc needs g++ or clang++",
        ),
        None => {}
    }
    if let Some((wrapper, compiler)) = &setup.mpi_fortran {
        row(
            "mpif90",
            &format!(
                "{}: runs {}",
                wrapper.display(),
                compiler
                    .as_deref()
                    .unwrap_or("a compiler that it does not name")
            ),
        );
    }
    if let Some(pytorch) = &setup.pytorch {
        row(
            "PyTorch",
            &format!(
                "{}: built for CUDA {}",
                pytorch.path.display(),
                pytorch.release
            ),
        );
    }
    let outcomes = || checked.iter().map(|verdict| &verdict.outcome);
    let used = outcomes()
        .filter_map(Outcome::survey)
        .flat_map(|survey| &survey.libcs);
    let mut libcs: Vec<String> = used.map(LibcUsed::describe).collect();
    libcs.dedup();
    for libc in libcs {
        row("C library", &libc);
    }
    for outcome in outcomes() {
        row(
            "headers",
            &format!("{}: {}", outcome.toolkit().label(), outcome.state().name()),
        );
    }
    if let Some(proof) = &setup.proof {
        let result = match proof.input {
            _ if proof.passed => "builds",
            Input::Clang => "fails with clang",
            _ => "fails",
        };
        row("test program", result);
    }
    page
}

pub fn conclude<'a>(
    page: &'a mut Page,
    setup: &Setup,
    cures: &[Advice],
    next: Option<String>,
) -> &'a Page {
    match (next, &setup.proof) {
        (Some(next), _) => page.labelled(NOTE, "next", &next),
        (None, Some(proof)) => {
            super::toolkit::unreached(page, &setup.unreached);
            let reach = if setup.unreached.is_empty() { "" } else { ", but not for the builds named above" };
            let also = setup.dialect.map_or("", |_| ", also in PyTorch's way");
            let clang = if setup.has_clang_built { ", as does your clang" } else { "" };
            let text = format!("{} compiles and links a test program{also}{clang}{reach}", proof.nvcc.display());
            page.briefly(cures);
            page.labelled(GOOD, "ready", &text)
        }
        (None, None) => page.labelled(NOTE, "next", "the headers show no fault, but nvcc was not run; run `cuda-hdrfix doctor` inside that system"),
    }
}

fn describe_nvcc(nvcc: &Nvcc) -> String {
    let real = if nvcc.real_path == nvcc.path {
        String::new()
    } else {
        format!(", really {}", nvcc.real_path.display())
    };
    let version = nvcc
        .release
        .map_or("does not tell its version".to_owned(), |version| {
            format!("CUDA {version}")
        });
    format!("{}{real}: {version}", nvcc.path.display())
}
