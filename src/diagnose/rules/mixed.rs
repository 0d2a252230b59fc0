//! Parts of two toolkits in one build.

use std::path::{Path, PathBuf};

use super::{Clues, Hit, Pattern, Rule, evidence, grouped, listed, named_or};
use crate::diagnose::paths;
use crate::model::{Advice, Evidence, Finding, Setup, State, Verdict};
use crate::text::quote;

/// The numbers are the input's release and then nvlink's, each as major × 10 + minor.
const NEWER_INPUT: Pattern =
    r#"Input file ({path}) newer than toolkit(?: \((\d{2,3}) vs (\d{2,3})\))?"#;
/// What nvlink 12.8 and 12.9 say to an object from CUDA 13.
const OTHER_ABI: Pattern =
    r#"Input file ({path}) ABI version (\d+) is incompatible with target ABI version (\d+)"#;
/// What older ones say to it. A damaged or 32-bit object gives the same words.
const UNREADABLE_INPUT: Pattern = r#"nvlink (?:fatal|error) ?: (?:Input file ({path}) size does not match target -m64|Uncompress failed)"#;
const OTHER_HEADERS: Pattern = r"CUDA compiler and CUDA toolkit headers are incompatible|macro _*cudaLaunch (?:requires|passed) \d arguments?";
const NEWER_PTX: Pattern =
    r"\.ptx, line \d+; \w+ ?: Unsupported \.version ([\d.]+); current version is ([\d.]*\d)";

const NVCC_FOLDER: Pattern = r#"HERE_*=(/{word})"#;
const NVCC_PATH: Pattern = r"(/bin/)nvcc\b";
const SEARCHED_FOLDER: Pattern =
    r#"-(?:L|I|isystem[=\x20])['"]?(/[^\x20'"`]*(?:cuda|nvidia|targets)[^\x20'"`]*)"#;
const HEADER_PATH: Pattern = r"(/include/)(?:crt/host_runtime|cuda/std/__cccl|cccl/cuda)";
const FORTRAN: Pattern = r"pgf90|pgfortran|nvfortran|pgacclnk|-Mcuda";

