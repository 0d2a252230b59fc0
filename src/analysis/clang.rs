//! Evaluates CUDA's math definitions as clang does when it compiles CUDA itself: without their declarations.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::cuda::CudaHeaders;
use super::{Files, predefined};
use crate::cpp::declarations::Unit;
use crate::cpp::preprocess::{Preprocessor, Sources};
use crate::model::{Arch, Header, LibcPlace, Result, Site};

/// clang includes the definitions once for their device functions, and once for their overloads.
const PASSES: [&str; 2] = ["__CUDABE__", "__CUDACC__ 1"];

/// The macros that stand after a parameter list in `definitions`, but that only `declarations` defines.
/// Each has the place of its first use.
pub fn undefined_specifiers(
    files: &dyn Files,
    crt: &Path,
    [declarations, definitions]: [&Header; 2],
) -> Result<BTreeMap<String, Site>> {
    // clang empties the one macro of the C library that they use.
    let place = LibcPlace {
        math_header: Default::default(),
        include_path: Vec::new(),
        arch: Arch::NATIVE,
    };
    let (includes, mut sources) = (CudaHeaders::new(crt, &place, files), Sources::default());
    let file = sources.add(&definitions.path, Arc::clone(&definitions.bytes))?;
    let mut undefined = BTreeMap::new();
    for pass in PASSES {
        let macros = [pass, "__clang__ 1", "__CUDA__ 1", "__THROW"];
        let prelude = predefined::add(&mut sources, place.arch, &macros, "")?;
        let mut preprocessor = Preprocessor::new(&mut sources, &includes, None);
        preprocessor.run(prelude)?;
        preprocessor.run(file)?;
        let unit = Unit::new(preprocessor.finish().tokens, &sources)?;
        for word in unit.unknown_endings(&sources.symbols) {
            let name = String::from_utf8_lossy(sources.symbols.spelling(word.symbol));
            undefined
                .entry(name.into())
                .or_insert_with(|| sources.site(word.origin()));
        }
    }
    undefined.retain(|name: &String, _| defines(declarations, name));
    Ok(undefined)
}

fn defines(header: &Header, name: &str) -> bool {
    header.bytes.split(|byte| *byte == b'\n').any(|line| {
        let directive = line
            .trim_ascii_start()
            .strip_prefix(b"#")
            .unwrap_or_default();
        let words = directive
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty());
        words.take(2).eq([b"define", name.as_bytes()])
    })
}
