//! `--verify`: lets real nvcc judge the headers.

use std::path::Path;
use std::time::Duration;

use super::context::Context;
use crate::cli::Verify;
use crate::diagnose;
use crate::edit::{HEADER_NAMES, SPECIFIER};
use crate::host::{Probe, ProbeResult};
use crate::model::{Change, Error, Header, Result, Toolkit, Verification};
use crate::store;

/// `None` unless the user asked to verify.
pub fn probe(context: &Context, toolkit: &Toolkit, arguments: &Verify) -> Result<Option<Probe>> {
    let (options, limit) = (
        context.options,
        Duration::from_secs(arguments.verify_timeout.into()),
    );
    arguments
        .verify
        .then(|| {
            Probe::new(
                toolkit,
                options.ccbin.as_deref(),
                options.sysroot.as_deref(),
                limit,
            )
        })
        .transpose()
}

pub fn run(context: &Context, probe: &Probe, overlay: Option<&Path>) -> Result<Verification> {
    context.reporter.note(&format!(
        "compiling a test kernel with {}",
        probe.nvcc.display()
    ));
    let ProbeResult { passed, output } = probe.run(overlay)?;
    let findings = if passed {
        Vec::new()
    } else {
        diagnose::explain(output.as_bytes()).unwrap_or_default()
    };
    Ok(Verification {
        nvcc: probe.nvcc.clone(),
        passed,
        rolled_back: false,
        output,
        findings,
    })
}

/// Tries `fixed` without writing to the toolkit.
pub fn run_on_copy(
    context: &Context,
    probe: &Probe,
    toolkit: &Toolkit,
    fixed: &[Header],
    changes: &[Change],
) -> Result<Verification> {
    if changes.is_empty() {
        return run(context, probe, None);
    }
    let folder = crate::interrupt::Scratch::new()
        .map_err(|error| Error::new(error, "set TMPDIR to a folder that you can write to"))?;
    run(
        context,
        probe,
        Some(&store::overlay_in(folder.path(), toolkit, fixed)?),
    )
}

/// Whether the patch is to blame for the failure `after` it.
pub fn is_worse(before: &Verification, after: &Verification) -> bool {
    before.passed || (has_error_in_headers(after) && !has_error_in_headers(before))
}

fn has_error_in_headers(verification: &Verification) -> bool {
    verification
        .output
        .lines()
        .filter_map(|line| line.split_once(": error"))
        .any(|(place, message)| place.contains(HEADER_NAMES[0]) || message.contains(SPECIFIER))
}

pub fn failure(verification: &Verification, is_patch_kept: bool) -> Error {
    let (cause, help) = match (verification.rolled_back, is_patch_kept) {
        (true, _) => (
            "the patch made things worse for this nvcc, so it was rolled back",
            "please report this, with nvcc's output and that of `cuda-hdrfix doctor`",
        ),
        (false, true) => (
            "this nvcc still fails, for another reason; the patch was kept",
            "mend that, then run `cuda-hdrfix check --verify`",
        ),
        (false, false) => (
            "this nvcc fails to compile a test kernel",
            "mend that, then run `cuda-hdrfix check --verify`",
        ),
    };
    Error::in_file(&verification.nvcc, cause, help)
}
