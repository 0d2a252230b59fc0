//! A toolkit that does not go with the host compiler, the C library or the GPU.

use super::{Clues, Hit, MENTIONS_CUDA, Pattern, Rule, evidence, grouped, listed, named_or};
use crate::model::{Advice, Evidence, Family, Finding, Setup};

const GCC_LIMIT: Pattern =
    r"unsupported GNU version!(?: gcc (?:versions later than (\d{1,3})|(\d{1,3}) and up))?";
const CLANG_LIMIT: Pattern =
    r"unsupported clang version(?:! clang version must be less than (\d{1,3}))?";

/// `crt/host_config.h` states the limit. Lifting it only trades this error for worse ones.
pub const UNSUPPORTED_HOST_COMPILER: Rule = Rule {
    id: "unsupported-host-compiler",
    title: "the host compiler is too new for this CUDA",
    patterns: &[GCC_LIMIT, CLANG_LIMIT],
    yields_to: &[],
    judge: judge_host_compiler,
    examine: Some(|setup, _| Vec::from_iter(past_limit(setup))),
    #[cfg(test)]
    must_match: &[
        (
            "crt/host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 14 are not supported!",
            "-ccbin g++-14",
        ),
        (
            "error: #error -- unsupported GNU version! gcc 5 and up are not supported!",
            "gcc up to 4",
        ),
        (
            "crt/host_config.h:140:2: error: -- unsupported clang version! clang version must be less than 15 and greater than 3.2",
            "CUDAHOSTCXX=clang++-14",
        ),
        (
            "error: -- unsupported clang version! clang",
            "-ccbin clang++-VERSION",
        ),
    ],
    #[cfg(test)]
    must_not_match: &["config.h:3:2: error: #error unsupported GNU version, need 9 or later"],
};

fn judge_host_compiler(clues: &Clues) -> Vec<Finding> {
    let below = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
    let gcc = grouped(clues.hits(GCC_LIMIT), |hit| {
        (
            Family::Gcc,
            hit.group(1).parse().ok().or_else(|| below(hit.group(2))),
        )
    });
    let clang = grouped(clues.hits(CLANG_LIMIT), |hit| {
        (Family::Clang, below(hit.group(1)))
    });
    let finding = |((family, limit), hits): ((Family, Option<u32>), Vec<&Hit>)| {
        let newest = limit.map_or("the version in crt/host_config.h".to_owned(), |limit| {
            limit.to_string()
        });
        let cause = format!(
            "this toolkit takes {} up to {newest}, and the host compiler is newer.",
            family.name()
        );
        let program =
            limit.map_or_else(|| family.program("VERSION"), |limit| family.program(limit));
        UNSUPPORTED_HOST_COMPILER.finding(
            true,
            evidence(hits),
            cause,
            use_compiler(&program, false),
        )
    };
    gcc.into_iter().chain(clang).filter_map(finding).collect()
}

fn past_limit(setup: &Setup) -> Option<Finding> {
    let compiler = setup.compiler.as_ref()?;
    let (limit, header) = compiler
        .limit
        .as_ref()
        .filter(|(limit, _)| compiler.major > *limit)?;
    let (family, major) = (compiler.family.name(), compiler.major);
    let facts = [
        format!("{} is {family} {major}", compiler.chosen.program.display()),
        format!("{} refuses {family} after {limit}", header.display()),
    ];
    let cause =
        format!("this toolkit takes {family} up to {limit}, and the host compiler is {major}.");
    let program = compiler
        .substitute
        .clone()
        .unwrap_or_else(|| compiler.family.program(*limit));
    UNSUPPORTED_HOST_COMPILER.finding(
        true,
        facts.map(Evidence::fact).into(),
        cause,
        use_compiler(&program, compiler.substitute.is_some()),
    )
}

