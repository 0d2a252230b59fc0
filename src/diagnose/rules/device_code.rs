//! Linking device code that is compiled separately.

use std::fmt::{self, Write};

use super::libraries::link_options;
use super::{Clues, Pattern, Rule, evidence, listed, named_or};
use crate::model::{Advice, Finding};

const UNDEFINED_IN_NVLINK: Pattern =
    r"(?:nvlink (?:error|fatal) ?|error ): Undefined reference to (\w+)(?: in ({word}))?";
/// A kernel that launches another calls the device runtime.
const UNRESOLVED_IN_PTXAS: Pattern =
    r"Unresolved extern function (\w+)|functions requires separate compilation mode";

/// nvlink warns of such an object, and then links without it.
const FOR_OTHER_GPU: Pattern = r"SM Arch \( ?(sm_\w+) ?\) not found in ({word})";

/// nvlink passes over shared libraries in silence, and over objects built without `-dc`. Its
/// message is the same for both.
pub const UNRESOLVED_DEVICE_SYMBOL: Rule = Rule {
    id: "unresolved-device-symbol",
    title: "a device function or variable from another file is not found",
    patterns: &[UNDEFINED_IN_NVLINK, UNRESOLVED_IN_PTXAS, FOR_OTHER_GPU],
    judge: |clues| {
        [
            passed_over(clues).or_else(|| at_device_link(clues)),
            at_compilation(clues),
        ]
        .into_iter()
        .flatten()
        .collect()
    },
    ..Rule::BLANK
};

const SEPARABLE: &str = "set_target_properties(TARGET PROPERTIES CUDA_SEPARABLE_COMPILATION ON)";

fn passed_over(clues: &Clues) -> Option<Finding> {
    let (hits, undefined) = (
        clues.hits(FOR_OTHER_GPU),
        clues.hits(UNDEFINED_IN_NVLINK).first()?,
    );
    let architecture = hits.first()?.group(1);
    let cause = format!(
        "the link is for {architecture}. nvlink left out {}, which has no code for that GPU.",
        listed(hits.iter().map(|hit| hit.group(2)))
    );
    let advice = Advice::run(
        "compile every CUDA file again, for the architectures of the link",
        format!("nvcc -arch={architecture} -dc FILE.cu"),
    );
    let lines = evidence(hits.iter().chain([undefined]));
    UNRESOLVED_DEVICE_SYMBOL.finding(false, lines, cause, vec![advice])
}

fn at_device_link(clues: &Clues) -> Option<Finding> {
    let hits = clues.hits(UNDEFINED_IN_NVLINK);
    let users = listed(hits.iter().map(|hit| hit.group(2)));
    let users = named_or(&users, "device code");
    let cause = format!(
        "{users} uses {}, whose definition is in a shared library, which nvlink \
         ignores, or in an object that was compiled without -dc.",
        listed(hits.iter().map(|hit| demangled(hit.group(1))))
    );
    let mut fixes = vec![
        Advice::run(
            "compile the file that defines it with -dc, and link it as an object or a \
             static library",
            "nvcc -dc FILE.cu",
        ),
        Advice::say(format!(
            "in CMake: add_library(TARGET STATIC ...), since catkin and \
             BUILD_SHARED_LIBS make it shared, and {SEPARABLE}"
        )),
    ];
    if hits
        .iter()
        .any(|hit| hit.group(1).trim_start_matches('_').starts_with("cuda"))
    {
        fixes.insert(
            0,
            Advice::run(
                "CUDA's own functions, called from a kernel, are in the device runtime",
                "nvcc -rdc=true ... -lcudadevrt",
            ),
        );
    }
    UNRESOLVED_DEVICE_SYMBOL.finding(false, evidence(hits), cause, fixes)
}

fn at_compilation(clues: &Clues) -> Option<Finding> {
    let hits = clues.hits(UNRESOLVED_IN_PTXAS);
    let names = listed(hits.iter().map(|hit| demangled(hit.group(1))));
    let cause = format!(
        "this file calls {} without defining it, and is compiled as if it held all device code.",
        named_or(&names, "the device runtime")
    );
    let fixes = vec![
        Advice::run(
            "compile and link every CUDA file as relocatable device code",
            "nvcc -rdc=true ...",
        ),
        Advice::say(format!("in CMake: {SEPARABLE}")),
    ];
    UNRESOLVED_DEVICE_SYMBOL.finding(true, evidence(hits), cause, fixes)
}

