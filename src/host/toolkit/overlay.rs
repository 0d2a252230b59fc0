//! The stand-ins for a toolkit: the overlay that `exec` or `env` has put in force, and a twin.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::host::nvcc_flags::{self, OVERLAY_PREFIX};
use crate::host::variable;
use crate::model::{Made, Toolkit};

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
}

fn size_of(nvcc: &Path) -> String {
    nvcc.metadata()
        .map_or(0, |metadata| metadata.len())
        .to_string()
}

impl Origin {
    pub fn of(toolkit: &Toolkit, made: &[Made], names: Vec<PathBuf>) -> Self {
        Self {
            include_dir: toolkit.include_dir.clone(),
            nvcc_size: size_of(&toolkit.nvcc()),
            fixes: made.iter().map(|made| made.fix.into()).collect(),
            names,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let fixes = self.fixes.join(" ");
        let fields = [
            b"format 2",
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
            .strip_prefix(b"format 2\0")?
            .strip_suffix(b"\0")?
            .split(|byte| *byte == 0)
            .map(OsStr::from_bytes);
        Some(Self {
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

    /// Its toolkit has not been upgraded since.
    pub fn is_current(&self) -> bool {
        let toolkit = Toolkit {
            include_dir: self.include_dir.clone(),
            ..Toolkit::default()
        };
        size_of(&toolkit.nvcc()) == self.nvcc_size
    }
}

/// The folder that the overlay in force puts on the include path.
pub fn in_force() -> Option<PathBuf> {
    nvcc_flags::overlay_in(&variable(nvcc_flags::VARIABLE)?).filter(|folder| folder.is_dir())
}

/// `NVCC_CCBIN` as the user set it. Even an empty one counts for nvcc.
pub fn users_ccbin() -> Option<OsString> {
    std::env::var_os(nvcc_flags::CCBIN_VARIABLE)
        .filter(|name| !name.to_string_lossy().contains(OVERLAY_PREFIX))
}
