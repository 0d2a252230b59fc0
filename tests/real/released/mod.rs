//! The files of `packaging/release`. Only `tests/real/run --release-check` runs these.

mod aarch64;
mod files;
mod images;
mod installing;
mod packages;