/// Forums swallow the leading underscore.
fn demangled(symbol: &str) -> String {
    let mangled = format!("_{}", symbol.trim_start_matches('_'));
    let mut name = Bounded(String::new());
    let parsed = cpp_demangle::Symbol::new(mangled.as_bytes())
        .ok()
        .filter(|_| mangled.starts_with("_Z"));
    match parsed
        .map(|parsed| parsed.structured_demangle(&mut name, &cpp_demangle::DemangleOptions::new()))
    {
        Some(Ok(())) => name.0,
        _ => symbol.to_owned(),
    }
}

/// A short symbol can stand for an exponentially long name.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST_NAME: usize = 2_000;
        self.0.push_str(text);
        if self.0.len() > LONGEST_NAME {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}

/// The symbol holds a hash, the length of the file's name, and that name.
const UNREGISTERED: Pattern = r"{undefined}cudaRegisterLinkedBinary(?:\w*?_\d+_([A-Za-z]\w*?)_cu)?";

/// The step was made, but the library whose code it took in is not on the final link line.
const NO_DEVICE_RUNTIME: Pattern = r"{undefined}fatbinwrap_\w*?cuda_device_runtime";
/// The same for one of the program's own files.
const NO_OBJECT: Pattern = r"{undefined}fatbinwrap_\w*?_\d+_([A-Za-z]\w*?)_cu_";

/// Each object built with `-dc` calls a function that only the device link step defines.
pub const MISSING_DEVICE_LINK: Rule = Rule {
    id: "missing-device-link",
    title: "the device link step is missing or incomplete",
    patterns: &[UNREGISTERED, NO_DEVICE_RUNTIME, NO_OBJECT],
    judge: |clues| {
        let ways = [without_device_link, without_device_runtime, without_object];
        Vec::from_iter(ways.iter().find_map(|way| way(clues)))
    },
    ..Rule::BLANK
};

fn without_device_runtime(clues: &Clues) -> Option<Finding> {
    let install = clues.install().unwrap_or_default();
    let options = link_options(&install, "cudadevrt").unwrap_or("-lcudadevrt".to_owned());
    // The symbol's name differs between releases, so a library from another one gives these words too.
    let cause = "the device link took in CUDA's device runtime, but the final link lacks that library, \
        or has that of another CUDA release.";
    let fixes = vec![
        Advice::run("put these after the objects, and before -lcudart", options),
        Advice::say("if they are there, rebuild the library that the message names with this CUDA"),
    ];
    MISSING_DEVICE_LINK.finding(
        false,
        evidence(clues.hits(NO_DEVICE_RUNTIME)),
        cause.to_owned(),
        fixes,
    )
}

fn without_object(clues: &Clues) -> Option<Finding> {
    let hits = clues.hits(NO_OBJECT);
    let cause = format!(
        "the final link lacks the object of {}. The output of the device link does not hold its inputs.",
        listed(hits.iter().map(|hit| format!("{}.cu", hit.group(1))))
    );
    let advice = Advice::run(
        "link the objects too, and put a library of them after that output",
        "g++ dlink.o OBJECTS -lcudart",
    );
    MISSING_DEVICE_LINK.finding(false, evidence(hits), cause, vec![advice])
}

fn without_device_link(clues: &Clues) -> Option<Finding> {
    let hits = clues.hits(UNREGISTERED);
    let files = listed(
        hits.iter()
            .filter(|hit| !hit.group(1).is_empty())
            .map(|hit| format!("{}.cu", hit.group(1))),
    );
    let files = if files.is_empty() {
        files
    } else {
        format!(" ({files})")
    };
    let cause = format!(
        "relocatable device code{files} went straight to the host linker. It must \
         pass through nvlink first; -lcudart does not help."
    );
    let fixes = vec![
        Advice::run(
            "link with nvcc, or add this step and put dlink.o on the link line too",
            "nvcc -dlink OBJECTS -o dlink.o",
        ),
        Advice::say(
            "in CMake: set_target_properties(TARGET PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)",
        ),
    ];
    MISSING_DEVICE_LINK.finding(true, evidence(hits), cause, fixes)
}
