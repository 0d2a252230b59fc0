//! What the quick suite and the real-toolchain suite share.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const H: &str = "math_functions.h";
pub const HPP: &str = "math_functions.hpp";
pub const ALL_SIX: [&str; 6] = ["cospi", "cospif", "rsqrt", "rsqrtf", "sinpi", "sinpif"];
pub const NOBODY: u32 = 65534;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A command whose environment says nothing about CUDA.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
    command
}

#[derive(Debug)]
pub struct Ran {
    pub command: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    fn run(&mut self) -> Ran;

    #[track_caller]
    fn exits(&mut self, code: i32) -> Ran {
        let ran = self.run();
        assert_eq!(ran.code, Some(code), "{}\n{}", ran.command, ran.output());
        ran
    }
}

impl Run for Command {
    #[track_caller]
    fn run(&mut self) -> Ran {
        let output = self
            .output()
            .unwrap_or_else(|error| panic!("{self:?}: {error}"));
        Ran {
            command: format!("{self:?}"),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Ran {
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn says(self, words: impl AsRef<str>) -> Self {
        let (words, output) = (words.as_ref(), self.output());
        assert!(
            output.contains(words),
            "{}\nlacks {words:?}:\n{output}",
            self.command
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let document: Value = serde_json::from_str(&self.stdout).unwrap();
        assert_eq!(document["schema"], 1);
        document
    }

    /// The only toolkit in the JSON document.
    #[track_caller]
    pub fn toolkit(&self) -> Value {
        let document = self.json();
        assert_eq!(
            document["toolkits"].as_array().unwrap().len(),
            1,
            "{document:#}"
        );
        document["toolkits"][0].clone()
    }

    #[track_caller]
    pub fn functions(&self) -> Vec<String> {
        column(&self.toolkit()["mismatches"], "function")
    }

    #[track_caller]
    pub fn finding_ids(&self) -> Vec<String> {
        column(&self.json()["findings"], "id")
    }
}

/// The string under `key` in each object of `list`.
#[track_caller]
pub fn column(list: &Value, key: &str) -> Vec<String> {
    let objects = list.as_array().unwrap().iter();
    objects
        .map(|object| object[key].as_str().unwrap().to_owned())
        .collect()
}

/// A temporary folder that other users may enter.
pub fn scratch_in(parent: &Path) -> tempfile::TempDir {
    let open = fs::Permissions::from_mode(0o755);
    tempfile::Builder::new()
        .prefix("scratch")
        .permissions(open)
        .tempdir_in(parent.canonicalize().unwrap())
        .unwrap()
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    isolated("cp").arg("-RT").args([from, to]).exits(0);
}

/// Never writes through a link, which may lead into a cache.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path).unwrap();
    }
    fs::write(path, bytes).unwrap();
}

pub fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[track_caller]
pub fn edit(path: &Path, old: &str, new: &str) {
    let before = text(path);
    assert!(before.contains(old), "{} lacks {old:?}", path.display());
    write(path, before.replace(old, new));
}

/// Another process writes the file: Linux will not run one that a thread here, or a child forked
/// at that moment, has open for writing.
pub fn script(path: &Path, body: &str) {
    let source = path.with_extension("source");
    write(&source, format!("#!/bin/sh\n{body}\n"));
    isolated("install").args([&source, path]).exits(0);
    fs::remove_file(source).unwrap();
}

/// Every file under a folder, with its content or the target of its link.
#[derive(PartialEq, Eq, Clone)]
pub struct Snapshot(pub BTreeMap<PathBuf, Vec<u8>>);

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_map()
            .entries(self.0.iter().map(|(path, bytes)| (path, bytes.len())))
            .finish()
    }
}

pub fn snapshot(top: &Path) -> Snapshot {
    let (mut files, mut folders) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, kind) = (entry.path(), entry.file_type().unwrap());
            let content = match path.read_link() {
                Ok(target) => target.into_os_string().into_encoded_bytes(),
                Err(_) if kind.is_file() => fs::read(&path).unwrap(),
                Err(_) => Vec::new(),
            };
            files.insert(path.strip_prefix(top).unwrap().to_owned(), content);
            folders.extend(kind.is_dir().then_some(path));
        }
    }
    Snapshot(files)
}