/// The last `-ccbin` wins, so the one that is appended beats the build's own.
fn use_compiler(program: &str, is_installed: bool) -> Vec<Advice> {
    let advice = if is_installed {
        format!("have nvcc use {program}")
    } else {
        format!("install {program} or an older one, and have nvcc use it")
    };
    vec![
        Advice::run(
            advice,
            format!("export NVCC_APPEND_FLAGS=\"$NVCC_APPEND_FLAGS -ccbin {program}\""),
        ),
        Advice::run(
            "for CMake, in a clean build folder",
            format!("export CUDAHOSTCXX={program}"),
        ),
        Advice::say(
            "do not lift the limit with -allow-unsupported-compiler or an edit: worse \
             errors follow",
        ),
    ]
}

const UNKNOWN_TYPE: Pattern =
    r"identifier _*(Float\d+x?|Float\d+x\d_t|SV(?:Float\d+|Bool)_t) is undefined";
const TYPE_REDECLARED: Pattern =
    r"floatn(?:-common)?\.h ?\(\d+\): error: invalid combination of type specifiers";
const INTEL_COMPILER: Pattern = r"\bicc\b|\bicpc\b";

/// glibc uses the types that the host compiler claims to have, but nvcc's own front end reads the
/// header. The messages can name `mathcalls.h`, and so pass for the noexcept clash.
pub const UNSUPPORTED_LIBC_TYPES: Rule = Rule {
    id: "unsupported-libc-types",
    title: "this CUDA does not know the types in glibc's headers",
    patterns: &[UNKNOWN_TYPE, TYPE_REDECLARED, MENTIONS_CUDA, INTEL_COMPILER],
    yields_to: &[],
    judge: |clues| Vec::from_iter(unknown_types(clues)),
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "/usr/include/bits/mathcalls.h(53): error: identifier \"_Float32\" is undefined\n1 error detected in the compilation of \"a.cu\".",
            "_Float32",
        ),
        (
            "/usr/include/bits/floatn.h(86): error: invalid combination of type specifiers",
            "likely",
        ),
        (
            "/usr/include/aarch64-linux-gnu/bits/math-vector.h(96): error: identifier \"__Float32x4_t\" is undefined",
            "__Float32x4_t",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "a.cu(3): error: identifier \"Vector3\" is undefined",
        "icpc -c a.cpp\n/usr/include/stdlib.h(141): error: identifier \"_Float32\" is undefined",
    ],
};

fn unknown_types(clues: &Clues) -> Option<Finding> {
    // Intel's classic compiler has the same front end, and says the same.
    if clues.has(INTEL_COMPILER) && !clues.has(MENTIONS_CUDA) {
        return None;
    }
    let hits = clues.hits(UNKNOWN_TYPE);
    let is_vector = |hit: &Hit| hit.group(1).ends_with("_t");
    let types = listed(hits.iter().map(|hit| {
        format!(
            "{}{}",
            if is_vector(hit) { "__" } else { "_" },
            hit.group(1)
        )
    }));
    let types = named_or(&types, "the _Float types");
    let cause = format!(
        "the toolkit is too old for this gcc and glibc, which use {types}. This \
         is not the noexcept clash, and patching does not help."
    );
    let older = if hits.iter().any(is_vector) {
        "an older glibc, as in a container or a conda environment"
    } else {
        "an older host compiler: gcc 12 predates these types in C++"
    };
    let mut fixes = vec![Advice::say(format!("use a newer toolkit, or {older}"))];
    fixes.extend(
        (!hits.iter().any(is_vector)).then(|| use_compiler("g++-12", false).swap_remove(0)),
    );
    UNSUPPORTED_LIBC_TYPES.finding(
        clues.has(MENTIONS_CUDA),
        evidence(hits.iter().chain(clues.hits(TYPE_REDECLARED))),
        cause,
        fixes,
    )
}

const UNKNOWN_ARCH: Pattern = r"Unsupported (?:CUDA )?gpu architecture:? ((?:compute|sm)_?(\d*)\w*)|Value ((?:compute|sm)_?(\d*)\w*) is not defined for option";

