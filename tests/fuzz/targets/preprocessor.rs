//! Any bytes as CUDA's header, through the preprocessor and all that reads its output.
#![no_main]

use std::path::Path;
use std::sync::Arc;

use cuda_hdrfix_fuzz::{Analyst, Arch, Files, LibcPlace, Result, header};

struct Fixed;

impl Files for Fixed {
    fn exists(&self, _: &Path) -> bool {
        true
    }

    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        let text = if path.ends_with("math.h") {
            "extern \"C\" { double cospi(double) noexcept; float rsqrtf(float) throw(); }"
        } else {
            "#define __func__(signature) inline signature\n#define __GLIBC_MINOR__ 43"
        };
        Ok(Vec::from(text).into())
    }
}

thread_local! {
    static ANALYST: Analyst = Analyst::default();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let place = LibcPlace {
        math_header: "/libc/math.h".into(),
        include_path: vec!["/libc".into()],
        arch: Arch::NATIVE,
    };
    let headers = [header(0, bytes)];
    let compare =
        |analyst: &Analyst| analyst.compare(&Fixed, Path::new("/crt"), &headers, &place, &|| ());
    if let Ok((_, comparison)) = ANALYST.with(compare) {
        for offset in comparison.offsets_in(&headers[0].path) {
            assert_eq!(bytes[offset - 1], b')');
        }
    }
});
