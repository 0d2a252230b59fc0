//! Code that reaches a compiler which does not know its language, or is too old for it.

use super::headers::NO_HEADER;
use super::{Case, Clues, Hit, Pattern, Rule, advice_of, evidence, listed};
use crate::diagnose::history::built_ins::{Lack, UNKNOWN_BUILT_IN};
use crate::diagnose::history::{looked_up, owner_of};
use crate::diagnose::remedies::whole_build;
use crate::diagnose::situation::MENTIONS_NVCC;
use crate::model::{Advice, Finding};

pub const CUDA_SYNTAX: Pattern = concat!(
    r"error: (?:_*(global|device|host|shared)_* does not name a type|(threadIdx|blockIdx|blockDim|gridDim) (?:was not declared|undeclared)",
    r"|_*(syncthreads) was not declared|there are no arguments to _*(syncthreads) that",
    r"|unknown type name _*(global|device)__|use of undeclared identifier (threadIdx|blockIdx|blockDim)",
    r"|expected (?:primary-expression before < token|expression) (?:\d+ )?(?:\| )?[^;]{0,120}?(<<<)",
    r"|(?:#error )?[^;]{0,80}?(?:(?:must|should|can only|needs to) be (?:compiled|built|used) (?:with|by|using) (?:the |a )?(nvcc|NVCC|CUDA compiler|device compiler)|requires compilation (?:with|as|by) (nvcc|CUDA)|requires? (nvcc|NVCC)\b|(CUDACC)_* (?:is )?not defined|not defining the _*(CUDACC)))",
);
pub const LANGUAGE_UNSET: Pattern = r"Missing variable is: _?CMAKE_CUDA_(?:WHOLE_FLAG|COMPILE_|CREATE_|LINK_|DEVICE_LINK_)|[Nn]o known features for CUDA compiler|language CUDA was requested for compilation but was not enabled";
/// The language is on then, but CMake has nothing to set for it.
const UNIDENTIFIED: Pattern = r"CUDA compiler identification is unknown";
const AS_CUDA: &[(&str, &str)] = &[
    (
        "name the file, or the one that includes it, NAME.cu; or compile it with",
        "nvcc -x cu ...",
    ),
    (
        "in CMake: enable_language(CUDA), and set_source_files_properties(FILE PROPERTIES LANGUAGE CUDA)",
        "",
    ),
];

/// nvcc hands any file that is not named `.cu` straight to the host compiler.
pub const NOT_COMPILED_BY_NVCC: Rule = Rule {
    id: "not-compiled-by-nvcc",
    title: "CUDA code is compiled as plain C++",
    cases: &[
        Case {
            pattern: r"error: static assertion failed: unimplemented for this system",
            is_certain: false,
            cause: "the host compiler was given an algorithm of Thrust's for the GPU, which only nvcc can compile.",
            advice: AS_CUDA,
        },
        Case {
            pattern: r"unknown file type \.cu\b|\.cu: file format not recognized",
            is_certain: true,
            cause: "a .cu file was given to a builder or a compiler that does not know CUDA.",
            advice: &[(
                "compile it with nvcc; a PyTorch extension needs CUDAExtension, and cmdclass={\"build_ext\": BuildExtension}",
                "",
            )],
        },
        Case {
            pattern: r"unknown type name (cuda[A-Z]\w+) ?; use (?:struct|enum) keyword",
            is_certain: true,
            cause: "the file is compiled as C, where {} needs its keyword. nvcc also takes a .c file for plain C.",
            advice: &[(
                "write that keyword, or compile the file with",
                "nvcc -x cu ...",
            )],
        },
        Case {
            pattern: r"No (?:host machine |specified )?compiler (?:for|can handle file) [^\x20]*\.cu\b",
            is_certain: true,
            cause: "the Meson project has a .cu file, but not the language.",
            advice: &[(
                "add 'cuda' to the languages of project(), or call",
                "add_languages('cuda')",
            )],
        },
        Case {
            pattern: r"Invalid compiler for CUDA\. The compiler must be nvcc_wrapper|CUDA is enabled but the compiler is neither NVCC nor Clang",
            is_certain: true,
            cause: "Kokkos compiles its C++ files as CUDA, and the build names a plain C++ compiler.",
            advice: &[(
                "configure in a clean folder with",
                "-DCMAKE_CXX_COMPILER=KOKKOS_FOLDER/bin/nvcc_wrapper",
            )],
        },
    ],
    // Without CUDA's headers, any of its words is unknown.
    yields_to: &["missing-cuda-header", "nvcc-not-found"],
    patterns: &[CUDA_SYNTAX, UNKNOWN_BUILT_IN, LANGUAGE_UNSET, UNIDENTIFIED],
    judge: |clues| Vec::from_iter(not_enabled(clues).into_iter().chain(taken_for_cxx(clues))),
    ..Rule::BLANK
};

