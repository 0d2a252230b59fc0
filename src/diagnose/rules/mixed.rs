//! Parts of two toolkits in one build.

use std::path::PathBuf;

use super::libraries::NO_SHARED_LIBRARY;
use super::{
    Case, Clues, Explanation, Hit, Pattern, Rule, Steps, evidence, grouped, listed, named_or,
};
use crate::diagnose::paths;
use crate::diagnose::remedies::{DOCTOR, load_no_other_release, match_pytorch, put_first_on_path};
use crate::model::{Advice, Finding, Release};

/// The numbers are the input's release and then nvlink's, each as major × 10 + minor.
const NEWER_INPUT: Pattern =
    r#"Input file ({path}) newer than toolkit(?: \((\d{2,3}) vs (\d{2,3})\))?"#;
/// What nvlink 12.8 and 12.9 say to an object from CUDA 13.
const OTHER_ABI: Pattern =
    r#"Input file ({path}) ABI version (\d+) is incompatible with target ABI version (\d+)"#;
/// What older ones say to it. A damaged or 32-bit object gives the same words.
const UNREADABLE_INPUT: Pattern = r#"nvlink (?:fatal|error) ?: (?:Input file ({path}) size does not match target -m64|Uncompress failed)"#;
const OTHER_HEADERS: Pattern = r"CUDA compiler and CUDA toolkit headers are incompatible|mix and match of different versions of|version of CUB in your include path is not compatible|macro _*cudaLaunch (?:requires|passed) \d arguments?|error: _*args_arr was not declared|cudaDeviceSynchronizeDeprecationAvoidance is undefined|overloaded function _*nv_\w+_impl has C linkage";
const NEWER_PTX: Pattern =
    r"\.ptx, line \d+; \w+ ?: Unsupported \.version ([\d.]+); current version is ([\d.]*\d)";

/// CUDA 13 keeps the architecture elsewhere in its ELF header, so older stages read a wrong one.
/// A file of the user's may really be for another GPU, but not one that nvcc has just made.
const MISREAD_ARCHITECTURE: Pattern = concat!(
    r"fatbinary elf mismatch: elf arch \d does not match",
    r"|nvlink fatal ?: Input file [^\x20]*tmpxft_[^\x20]+ arch does not match target",
);

/// From CMake code that compares the two itself.
const TWO_FOUND: Pattern = r"FindCUDA says CUDA version is [\d.]* ?\(usually determined by nvcc\), but the CUDA headers say|Found two conflicting CUDA (?:versions|installs)";
/// nvcc's release and then PyTorch's, from PyTorch itself, which may leave them to the end, and from DeepSpeed.
const AGAINST_PYTORCH: Pattern = concat!(
    r"detected CUDA version \(({release})\) mismatches the version that was used to compile ?PyTorch \(({release})\)",
    r"|Please make sure to use the same CUDA versions\. , ({release}) , ({release})",
    r"|Installed CUDA version ({release}) does not match the version torch was compiled with ({release}), unable",
);
/// From Apex, which tells only PyTorch's.
const AGAINST_PYTORCH_BINARIES: Pattern = r"does not match the version used to compile Pytorch binaries\. Pytorch binaries were compiled with Cuda ({release})";

/// One of CUDA's or PyTorch's libraries, and a function of another that it needs.
const OTHER_LIBRARY: Pattern = r"(lib(?:cublas|cusparse|cusolver|cufft|cudnn|torch)\w*)\.so[\d.]*: (?:{undefined}|symbol _*)((?:nvJitLink|cublas|cusparse|cudnn|nccl|cupti|nvshmem|free_gemm|init_gemm)\w*)";

/// The same for any other user, where the loader names the library that it has found.
const NOT_IN_LOADED: Pattern = r"symbol:? (\w+),? version (lib(?:cublas|cusparse|cusolver|cufft|curand|cudnn|cupti|nvrtc|nvJitLink|npp)\w*)\.so";

const FORTRAN: Pattern = r"pgf90|pgfortran|nvfortran|pgacclnk|-Mcuda";

const REBUILD: Steps = &[(
    "rebuild every object and library with one nvcc, in a clean folder",
    "",
)];
const COMPARE_PARTS: Steps = &[(
    "see which of the toolkit's parts differ, and how to make them one release",
    DOCTOR,
)];

