//! `--with ID`, and the file of such choices that the package hooks read.

use std::path::Path;

use crate::cli::With;
use crate::fixes::{self, FIXES, Fix};
use crate::host::Root;
use crate::limits;
use crate::model::{Error, Result};

/// In the order of `FIXES`, each once.
pub fn chosen(root: &Root, with: &With, config: Option<&Path>) -> Result<Vec<&'static Fix>> {
    let mut ids = with.ids.clone();
    let Some(path) = config.filter(|path| path.symlink_metadata().is_ok()) else {
        return Ok(listed(&ids));
    };
    let help = format!(
        "write one line `with ID` for each fix; the ids are {}",
        FIXES.map(|fix| fix.id).join(", ")
    );
    let bytes = root
        .read_start(path, limits::PATCH_BYTES)
        .map_err(|error| Error::new(error, &help))?;
    for (index, line) in String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .lines()
        .enumerate()
    {
        let words: Vec<&str> = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .collect();
        match words[..] {
            [] => {}
            ["with", id] if fixes::named(id).is_some() => ids.push(id.to_owned()),
            _ => {
                return Err(Error::at_line(
                    path,
                    index + 1,
                    format!("`{}` names no fix", words.join(" ")),
                    help,
                ));
            }
        }
    }
    Ok(listed(&ids))
}

fn listed(ids: &[String]) -> Vec<&'static Fix> {
    FIXES
        .into_iter()
        .filter(|fix| fix.id != fixes::NOEXCEPT.id && ids.iter().any(|id| id == fix.id))
        .collect()
}