/// What people do to the headers by hand, as `sed` lines that fit the real ones and the miniatures.
pub fn hand_edits() -> Vec<(String, Vec<String>)> {
    let append = |names: &str, specifier: &str| {
        format!(r"s/^(extern .* ({names})\((double|float) x\));/\1 {specifier};/")
    };
    let mut edits = Vec::new();
    for specifier in [
        "noexcept",
        "noexcept(true)",
        "noexcept (true)",
        "throw()",
        "__THROW",
    ] {
        for names in ["cospi", "(sin|cos)pif?", "(sin|cos)pif?|rsqrtf?"] {
            edits.push((
                format!("{names} {specifier}"),
                vec![append(names, specifier)],
            ));
        }
    }
    let special = [
        ("mixed", vec![append("sinpi", "noexcept"), append("cospi", "throw()"), append("rsqrtf?", "__THROW")]),
        ("sincospi", vec![r"s/^(extern .* sincospi\(double x.*\));/\1 noexcept;/".to_owned()]),
        ("float overloads", vec![r"s/^(.* float (rsqrt|sinpi|cospi)\(const float a\));/\1 noexcept;/".to_owned()]),
        ("pair", vec![r"s/^(extern .* (sin|cos)pif?\((double|float) x\));/#if __GLIBC_MINOR__ >= 41\n\1 noexcept(true);\n#else\n\1;\n#endif/".to_owned()]),
        ("pair behind a macro", vec![r"s/^(extern .* cospi\(double x\));/#define NEW_LIBC (__GLIBC_MINOR__ > 40)\n#if NEW_LIBC\n\1 noexcept;\n#else\n\1;\n#endif/".to_owned()]),
        ("nested pair", vec![r"s/^(extern .* rsqrtf?\((double|float) x\));/#ifdef __GLIBC_PREREQ\n#if __GLIBC_PREREQ(2, 42)\n\1 noexcept;\n#elif __GLIBC_MINOR__ == 41\n\1;\n#else\n\1;\n#endif\n#endif/".to_owned()]),
    ];
    edits.extend(special.map(|(name, lines)| (name.to_owned(), lines)));
    edits
}

pub fn sed(path: &Path, lines: &[String]) {
    let before = text(path);
    isolated("sed")
        .args(["-E", "-i", &lines.join("\n")])
        .arg(path)
        .exits(0);
    assert_ne!(text(path), before, "{lines:?} changes nothing");
}

/// Content for any header, each with a name and words that its refusal must say.
pub fn bad_headers() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let doubling = |body: &str| {
        (1..60)
            .map(|level| {
                format!(
                    "#define M{level}(x) {}\n",
                    body.replace('@', &format!("M{}", level - 1))
                )
            })
            .collect::<String>()
    };
    let (open, close) = ("(".repeat(100_000), ")".repeat(100_000));
    let cases = [
        ("empty", String::new(), "empty"),
        ("binary", "\x7fELF\x02\0\0".to_owned(), "binary"),
        ("lone CR", "int a;\rint b;\r".to_owned(), "lone CR"),
        ("unclosed comments", "/* ".repeat(100_000), "never closed"),
        (
            "unfinished declaration",
            "extern double cospi(double x".to_owned(),
            "never ends",
        ),
        ("unclosed #if", "#if 1\n".to_owned(), "no #endif"),
        (
            "nested #if",
            "#if 1\n".repeat(100_000) + &"#endif\n".repeat(100_000),
            "200 deep",
        ),
        (
            "nested condition",
            format!("#if {open}1{close}\n#endif\n"),
            "200 deep",
        ),
        (
            "negations",
            format!("#if {}1\n#endif\n", "!".repeat(100_000)),
            "200 deep",
        ),
        (
            "nested parentheses",
            format!("double cospi{open}{close};"),
            "200 deep",
        ),
        (
            "nested blocks",
            "namespace a {".repeat(100_000) + &"}".repeat(100_000),
            "200 deep",
        ),
        (
            "nested calls",
            format!("#define F(x) x\n{}{close}", "F(".repeat(100_000)),
            "expand to more than",
        ),
        (
            "include cycle",
            format!(
                "#if __has_include(\"{HPP}\")\n#include \"{HPP}\"\n#else\n#include \"mathcalls.h\"\n#endif\n"
            ),
            "cycle",
        ),
        (
            "doubling tokens",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(x) @(x)")),
            "expand to more than",
        ),
        (
            "doubling arguments",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(x x)")),
            "expand to more than",
        ),
        (
            "doubling nothing",
            format!("#define M0(x)\n{}M59(a);", doubling("@(x) @(x)")),
            "expand to more than",
        ),
        (
            "doubling a word",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(x##x)")),
            "longer than",
        ),
        (
            "doubling a string",
            format!("#define M0(x) x\n{}M59(a);", doubling("@(#x)")),
            "longer than",
        ),
        (
            "a long word repeated",
            format!(
                "#define W {}\ndouble sqrt(double {});",
                "w".repeat(1 << 20),
                "W ".repeat(4000)
            ),
            "longer than",
        ),
        (
            "a long declaration",
            format!("double sqrt({}int);", "int, ".repeat(100_000)),
            "longer than",
        ),
        (
            "many declarators",
            format!("double {}sqrt();", "sqrt(), ".repeat(1_000)).repeat(100),
            "past the first",
        ),
        (
            "many malformed endings",
            format!("double sqrt() {};", "a < b * ".repeat(900)).repeat(80),
            "past the first",
        ),
        ("many tokens", ";".repeat(4 << 20), "tokens"),
        ("many bytes", " ".repeat(9 << 20), "larger than 8 MiB"),
    ];
    cases
        .map(|(name, text, cause)| (name, text.into_bytes(), cause))
        .into()
}
