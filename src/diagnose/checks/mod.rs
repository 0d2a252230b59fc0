//! The logic that cases name. Each check says whether a case holds, and may give it more fields.

mod environment;
mod symbols;
pub mod toolkit;

use std::cmp::Ordering;

use super::log::Message;
use super::pattern::Fields;
use crate::host::{Root, probes};
use crate::model::{Component, Machine, Release, Scene};

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// The `header` or `library` is one of NVIDIA's. Gives `component`.
    OfComponent,
    /// Makes `names` readable.
    Demangled,
    /// The toolkit's release is before the case's.
    ToolkitBefore,
    /// It is the case's or a later one.
    ToolkitFrom,
    /// The toolkit has the `name`.
    ToolkitHas,
    /// It lacks the `name`, `header`, `option` or `architecture`, and a later one here has that.
    /// Gives `own`, and the other's `release` and folder, `other`.
    LaterToolkitHas,
    /// The same for an earlier one.
    EarlierToolkitHas,
    /// The build names a toolkit of another release than its nvcc. Gives the same fields.
    TwoToolkits,
    /// The toolkit's own parts are of different releases. Gives `parts`.
    UnevenParts,
    /// The CMake of the build's folder is before the case's release.
    CmakeBefore,
    /// The nvcc on PATH is a link that hides its toolkit from it.
    StrandedNvcc,
    /// The PyTorch in use is built without CUDA.
    PytorchWithoutCuda,
    /// A variable names the C++ headers in which the error lies, which are another gcc's. Gives
    /// `variable`, the `rest` of its folders, that gcc's `major` and the machine's `own`.
    ForeignCxxHeaders,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    No,
    Unknown,
    Yes,
}

pub struct Question<'a> {
    pub root: &'a Root,
    pub machine: &'a Machine,
    pub scene: &'a Scene,
    pub message: &'a Message,
    pub release: Option<Release>,
    pub fields: Fields,
}

impl Check {
    pub fn ask(self, question: &mut Question) -> Answer {
        if let Some(release) = question.release {
            question.set("release", release);
        }
        let holds = match self {
            Self::OfComponent => return of_component(question),
            Self::Demangled => symbols::demangle(question),
            Self::ToolkitBefore => toolkit::release_is_before(question),
            Self::ToolkitFrom => toolkit::release_is_before(question).map(|is_before| !is_before),
            Self::ToolkitHas => toolkit::has_it(question),
            Self::LaterToolkitHas => toolkit::another_has_it(question, Ordering::Greater),
            Self::EarlierToolkitHas => toolkit::another_has_it(question, Ordering::Less),
            Self::TwoToolkits => toolkit::meets_another(question),
            Self::UnevenParts => toolkit::has_uneven_parts(question),
            Self::CmakeBefore => cmake_is_before(question),
            Self::StrandedNvcc => environment::nvcc_is_stranded(question),
            Self::PytorchWithoutCuda => environment::pytorch_lacks_cuda(question),
            Self::ForeignCxxHeaders => environment::has_foreign_cxx_headers(question),
        };
        match holds {
            Some(true) => Answer::Yes,
            // This machine cannot refute what may have happened on another.
            Some(false) if question.scene.is_known => Answer::No,
            _ => Answer::Unknown,
        }
    }
}

impl Question<'_> {
    fn get(&self, field: &str) -> Option<&str> {
        self.fields.get(field).map(String::as_str)
    }

    fn set(&mut self, field: &str, value: impl ToString) {
        self.fields.insert(field.to_owned(), value.to_string());
    }
}

fn of_component(question: &mut Question) -> Answer {
    let of_header = question.get("header").and_then(Component::of_header);
    let of_library = question.get("library").and_then(Component::of_library);
    let Some(component) = of_header.or(of_library) else {
        return Answer::No;
    };
    question.set("component", component.title);
    Answer::Unknown
}

fn cmake_is_before(question: &Question) -> Option<bool> {
    let own = probes::cmake_release(question.root, question.machine.cmake_folder.as_ref()?)?;
    Some(own < question.release?)
}
