//! The Python environments that a build would use, found without running Python.

use std::path::{Path, PathBuf};

use crate::host::{Root, variable, version};

pub const PACKAGE_FOLDERS: [&str; 3] = [
    "lib/python*/site-packages",
    "lib64/python*/site-packages",
    "lib/python*/dist-packages",
];

/// The prefixes whose packages the `python` on PATH imports, in the order of its search.
pub fn prefixes_in_use(root: &Root) -> Vec<PathBuf> {
    let programs = ["python", "python3"]
        .into_iter()
        .filter_map(|name| which::which(name).ok());
    programs
        .flat_map(|program| prefixes_of(root, &program))
        .collect()
}

/// Such as `python3.12`.
pub fn is_interpreter(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.strip_prefix("python")
        .is_some_and(|rest| rest.bytes().all(|byte| b"0123456789.t".contains(&byte)))
}

/// A virtual environment's `python` is a link to another's, so links count only outside one.
pub fn prefixes_of(root: &Root, program: &Path) -> Vec<PathBuf> {
    let prefix_of =
        |program: &Path| Some(root.resolve(program.parent()?).ok()?.parent()?.to_owned());
    let Some(prefix) = prefix_of(program) else {
        return Vec::new();
    };
    let settings = version::start_of(root, &prefix.join("pyvenv.cfg"));
    let is_shim = program
        .parent()
        .is_some_and(|folder| folder.ends_with("shims"));
    if settings
        .as_ref()
        .is_some_and(|settings| !settings.contains("include-system-site-packages = true"))
    {
        return vec![prefix];
    }
    let bases = match is_shim {
        true => chosen_by_pyenv(root, &prefix),
        false => Vec::from_iter(root.resolve(program).ok().and_then(|real| prefix_of(&real))),
    };
    let user = user_prefix().filter(|_| root.is_live);
    let mut prefixes: Vec<PathBuf> = settings
        .map(|_| prefix)
        .into_iter()
        .chain(user)
        .chain(bases)
        .collect();
    // Debian's pip installs into /usr/local.
    if prefixes.contains(&root.join("usr")) {
        prefixes.insert(prefixes.len() - 1, root.join("usr/local"));
    }
    prefixes
}

/// Where `pip install --user` puts things.
pub fn user_prefix() -> Option<PathBuf> {
    let chosen = variable("PYTHONUSERBASE").map(PathBuf::from);
    chosen.or_else(|| Some(Path::new(&variable("HOME")?).join(".local")))
}

/// pyenv goes by its variable, then by the nearest `.python-version`, then by its own `version` file.
fn chosen_by_pyenv(root: &Root, home: &Path) -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let files = here
        .ancestors()
        .map(|folder| folder.join(".python-version"));
    let named = variable("PYENV_VERSION").map(|names| names.to_string_lossy().replace(':', " "));
    let names = named.or_else(|| {
        files
            .chain([home.join("version")])
            .find_map(|file| version::start_of(root, &file))
    });
    let installed = |name: &str| {
        let versions = home.join("versions");
        if name == "system" {
            return Some(root.join("usr"));
        }
        // `3.12` stands for the latest 3.12.N.
        let patch = |path: &PathBuf| path.extension()?.to_str()?.parse::<u32>().ok();
        let latest = || {
            root.matching(&versions, &format!("{name}.*"))
                .into_iter()
                .max_by_key(patch)
        };
        root.matching(&versions, name).pop().or_else(latest)
    };
    let names = names.unwrap_or("system".to_owned());
    names
        .split_whitespace()
        .filter(|name| !name.contains(".."))
        .filter_map(installed)
        .collect()
}

/// Whether the `python` on PATH is in an environment that uv made. Those have no pip.
pub fn is_uvs(root: &Root) -> bool {
    let own = prefixes_in_use(root).into_iter().next();
    let settings = own.and_then(|prefix| version::start_of(root, &prefix.join("pyvenv.cfg")));
    settings.is_some_and(|settings| settings.lines().any(|line| line.starts_with("uv =")))
}
