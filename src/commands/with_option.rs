//! `--with ID`, and the same choices in the file that the package hooks read.

use std::path::Path;

use crate::cli::With;
use crate::fixes::{self, FIXES, Fix};
use crate::host::Root;
use crate::host::config::{Config, SYNTAX};
use crate::model::{Error, Result};

/// In the order of `FIXES`, each once.
pub fn chosen(root: &Root, with: &With, config: Option<&Path>) -> Result<Vec<&'static Fix>> {
    let mut ids = with.ids.clone();
    if let Some(path) = config {
        let config = Config::read(root, path)?;
        config.mistake.map_or(Ok(()), Err)?;
        if let Some((line, id)) = config
            .fixes
            .iter()
            .find(|(_, id)| fixes::named(id).is_none())
        {
            let help = format!(
                "{SYNTAX}; the ids are {}",
                FIXES.map(|fix| fix.id).join(", ")
            );
            return Err(Error::at_line(
                path,
                *line,
                format!("`with {id}` names no fix"),
                help,
            ));
        }
        ids.extend(config.fixes.into_iter().map(|(_, id)| id));
    }
    let is_chosen = |fix: &&Fix| !fix.is_basic() && ids.iter().any(|id| id == fix.id);
    Ok(FIXES.into_iter().filter(is_chosen).collect())
}
