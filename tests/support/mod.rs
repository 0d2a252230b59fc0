//! What the quick suite and the real-toolchain suite share.

mod samples;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub use samples::{bad_headers, hand_edits, sed};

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
        let (mut schemas, schema) = (boon::Schemas::new(), project("docs/schema.json"));
        let index = boon::Compiler::new()
            .compile(schema.to_str().unwrap(), &mut schemas)
            .unwrap();
        if let Err(error) = schemas.validate(&document, index) {
            panic!("{}: {error:#}", self.command);
        }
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
