//! Evaluates CUDA's math headers as nvcc does: once as CUDA, and once for the host stub.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::libc::LibcHeaders;
use super::{Files, predefined};
use crate::cpp::declarations::Unit;
use crate::cpp::preprocess::{
    Fault, FileId, Headers, Include, Located, Origin, Preprocessor, Sources, Watch,
};
use crate::limits;
use crate::model::{Error, Header, LibcPlace, REINSTALL, Result};

/// `__THROW` comes from <features.h>, which nvcc has included by now. musl has none.
const CUDA_PRELUDE: &str = "#include <features.h>\n#ifndef __THROW\n#define __THROW\n#endif\n";

pub struct Cuda<'a> {
    pub(super) sources: Sources,
    pub(super) passes: Vec<Unit>,
    includes: CudaHeaders<'a>,
    files: Vec<FileId>,
    unvisited: Vec<Variant>,
    glibc_conditions: FxHashSet<(FileId, Origin)>,
}

/// One evaluation: a pass, with some conditions on the glibc version coming out the other way.
struct Variant {
    prelude: FileId,
    inverted: Vec<Origin>,
}

impl<'a> Cuda<'a> {
    /// `headers` lie in the folder `crt`.
    pub fn evaluate(
        crt: &'a Path,
        headers: &[Header],
        libc: &'a LibcPlace,
        files: &'a dyn Files,
    ) -> Result<Self> {
        let mut sources = Sources::default();
        let preludes = [
            predefined::add(
                &mut sources,
                libc.arch,
                &["__CUDACC__ 1", "__NVCC__ 1"],
                CUDA_PRELUDE,
            )?,
            predefined::add(
                &mut sources,
                libc.arch,
                &["__CUDA_INTERNAL_COMPILATION__ 1"],
                "",
            )?,
        ];
        let ids = headers
            .iter()
            .map(|header| sources.add(&header.path, Arc::clone(&header.bytes)))
            .collect::<Result<_>>()?;
        let mut cuda = Self {
            sources,
            passes: Vec::new(),
            includes: CudaHeaders::new(crt, libc, files),
            files: ids,
            unvisited: Vec::new(),
            glibc_conditions: FxHashSet::default(),
        };
        for prelude in preludes {
            let unit = cuda.run(&Variant {
                prelude,
                inverted: Vec::new(),
            })?;
            cuda.passes.push(unit);
        }
        for file in &cuda.files {
            let declares = |unit: &Unit| {
                unit.mentions
                    .iter()
                    .any(|mention| unit.tokens[mention.position].origin().file == *file)
            };
            if !cuda.passes.iter().any(declares) {
                return Err(Error::in_file(
                    cuda.sources.path(*file),
                    "declares no function; the file is empty, cut short or not CUDA's",
                    REINSTALL,
                ));
            }
        }
        Ok(cuda)
    }

    /// The headers as another glibc would see them, until each arm of each condition on glibc
    /// has been seen.
    pub(super) fn next_glibc_variant(&mut self) -> Result<Option<Unit>> {
        self.unvisited
            .pop()
            .map(|variant| self.run(&variant))
            .transpose()
    }

    fn run(&mut self, variant: &Variant) -> Result<Unit> {
        let watch = Watch {
            prefix: b"__GLIBC_",
            inverted: &variant.inverted,
        };
        let mut preprocessor = Preprocessor::new(&mut self.sources, &self.includes, Some(watch));
        for file in [variant.prelude].iter().chain(&self.files) {
            preprocessor.run(*file)?;
        }
        let output = preprocessor.finish();
        for origin in output.conditions {
            if !self.files.contains(&origin.file)
                || !self.glibc_conditions.insert((variant.prelude, origin))
            {
                continue;
            }
            if self.glibc_conditions.len() > limits::GLIBC_CONDITIONS {
                let cause = format!(
                    "more than {} conditions depend on the glibc version",
                    limits::GLIBC_CONDITIONS
                );
                return Err(self.sources.explain(Fault { origin, cause }));
            }
            self.unvisited.push(Variant {
                prelude: variant.prelude,
                inverted: [&variant.inverted[..], &[origin]].concat(),
            });
        }
        Unit::new(output.tokens, &self.sources)
    }
}

/// Follows includes within `crt`, which is all that some wheels hold, and into the C library for
/// its feature macros alone.
pub(super) struct CudaHeaders<'a> {
    crt: &'a Path,
    libc: LibcHeaders<'a>,
}

impl<'a> CudaHeaders<'a> {
    pub fn new(crt: &'a Path, place: &'a LibcPlace, files: &'a dyn Files) -> Self {
        let libc = LibcHeaders { place, files };
        Self { crt, libc }
    }
}

impl Headers for CudaHeaders<'_> {
    fn locate(&self, include: &Include) -> Located {
        let is_feature_header = ["features.h", "sys/cdefs.h"]
            .iter()
            .any(|name| include.name == Path::new(name));
        if is_feature_header || !include.from.starts_with(self.crt) {
            return self.libc.locate(include);
        }
        let (path, is_needed) = match include.name.strip_prefix("crt") {
            Ok(name) => (self.crt.join(name), true),
            // A quoted name may lie outside `crt`, but not that of the header's own `.hpp`.
            Err(_) if include.quoted => (
                self.crt.join(include.name),
                include.name.file_stem() == include.from.file_stem(),
            ),
            Err(_) => return Located::Skipped,
        };
        match self.libc.files.exists(&path) {
            true => Located::At(path),
            false if is_needed => Located::Missing,
            false => Located::Skipped,
        }
    }

    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        self.libc.read(path)
    }
}
