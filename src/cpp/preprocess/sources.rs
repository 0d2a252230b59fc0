//! The files read so far, each lexed once however often it is included.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Headers;
use super::lex::{Lexed, lex};
use super::token::{Fault, FileId, Origin, Symbols};
use crate::limits;
use crate::model::{Error, REINSTALL, Result, Site};

#[derive(Default)]
pub struct Sources {
    pub symbols: Symbols,
    files: Vec<Source>,
    bytes: usize,
    tokens: usize,
}

struct Source {
    path: PathBuf,
    bytes: Arc<Vec<u8>>,
    lexed: Arc<Lexed>,
    line_ends: OnceLock<Vec<u32>>,
}

impl Sources {
    pub fn add(&mut self, path: &Path, bytes: Arc<Vec<u8>>) -> Result<FileId> {
        self.bytes += bytes.len();
        if self.files.len() == limits::FILES || self.bytes > limits::TOTAL_BYTES {
            let (files, mebibytes) = (limits::FILES, limits::TOTAL_BYTES >> 20);
            return Err(Error::in_file(
                path,
                format!("the headers come to more than {files} files or {mebibytes} MiB"),
                REINSTALL,
            ));
        }
        let file = FileId(self.files.len() as u16);
        let lexed = lex(
            &bytes,
            file,
            &mut self.symbols,
            limits::TOKENS - self.tokens,
        );
        self.files.push(Source {
            path: path.to_owned(),
            bytes,
            lexed: Arc::default(),
            line_ends: OnceLock::new(),
        });
        let lexed = lexed.map_err(|fault| self.explain(fault))?;
        self.tokens += lexed.tokens.len();
        self.files[usize::from(file.0)].lexed = Arc::new(lexed);
        Ok(file)
    }

    /// The file at `path`, which is read unless it has been added already.
    pub fn load(&mut self, path: &Path, headers: &dyn Headers) -> Result<FileId> {
        match self
            .files
            .iter()
            .position(|source| source.path.as_os_str() == path.as_os_str())
        {
            Some(index) => Ok(FileId(index as u16)),
            None => self.add(path, headers.read(path)?),
        }
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.source(file).path
    }

    pub fn line(&self, origin: Origin) -> usize {
        let source = self.source(origin.file);
        let line_ends = source.line_ends.get_or_init(|| {
            memchr::memchr_iter(b'\n', &source.bytes)
                .map(|end| end as u32)
                .collect()
        });
        line_ends.partition_point(|end| *end < origin.offset) + 1
    }

    pub fn site(&self, origin: Origin) -> Site {
        Site {
            file: self.path(origin.file).to_owned(),
            line: self.line(origin),
        }
    }

    pub fn explain(&self, fault: Fault) -> Error {
        Error::at_line(
            self.path(fault.origin.file),
            self.line(fault.origin),
            fault.cause,
            REINSTALL,
        )
    }

    pub(super) fn lexed(&self, file: FileId) -> Arc<Lexed> {
        Arc::clone(&self.source(file).lexed)
    }

    fn source(&self, file: FileId) -> &Source {
        &self.files[usize::from(file.0)]
    }
}
