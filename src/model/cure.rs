//! What a finding asks for, whatever the machine. The rule files name these, and `advice/` fits them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Release, Unreached};

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Cure {
    /// Make nvcc build.
    Fix,
    /// The same where it is the host compiler that is too new.
    Compiler,
    /// Only patch the headers.
    Apply,
    /// Make the fix that has this id.
    With(String),
    /// Bridge nvcc to the compiler that it has.
    Bridge,
    /// Give every file of the build one compiler.
    WholeBuild,
    /// The same with a gcc before this one.
    OlderGcc(String),
    /// Install the C++ compiler that goes with this program.
    Cxx(String),
    /// Install a gcc that the toolkit takes.
    SupportedGcc,
    /// Use a toolkit of these releases.
    Toolkit {
        from: Option<Release>,
        before: Option<Release>,
    },
    /// Use the toolkit in this folder.
    Use(PathBuf),
    /// Use a toolkit that a PyTorch for this release of CUDA takes.
    Pytorch(Release),
    /// Make the toolkit's parts one release.
    EvenParts,
    /// Let the compiler find this header.
    Header(String),
    /// Let the linker find the library that `-l` names so.
    Library(String),
    /// Let the loader find this file.
    Load(String),
    /// Put this library on the link line.
    Link(String),
    /// Install the component that has this word in its title.
    Component(String),
    /// Install the headers of the Python in use.
    PythonHeaders,
    /// Let nvlink find libnvvm.
    Nvvm,
    /// Build for this machine's GPU alone.
    OwnGpu,
    /// Have CMake look for its compilers again.
    ForgetCmake,
    Doctor,
    Say(String),
    /// What `check` advises for the toolkit.
    #[serde(skip)]
    Next,
    /// Make a kind of build work that the trials did not reach.
    #[serde(skip)]
    Reach(Box<Unreached>),
    /// Options for every run of nvcc.
    #[serde(untagged)]
    Flags {
        say: String,
        flags: String,
    },
    /// A variable with an empty value is unset.
    #[serde(untagged)]
    Set {
        say: String,
        set: BTreeMap<String, String>,
    },
    /// A command that is the same everywhere, or words for the build's files.
    #[serde(untagged)]
    Run {
        say: String,
        run: String,
    },
}
