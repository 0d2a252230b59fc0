//! The JSON forms, which `docs/commands.md` specifies. Keys may be added, but never changed.

use std::path::Path;

use serde_json::{Value, json};

use crate::declarations::Site;
use crate::diagnose::{Finding, Fix};
use crate::error::Error;
use crate::host::setup::Setup;
use crate::mismatch::Mismatch;
use crate::outcome::Outcome;

fn path(path: &Path) -> Value {
    path.to_string_lossy().into()
}

fn list<T>(items: impl IntoIterator<Item = T>, form: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(form).collect()
}

fn site(site: &Site) -> Value {
    json!({ "file": path(&site.file), "line": site.line })
}

fn commands(fixes: &[Fix]) -> Value {
    fixes
        .iter()
        .filter_map(|fix| fix.command.as_deref())
        .collect()
}

pub fn error(error: &Error) -> Value {
    json!({ "message": error.message, "help": error.help })
}

fn mismatch(mismatch: &Mismatch) -> Value {
    json!({
        "function": mismatch.reference.name,
        "parameters": mismatch.reference.parameters,
        "libc": mismatch.libc.as_ref().map(|_| site(&mismatch.reference.site)),
        "fails": { "with_gxx": mismatch.fails.with_gxx, "with_clang": mismatch.fails.with_clang, "on_older_libc": mismatch.fails.on_older_libc },
        "sites": list(&mismatch.lacking, |declaration| site(&declaration.site)),
    })
}

pub fn outcome(outcome: &Outcome) -> Value {
    json!({
        "include_dir": path(&outcome.toolkit.include_dir),
        "cuda_version": outcome.toolkit.version,
        "libc": outcome.libc.as_ref().map(|libc| json!({ "header": path(&libc.header), "version": libc.version })),
        "cmake_libc": outcome.cmake_libc.as_ref().map(|libc| json!({ "header": path(&libc.header), "version": libc.version })),
        "state": outcome.state.name(),
        "changed": outcome.changed,
        "mismatches": list(&outcome.comparison.mismatches, mismatch),
        "damage": list(&outcome.comparison.damage, |damage| json!({
            "file": path(&damage.site.file),
            "line": damage.site.line,
            "cause": damage.cause,
            "remedy": damage.remedy,
        })),
        "patch": outcome.patch.as_deref().map(String::from_utf8_lossy),
        "verification": outcome.verification.as_ref().map(|verification| json!({
            "nvcc": path(&verification.nvcc),
            "passed": verification.passed,
            "rolled_back": verification.rolled_back,
            "output": verification.output,
            "findings": list(&verification.findings, finding),
        })),
        "warnings": outcome.warnings,
        "error": outcome.error.as_ref().map(error),
        "commands": commands(&outcome.next),
    })
}

pub fn finding(finding: &Finding) -> Value {
    json!({
        "id": finding.id,
        "certainty": if finding.is_certain { "certain" } else { "likely" },
        "title": finding.title,
        "evidence": list(&finding.evidence, |evidence| json!({ "line": evidence.line, "text": evidence.text })),
        "cause": finding.cause,
        "fixes": list(&finding.fixes, |fix| match &fix.command {
            Some(command) => format!("{}: {command}", fix.advice).into(),
            None => fix.advice.as_str().into(),
        }),
        "commands": commands(&finding.fixes),
    })
}

pub fn setup(setup: &Setup) -> Value {
    json!({
        "nvcc": list(&setup.nvccs, |nvcc| json!({ "path": path(&nvcc.path), "real_path": path(&nvcc.real_path), "version": nvcc.version })),
        "variables": list(&setup.variables, |variable| json!({
            "name": variable.name,
            "value": path(&variable.value),
            "include_dir": variable.toolkit.as_ref().map(|toolkit| path(&toolkit.include_dir)),
            "cuda_version": variable.toolkit.as_ref().map(|toolkit| &toolkit.version),
        })),
        "host_compiler": setup.compiler.as_ref().map(|compiler| json!({
            "path": path(&compiler.chosen.program),
            "family": compiler.family.name(),
            "major": compiler.major,
            "limit": compiler.limit.as_ref().map(|(limit, _)| limit),
        })),
        "mpif90": setup.mpi_fortran.as_ref().map(|(wrapper, compiler)| json!({ "path": path(wrapper), "compiler": compiler })),
    })
}
