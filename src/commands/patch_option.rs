//! `--patch FILE`, for `apply` and `revert`.

use std::io::Read;
use std::path::Path;

use super::context::Context;
use crate::edit::PatchFile;
use crate::limits;
use crate::model::{Error, Header, Result, Toolkit};
use crate::text::quote;

#[derive(Default)]
pub struct PatchOption {
    pub file: Option<PatchFile>,
    typed: String,
}

impl PatchOption {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else {
            return Ok(Self::default());
        };
        let help = "give `--patch` a file made by `cuda-hdrfix generate`";
        let mut bytes = Vec::new();
        let read = crate::host::open_input(path).and_then(|file| {
            file.take(limits::PATCH_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
        });
        if read.map_err(|error| Error::new(error, help))? > limits::PATCH_BYTES {
            return Err(Error::in_file(
                path,
                format!(
                    "larger than {} MiB, which no real patch is",
                    limits::PATCH_BYTES >> 20
                ),
                help,
            ));
        }
        Ok(Self {
            file: Some(PatchFile::parse(path, &bytes)?),
            typed: format!(" --patch {}", quote(path)),
        })
    }

    /// Of the toolkits that a search finds, a patch is meant for those that it fits, if any.
    pub fn toolkits(
        &self,
        context: &Context,
        operation: fn(&PatchFile, &[Header]) -> Result<Vec<Header>>,
    ) -> Result<Vec<Toolkit>> {
        let all = context.toolkits()?;
        let Some(file) = self.file.as_ref().filter(|_| !context.toolkits_are_named()) else {
            return Ok(all);
        };
        let fits = |toolkit: &&Toolkit| {
            toolkit
                .read_headers(&context.root)
                .and_then(|headers| operation(file, &headers))
                .is_ok()
        };
        let fitting: Vec<Toolkit> = all.iter().filter(fits).cloned().collect();
        Ok(if fitting.is_empty() { all } else { fitting })
    }

    /// `verb` with this option, as it would be typed again.
    pub fn after(&self, verb: &str) -> String {
        format!("{verb}{}", self.typed)
    }
}
