//! Any bytes as a patch file. The fuzzer can forge checksums, but whatever is accepted must revert.
#![no_main]

use std::path::Path;

use cuda_hdrfix_fuzz::{History, NAMES, PatchFile, header};

const PATCHED: [&[u8]; 2] = [
    include_bytes!("../../../testdata/format-1/crt/math_functions.h"),
    include_bytes!("../../../testdata/format-1/crt/math_functions.hpp"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = PatchFile::parse(Path::new("fix.patch"), bytes, NAMES.into()) else {
        return;
    };
    let patched = [0, 1].map(|index| header(index, PATCHED[index]));
    let original = patched
        .each_ref()
        .map(|header| header.layers().unwrap().base);
    for result in [file.apply(&original), file.revert(&patched)]
        .into_iter()
        .flatten()
    {
        for (index, header) in result.iter().enumerate() {
            let layers = header.layers().unwrap();
            assert_eq!(layers.base.bytes, original[index].bytes);
            assert!(matches!(
                layers.history,
                History::NeverPatched | History::Patched
            ));
            assert!(
                layers
                    .offsets
                    .iter()
                    .all(|offset| layers.base.bytes[offset - 1] == b')')
            );
        }
    }
});