fn not_enabled(clues: &Clues) -> Option<Finding> {
    let cause = "CMake's CUDA language is not enabled for the target that needs it. It may be so only in a function or a subfolder.";
    let advice =
        Advice::say("call enable_language(CUDA) in the top CMakeLists.txt, outside any function");
    let hits = evidence(clues.hits(LANGUAGE_UNSET));
    NOT_COMPILED_BY_NVCC
        .finding(false, hits, cause.to_owned(), vec![advice])
        .filter(|_| !clues.has(UNIDENTIFIED))
}

fn taken_for_cxx(clues: &Clues) -> Option<Finding> {
    let names = clues.unknown_built_ins();
    let names = names.filter_map(|(hit, lack)| matches!(lack, Lack::Nvcc).then_some(hit));
    let hits = Vec::from_iter(clues.hits(CUDA_SYNTAX).iter().chain(names));
    let cause = format!(
        "the host compiler has met CUDA's own words ({}), so nvcc did not take this file for CUDA.",
        listed(hits.iter().map(|hit| hit.filled(1).trim_start_matches('_')))
    );
    let is_certain = clues.has(CUDA_SYNTAX);
    NOT_COMPILED_BY_NVCC.finding(is_certain, evidence(hits), cause, advice_of(AS_CUDA))
}

/// Each gcc with the standard headers that it brought.
const STANDARD_HEADERS: [(u32, &str); 6] = [
    (7, "optional variant string_view any"),
    (8, "filesystem charconv"),
    (9, "execution memory_resource bit version"),
    (10, "concepts compare ranges span numbers coroutine"),
    (11, "barrier latch semaphore source_location"),
    (13, "format"),
];
const TOO_OLD: Pattern = concat!(
    r"The -std=c\+\+(\d\d) flag is not supported with the configured host compiler",
    r"|unrecognized command[- ]line option -std=(?:c|gnu)\+\+(\d\w)",
    r"|is less than the minimum required version by CUDA|GCC \d+ or later is required|(?:Thrust|CUB|libcu\+\+) requires at least GCC|build PyTorch with a too old version of GCC",
);

/// nvcc's host compiler need not be the project's own, and is often an older one.
pub const HOST_COMPILER_TOO_OLD: Rule = Rule {
    id: "host-compiler-too-old",
    title: "the host compiler is too old for this code",
    patterns: &[NO_HEADER, TOO_OLD],
    only_with: Some(MENTIONS_NVCC),
    judge: |clues| Vec::from_iter(too_old(clues)),
    ..Rule::BLANK
};

fn too_old(clues: &Clues) -> Option<Finding> {
    let first_gcc = |hit: &Hit| owner_of(&STANDARD_HEADERS, hit.group(1));
    let by_header = clues
        .hits(NO_HEADER)
        .iter()
        .filter_map(|hit| Some((hit, first_gcc(hit)?)));
    // nvcc only warns that it leaves the option out, so that counts where something then fails.
    let has_failed = clues.first_error().is_some();
    let by_dialect = clues
        .hits(TOO_OLD)
        .iter()
        .filter(|_| has_failed)
        .map(|hit| {
            (
                hit,
                looked_up(
                    &[("14 1y", 5), ("17 1z", 7), ("20 2a", 10), ("23 2b", 11)],
                    hit.filled(1),
                )
                .unwrap_or(9),
            )
        });
    let needs = Vec::from_iter(by_header.chain(by_dialect));
    let least = needs.iter().map(|(_, major)| *major).max()?;
    let limit = clues
        .install()
        .and_then(|install| install.gcc_limit)
        .unwrap_or(u32::MAX);
    let installed = clues
        .machine
        .compilers
        .iter()
        .find(|(major, _)| (least..=limit).contains(major));
    let advice = match installed {
        Some((major, program)) => Advice::run(
            format!("give the whole build gcc {major}, in a clean folder"),
            whole_build(&crate::text::quote(program), clues.build_command()),
        ),
        None if least > limit => Advice::say(format!(
            "that gcc is past this toolkit's limit of {limit}: use a later CUDA, or install the gcc and run `cuda-hdrfix fix --allow-unsupported-compiler --ccbin g++-{least}`, and build with CXX=g++-{least}"
        )),
        None => Advice::say(format!(
            "install gcc {least} or later, within the toolkit's limit, and name it in CXX for `cuda-hdrfix exec`"
        )),
    };
    let cause = format!("the code needs gcc {least} or later, and nvcc's host compiler is older.");
    let other = Advice::say(
        "a build that names its own compiler, by -ccbin, CUDAHOSTCXX or CC, must name that one",
    );
    HOST_COMPILER_TOO_OLD.finding(
        false,
        evidence(needs.iter().map(|(hit, _)| *hit)),
        cause,
        vec![advice, other],
    )
}
