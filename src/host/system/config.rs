//! The hooks' file, which lists further fixes and further places.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::analysis::Files;
use crate::host::Root;
use crate::limits;
use crate::model::{Error, Result};

pub const HOOKS_FILE: &str = "/etc/cuda-hdrfix/hooks.conf";
pub const SYNTAX: &str = "write one line `with ID` for each fix, and `cuda /PATH` or `scan /FOLDER` for each further place";

#[derive(Default)]
pub struct Config {
    /// Each with its line.
    pub fixes: Vec<(usize, String)>,
    pub toolkits: Vec<PathBuf>,
    pub scanned: Vec<PathBuf>,
    /// The first line that is none of those.
    pub mistake: Option<Error>,
}

impl Config {
    /// A file that does not exist lists nothing.
    pub fn read(root: &Root, path: &Path) -> Result<Self> {
        let mut config = Self::default();
        if path.symlink_metadata().is_err() {
            return Ok(config);
        }
        let bytes = root
            .read_start(path, limits::PATCH_BYTES)
            .map_err(|error| Error::new(error, SYNTAX))?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let lines = text
            .split(|byte| *byte == b'\n')
            .flat_map(|line| line.trim_ascii_end().split(|byte| *byte == b'\r'));
        for (line, number) in lines.map(<[u8]>::trim_ascii).zip(1..) {
            let (word, rest) = line.split_at(
                line.iter()
                    .position(u8::is_ascii_whitespace)
                    .unwrap_or(line.len()),
            );
            let place = Path::new(OsStr::from_bytes(rest.trim_ascii()));
            match word {
                [] | [b'#', ..] => {}
                b"with" => {
                    let id = String::from_utf8_lossy(rest);
                    config.fixes.push((
                        number,
                        id.split('#').next().unwrap_or_default().trim().to_owned(),
                    ));
                }
                b"cuda" if place.is_absolute() => config.toolkits.extend(places(root, place)),
                b"scan" if place.is_absolute() => config.scanned.extend(places(root, place)),
                _ => {
                    let cause = format!(
                        "`{}` names no fix and no place",
                        String::from_utf8_lossy(line)
                    );
                    config
                        .mistake
                        .get_or_insert(Error::at_line(path, number, cause, SYNTAX));
                }
            }
        }
        Ok(config)
    }
}

/// A path may hold spaces and `#`, so a comment starts at the last `#` before which a place exists.
fn places(root: &Root, line: &Path) -> Vec<PathBuf> {
    let line = line.as_os_str().as_bytes();
    let ends = [line.len()].into_iter();
    ends.chain(memchr::memrchr_iter(b'#', line))
        .filter(|end| *end == line.len() || line[end - 1].is_ascii_whitespace())
        .map(|end| expanded(root, OsStr::from_bytes(line[..end].trim_ascii()).as_ref()))
        .find(|places| places.iter().any(|place| root.exists(place)))
        .unwrap_or_default()
}

/// A name in the path may end in `*`.
fn expanded(root: &Root, place: &Path) -> Vec<PathBuf> {
    match place.to_str() {
        Some(pattern) => root.matching(&root.join(""), pattern.trim_matches('/')),
        None => vec![root.join(place)],
    }
}
