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
use crate::fixes::settings::overlay_flags;
use crate::host::nvcc_flags::{OVERLAY_PREFIX, with_path};
use crate::host::origin::ORIGIN;
use crate::host::variable;
use crate::model::{Entry, Error, Overlay, Plan, Result, Setting, Toolkit, Tree};

/// Within an overlay: the one compiler of a whole build.
const COMPILER_FOLDER: &str = "compiler";

/// What an overlay holds besides the plan's headers.
#[derive(Default)]
pub struct Extras {
    pub release: NvccRelease,
    /// The scripts of a whole build's compiler.
    pub compiler: Option<Tree>,
    /// nvcc does not go by PATH for its default, so it must be told of them.
    pub needs_ccbin: bool,
}

/// Made in the user's cache or, failing that, among the temporary files.
pub fn cached(toolkit: &Toolkit, plan: &Plan, extras: Extras) -> Result<Overlay> {
    let complaint = "NVCC_PREPEND_FLAGS holds the fixed headers of CUDA RELEASE, and this nvcc is another \
        release. Use cuda-hdrfix exec or env again, with --cuda naming this nvcc.";
    let has_headers = !plan.changes.is_empty();
    let mut tree = if has_headers {
        describe(toolkit, plan, extras.release, complaint)?
    } else {
        Tree::new()
    };
    tree.extend(
        extras
            .compiler
            .iter()
            .flatten()
            .map(|(name, entry)| (Path::new(COMPILER_FOLDER).join(name), entry.clone())),
    );
    let name = format!("{OVERLAY_PREFIX}{:.24}", tree::checksum(&tree));
    let fill = |cache: &Path| {
        let (folder, mut tree) = (cache.join(&name), tree.clone());
        mirror::expect_fit_for_nvcc(&folder)?;
        let compiler_folder = extras
            .compiler
            .as_ref()
            .map(|_| folder.join(COMPILER_FOLDER));
        let mut flags = match has_headers {
            true => flags(&folder, &plan.settings),
            false => Default::default(),
        };
        let ccbin = compiler_folder.as_ref().filter(|_| extras.needs_ccbin);
        flags[0].extend(ccbin.map(|compiler| ccbin_flag(&folder, &mut tree, compiler)));
        let overlay = Overlay {
            flags: flags.map(|words| words.join(" ".as_ref())),
            compiler_folder,
            library_folders: library_folders(&folder, &plan.settings),
        };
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
    let original = toolkit.include_dir.join(ENTRY_HEADER);
    let (before, after) = include_str!("overlay_entry.h")
        .split_once("@ORIGINAL@")
        .unwrap_or_default();
    let guard = mirror::release_guard(release, complaint) + "#else\n";
    let entry = [
        guard.as_bytes(),
        before.as_bytes(),
        original.as_os_str().as_encoded_bytes(),
        after.as_bytes(),
        b"#endif\n",
    ]
    .concat();
    let fallback = format!("#pragma GCC system_header\n#include \"../mirror/{ENTRY_HEADER}\"\n");
    tree.insert(Path::new("last").join(ENTRY_HEADER), Entry::text(fallback));
    let offered = [
        (ENTRY_HEADER.into(), Entry::text(entry)),
        ("crt".into(), Entry::Link("../mirror/crt".into())),
        (
            ORIGIN.into(),
            Entry::text(mirror::origin(toolkit, plan, Vec::new())?.to_bytes()),
        ),
    ];
    tree.extend(offered.map(within("include")));
    Ok(tree)
}

/// How nvcc is shown the overlay in `folder`: the flags before a build's own, and those after. Each
/// is one word that names that folder, by which a later run knows it.
pub(super) fn flags(folder: &Path, settings: &[Setting]) -> [Vec<OsString>; 2] {
    let mut first = vec![with_path("-I", &folder.join("include"))];
    first.extend(
        settings
            .iter()
            .flat_map(|setting| overlay_flags(setting, &folder.join("added"))),
    );
    [first, vec![with_path("-I", &folder.join("last"))]]
}

fn library_folders(folder: &Path, settings: &[Setting]) -> Vec<PathBuf> {
    let of_setting = |setting: &Setting| match setting {
        Setting::LibraryFolder(name) => Some(folder.join("added").join(name)),
        _ => None,
    };
    settings.iter().filter_map(of_setting).collect()
}

/// Only in an options file can -ccbin have a space in it.
pub(super) fn ccbin_flag(folder: &Path, tree: &mut Tree, compiler: &Path) -> OsString {
    let quoted = |start: &str, path: &Path| {
        [start.as_ref(), path.as_os_str(), "\"".as_ref()].join(OsStr::new(""))
    };
    tree.insert(
        "options".into(),
        Entry::text(quoted("-ccbin \"", compiler).into_encoded_bytes()),
    );
    quoted("-optf=\"", &folder.join("options"))
}
