//! `link-names`: a wheel cannot hold links, so pip's toolkits lack `lib64`, where nvcc looks for
//! its libraries, `libcudart.so`, which `-lcudart` looks for, and `nvvm/lib64`, which `-dlto` needs.

use super::{Edit, Fix, Occasion, PLAIN, Remedy};
use crate::model::{Route, Setting, Survey};

pub const FIX: Fix = Fix {
    id: "link-names",
    occasion: Occasion::Useful(|_| true),
    detect: |survey| {
        let reason = "it looks for its libraries in lib64, and this toolkit has only lib";
        (survey.layout.cannot_link && !survey.present.contains(FIX.id)).then(|| reason.to_owned())
    },
    remedy,
    finding: Some("missing-cuda-runtime"),
    ..PLAIN
};

fn remedy(survey: &Survey, _: &Route) -> Option<Remedy> {
    let links = Some(&survey.layout.link_names).filter(|links| !links.is_empty())?;
    let names = crate::text::listed(links.keys().map(|name| name.to_string_lossy()));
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