/// Typically a distribution's old nvcc precedes the wanted one on PATH, while the build system
/// takes headers and libraries from `CUDA_HOME`, which nvcc ignores.
pub const MIXED_TOOLKITS: Rule = Rule {
    id: "mixed-toolkits",
    title: "parts of different CUDA releases are mixed",
    patterns: &[
        NEWER_INPUT,
        OTHER_ABI,
        UNREADABLE_INPUT,
        OTHER_HEADERS,
        NEWER_PTX,
        NVCC_FOLDER,
        NVCC_PATH,
        SEARCHED_FOLDER,
        HEADER_PATH,
        FORTRAN,
    ],
    yields_to: &[],
    judge,
    examine: Some(|setup, headers| {
        [
            headers.first().and_then(foreign_overlay),
            shadowed_toolkit(setup),
            uneven_parts(setup),
            foreign_libraries(setup),
        ]
        .into_iter()
        .flatten()
        .collect()
    }),
    #[cfg(test)]
    must_match: &[
        (
            "#$ _HERE_=/usr/lib/nvidia-cuda-toolkit/bin\nnvlink fatal   : Input file '/usr/local/cuda-11.6/lib64/libcudadevrt.a:cuda_device_runtime.o' newer than toolkit (116 vs 101)",
            "is from CUDA 11.6, but nvcc in /usr/lib/nvidia-cuda-toolkit is 10.1",
        ),
        (
            "/usr/bin/nvcc -dlink a.o -L/opt/cuda-12.9/lib64\nnvlink fatal   : Input file 'a.o' newer than toolkit (129 vs 120)",
            "export PATH=/opt/cuda-12.9/bin:\"$PATH\"",
        ),
        (
            "pgf90 -Mcuda main.o -lcudaforblas\nnvlink fatal   : Input file 'libblas.a:gemm.o' newer than toolkit",
            "-cudalib=cublas,cufft",
        ),
        (
            "nvlink fatal   : Input file 'a.o' ABI version '8' is incompatible with target ABI version '7'",
            "a.o is from CUDA 13 or later",
        ),
        (
            "nvlink fatal   : Input file 'a.o' size does not match target '-m64'",
            "likely",
        ),
        (
            "nvlink error   : Uncompress failed\nnvlink fatal   : elfLink fatbinary error",
            "CUDA 13",
        ),
        (
            "a.cudafe1.stub.c:13:148: error: macro \"__cudaLaunch\" requires 2 arguments, but only 1 given\n/opt/cuda-13/include/crt/host_runtime.h:112: note: defined here",
            "headers in /opt/cuda-13",
        ),
        (
            "error: #error \"CUDA compiler and CUDA toolkit headers are incompatible, please check your include paths\"",
            "different releases",
        ),
        (
            "ptxas /tmp/a.ptx, line 9; fatal   : Unsupported .version 8.8; current version is '8.4'",
            "PTX 8.8, but ptxas knows only 8.4",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "make: Warning: File 'a.o' is newer than its target",
        "gzip: a.gz: Uncompress failed",
        "#$ _HERE_=/opt/cuda/bin\nnvcc -L/opt/cuda-11/lib64 a.o",
    ],
};

/// The toolkits that a log shows.
struct Places {
    nvcc: Option<PathBuf>,
    other: Option<PathBuf>,
}

impl Places {
    fn new(clues: &Clues) -> Self {
        let stated = clues
            .hits(NVCC_FOLDER)
            .last()
            .and_then(|hit| Some(paths::tidy(hit.group(1)).parent()?.to_owned()));
        let nvcc = stated.or_else(|| {
            clues
                .hits(NVCC_PATH)
                .last()
                .map(|hit| paths::tidy(&hit.path_before))
                .filter(|root| root.is_absolute())
        });
        let inputs = clues
            .hits(NEWER_INPUT)
            .iter()
            .chain(clues.hits(OTHER_ABI))
            .chain(clues.hits(UNREADABLE_INPUT))
            .map(|hit| hit.group(1).to_owned());
        let headers = clues
            .hits(HEADER_PATH)
            .iter()
            .map(|hit| format!("{}/include", hit.path_before));
        let searched = clues
            .hits(SEARCHED_FOLDER)
            .iter()
            .map(|hit| hit.group(1).to_owned());
        let other = inputs
            .chain(headers)
            .chain(searched)
            .filter_map(|path| paths::toolkit_root(&path))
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
        clues.hits(OTHER_HEADERS).iter().collect(),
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
    findings
}

fn put_first_on_path(root: &Path) -> Advice {
    Advice::run(
        "put that toolkit's nvcc first, as nvcc ignores CUDA_HOME, then build in a clean folder",
        format!("export PATH={}:\"$PATH\"", quote(root.join("bin"))),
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
    fixes.push(Advice::run(
        "see which toolkits this machine mixes",
        "cuda-hdrfix doctor",
    ));
    fixes
}

fn foreign_overlay(Verdict { outcome, next }: &Verdict) -> Option<Finding> {
    let label = outcome.toolkit().label();
    let (fact, cause) = match outcome.state() {
        State::Shadowed => (
            "NVCC_PREPEND_FLAGS holds an overlay from cuda-hdrfix exec or env".to_owned(),
            format!("its headers were not made for {label} as it is now."),
        ),
        State::Stale => (
            format!("{label} is a twin from cuda-hdrfix fix"),
            "the toolkit that it was made from has been upgraded since.".to_owned(),
        ),
        _ => return None,
    };
    MIXED_TOOLKITS.finding(true, vec![Evidence::fact(fact)], cause, next.clone())
}

fn shadowed_toolkit(setup: &Setup) -> Option<Finding> {
    let nvcc = setup.nvccs.first()?;
    let version = nvcc.version.as_ref()?;
    let (variable, toolkit, named) = setup.variables.iter().find_map(|variable| {
        let toolkit = variable.toolkit.as_ref().filter(|toolkit| {
            nvcc.toolkit
                .as_ref()
                .is_none_or(|own| own.crt != toolkit.crt)
        })?;
        Some((
            variable.name,
            toolkit,
            toolkit.version.as_ref().filter(|named| *named != version)?,
        ))
    })?;
    let facts = [
        format!(
            "the first nvcc on PATH is {}, of CUDA {version}",
            nvcc.path.display()
        ),
        format!("{variable} names {}", toolkit.label()),
    ];
    let cause = format!(
        "nvcc {version} shadows the CUDA {named} that {variable} names, so a \
         build takes its compiler from one and its headers and libraries from the \
         other."
    );
    let fixes = vec![
        put_first_on_path(toolkit.prefix()),
        Advice::run(
            format!("or stay with CUDA {version}"),
            format!("unset {variable}"),
        ),
    ];
    MIXED_TOOLKITS.finding(true, facts.map(Evidence::fact).into(), cause, fixes)
}

fn uneven_parts(setup: &Setup) -> Option<Finding> {
    let (nvcc, others) = setup.parts.split_first()?;
    let uneven: Vec<_> = others
        .iter()
        .filter(|part| part.version != nvcc.version)
        .collect();
    uneven.first()?;
    let facts = [&nvcc].into_iter().chain(&uneven).map(|part| {
        Evidence::fact(format!(
            "{}: CUDA {}, in {}",
            part.name,
            part.version,
            part.path.display()
        ))
    });
    let cause = format!(
        "nvcc is from CUDA {}, but not so its {}.",
        nvcc.version,
        listed(
            uneven
                .iter()
                .map(|part| format!("{} ({})", part.name, part.version))
        )
    );
    let fix = if setup.toolkits.first()?.site_packages().is_some() {
        let wheels = [
            "nvidia-cuda-nvcc",
            "nvidia-cuda-crt",
            "nvidia-nvvm",
            "nvidia-cuda-runtime",
        ]
        .map(|wheel| quote(format!("{wheel}=={}.*", nvcc.version)));
        Advice::run(
            "pip mixes releases unless each wheel is pinned",
            format!("pip install {}", wheels.join(" ")),
        )
    } else {
        Advice::say(format!(
            "reinstall the toolkit with every package at {}",
            nvcc.version
        ))
    };
    MIXED_TOOLKITS.finding(true, facts.collect(), cause, vec![fix])
}

fn foreign_libraries(setup: &Setup) -> Option<Finding> {
    let toolkit = setup.toolkits.first()?;
    let version = setup
        .parts
        .first()
        .map(|nvcc| &nvcc.version)
        .or(toolkit.version.as_ref())?;
    let foreign: Vec<_> = setup
        .runtimes
        .iter()
        .filter(|runtime| !format!("{version}.").starts_with(&format!("{}.", runtime.version)))
        .collect();
    let facts = foreign.iter().map(|runtime| {
        Evidence::fact(format!(
            "{} holds {}, with the runtime of CUDA {}",
            runtime.variable,
            runtime.folder.display(),
            runtime.version
        ))
    });
    let cause = format!(
        "the compiler is from CUDA {version}, but the linker or loader can pick \
         up the libraries of CUDA {}.",
        listed(foreign.iter().map(|runtime| &runtime.version))
    );
    let without_foreign = |(name, folders): &(&str, Vec<PathBuf>)| {
        let kept: Vec<_> = folders
            .iter()
            .filter(|folder| foreign.iter().all(|runtime| runtime.folder != **folder))
            .collect();
        let command = if kept.is_empty() {
            format!("unset {name}")
        } else {
            format!("export {name}={}", quote(std::env::join_paths(&kept).ok()?))
        };
        (kept.len() < folders.len()).then(|| Advice::run(format!("take them off {name}"), command))
    };
    MIXED_TOOLKITS.finding(
        false,
        facts.collect(),
        cause,
        setup
            .library_paths
            .iter()
            .filter_map(without_foreign)
            .collect(),
    )
}
