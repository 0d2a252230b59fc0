//! Fixed headers in a cache folder, which nvcc's flags put in front of a toolkit's.
//!
//! The `-I` option beats the project's own, so the folder that it names holds as little as can be:
//! `crt` and `cuda_runtime.h`, where nvcc enters the headers. They include their neighbours by
//! quoted name, so they lead into a mirror of the whole include folder, which is on no path.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::mirror::{self, ENTRY_HEADER, NvccRelease};
use super::{tree, write_error};
use crate::host::nvcc_flags::{OVERLAY_PREFIX, with_path};
use crate::host::overlay::{ORIGIN, Origin};
use crate::host::variable;
use crate::model::{Entry, Error, Overlay, Plan, Result, Setting, Toolkit, Tree};

/// What is known of the toolkit's nvcc.
pub struct Driver {
    pub release: NvccRelease,
    pub reads_ccbin_variable: bool,
}

/// Made in the user's cache or, failing that, among the temporary files.
pub fn cached(toolkit: &Toolkit, plan: &Plan, driver: &Driver) -> Result<Overlay> {
    let complaint = "NVCC_PREPEND_FLAGS holds the fixed headers of CUDA RELEASE, and this nvcc is another \
        release. Use cuda-hdrfix exec or env again, with --cuda naming this nvcc.";
    let tree = describe(toolkit, plan, driver.release, complaint)?;
    let name = format!("{OVERLAY_PREFIX}{:.24}", tree::checksum(&tree));
    let fill = |cache: &Path| {
        let (folder, mut tree) = (cache.join(&name), tree.clone());
        mirror::expect_fit_for_nvcc(&folder)?;
        let overlay = settle(&folder, &mut tree, plan, driver.reads_ccbin_variable);
        tree::fill(&folder, &tree).map(|_| overlay)
    };
    let configured = variable("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    let cache =
        configured.or_else(|| Some(std::path::absolute(variable("HOME")?).ok()?.join(".cache")));
    if let Some(overlay) = cache.and_then(|cache| fill(&cache.join("cuda-hdrfix")).ok()) {
        return Ok(overlay);
    }
    let user = rustix::process::geteuid().as_raw();
    let spare = std::env::temp_dir().join(format!("cuda-hdrfix-{user}"));
    let filled = std::path::absolute(&spare)
        .and_then(|spare| claim(&spare, user).and_then(|()| fill(&spare)));
    filled.map_err(|error| {
        Error::new(
            write_error(&spare, &error).message,
            "set XDG_CACHE_HOME to a folder that you can write to",
        )
    })
}

/// Anyone can create a folder of that name, and would then choose what this user compiles.
fn claim(folder: &Path, user: u32) -> io::Result<()> {
    let _ = std::fs::DirBuilder::new().mode(0o755).create(folder);
    let found = folder.symlink_metadata()?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0 {
        return Ok(());
    }
    Err(io::Error::other("another user can change this folder"))
}

/// All of an overlay that does not depend on where it is put. Another nvcc stops with `complaint`:
/// the host pass is not told nvcc's release, so it could not be led to its own headers.
pub(super) fn describe(
    toolkit: &Toolkit,
    plan: &Plan,
    release: NvccRelease,
    complaint: &str,
) -> Result<Tree> {
    let within = |folder: &'static str| {
        move |(name, entry): (PathBuf, Entry)| (Path::new(folder).join(name), entry)
    };
    let mut tree: Tree = mirror::headers(toolkit, plan)?
        .into_iter()
        .map(within("mirror"))
        .collect();
    // A link's target stays behind in the toolkit.
    let added = plan.added.iter().map(|(name, entry)| match entry {
        Entry::Link(target) => (
            name.clone(),
            Entry::Link(toolkit.prefix().join(name).with_file_name(target)),
        ),
        file => (name.clone(), file.clone()),
    });
    tree.extend(added.map(within("added")));
    let entry = format!(
        "{}#else\n/* A project may have silenced the toolkit's warnings with -isystem. */\n\
         #pragma GCC system_header\n#include \"../mirror/{ENTRY_HEADER}\"\n#endif\n",
        mirror::release_guard(release, complaint),
    );
    let offered = [
        (ENTRY_HEADER.into(), Entry::text(entry)),
        ("crt".into(), Entry::Link("../mirror/crt".into())),
        (
            ORIGIN.into(),
            Entry::text(Origin::of(toolkit, &plan.made, Vec::new()).to_bytes()),
        ),
    ];
    tree.extend(offered.map(within("include")));
    Ok(tree)
}

/// How nvcc is shown the overlay in `folder`. Each flag is one word that names that folder, by
/// which a later run knows it.
pub(super) fn settle(
    folder: &Path,
    tree: &mut Tree,
    plan: &Plan,
    reads_ccbin_variable: bool,
) -> Overlay {
    let (mut flags, mut compiler_folder) = (vec![with_path("-I", &folder.join("include"))], None);
    let joined = |start: &str, middle: &OsStr, end: &str| -> OsString {
        [start.as_ref(), middle, end.as_ref()].join(OsStr::new(""))
    };
    for setting in &plan.settings {
        let added = |name| folder.join("added").join(name);
        match setting {
            Setting::LibraryFolder(name) => flags.push(with_path("-L", &added(name))),
            Setting::SpecFile(name) => flags.push(joined(
                "",
                &with_path("-specs=", &added(name)),
                ",-Wno-unused-command-line-argument",
            )),
            Setting::CompilerFolder(name) if reads_ccbin_variable => {
                compiler_folder = Some(added(name))
            }
            // Only in an options file can -ccbin have a space in it.
            Setting::CompilerFolder(name) => {
                tree.insert(
                    "options".into(),
                    Entry::text(
                        joined("-ccbin \"", added(name).as_ref(), "\"\n").into_encoded_bytes(),
                    ),
                );
                flags.push(joined("-optf=\"", folder.join("options").as_ref(), "\""));
            }
        }
    }
    Overlay {
        flags: flags.join(OsStr::new(" ")),
        compiler_folder,
    }
}
