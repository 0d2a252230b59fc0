//! The overlay that `exec` or `env` has put into this environment, if any.

use std::path::PathBuf;

use super::{nvcc_flags, variable};
use crate::model::Toolkit;

/// The file in which an overlay says what it was made for.
pub const IDENTITY: &str = ".cuda-hdrfix-made-for";

pub struct Overlay {
    pub folder: PathBuf,
    /// False if it was made for another toolkit, or for this one before an upgrade.
    pub is_own: bool,
}

/// nvcc's size stands for its release, which only running it would tell.
pub fn identity(toolkit: &Toolkit) -> Vec<u8> {
    let size = toolkit
        .nvcc()
        .metadata()
        .map_or(0, |metadata| metadata.len());
    [
        format!("{size} ").as_bytes(),
        toolkit.crt.as_os_str().as_encoded_bytes(),
    ]
    .concat()
}

pub fn in_force(toolkit: &Toolkit) -> Option<Overlay> {
    let folder = nvcc_flags::overlay_in(&variable(nvcc_flags::VARIABLE)?)
        .filter(|folder| folder.is_dir())?;
    let is_own = std::fs::read(folder.join(IDENTITY)).is_ok_and(|found| found == identity(toolkit));
    Some(Overlay { folder, is_own })
}
