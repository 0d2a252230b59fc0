//! A fixed twin of a toolkit: links to all of it, but for the few files that fixes change.
//!
//! nvcc finds its profile, and from that all else, beside the path that it is called by. So a tree
//! of links is a toolkit of its own, which needs no flag and affects no other nvcc.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use super::mirror::{self, ENTRY_HEADER, NvccRelease};
use super::{Lock, overlay, tree, write_error};
use crate::fixes::{choice_flag, needs_consent};
use crate::host::nvcc_flags::{APPENDED, VARIABLE};
use crate::host::origin::{ORIGIN, Origin, inner_overlay};
use crate::model::{Entry, Error, Plan, Result, Survey, Toolkit, Tree};
use crate::text::quote;

const INTO_HELP: &str = "give `--into` a new or empty folder outside the toolkit";

/// Refuses a `folder` that the user should not keep a twin in.
pub fn expect_fit(folder: &Path, toolkit: &Toolkit) -> Result<()> {
    mirror::expect_fit_for_nvcc(folder)
        .map_err(|error| Error::in_file(folder, error, INTO_HELP))?;
    expect_free(folder, toolkit)
}

/// Refuses a `folder` that a twin could not have to itself.
fn expect_free(folder: &Path, toolkit: &Toolkit) -> Result<()> {
    let is_taken = folder.symlink_metadata().is_ok()
        && !mirror::entries(folder).is_ok_and(|entries| entries.is_empty());
    let is_system = matches!(toolkit.prefix().to_str(), Some("/usr" | "/"));
    let cause = match folder.starts_with(toolkit.prefix()) && !is_system {
        true => "this is part of the toolkit itself",
        false if is_taken && Origin::read(folder).is_none() => {
            "this holds something other than a copy from `fix --into`, so nothing was written"
        }
        false => return Ok(()),
    };
    Err(Error::in_file(folder, cause, INTO_HELP))
}

/// Makes `folder`, an absolute path, the twin that `plan` gives, and tells whether it had to write.
pub fn make(folder: &Path, survey: &Survey, plan: &Plan, release: NvccRelease) -> Result<bool> {
    let tree = describe(folder, survey, plan, release)?;
    let failed = |error| write_error(folder, &error);
    std::fs::create_dir_all(folder).map_err(failed)?;
    let _lock = Lock::acquire(folder, true, || {})?;
    expect_free(folder, &survey.toolkit)?;
    let earlier: BTreeSet<PathBuf> = Origin::read(folder)
        .unwrap_or_default()
        .names
        .into_iter()
        .collect();
    let is_ours = |name: &Path| {
        // `apply` may have added files since.
        survey.added.contains_key(name)
            || name.ancestors().any(|part| earlier.contains(part))
            || earlier.iter().any(|inner| inner.starts_with(name))
    };
    if let Some(name) = tree
        .keys()
        .find(|name| folder.join(name).symlink_metadata().is_ok() && !is_ours(name))
    {
        let cause = "the fixed copy needs this name, and cuda-hdrfix did not put this file here";
        return Err(Error::in_file(
            &folder.join(name),
            cause,
            "move it away, then run the command again",
        ));
    }
    let origin = |names| -> Result<Tree> {
        let record = mirror::origin(&survey.toolkit, plan, names)?;
        Ok(Tree::from([(
            ORIGIN.into(),
            Entry::text(record.to_bytes()),
        )]))
    };
    let names: Vec<PathBuf> = tree.keys().cloned().collect();
    let obsolete: Vec<&PathBuf> = earlier
        .iter()
        .chain(
            survey
                .added
                .keys()
                .filter(|name| !earlier.contains(*name) && folder.join(name).is_file()),
        )
        .filter(|name| !tree.contains_key(*name))
        .collect();

    // The list of names is always ahead of the folder, so a killed run can be finished.
    let mut has_written = tree::fill(
        folder,
        &origin(names.iter().chain(obsolete.clone()).cloned().collect())?,
    )
    .map_err(failed)?;
    obsolete.into_iter().for_each(|name| remove(folder, name));
    has_written |= tree::fill(folder, &tree).map_err(failed)?;
    Ok(tree::fill(folder, &origin(names)?).map_err(failed)? || has_written)
}

/// With the folders that this leaves empty. It never goes through a link, which leads to the toolkit.
fn remove(folder: &Path, name: &Path) {
    let is_inner = name
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    let mut parents = name
        .ancestors()
        .skip(1)
        .filter(|parent| parent.file_name().is_some());
    if is_inner
        && !parents
            .clone()
            .any(|parent| folder.join(parent).is_symlink())
    {
        let _ = std::fs::remove_file(folder.join(name));
        let _ = parents.try_for_each(|parent| std::fs::remove_dir(folder.join(parent)));
    }
}

