//! What the shell around a build has set up.

use std::path::{Path, PathBuf};

use super::Question;

pub fn nvcc_is_stranded(question: &Question) -> Option<bool> {
    question.machine.stranded_nvcc.as_ref().map(|_| true)
}

/// For a log, only if its traceback shows this machine's PyTorch at work.
pub fn pytorch_lacks_cuda(question: &Question) -> Option<bool> {
    let folder = question.machine.pytorch_without_cuda.as_ref()?.to_str()?;
    (question.machine.has_built || question.message.lead.contains(folder)).then_some(true)
}

/// Every compiler reads these variables, so a log shows only the headers, as if their gcc had run.
pub fn has_foreign_cxx_headers(question: &mut Question) -> Option<bool> {
    let place = Path::new(question.message.text.split(['(', ':']).next()?);
    let (major, own) = (gcc_of(place)?, question.machine.gcc?);
    let is_its = |folder: &&PathBuf| major != own && gcc_of(folder) == Some(major);
    let mut variables = question.machine.include_variables.iter();
    let (variable, folders) = variables.find(|(_, folders)| {
        folders
            .iter()
            .filter(is_its)
            .any(|it| place.starts_with(it))
    })?;
    let rest = std::env::join_paths(folders.iter().filter(|folder| !is_its(folder))).ok()?;
    question.set("variable", variable);
    question.set("rest", rest.display());
    question.set("major", major);
    question.set("own", own);
    Some(true)
}

/// For a folder of libstdc++, such as `c++/14.1.1`, `g++-v14` or `14/include/c++`.
fn gcc_of(folder: &Path) -> Option<u32> {
    let text = folder
        .to_str()
        .filter(|text| text.contains("/c++") || text.contains("/g++-v"))?;
    let major = |name: &str| {
        name.trim_start_matches("g++-v")
            .split('.')
            .next()?
            .parse()
            .ok()
    };
    text.rsplit('/')
        .filter_map(major)
        .find(|major| (4..100).contains(major))
}
