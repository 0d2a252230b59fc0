//! The toolkits that a message and its own command name, and which of them are on this machine.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::log::{Message, expression};
use crate::host::{self, Root, nvcc_flags::OVERLAY_PREFIX};
use crate::model::{Install, Machine, Release, Scene, Source, Toolkit};

/// Real commands name a few toolkits' folders at most.
const MOST_PATHS: usize = 16;

/// A space belongs to a path unless another path or an option follows it.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    expression(r#"(?:^|[\s'"`=(,]|-[IL]|-isystem)(/(?:[^\s'"`:=(),;]| [^\s'"`:=(),;/-])+)"#)
});
/// nvcc's option, and the builders that always give it.
static NAMES_COMPILER: LazyLock<Regex> =
    LazyLock::new(|| expression(r"-ccbin|--compiler-bindir|_generated_\w+\.cu|cc-rs"));

pub fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let found = PATH.captures_iter(text.as_bytes());
    found.filter_map(|found| text.get(found.get(1)?.range()))
}

pub fn of(root: &Root, machine: &Machine, message: &Message, ending: &str) -> Scene {
    let command = message.command.as_ref().or(machine.build.as_ref());
    let command = command.map_or("", String::as_str);
    let texts = [&*message.text, &message.lead, command, ending];
    let paths = Vec::from_iter(texts.into_iter().flat_map(paths_in));
    let before = |mark: &str| {
        let mut starts = paths.iter().filter_map(|path| path.split_once(mark));
        starts.next().map(|(start, _)| tidy(start))
    };
    let at = |prefix: PathBuf| install_at(root, machine, &prefix);
    let usual = machine.installs.first().cloned();

    // nvcc names its own headers from its own folder.
    let shown_nvcc = before("/bin/nvcc").or_else(|| before("/bin/../targets/"));
    let is_bare = |word: &str| word.trim_matches(['\'', '"']) == "nvcc";
    let runs_usual = machine.has_built && command.split(' ').any(is_bare);
    let nvcc = shown_nvcc
        .and_then(at)
        .or(usual.clone().filter(|_| runs_usual));

    let of_headers = before("/crt/").and_then(|folder| prefix_of(&folder));
    let mut prefixes = Vec::from_iter(paths.iter().filter_map(|path| prefix_of(&tidy(path))));
    prefixes.retain(|prefix| looks_like_toolkit(prefix));
    prefixes.dedup();
    let named = Vec::from_iter(prefixes.into_iter().take(MOST_PATHS).filter_map(at));
    let first_here = named.iter().find(|install| install.is_here).cloned();
    let shown = of_headers.and_then(at).or(nvcc.clone()).or(first_here);
    Scene {
        is_known: shown.is_some() || machine.has_built,
        toolkit: shown.or(usual),
        nvcc,
        named,
        sysroot: before("/usr/include/").filter(|folder| folder.is_absolute()),
        names_compiler: NAMES_COMPILER.is_match(texts.concat().as_bytes()),
    }
}

/// The folder that has `bin`, if `path` lies in a toolkit.
pub fn prefix_of(path: &Path) -> Option<PathBuf> {
    let named = |names: &[&str]| {
        let mut folders = path.ancestors();
        folders.find(|folder| names.iter().any(|name| folder.ends_with(name)))
    };
    let folder = named(&["targets"]).or_else(|| named(&["include", "lib64", "lib", "bin"]))?;
    Some(folder.parent()?.to_owned())
}

/// A system's or an environment's folder holds much else, so only nvcc or `crt` tells of a toolkit there.
fn looks_like_toolkit(prefix: &Path) -> bool {
    let text = prefix.to_string_lossy().to_ascii_lowercase();
    text.contains("cuda") || text.contains("nvidia")
}

/// The headers of `exec` stand for the toolkit that a build here uses, so they give none.
pub fn install_at(root: &Root, machine: &Machine, prefix: &Path) -> Option<Install> {
    if !prefix.is_absolute() || prefix.to_string_lossy().contains(OVERLAY_PREFIX) {
        return None;
    }
    let enclosed = root.enclose(prefix);
    let mut here = Toolkit::under_prefix(root, &enclosed).into_iter();
    let by_nvcc = || host::nvcc::toolkits_of(root, &enclosed.join("bin/nvcc")).pop();
    let Some(toolkit) = here.next().or_else(by_nvcc) else {
        return Some(elsewhere(prefix));
    };
    let is_same = |known: &&Install| {
        (&known.toolkit.include_dir, &known.toolkit.twin) == (&toolkit.include_dir, &toolkit.twin)
    };
    let known = machine.installs.iter().find(is_same).cloned();
    Some(known.unwrap_or_else(|| host::machine::install(root, &toolkit)))
}

fn elsewhere(prefix: &Path) -> Install {
    let name = prefix.file_name().unwrap_or_default().to_string_lossy();
    let number = name.strip_prefix("cuda-").filter(|it| it.contains('.'));
    Install {
        source: Source::of(prefix),
        toolkit: Toolkit {
            include_dir: prefix.join("include"),
            release: number.and_then(Release::parse),
            ..Toolkit::default()
        },
        ..Install::default()
    }
}

/// Without `.`, `..` and doubled slashes.
pub fn tidy(path: &str) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            Component::CurDir => {}
            _ => tidy.push(component),
        }
    }
    tidy
}
