//! `link-names`: a wheel cannot hold links, so pip's toolkits lack `lib64`, where nvcc looks for
//! its libraries, and `libcudart.so`, which `-lcudart` looks for.

use super::{Edit, Fix, Remedy};
use crate::model::{Setting, Survey};

pub const FIX: Fix = Fix {
    id: "link-names",
    files: &[],
    detect: |survey| {
        let reason = "it looks for its libraries in lib64, and this toolkit has only lib";
        survey.layout.cannot_link.then(|| reason.to_owned())
    },
    remedy,
    // Its log line is one of those of `missing-cuda-runtime`, which cannot tell it from a missing -L.
    rules: &[],
};

fn remedy(survey: &Survey) -> Option<Remedy> {
    let links = Some(&survey.layout.link_names).filter(|links| !links.is_empty())?;
    let names = crate::diagnose::listed(links.keys().map(|name| name.to_string_lossy()));
    let added = links
        .iter()
        .map(|(name, link)| Edit::Add(name.clone(), link.clone()));
    let folders =
        ["lib", "lib64"].map(|folder| Edit::Setting(Setting::LibraryFolder(folder.into())));
    Some(Remedy {
        change: format!("adds the links {names}"),
        edits: added.chain(folders).collect(),
    })
}