fn describe(folder: &Path, survey: &Survey, plan: &Plan, release: NvccRelease) -> Result<Tree> {
    let toolkit = &survey.toolkit;
    let fixes = mirror::origin(toolkit, plan, Vec::new())?.fixes;
    let consent = match needs_consent(fixes.iter().map(String::as_str)) {
        true => " --allow-unsupported-compiler",
        false => "",
    };
    let complaint = format!(
        "this fixed copy was made from CUDA RELEASE, which has been upgraded since. Run: cuda-hdrfix fix{consent} --cuda {} --into {}",
        quote(toolkit.prefix()),
        quote(folder),
    );
    let mut own = match survey.layout.is_relocatable {
        true => own_files(toolkit, plan, release, &complaint)?,
        false => wrapper(folder, survey, plan, release, &complaint)?,
    };
    let folders: BTreeSet<PathBuf> = own
        .keys()
        .flat_map(|name| name.ancestors().skip(1))
        .map(Into::into)
        .collect();
    for within in folders
        .iter()
        .filter(|within| toolkit.prefix().join(within).is_dir())
    {
        for (name, path) in mirror::entries(&toolkit.prefix().join(within))? {
            let name = within.join(name);
            // A link such as `include` in NVIDIA's layout must lead to the twin's own folder.
            let inner = path
                .canonicalize()
                .ok()
                .map(|real| toolkit.relative(&real))
                .filter(|real| folders.contains(real));
            let target = inner.map_or(path, |real| {
                within
                    .iter()
                    .map(|_| Path::new(".."))
                    .chain([Path::new("."), &real])
                    .collect()
            });
            if !folders.contains(&name) {
                own.entry(name).or_insert(Entry::Link(target));
            }
        }
    }
    Ok(own)
}

fn own_files(
    toolkit: &Toolkit,
    plan: &Plan,
    release: NvccRelease,
    complaint: &str,
) -> Result<Tree> {
    let mut headers = mirror::headers(toolkit, plan)?;
    headers.retain(|_, entry| matches!(entry, Entry::File(_)));
    if let Some(entry) = headers.get_mut(Path::new(ENTRY_HEADER)) {
        // nvcc and the runtime's headers are separate packages, and either can be upgraded.
        let of_runtime = toolkit.release.map(|release| {
            let number = release.number();
            let error = mirror::error_line(&complaint.replacen("RELEASE", &release.to_string(), 1));
            format!("\n#if CUDART_VERSION / 10 != {number}\n{error}#endif\n")
        });
        let guard = mirror::release_guard(release, complaint) + "#endif\n#line 1\n";
        *entry = Entry::text(
            [
                guard.as_bytes(),
                entry.bytes(),
                of_runtime.unwrap_or_default().as_bytes(),
            ]
            .concat(),
        );
    }
    let include = toolkit.relative(&toolkit.include_dir);
    let headers = headers
        .into_iter()
        .map(|(name, entry)| (include.join(name), entry));
    let files = plan.files.iter().map(|file| {
        (
            toolkit.relative(&file.path),
            Entry::File(file.bytes.clone()),
        )
    });
    Ok(headers.chain(files).chain(plan.added.clone()).collect())
}

/// Debian's and Nix's nvcc go to fixed places for the headers, whatever they are called by. Their twin
/// has an overlay, and a script that shows it to them. Debian's also gets a profile of its own.
fn wrapper(
    folder: &Path,
    survey: &Survey,
    plan: &Plan,
    release: NvccRelease,
    complaint: &str,
) -> Result<Tree> {
    let (toolkit, within) = (&survey.toolkit, inner_overlay());
    let (place, real_nvcc) = (folder.join(&within), survey.layout.real_nvcc.as_ref());
    let mut inner = overlay::describe(toolkit, plan, release, complaint)?;
    let mut flags = overlay::flags(
        &place,
        if real_nvcc.is_some() {
            &[]
        } else {
            &plan.settings
        },
    );
    let mut tree = Tree::new();
    if real_nvcc.is_some() {
        let profiles = plan
            .files
            .iter()
            .filter(|file| !file.path.starts_with(&toolkit.crt));
        tree.extend(profiles.map(|file| {
            (
                toolkit.relative(&file.path),
                Entry::File(file.bytes.clone()),
            )
        }));
        tree.extend(plan.added.clone());
    } else if let Some(choice) = &plan.route.choice {
        flags[0].push(overlay::ccbin_flag(&place, &mut inner, &choice.program));
        flags[0].push(choice_flag(choice));
    }
    let quoted = |text: &std::ffi::OsStr| {
        shlex::bytes::try_quote(text.as_bytes())
            .unwrap_or_default()
            .into_owned()
    };
    let [first, last] = flags.map(|words| quoted(&words.join(" ".as_ref())));
    // As Debian's own launcher does, since that decides which `gcc` nvcc asks first.
    let own_path = real_nvcc
        .and_then(|nvcc| nvcc.parent())
        .map(|home| [b"PATH=", &*quoted(folder.join(home).as_ref()), b":$PATH\n"].concat());
    let script = [
        b"#!/bin/sh\n".into(),
        own_path.unwrap_or_default(),
        format!("export {VARIABLE}=").into_bytes(),
        first,
        format!("\" ${{{VARIABLE}:-}}\" {APPENDED}=\"${{{APPENDED}:-}} \"").into_bytes(),
        last,
        b"\nexec ".into(),
        quoted(
            real_nvcc
                .map_or(toolkit.nvcc(), |nvcc| folder.join(nvcc))
                .as_ref(),
        ),
        b" \"$@\"\n".into(),
    ];
    tree.extend(
        inner
            .into_iter()
            .map(|(name, entry)| (within.join(name), entry)),
    );
    tree.insert("bin/nvcc".into(), Entry::text(script.concat()));
    Ok(tree)
}
