//! The tool's pure modules, compiled a second time because its crate exports nothing.

#[path = "../../../src/analysis/mod.rs"]
pub mod analysis;
#[path = "../../../src/declarations/mod.rs"]
pub mod declarations;
#[path = "../../../src/error.rs"]
pub mod error;
#[path = "../../../src/limits.rs"]
pub mod limits;
#[path = "../../../src/mismatch.rs"]
pub mod mismatch;
#[path = "../../../src/patch/mod.rs"]
pub mod patch;
#[path = "../../../src/preprocess/mod.rs"]
pub mod preprocess;

use patch::{HEADER_NAMES, Header};

/// The `.h` for index 0, and the `.hpp` for 1.
pub fn header(index: usize, bytes: &[u8]) -> Header {
    let name = HEADER_NAMES[index];
    Header {
        name,
        path: format!("/crt/{name}").into(),
        bytes: bytes.into(),
    }
}
