//! A toolkit's release, from what its files say. A folder's name can be wrong.

use std::path::Path;

use crate::host::Root;
use crate::model::{Release, Toolkit};

/// Every version stands near the top of its file.
const SEARCHED_BYTES: usize = 32 << 10;

pub fn of_toolkit(root: &Root, toolkit: &Toolkit) -> Option<Release> {
    let in_header = |name: &str, definition: &str| {
        let text = start_of(root, &toolkit.include_dir.join(name))?;
        defined_number(&text, definition).map(Release::of_version_macro)
    };
    let in_manifest = || {
        let manifest: serde_json::Value =
            serde_json::from_str(&start_of(root, &toolkit.prefix().join("version.json"))?).ok()?;
        Release::parse(manifest["cuda"]["version"].as_str()?)
    };
    in_header("cuda_runtime_api.h", "CUDART_VERSION")
        .or_else(|| in_header("cuda.h", "CUDA_VERSION"))
        .or_else(|| {
            of_wheel(root, toolkit, "nvidia_cuda_nvcc_cu")
                .filter(|_| toolkit.prefix().ends_with("cuda_nvcc"))
        })
        .or_else(|| of_wheel(root, toolkit, "nvidia_cuda_crt-"))
        .or_else(in_manifest)
}

/// The release of the wheel whose name starts with `name`, if the toolkit came from wheels.
pub fn of_wheel(root: &Root, toolkit: &Toolkit, name: &str) -> Option<Release> {
    let metadata = start_of(
        root,
        root.matching(toolkit.site_packages()?, &format!("{name}*/METADATA"))
            .last()?,
    )?;
    Release::parse(
        metadata
            .lines()
            .find_map(|line| line.strip_prefix("Version: "))?,
    )
}

/// The number in the line `#define NAME number` of `text`.
pub fn defined_number(text: &str, name: &str) -> Option<u32> {
    text.lines().find_map(|line| {
        line.strip_prefix("#define")?
            .trim_start()
            .strip_prefix(name)?
            .trim()
            .parse()
            .ok()
    })
}

pub fn start_of(root: &Root, path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&root.read_start(path, SEARCHED_BYTES).ok()?).into_owned())
}
