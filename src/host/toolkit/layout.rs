//! How a toolkit's programs and libraries are arranged, and what fixes have added to them.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::limit;
use crate::analysis::Files;
use crate::host::Root;
use crate::host::profile::Profile;
use crate::model::{Entry, Family, Layout, Toolkit, Tree};

/// Beside `nvcc.profile`.
pub const OWN_FOLDER: &str = "nvcc.hdrfix";
/// The line by which a file there is known, even after an upgrade has erased the stamps.
pub const OWN_MARK: &str = "# Added by cuda-hdrfix, which also replaces and removes this file.\n";
/// The oldest compiler that the `gcc` script of Debian's package looks for.
pub const LAST_RESORTS: [&str; 2] = ["gcc-6", "g++-6"];

/// `recorded` are the additions that the toolkit's stamp names. Those that are as recorded are returned.
pub fn survey(
    root: &Root,
    toolkit: &Toolkit,
    recorded: &std::collections::BTreeMap<PathBuf, Option<PathBuf>>,
) -> (Layout, Tree) {
    let (prefix, profile) = (toolkit.prefix(), Profile::of(root, toolkit));
    let home = profile
        .folder
        .as_deref()
        .and_then(|folder| folder.strip_prefix(prefix).ok());
    let own_folder = home.map(|home| home.join(OWN_FOLDER));
    // A folder on the way may be a link that leads out of the toolkit, or out of `--root`.
    let is_inside =
        |name: &Path| root.resolve_folder_of(&prefix.join(name)) == Some(prefix.join(name));

    let links = recorded
        .iter()
        .filter_map(|(name, target)| Some((name.clone(), target.clone()?)));
    let mut added: Tree = links
        .filter(|(name, target)| {
            is_inside(name)
                && prefix
                    .join(name)
                    .read_link()
                    .is_ok_and(|found| found == *target)
        })
        .map(|(name, target)| (name, Entry::Link(target)))
        .collect();
    added.extend(
        own_folder
            .iter()
            .flat_map(|folder| marked_files(root, prefix, folder)),
    );

    let beside_nvcc = home
        .iter()
        .flat_map(|home| LAST_RESORTS.map(|name| home.join(name)));
    added.extend(beside_nvcc.filter_map(|name| marked(root, prefix, name)));
    let has_gcc_wrapper = |home: &&Path| {
        let script = root.read_start(&prefix.join(home).join("gcc"), 1 << 16);
        let is_free = |name| {
            added.contains_key(&home.join(name))
                || root.resolve(&prefix.join(home).join(name)).is_err()
        };
        script.is_ok_and(|script| memchr::memmem::find(&script, b"g++-6 --version").is_some())
            && LAST_RESORTS.into_iter().all(is_free)
    };

    let words = |name| {
        shlex::bytes::split(profile.get(name).unwrap_or_default().as_bytes()).unwrap_or_default()
    };
    let mut searched = words("LIBRARIES").into_iter().filter_map(|word| {
        Some(PathBuf::from(std::ffi::OsStr::from_bytes(
            word.strip_prefix(b"-L")?,
        )))
    });
    let has_runtime = |folder: PathBuf| root.resolve(&folder.join("libcudart_static.a")).is_ok();
    let link_names = link_names(root, prefix, &added)
        .into_iter()
        .filter(|(name, _)| is_inside(name))
        .collect::<Tree>();
    let gcc = limit::newest_accepted(root, toolkit, Family::Gcc);
    let is_script = root
        .read_start(&toolkit.nvcc(), 2)
        .is_ok_and(|start| start == b"#!");
    let is_unrunnable = |name: &&PathBuf| {
        let found = root
            .reach(&prefix.join(name))
            .and_then(|path| path.metadata());
        added[*name].is_script() && found.is_ok_and(|found| !can_all_readers_run(found.mode()))
    };
    let layout = Layout {
        unrunnable: added.keys().filter(is_unrunnable).cloned().collect(),
        is_relocatable: home == Some(Path::new("bin"))
            && !is_script
            && profile.get("INCLUDES").is_some_and(|includes| {
                memchr::memmem::find(
                    includes.as_bytes(),
                    prefix.join("bin/..").as_os_str().as_bytes(),
                )
                .is_some()
            }),
        cannot_link: home.is_some()
            && link_names.contains_key(Path::new("lib64"))
            && !searched.any(has_runtime),
        real_nvcc: home
            .filter(|home| *home != Path::new("bin"))
            .map(|home| home.join("nvcc")),
        gcc_wrapper_folder: home.filter(has_gcc_wrapper).map(Into::into),
        own_folder,
        link_names,
        gcc_limit: gcc.map(|(limit, _)| limit),
        clang_limit: limit::newest_accepted(root, toolkit, Family::Clang).map(|(limit, _)| limit),
        is_limit_enforced: gcc.is_some_and(|(_, is_enforced)| is_enforced),
    };
    (layout, added)
}

pub fn can_all_readers_run(mode: u32) -> bool {
    runnable(mode) == mode
}

/// With the execute bit for each who may read.
pub fn runnable(mode: u32) -> u32 {
    mode | (mode & 0o444) >> 2
}

/// Those that fixes have added to `folder`, by their path from `prefix`.
pub fn marked_files(root: &Root, prefix: &Path, folder: &Path) -> Tree {
    let files = root.matching(&prefix.join(folder), "*");
    let names = files.iter().filter_map(|path| path.file_name());
    names
        .filter(|name| !name.as_bytes().starts_with(b"."))
        .filter_map(|name| marked(root, prefix, folder.join(name)))
        .collect()
}

fn marked(root: &Root, prefix: &Path, name: PathBuf) -> Option<(PathBuf, Entry)> {
    let path = prefix.join(&name);
    let bytes = root
        .read(&path)
        .ok()
        .filter(|_| root.resolve_folder_of(&path).as_ref() == Some(&path))?;
    memchr::memmem::find(&bytes, OWN_MARK.as_bytes())?;
    Some((name, Entry::File(bytes)))
}

/// A wheel cannot hold links, so it has `lib/libcudart.so.13` but no `libcudart.so` and no `lib64`.
/// Its libnvvm is in `lib` too, but nvlink looks only for `nvvm/lib64/libnvvm.so`.
fn link_names(root: &Root, prefix: &Path, added: &Tree) -> Tree {
    let is_lacking =
        |name: &Path| added.contains_key(name) || root.resolve(&prefix.join(name)).is_err();
    let has = |pattern| !root.matching(prefix, pattern).is_empty();
    let (library, of_nvvm) = (Path::new("lib"), Path::new("nvvm/lib64"));
    let hides_runtime = is_lacking(&library.join("libcudart.so")) && has("lib/libcudart.so.*");
    let hides_nvvm = is_lacking(of_nvvm) && has("lib/libnvvm.so.*") && has("nvvm/libdevice");
    if !hides_runtime && !hides_nvvm {
        return Tree::new();
    }
    let libraries = ["lib/libcu*", "lib/libn*"]
        .into_iter()
        .flat_map(|pattern| root.matching(prefix, pattern));
    let names = libraries.filter_map(|path| {
        let file = path.file_name()?.to_str()?;
        let (stem, _) = file.split_once(".so.")?;
        let is_plain = file
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-+".contains(&byte));
        is_plain.then(|| (library.join(format!("{stem}.so")), Entry::Link(file.into())))
    });
    names
        .chain([("lib64".into(), Entry::Link(library.into()))])
        .chain(hides_nvvm.then(|| (of_nvvm.into(), Entry::Link("../lib".into()))))
        .filter(|(name, _)| is_lacking(name))
        .collect()
}
