//! CUDA Fortran.

use super::{Case, Clues, Pattern, Rule, evidence, listed};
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
    judge: |clues| Vec::from_iter(wrong_linker(clues)),
    ..Rule::BLANK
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
    cases: &[Case {
        pattern: CUDA_RUNTIME,
        is_certain: true,
        cause: "the CUDA Fortran libraries define {}, and only -cuda on the link line brings them in.",
        advice: &[(
            "give the flag when linking as well as when compiling (PGI: -Mcuda)",
            "nvfortran -cuda OBJECTS -o PROGRAM",
        )],
    }],
    yields_to: &[WRONG_LINKER.id],
    ..Rule::BLANK
};