/// Typically a distribution's old nvcc precedes the wanted one on PATH, while the build system
/// takes headers and libraries from `CUDA_HOME`, which nvcc ignores.
pub const MIXED_TOOLKITS: Rule = Rule {
    id: "mixed-toolkits",
    title: "parts of different CUDA releases are mixed",
    cases: &[
        Case {
            pattern: r"error: (?:class|function)(?: template)? (cub|thrust)::[^;]{0,120}? has already been defined",
            is_certain: false,
            cause: "the file includes two copies of {}: the project's own, and the one that comes with the toolkit.",
            advice: &[(
                "drop the project's copy: take its folder off the include path, and include the headers as <cub/...> and <thrust/...>",
                "",
            )],
        },
        Case {
            pattern: r"version mismatch between (?:cudart|nvrtc|NVRTC|cublas|cuBLAS|nvJitLink)\w* and (\w+)",
            is_certain: false,
            cause: "the program has loaded the {} of another CUDA release than its other libraries.",
            advice: &[
                (
                    "uninstall the wheels of the release that you left; list them with",
                    "pip list | grep -i ^nvidia",
                ),
                ("see which toolkits this machine mixes", DOCTOR),
            ],
        },
        Case {
            pattern: r"must be recompiled with toolkit >= Cuda|cannot be linked due to version mismatch\. Objects using",
            is_certain: true,
            cause: "an object or a library is from an earlier CUDA, whose device code this nvlink no longer takes.",
            advice: REBUILD,
        },
        Case {
            pattern: r"nvlink fatal ?: elfLink nvvm error",
            is_certain: false,
            cause: "an object that was compiled with -dlto is from a later CUDA than the nvcc that links.",
            advice: REBUILD,
        },
        Case {
            pattern: r"Possible mix of compiler/IR from different releases|NVVM_ERROR_IR_VERSION_MISMATCH",
            is_certain: true,
            cause: "a compiler such as Numba's, or an nvcc with -dlto, wrote its code for the NVVM of another CUDA release.",
            advice: &[(
                "update that compiler or rebuild those objects, or point CUDA_HOME at the CUDA that they are made for",
                "",
            )],
        },
        Case {
            pattern: r"may need newer version of nvJitLink|builtins: link error: |version libcudart\.so[.\d]* not found \(required by",
            is_certain: false,
            cause: "the program has loaded the nvJitLink, the NVRTC or the runtime of another CUDA release than its code is from.",
            advice: &[
                (
                    "see whether the wheels are of one release",
                    "pip list | grep -i ^nvidia",
                ),
                (
                    "try without the folders that the environment adds",
                    "unset LD_LIBRARY_PATH",
                ),
            ],
        },
        Case {
            pattern: r"Command-line error: invalid option: (--(?:simt-only|static-host-stub|device-hidden-visibility|orig_src_\w+))",
            is_certain: true,
            cause: "nvcc gives {} to its own stages, and has run the cicc or cudafe++ of an earlier release.",
            advice: COMPARE_PARTS,
        },
        Case {
            pattern: MISREAD_ARCHITECTURE,
            is_certain: false,
            cause: "one stage of nvcc is from CUDA 13 or later, and an older one cannot read its device code.",
            advice: COMPARE_PARTS,
        },
        Case {
            pattern: r"\.ptx, line \d+; error ?: Call has wrong number of parameters",
            is_certain: false,
            cause: "nvcc compiled against the headers of another CUDA release, whose built-in functions differ.",
            advice: &[(
                "see which nvcc comes first on PATH, and which toolkits there are",
                DOCTOR,
            )],
        },
    ],
    patterns: &[
        NEWER_INPUT,
        OTHER_ABI,
        UNREADABLE_INPUT,
        OTHER_HEADERS,
        NEWER_PTX,
        TWO_FOUND,
        AGAINST_PYTORCH,
        AGAINST_PYTORCH_BINARIES,
        OTHER_LIBRARY,
        NOT_IN_LOADED,
        FORTRAN,
    ],
    judge,
    examine: Some(|setup, checked| super::mixed_setup::examine(&MIXED_TOOLKITS, setup, checked)),
    ..Rule::BLANK
};

/// The toolkits that a log shows.
struct Places {
    nvcc: Option<PathBuf>,
    other: Option<PathBuf>,
}

impl Places {
    fn new(clues: &Clues) -> Self {
        let nvcc = clues.nvcc_root();
        let inputs = clues.all(&[NEWER_INPUT, OTHER_ABI, UNREADABLE_INPUT]);
        let inputs = inputs
            .iter()
            .filter_map(|hit| paths::toolkit_root(hit.group(1)));
        let other = inputs
            .chain(clues.other_roots())
            .find(|root| Some(root) != nvcc.as_ref());
        Self { nvcc, other }
    }
}

fn place(root: Option<&PathBuf>) -> String {
    root.map(|root| format!(" in {}", root.display()))
        .unwrap_or_default()
}

/// `11.6` from `116`.
fn release(number: &str) -> String {
    let (major, minor) = number.split_at(number.len() - 1);
    format!("{major}.{minor}")
}

