//! nvcc without a C++ compiler to work with.

use super::host_options::UNKNOWN_TO_HOST;
use super::{Case, Clues, Hit, Pattern, Rule, evidence};
use crate::diagnose::situation::MENTIONS_NVCC;
use crate::model::{Advice, Finding, Lineage};

/// gcc is installed without its g++. The group is the driver's name, where it starts with gcc.
const NO_FRONT_END: Pattern =
    r"(?:(gcc|cc|g\+\+)(?:-(\d+))?: (?:fatal error: cannot execute|error trying to exec)) cc1plus";
const NO_PROGRAM: Pattern = r"(gcc|g\+\+|c\+\+|cc|clang\+\+|clang)(?:-(\d+))?: (?:No such file or directory|not found|command not found) nvcc fatal";
const BEHIND_LAUNCHER: Pattern =
    r"(ccache|sccache|distcc) [\w./+-]+: No such file or directory nvcc fatal";
/// An old nvcc adds no words of its own. A shell or make would put its name and a colon first.
const NO_PROGRAM_BARE: Pattern =
    r"(gcc|g\+\+)(?:-(\d+))?: No such file or directory (?:Makefile:|make[\[:]|error: command)";
const NO_ANSWER: Pattern = r"Failed to (?:preprocess|detect) host compiler properties|nvcc fatal ?: (?:Cannot find compiler|The host compiler \S+ could not be)|compiler (?:set in|specified in the) (?:environment )?variable (?:CUDAHOSTCXX|CMAKE_CUDA_HOST_COMPILER)|compiler specified via option --compiler-bindir";
/// From the script that Debian and Ubuntu put between nvcc and gcc.
const NONE_SUPPORTED: Pattern = r"No supported gcc/g\+\+ host compiler found";
const FIRST_CHOICE: &str =
    "\"$(grep -om1 'g++-[0-9][0-9.]*' /usr/lib/nvidia-cuda-toolkit/bin/g++)\"";

/// nvcc runs `gcc` on C++, which works only if the g++ of the very same version is installed.
pub const MISSING_HOST_COMPILER: Rule = Rule {
    id: "missing-host-compiler",
    title: "nvcc has no C++ compiler",
    cases: &[Case {
        pattern: BEHIND_LAUNCHER,
        is_certain: true,
        cause: "nvcc was given `{} COMPILER` as its host compiler, and takes all of that for one program's name.",
        advice: &[(
            "name the compiler alone in -ccbin, CC, CXX and CUDAHOSTCXX; a cache goes before nvcc, in CMake with",
            "-DCMAKE_CUDA_COMPILER_LAUNCHER=ccache",
        )],
    }],
    patterns: &[
        NO_FRONT_END,
        NO_PROGRAM,
        NO_PROGRAM_BARE,
        NO_ANSWER,
        NONE_SUPPORTED,
        UNKNOWN_TO_HOST,
    ],
    judge: |clues| Vec::from_iter(none_supported(clues).or_else(|| judge(clues))),
    ..Rule::BLANK
};

fn none_supported(clues: &Clues) -> Option<Finding> {
    let cause =
        "the distribution's nvcc looks for certain versions of g++, and none of them is installed.";
    let hits = evidence(clues.hits(NONE_SUPPORTED));
    let system = clues.machine.distribution;
    let is_apt = matches!(system.lineage, Lineage::Debian | Lineage::Ubuntu);
    let install = system.install(FIRST_CHOICE).filter(|_| is_apt);
    let install = install.unwrap_or(format!("sudo apt install {FIRST_CHOICE}"));
    let advice = Advice::run("install the one that it looks for first", install);
    MISSING_HOST_COMPILER.finding(true, hits, cause.to_owned(), vec![advice])
}

fn judge(clues: &Clues) -> Option<Finding> {
    let is_nvccs = |hit: &&Hit| {
        let is_whole_name = hit.path_before.is_empty() || hit.path_before.ends_with('/');
        let before = hit.before.trim_end().trim_end_matches(&hit.path_before);
        is_whole_name && !before.trim_end().ends_with(':') && clues.has(MENTIONS_NVCC)
    };
    let mut hits = clues.all(&[NO_FRONT_END, NO_PROGRAM]);
    hits.extend(clues.hits(NO_PROGRAM_BARE).iter().filter(is_nvccs));
    // A compiler that refuses an option has run.
    hits.extend(
        clues
            .hits(NO_ANSWER)
            .iter()
            .filter(|_| !clues.has(UNKNOWN_TO_HOST)),
    );
    let first: &Hit = hits.first().filter(|_| !clues.has(BEHIND_LAUNCHER))?;
    let (program, named) = (first.group(1), first.group(2).parse::<u32>().ok());
    let system = clues.machine.distribution;
    // Debian's `gcc` may be switched to any version, whose g++ is then not the default package.
    let is_switchable = matches!(system.lineage, Lineage::Debian | Lineage::Ubuntu);
    let major = named.or(clues
        .machine
        .gcc
        .filter(|_| is_switchable && clues.has(NO_FRONT_END)));
    let suffix = named.map(|major| format!("-{major}")).unwrap_or_default();
    let cause = match () {
        _ if clues.has(NO_FRONT_END) => {
            "gcc is installed without the g++ of its own version, and nvcc needs that.".to_owned()
        }
        _ if !program.is_empty() => format!(
            "the host compiler {program}{suffix} is not installed, or not where nvcc is told."
        ),
        _ => "the host compiler is missing, or does not run.".to_owned(),
    };
    let wanted = major.map_or("g++".to_owned(), |major| format!("g++ {major}"));
    let install = match system.install_cxx(major) {
        _ if first.path_before.contains("-conda") => {
            let command = format!(
                "{} install -c conda-forge gxx_linux-64",
                clues.machine.conda.unwrap_or("conda")
            );
            Advice::run("install conda's C++ compiler", command)
        }
        _ if program.starts_with("clang") => Advice::say(format!("install {program}{suffix}")),
        Some(command) => Advice::run(format!("install {wanted}"), command),
        None => Advice::say(format!("install {wanted}")),
    };
    let other =
        Advice::say("or correct what names the compiler: -ccbin, NVCC_CCBIN, CUDAHOSTCXX or CC");
    MISSING_HOST_COMPILER.finding(
        !program.is_empty(),
        evidence(hits),
        cause,
        vec![install, other],
    )
}
