//! Valid C++ that nvcc gets wrong.

use super::{Clues, EVERY_RULE, Rule, evidence};
use crate::diagnose::remedies::later_toolkit;
use crate::model::{Advice, Finding};

/// By their folders, libraries that plain compilers are sure to parse. The first that fits counts.
const LIBRARIES: [(&str, &str); 14] = [
    ("/pybind11/", "pybind11"),
    ("/absl/", "Abseil"),
    ("/google/protobuf/", "Protocol Buffers"),
    ("/Eigen/", "Eigen"),
    ("/fmt/", "fmt"),
    ("/nlohmann/", "nlohmann's JSON"),
    ("/boost/", "Boost"),
    ("/range/v3/", "range-v3"),
    ("/glm/", "GLM"),
    ("/ATen/", "PyTorch"),
    ("/c10/", "PyTorch"),
    ("/torch/csrc/", "PyTorch"),
    ("/tensorflow/include/", "TensorFlow"),
    ("/QtCore/", "Qt"),
];

/// nvcc has a parser of its own, which lags behind gcc's. It then writes the host's code anew for
/// gcc, and not always rightly.
pub const MISREAD_BY_NVCC: Rule = Rule {
    id: "misread-by-nvcc",
    title: "nvcc mishandles valid C++",
    yields_to: &[EVERY_RULE],
    judge: |clues| Vec::from_iter(judge(clues)),
    ..Rule::BLANK
};

fn judge(clues: &Clues) -> Option<Finding> {
    let error = clues.first_compile_error().filter(|_| clues.shows_nvcc())?;
    let toolkit = later_toolkit(clues);
    let (cause, fixes) = if error.path.ends_with(".cudafe1.stub.c") {
        let cause = "the error is in the code that nvcc itself writes to launch the kernels. A name there is ambiguous or private, or a macro has changed it.";
        let advice = Advice::say(
            "take the kernel, and the types of its arguments, out of anonymous namespaces and private parts, and drop `using namespace` at the top level",
        );
        (cause.to_owned(), vec![advice, toolkit])
    } else {
        let (_, library) = LIBRARIES
            .iter()
            .find(|(folder, _)| error.path.contains(folder))
            .filter(|_| error.is_unparsed && error.is_of_nvcc)?;
        let cause = format!(
            "this nvcc, with this host compiler and -std, cannot handle this release of {library}. A macro of the project can break a header in the same way."
        );
        let fixes = vec![
            Advice::say(format!(
                "use the releases of CUDA, gcc and {library} that the project names, or move the code that needs this header to a .cpp file"
            )),
            toolkit,
        ];
        (cause, fixes)
    };
    MISREAD_BY_NVCC.finding(false, evidence([error.hit]), cause, fixes)
}
