use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Context, toolkit_unless, with_option};
use crate::cli::Fix;
use crate::host::origin::Origin;
use crate::model::{Error, Result, Status, Toolkit};
use crate::pipeline::{Destination, Goal, Job};
use crate::store;

pub(super) fn run(context: &Context, arguments: &Fix) -> Result<Status> {
    let with = with_option::chosen(&context.pipeline.root, &arguments.with, None)?;
    if let Some(fix) = with.iter().find(|fix| fix.is_of_route()) {
        return Err(Error::new(
            format!("`fix` decides by itself whether to make `{}`", fix.id),
            "to choose the compiler, give `--ccbin` or `--allow-unsupported-compiler`",
        ));
    }
    let mut toolkits = context.toolkits()?;
    // A search also finds wheels that hold only headers, and targets for other machines.
    let can_build =
        |toolkit: &Toolkit| toolkit.nvcc().exists() && toolkit.foreign_target().is_none();
    if toolkits.iter().any(can_build) {
        for toolkit in toolkits.extract_if(.., |toolkit| !can_build(toolkit)) {
            context.reporter.note(&format!(
                "skipping {}, which has no nvcc for this machine; `apply` can patch it",
                toolkit.label()
            ));
        }
    }
    // Someone who has had to make a twin is after that, and not its original.
    let originals = Vec::from_iter(
        toolkits
            .iter()
            .filter_map(|toolkit| Some(Origin::read(toolkit.twin.as_ref()?)?.include_dir)),
    );
    if arguments.into.is_none() {
        toolkits.retain(|toolkit| {
            toolkit.twin.is_some()
                || !originals.contains(&toolkit.include_dir)
                || store::is_writable(&toolkit.crt)
        });
    }
    let twin = arguments.into.as_deref().map(resolved);
    let mut destination = toolkit_unless(arguments.dry_run);
    if let Some(folder) = &twin {
        toolkits.retain(|toolkit| toolkit.prefix() != folder);
        if toolkits.is_empty() {
            return Err(Error::in_file(
                folder,
                "this is the toolkit itself, so it cannot hold a copy of it",
                "give `--into` another folder, or name the original toolkit with `--cuda`",
            ));
        }
        toolkits = vec![Context::only_one(toolkits, "a fixed copy")?];
        store::twin::expect_fit(folder, &toolkits[0])?;
        if !arguments.dry_run {
            destination = Destination::Twin(folder);
        }
        if folder.to_string_lossy().contains(' ') {
            context
                .reporter
                .note("CMake cannot link from a toolkit whose path has a space");
        }
    }
    let job = Job {
        goal: Goal::Build {
            with: &with,
            allow_unsupported: arguments.consent.allow_unsupported_compiler,
            even_if_masked: false,
        },
        proof: Some(Duration::from_secs(arguments.verify_timeout.into())),
        destination,
        ..context.check
    };
    Ok(context.run(&toolkits, job))
}

/// Absolute, and with no link in the part that exists.
fn resolved(folder: &Path) -> PathBuf {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let with_real_start = |start: &Path| {
        Some(
            start
                .canonicalize()
                .ok()?
                .iter()
                .chain(folder.strip_prefix(start).ok()?)
                .collect(),
        )
    };
    folder
        .ancestors()
        .find_map(with_real_start)
        .unwrap_or(folder.clone())
}
