//! `nvcc.profile`, the file beside nvcc that sets its variables.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use crate::host::{Root, nvcc};
use crate::limits;
use crate::model::Toolkit;

/// Each line could double a value.
const LONGEST_VALUE: usize = 128 << 10;

#[derive(Default)]
pub struct Profile {
    /// The folder of the nvcc that reads it.
    pub folder: Option<PathBuf>,
    values: BTreeMap<Vec<u8>, Vec<u8>>,
}

impl Profile {
    pub fn of(root: &Root, toolkit: &Toolkit) -> Self {
        let Some(path) = nvcc::profile_of(root, &toolkit.nvcc()) else {
            return Self::default();
        };
        let folder = path.parent().unwrap_or(&path);
        let target = toolkit
            .include_dir
            .parent()
            .and_then(|target| target.strip_prefix(toolkit.prefix()).ok());
        let predefined = [
            ("_HERE_", folder),
            ("_THERE_", folder),
            ("_TARGET_DIR_", target.unwrap_or(Path::new(""))),
            ("_NVVM_BRANCH_", Path::new("nvvm")),
            ("_SPACE_", Path::new(" ")),
            (
                "_TARGET_SIZE_",
                Path::new(
                    if target.is_some_and(|target| target.starts_with("targets")) {
                        ""
                    } else {
                        "64"
                    },
                ),
            ),
        ];
        let mut profile = Self {
            folder: Some(folder.to_owned()),
            values: predefined
                .map(|(name, value)| (name.into(), value.as_os_str().as_bytes().into()))
                .into(),
        };
        let text = root
            .read_start(&path, limits::PATCH_BYTES)
            .unwrap_or_default();
        for line in text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii) {
            if let Some(equals) = memchr::memchr(b'=', line).filter(|_| !line.starts_with(b"#")) {
                profile.assign(&line[..equals], &line[equals + 1..]);
            }
        }
        profile
    }

    /// `+=` puts the text in front of the value, and `=+` behind it.
    fn assign(&mut self, left: &[u8], right: &[u8]) {
        let name = left
            .strip_suffix(b"+")
            .or(left.strip_suffix(b"?"))
            .unwrap_or(left)
            .trim_ascii();
        let old = self.value(name);
        let new = self.expand(right.strip_prefix(b"+").unwrap_or(right).trim_ascii());
        let mut value = match (left.last(), right.first()) {
            (Some(b'+'), _) => [new, old].concat(),
            (Some(b'?'), _) if !old.is_empty() => old,
            (_, Some(b'+')) => [old, new].concat(),
            _ => new,
        };
        value.truncate(LONGEST_VALUE);
        self.values.insert(name.into(), value);
    }

    fn expand(&self, mut text: &[u8]) -> Vec<u8> {
        let mut expanded = Vec::new();
        while let Some(start) = memchr::memmem::find(text, b"$(")
            && let Some(length) = memchr::memchr(b')', &text[start..])
            && expanded.len() < LONGEST_VALUE
        {
            expanded.extend_from_slice(&text[..start]);
            expanded.extend(self.value(&text[start + 2..start + length]));
            text = &text[start + length + 1..];
        }
        [&expanded, text].concat()
    }

    fn value(&self, name: &[u8]) -> Vec<u8> {
        let inherited = || std::env::var_os(OsStr::from_bytes(name)).map(OsString::into_vec);
        self.values
            .get(name)
            .cloned()
            .or_else(inherited)
            .unwrap_or_default()
    }

    /// A variable as nvcc's child processes see it, unless it is empty.
    pub fn get(&self, name: &str) -> Option<OsString> {
        Some(OsString::from_vec(self.value(name.as_bytes()))).filter(|value| !value.is_empty())
    }
}
