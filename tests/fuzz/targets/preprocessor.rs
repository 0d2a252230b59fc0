//! Any bytes as CUDA's header, through the preprocessor and all that reads its output.
#![no_main]

use std::path::Path;
use std::sync::{Arc, LazyLock};

use cuda_hdrfix_fuzz::analysis::{Arch, Cuda, Files, Libc, LibcPlace, analyse};
use cuda_hdrfix_fuzz::error::Result;
use cuda_hdrfix_fuzz::header;

struct Fixed;

impl Files for Fixed {
    fn exists(&self, _: &Path) -> bool {
        true
    }

    fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        let text = if path.ends_with("math.h") {
            "extern \"C\" { double cospi(double) noexcept; float rsqrtf(float) throw(); }"
        } else {
            "#define __func__(signature) inline signature\n#define __GLIBC_MINOR__ 43"
        };
        Ok(text.as_bytes().into())
    }
}

static LIBC: LazyLock<(LibcPlace, Libc)> = LazyLock::new(|| {
    let place = LibcPlace {
        math_header: "/libc/math.h".into(),
        include_path: vec!["/libc".into()],
        arch: Arch::NATIVE,
    };
    let libc = Libc::evaluate(&place, &Fixed).unwrap();
    (place, libc)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (place, libc) = &*LIBC;
    let headers = [header(0, bytes)];
    let evaluated = Cuda::evaluate(Path::new("/crt"), &headers, place, &Fixed);
    if let Ok(comparison) = evaluated.and_then(|cuda| analyse(cuda, libc)) {
        for offset in comparison.offsets_in(&headers[0].path) {
            assert_eq!(bytes[offset - 1], b')');
        }
    }
});
