//! Any bytes as a patch file. One that is accepted must do exactly what the true one does.
#![no_main]

use std::path::Path;

use cuda_hdrfix_fuzz::header;
use cuda_hdrfix_fuzz::patch::PatchFile;

const PATCHED: [&[u8]; 2] = [
    include_bytes!("../../../testdata/format-1/crt/math_functions.h"),
    include_bytes!("../../../testdata/format-1/crt/math_functions.hpp"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = PatchFile::parse(Path::new("fix.patch"), bytes) else {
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
            assert!(header.bytes == patched[index].bytes || header.bytes == original[index].bytes);
        }
    }
});