fn judge(clues: &Clues) -> Vec<Finding> {
    let places = Places::new(clues);
    let nvcc = format!("nvcc{}", place(places.nvcc.as_ref()));
    let also = places
        .other
        .as_ref()
        .map(|root| format!(" The build also uses the toolkit in {}.", root.display()))
        .unwrap_or_default();
    let inputs = |hits: &[&Hit]| {
        named_or(&listed(hits.iter().map(|hit| hit.group(1))), "an input").to_owned()
    };
    let by_versions = |pattern| grouped(clues.hits(pattern), |hit| (hit.group(2), hit.group(3)));

    let mut findings = Vec::new();
    let mut report = |is_certain, hits: Vec<&Hit>, cause: String| {
        findings.extend(MIXED_TOOLKITS.finding(
            is_certain,
            evidence(hits),
            cause,
            fixes(clues, &places),
        ))
    };
    for ((input, linker), hits) in by_versions(NEWER_INPUT) {
        let cause = match input {
            "" => format!("{} is from a newer CUDA than {nvcc}.{also}", inputs(&hits)),
            _ => format!(
                "{} is from CUDA {}, but {nvcc} is {}.{also}",
                inputs(&hits),
                release(input),
                release(linker)
            ),
        };
        report(true, hits, cause);
    }
    for ((input, linker), hits) in by_versions(OTHER_ABI) {
        let releases = if (input, linker) == ("8", "7") {
            ("CUDA 13 or later", "12")
        } else {
            ("one CUDA release", "another")
        };
        let cause = format!(
            "{} is from {} (device ABI {input}), but {nvcc} is {} (ABI {linker}).{also}",
            inputs(&hits),
            releases.0,
            releases.1
        );
        report(true, hits, cause);
    }
    let hits: Vec<&Hit> = clues.hits(UNREADABLE_INPUT).iter().collect();
    let cause = format!(
        "{} is from CUDA 13 or later, whose device code the older {nvcc} cannot read.{also}",
        inputs(&hits)
    );
    report(false, hits, cause);
    report(
        true,
        clues.all(&[OTHER_HEADERS, TWO_FOUND]),
        format!(
            "{nvcc} and the CUDA headers{} are from different releases.",
            place(places.other.as_ref())
        ),
    );
    for ((written, known), hits) in
        grouped(clues.hits(NEWER_PTX), |hit| (hit.group(1), hit.group(2)))
    {
        report(
            true,
            hits,
            format!(
                "the code is PTX {written}, but ptxas knows only {known}, so ptxas is \
                 from an older release than the compiler that wrote it.{also}"
            ),
        );
    }
    findings.extend(against_pytorch(clues));
    findings.extend(among_libraries(clues).or_else(|| loaded_too_old(clues)));
    findings
}

pub fn two_releases(clues: &Clues) -> Explanation {
    let cause = "the project has met two releases of CUDA where it needs one.";
    (cause.to_owned(), fixes(clues, &Places::new(clues)))
}

fn among_libraries(clues: &Clues) -> Option<Finding> {
    let hits = clues.hits(OTHER_LIBRARY);
    // If the other library is absent, that is the cause.
    let first = hits.first().filter(|_| !clues.has(NO_SHARED_LIBRARY))?;
    let cause = format!(
        "{} needs {} from the library that it was built with, but that of another release is found first.",
        first.group(1),
        first.group(2)
    );
    MIXED_TOOLKITS.finding(false, evidence(hits), cause, load_no_other_release())
}

fn loaded_too_old(clues: &Clues) -> Option<Finding> {
    let hit = clues.hits(NOT_IN_LOADED).first()?;
    let (function, library) = (hit.group(1), hit.group(2));
    let cause = format!(
        "the {library} that is loaded lacks {function}, so it is not of the release that the program was built with."
    );
    MIXED_TOOLKITS.finding(true, evidence([hit]), cause, load_no_other_release())
}

fn against_pytorch(clues: &Clues) -> Option<Finding> {
    let hits = clues.all(&[AGAINST_PYTORCH, AGAINST_PYTORCH_BINARIES]);
    let (own, wanted) = match [1, 2].map(|number| {
        hits.first()
            .and_then(|hit| Release::parse(hit.filled(number)))
    }) {
        [own, Some(wanted)] => (own, wanted),
        [wanted, None] => (None, wanted?),
    };
    let nvcc = own.map_or("another CUDA".to_owned(), |own| format!("CUDA {own}"));
    let cause = format!("nvcc is from {nvcc}, but PyTorch is built for {wanted}.");
    MIXED_TOOLKITS.finding(
        true,
        evidence(hits),
        cause,
        match_pytorch(&clues.machine, own, wanted),
    )
}

fn fixes(clues: &Clues, places: &Places) -> Vec<Advice> {
    let mut fixes: Vec<Advice> = places
        .other
        .iter()
        .map(|root| put_first_on_path(root))
        .collect();
    let start = if fixes.is_empty() { "" } else { "or " };
    fixes.push(Advice::say(format!(
        "{start}rebuild every object and library with one nvcc, and drop the \
         other toolkit's -I and -L options"
    )));
    if clues.has(FORTRAN) {
        fixes.push(Advice::say(
            "tell the Fortran compiler which CUDA to use: `-cuda -gpu=cudaX.Y` and \
             NVHPC_CUDA_HOME (PGI: `-Mcuda=cudaX.Y` and CUDA_HOME)",
        ));
        fixes.push(Advice::say(
            "let it choose the libraries too: `-cudalib=cublas,cufft` with no spaces \
             (PGI: `-Mcudalib=cublas,cufft`), in place of `-lcudaforblas`",
        ));
    }
    fixes.push(Advice::run("see which toolkits this machine mixes", DOCTOR));
    fixes
}
