//! CUDA Fortran, and the large static arrays that Fortran programs tend to have.

use super::{Clues, MENTIONS_CUDA, Pattern, Rule, evidence, listed};
use crate::model::{Advice, Finding};

/// In the library that every program from PGI's or NVIDIA's Fortran compiler needs.
const BASE_RUNTIME: Pattern = r"{undefined}(pgf90_compiled|iso_c_binding)_*\b";
/// In the library that `-cuda` adds.
const CUDA_RUNTIME: Pattern = r"{undefined}(pgf90_dev_\w+?|cudafor(?:_\w+?)??)_*\b";
const ANY_OF_CUDA: Pattern = r"{undefined}((?:cuda|pgf90_dev_)\w*?)_*\b";
const OUTPUT_IS_OBJECT: Pattern =
    r"gfortran(?: -[^co\x20][^\x20]*| {word}\.[oa])* -o ({word}\.o)(?: (-c))?\b";

/// The compiler's base library is missing as well, and its own driver would never leave that out.
pub const WRONG_LINKER: Rule = Rule {
    id: "fortran-wrong-linker",
    title: "CUDA Fortran objects are linked by another compiler",
    patterns: &[BASE_RUNTIME, ANY_OF_CUDA, OUTPUT_IS_OBJECT],
    yields_to: &[],
    judge: |clues| Vec::from_iter(wrong_linker(clues)),
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "solver.o:(.data+0x0): undefined reference to `pgf90_compiled'\nsolver.cuf:12: undefined reference to `pgf90_dev_alloc04'\nsolver.cuf:20: undefined reference to `cudaLaunch'",
            "nvfortran -cuda",
        ),
        (
            "gfortran -O2 -o main.o solver.o\nsolver.o:(.data+0x8): undefined reference to `iso_c_binding_'\nsolver.cuf:20: undefined reference to `cudathreadsynchronize_'",
            "`-o main.o`",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "solver.o:(.data+0x0): undefined reference to `pgf90_compiled'\nsolver.f90:3: undefined reference to `pgf90io_ldw'",
    ],
};

fn wrong_linker(clues: &Clues) -> Option<Finding> {
    let of_cuda = clues.hits(ANY_OF_CUDA);
    let base = clues.hits(BASE_RUNTIME);
    base.first().and(of_cuda.first())?;
    let cause = format!(
        "the objects come from PGI's or NVIDIA's Fortran compiler, and need its \
         libraries for {}. gfortran, or an MPI wrapper around it, does not link \
         those.",
        listed(base.iter().chain(of_cuda).map(|hit| hit.group(1)))
    );
    let mut fixes = vec![Advice::run(
        "link with the compiler that made them (PGI: pgfortran -Mcuda)",
        "nvfortran -cuda OBJECTS -o PROGRAM",
    )];
    if let Some(hit) = clues
        .hits(OUTPUT_IS_OBJECT)
        .iter()
        .find(|hit| hit.group(2).is_empty())
    {
        fixes.push(Advice::say(format!(
            "`-o {}` gives the program an object file's name, and overwrites that \
             object; name the program instead",
            hit.group(1)
        )));
    }
    WRONG_LINKER.finding(true, evidence(base.iter().chain(of_cuda)), cause, fixes)
}

/// The base library is there, so the right compiler is linking, but without its CUDA libraries.
pub const MISSING_CUDA_FLAG: Rule = Rule {
    id: "fortran-missing-cuda-flag",
    title: "CUDA Fortran is linked without its flag",
    patterns: &[CUDA_RUNTIME],
    yields_to: &[&WRONG_LINKER],
    judge: |clues| Vec::from_iter(missing_flag(clues)),
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "solver.cuf:12: undefined reference to `pgf90_dev_copyin'\nsolver.cuf:20: undefined reference to `cudaSetupArgument'",
            "pgf90_dev_copyin",
        ),
        (
            "solver.o:(.data+0x10): undefined reference to `cudafor_'",
            "-Mcuda",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "main.o: undefined reference to `cudaformat_'",
        "main.o: undefined reference to `pgf90_alloc04'",
    ],
};

fn missing_flag(clues: &Clues) -> Option<Finding> {
    let hits = clues.hits(CUDA_RUNTIME);
    let cause = format!(
        "the CUDA Fortran libraries define {}, and only -cuda on the link line brings them in.",
        listed(hits.iter().map(|hit| hit.group(1)))
    );
    let fix = Advice::run(
        "give the flag when linking as well as when compiling (PGI: -Mcuda)",
        "nvfortran -cuda OBJECTS -o PROGRAM",
    );
    MISSING_CUDA_FLAG.finding(true, evidence(hits), cause, vec![fix])
}

const OUT_OF_REACH: Pattern = r"relocation (?:truncated to fit: R_X86_64_(?:32S?|PC32)\b(?: against (\.debug)?)?|R_X86_64_(?:32S?|PC32) (?:against [^:]*? )?out of range|overflow: reference to)";

/// The default code model reaches data through 32-bit offsets.
pub const STATIC_DATA_TOO_LARGE: Rule = Rule {
    id: "static-data-too-large",
    title: "the program has more than 2 GiB of static data",
    patterns: &[OUT_OF_REACH, MENTIONS_CUDA],
    yields_to: &[],
    judge: |clues| Vec::from_iter(too_large(clues)),
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "grid.cuf:31:(.text+0x1c): relocation truncated to fit: R_X86_64_32S against symbol `field_' defined in COMMON section in grid.o",
            "-mcmodel=medium",
        ),
        (
            "a.o:a.cudafe1.cpp:function main: error: relocation overflow: reference to 'field' defined in a.o",
            "nvcc -Xcompiler -mcmodel=medium",
        ),
        (
            "ld.lld: error: a.o:(function main: .text+0x7): relocation R_X86_64_PC32 out of range: 3221229840 is not in [-2147483648, 2147483647]",
            "likely",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "a.o:(.debug_aranges+0x6): relocation truncated to fit: R_X86_64_32 against `.debug_info'",
        "a.o: relocation R_X86_64_32S against `.rodata' can not be used when making a shared object; recompile with -fPIC",
        "boot.o: relocation truncated to fit: R_AARCH64_CALL26 against symbol `start'",
    ],
};

fn too_large(clues: &Clues) -> Option<Finding> {
    let hits: Vec<_> = clues
        .hits(OUT_OF_REACH)
        .iter()
        .filter(|hit| hit.group(1).is_empty())
        .collect();
    let mut fixes = vec![
        Advice::run("compile and link every file with", "-mcmodel=medium"),
        Advice::say("or allocate the large arrays at run time"),
    ];
    if clues.has(MENTIONS_CUDA) {
        fixes.insert(
            1,
            Advice::run(
                "nvcc passes that on as",
                "nvcc -Xcompiler -mcmodel=medium ...",
            ),
        );
    }
    let cause = "global or static arrays, which include the host's copies of __device__ \
        arrays, outgrow the 2 GiB that the default code model can address.";
    STATIC_DATA_TOO_LARGE.finding(false, evidence(hits), cause.to_owned(), fixes)
}
