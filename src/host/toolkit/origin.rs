//! What a stand-in for a toolkit, which is a twin or an overlay, says it was made from.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::host::Root;
use crate::host::nvcc_flags::OVERLAY_PREFIX;
use crate::model::Toolkit;

/// The file in which a stand-in says what it was made from. NUL bytes end its fields.
pub const ORIGIN: &str = ".cuda-hdrfix-made-from";

#[derive(Default)]
pub struct Origin {
    pub include_dir: PathBuf,
    /// It stands for nvcc's release, which only running it would tell.
    nvcc_size: String,
    pub fixes: Vec<String>,
    /// All that a twin holds.
    pub names: Vec<PathBuf>,
    is_of_format_2: bool,
}

/// Within the twin of an nvcc that goes to fixed places.
pub fn inner_overlay() -> PathBuf {
    format!("{OVERLAY_PREFIX}twin").into()
}

fn size_of(nvcc: &Path) -> String {
    nvcc.metadata()
        .map_or(0, |metadata| metadata.len())
        .to_string()
}

impl Origin {
    pub fn of(toolkit: &Toolkit, fixes: Vec<String>, names: Vec<PathBuf>) -> Self {
        Self {
            include_dir: toolkit.include_dir.clone(),
            nvcc_size: size_of(&toolkit.nvcc()),
            fixes,
            names,
            is_of_format_2: false,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let fixes = self.fixes.join(" ");
        let fields = [
            b"format 3",
            self.include_dir.as_os_str().as_bytes(),
            self.nvcc_size.as_bytes(),
            fixes.as_bytes(),
        ];
        let names = self.names.iter().map(|name| name.as_os_str().as_bytes());
        fields
            .into_iter()
            .chain(names)
            .flat_map(|field| [field, b"\0"].concat())
            .collect()
    }

    pub fn read(folder: &Path) -> Option<Self> {
        let bytes = std::fs::read(folder.join(ORIGIN)).ok()?;
        let mut fields = bytes
            .strip_suffix(b"\0")?
            .split(|byte| *byte == 0)
            .map(OsStr::from_bytes);
        let format = fields
            .next()
            .filter(|format| *format == "format 2" || *format == "format 3")?;
        Some(Self {
            is_of_format_2: format == "format 2",
            include_dir: fields.next()?.into(),
            nvcc_size: fields.next()?.to_str()?.into(),
            fixes: fields
                .next()?
                .to_str()?
                .split_whitespace()
                .map(Into::into)
                .collect(),
            names: fields.map(Into::into).collect(),
        })
    }

    fn toolkit(&self) -> Toolkit {
        Toolkit {
            include_dir: self.include_dir.clone(),
            ..Toolkit::default()
        }
    }

    /// Its toolkit has not been upgraded since.
    pub fn is_current(&self) -> bool {
        size_of(&self.toolkit().nvcc()) == self.nvcc_size
    }

    /// Why the twin in `folder` no longer stands for its toolkit, if it does not.
    pub fn staleness(&self, root: &Root, folder: &Path) -> Option<String> {
        let original = self.toolkit();
        let prefix = original.prefix();
        if !self.include_dir.exists() {
            return Some(format!(
                "the toolkit that this copy was made from, {}, is gone",
                prefix.display()
            ));
        }
        if !self.is_current() {
            return Some(
                "the toolkit that this copy was made from has been upgraded since".to_owned(),
            );
        }
        if folder.join(inner_overlay()).exists() {
            // Its fixes are not in a toolkit's places, where a survey would find them out of date.
            return self.is_of_format_2.then(|| {
                "this copy is out of date: an earlier release of cuda-hdrfix made it".to_owned()
            });
        }
        let folders = [
            original.relative(&self.include_dir),
            "lib".into(),
            "lib64".into(),
        ];
        let mut entries = folders
            .iter()
            .flat_map(|within| root.matching(&prefix.join(within), "*"));
        let lacking = entries.find(|path| {
            let name = original.relative(path);
            !name.to_string_lossy().contains("/.") && folder.join(name).symlink_metadata().is_err()
        })?;
        Some(format!(
            "this copy lacks {}, which was installed after it was made",
            lacking.display()
        ))
    }
}

/// `folder`, if it is a twin.
pub fn twin_at(folder: &Path) -> Option<PathBuf> {
    folder
        .join(ORIGIN)
        .exists()
        .then(|| folder.canonicalize().ok())?
}
