//! Any bytes as a header that may be stamped. Patching it must add nothing that revert leaves.
#![no_main]

use cuda_hdrfix_fuzz::{History, header};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = header(0, bytes);
    let Ok(before) = header.layers() else { return };
    // Specifiers only ever go after a parameter list, and the stamp has none.
    let Some(site) = memchr::memmem::rfind(bytes, b" x)") else {
        return;
    };
    if before.history == History::StampLost {
        return;
    }
    let after = header
        .with_specifiers(&[site + 3].into())
        .unwrap()
        .layers()
        .unwrap();
    assert_eq!(after.base.bytes, before.base.bytes);
    assert_eq!(
        after.history == History::Patched,
        before.history != History::EditedSince
    );
});
