//! The rules on the source's layout that `CONTRIBUTING.md` states.

use std::collections::BTreeMap;

use crate::*;

/// Each file of the program, without its tests.
fn sources() -> impl Iterator<Item = (PathBuf, String)> {
    let files = snapshot(&project("src")).0.into_iter();
    files
        .filter(|(path, _)| {
            path.extension().is_some_and(|extension| extension == "rs")
                && !path
                    .iter()
                    .any(|part| part == "tests" || part == "tests.rs")
        })
        .map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()))
}

#[test]
fn no_import_points_backward() {
    let root = text(&project("src/lib.rs"));
    let order: Vec<&str> = root
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    let imports = regex::bytes::Regex::new(r"(?-u)crate::(\w+|\{[^}]*\})").unwrap();
    let mut checked = 0;
    for (path, source) in sources() {
        let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap();
        let Some(own) = order.iter().position(|name| module == *name) else {
            continue;
        };
        for (_, [names]) in imports
            .captures_iter(source.as_bytes())
            .map(|found| found.extract())
        {
            for name in str::from_utf8(names)
                .unwrap()
                .split(['{', '}', ',', ' ', '\n'])
            {
                assert!(
                    !order[own + 1..].contains(&name),
                    "{} uses {name}",
                    path.display()
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 50 && order[0] == "model");
}

#[test]
fn only_the_fixes_know_a_fix_by_its_id_or_by_its_files() {
    let words = [
        "\"noexcept\"",
        "\"host-compiler\"",
        "\"newer-gcc\"",
        "\"libc-types\"",
        "\"link-names\"",
        "specs\"",
        "\"cicc\"",
        "::FIX.",
        "::FIX,",
    ];
    let has_word = |source: &str| {
        words
            .into_iter()
            .find(|word| source.replace("\"-specs\"", "").contains(word))
    };
    let (own, others): (Vec<_>, Vec<_>) =
        sources().partition(|(path, _)| path.starts_with("fixes"));
    assert!(own.iter().any(|(_, source)| has_word(source).is_some()));
    // C++ has a keyword of the same name as one fix.
    for (path, source) in others.iter().filter(|(path, _)| !path.starts_with("cpp")) {
        assert_eq!(has_word(source), None, "{}", path.display());
    }
}

#[test]
fn only_the_fixes_name_the_headers_that_they_edit() {
    let generic = ["edit", "store", "pipeline", "report", "commands"];
    for (path, source) in
        sources().filter(|(path, _)| generic.iter().any(|module| path.starts_with(module)))
    {
        assert!(!source.contains("math_functions"), "{}", path.display());
    }
}

/// Each module, with those that it names outside its own ancestors.
fn imports() -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let module = |path: &Path| match path.ends_with("mod.rs") {
        true => path.parent().unwrap().to_owned(),
        false => path.with_extension(""),
    };
    let modules = BTreeMap::from_iter(sources().map(|(path, source)| (module(&path), source)));
    let paths =
        regex::bytes::Regex::new(r"(?-u)\b((?:(?:crate|super)::)+[\w:]*)(\{[^;]*\}|)").unwrap();
    let named_by = |(own, source): (&PathBuf, &String)| {
        let mut named = Vec::new();
        for (_, parts) in paths
            .captures_iter(source.as_bytes())
            .map(|it| it.extract())
        {
            let [start, list] = parts.map(|part| str::from_utf8(part).unwrap());
            for item in list.split(['{', '}', ',', ' ', '\n']) {
                let mut path = own.clone();
                for name in format!("{start}{item}").split("::") {
                    match name {
                        "crate" => path.clear(),
                        "super" => drop(path.pop()),
                        _ => path.push(name),
                    }
                }
                let found = path.ancestors().find(|it| modules.contains_key(*it));
                named.extend(found.filter(|it| !own.starts_with(it)).map(Path::to_owned));
            }
        }
        (own.clone(), named)
    };
    modules.iter().map(named_by).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(left[Path::new("diagnose/judge")].contains(&"diagnose/rule".into()));
    loop {
        let is_leaf =
            |(_, named): &(_, &Vec<PathBuf>)| named.iter().all(|it| !left.contains_key(it));
        let Some((leaf, _)) = left.iter().find(is_leaf) else {
            break;
        };
        left.remove(&leaf.clone());
    }
    assert!(left.is_empty(), "{:?}", left.keys());
}

#[test]
fn the_source_stays_small_enough_to_read() {
    let files = snapshot(&project("src")).0;
    let lines = |folder: &str| -> usize {
        let is_counted =
            |path: &Path| path.starts_with(folder) && path.extension() == Some("rs".as_ref());
        let counted = files.iter().filter(|(path, _)| is_counted(path));
        counted
            .map(|(_, bytes)| bytes.iter().filter(|byte| **byte == b'\n').count())
            .sum()
    };
    assert!(
        lines("diagnose") <= 3_500 && lines("") <= 24_000,
        "{}",
        lines("")
    );
}