/// For each architecture that some release has dropped: the newest in its group, and that release.
const DROPPED: [(u32, &str); 4] = [(21, "9.0"), (32, "11.0"), (37, "12.0"), (72, "13.0")];
/// For later ones: the first release that has it.
const ADDED: [(u32, &str); 10] = [
    (75, "10.0"),
    (80, "11.0"),
    (86, "11.1"),
    (89, "11.8"),
    (90, "11.8"),
    (100, "12.8"),
    (103, "12.9"),
    (110, "13.0"),
    (120, "12.8"),
    (121, "12.9"),
];

/// Each release knows a range of GPUs, and a build's detection finds nothing where there is no GPU.
pub const UNSUPPORTED_GPU_ARCH: Rule = Rule {
    id: "unsupported-gpu-arch",
    title: "this CUDA does not know the requested GPU architecture",
    patterns: &[UNKNOWN_ARCH],
    yields_to: &[],
    judge: |clues| {
        grouped(clues.hits(UNKNOWN_ARCH), |hit| {
            [hit.group(2), hit.group(4)].concat()
        })
        .into_iter()
        .filter_map(unknown_arch)
        .collect()
    },
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "nvcc fatal   : Unsupported gpu architecture 'compute_120'",
            "too old for compute_120, which needs CUDA 12.8",
        ),
        (
            "ptxas fatal   : Value 'sm_90a' is not defined for option 'gpu-name'",
            "too old for sm_90a",
        ),
        (
            "nvcc fatal   : Unsupported gpu architecture 'sm_61'",
            "too new: CUDA 13.0 dropped sm_61",
        ),
        (
            "nvcc fatal   : Unsupported gpu architecture 'compute_'",
            "found no GPU",
        ),
        (
            "nvcc fatal   : Unsupported gpu architecture 'compute_native'",
            "too old to detect",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "nvcc fatal   : Value 'c++26' is not defined for option 'std'",
        "clang: error: Unsupported gpu architecture 'gfx1201'",
    ],
};

fn unknown_arch((number, hits): (String, Vec<&Hit>)) -> Option<Finding> {
    let name = listed(hits.iter().flat_map(|hit| [hit.group(1), hit.group(3)]));
    let list = Advice::run(
        "or ask for one that this nvcc knows (CMake: -DCMAKE_CUDA_ARCHITECTURES=NN), as listed by",
        "nvcc --list-gpu-arch",
    );
    let (is_certain, cause, remedy) = match number.parse::<u32>().ok() {
        None if name.ends_with("native") => (
            true,
            "the toolkit is too old to detect the GPU by itself.".to_owned(),
            Advice::say("use CUDA 11.6 or later"),
        ),
        None => (
            false,
            format!(
                "`{name}` has no number: the build's detection found no GPU, or left a \
                 variable empty."
            ),
            Advice::run(
                "set the architecture by hand; this shows the GPU's",
                "nvidia-smi --query-gpu=compute_cap --format=csv",
            ),
        ),
        Some(number) => match (
            DROPPED.iter().find(|(newest, _)| number <= *newest),
            ADDED.iter().find(|(added, _)| number == *added),
        ) {
            (Some((_, release)), _) => (
                false,
                format!("the toolkit is too new: CUDA {release} dropped {name}."),
                Advice::say(format!("for that GPU, use a toolkit before {release}")),
            ),
            (_, Some((_, release))) => (
                true,
                format!("the toolkit is too old for {name}, which needs CUDA {release} or later."),
                Advice::say(format!(
                    "use CUDA {release} or later, and check that its nvcc is first on PATH"
                )),
            ),
            _ => (
                false,
                format!("the toolkit is too old for {name}, or there is no such architecture."),
                Advice::say("use a newer toolkit"),
            ),
        },
    };
    UNSUPPORTED_GPU_ARCH.finding(is_certain, evidence(hits), cause, vec![remedy, list])
}
