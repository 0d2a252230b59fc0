//! How a host compiler that nvcc cannot work with shows itself.

use std::path::{Path, PathBuf};

use crate::diagnose::remedies::{another_toolkit, append_flags, fix, host_compiler};
use crate::diagnose::situation::MENTIONS_NVCC;
use crate::diagnose::{Clues, Hit, Pattern, Rule, evidence, grouped, paths};
use crate::model::{Advice, Evidence, Family, Finding, Machine, Need, Release, Verdict};

const GCC_LIMIT: Pattern =
    r"unsupported GNU version!(?: gcc (?:versions later than (\d{1,3})|(\d{1,3}) and up))?";
const CLANG_LIMIT: Pattern =
    r"unsupported clang version(?:! clang version must be less than (\d{1,3}))?";
/// The symbol in `whole_build/link_guard.h`.
const WENT_ROUND_EXEC: Pattern = r"cuda_hdrfix_exec_must_compile";
const HOST_CONFIG: Pattern = r"(crt/)host_config\.h";
/// PyTorch and some configure scripts have their own copy of the limits.
const COPIED_LIMIT: Pattern = r"(?:is greater than the maximum required version by CUDA|does not support g\+\+ \()[^<]{0,200}<(=)? ?(\d+)\.(\d+)";

/// Errors of nvcc's front end in libstdc++ that no program can cause. The group is the rest of the path.
const NEWER_SYNTAX: Pattern = concat!(
    r"/(?:c\+\+/|g\+\+-v)([\w./+-]+) ?\(\d+\): error(?: #[\w-]+)?: (?:",
    r"identifier _*(?:(?:is|has|builtin|remove|add|reference)_\w+|decay|array_rank|type_pack_element|char8_t) is undefined",
    r"|expected a type specifier [\w()]{0,40}\(this _",
    r"|type name is not allowed|user-defined literal operator not found|operator may not be a static member function)",
);
/// The same for what also happens within the limit: after a point release of gcc, or with an old `-std`,
/// whose messages are the second group.
const MISREAD: Pattern = concat!(
    r"/(?:c\+\+/|g\+\+-v)([\w./+-]+)(?: ?\(\d+\)|[:\d]+): (?:internal compiler )?error(?: #[\w-]+)?: (?:",
    r"(constexpr is not valid here|identifier nullptr is undefined)",
    r"|parameter packs not expanded|mismatched argument pack lengths|Segmentation fault",
    r"|argument list for class template std::pair is missing|_*is_\w+ is not a function or static data member",
    r"|cannot call member function [^;]{0,200}?_M_set_sharable|pack expansion does not make use|overloading two member functions|identifier _*(?:float128|ieee128) is undefined)",
);
/// A failure to parse, as opposed to one in instantiating a template. It counts in `PRELUDE`.
const UNPARSED: Pattern = concat!(
    r"/(?:c\+\+/|g\+\+-v)([\w./+-]+) ?\(\d+\): error(?: #[\w-]+)?: (?:",
    r"expected |qualified name is not allowed|invalid combination of type|explicit type is missing|invalid redeclaration",
    r"|this declaration has no storage class|inline specifier allowed|identifier _\w+ is undefined|the global scope has no)",
);
/// g++ rejects a function of its own library as nvcc has rewritten it. Had a program's types
/// a part in that, the heading would list them in square brackets.
const REWRITTEN: Pattern = concat!(
    r"/(?:c\+\+/|g\+\+-v)([\w./+-]+): In (?:static )?(?:member )?function [^\[/]+",
    r"/[\w./+-]+/(?:c\+\+/|g\+\+-v)[\w./+-]+:[:\d]+ error: (?:invalid type argument|expected |need typename)",
);
/// The headers that nvcc includes before a file's first line, where no program can have a part.
const PRELUDE: &str = "type_traits c++config.h cpp_type_traits.h type_traits.h numeric_traits.h stl_pair.h move.h \
    utility utility.h stl_algobase.h std_abs.h cmath cstdlib limits new exception.h specfun.h concepts compare";
/// Nothing in these depends on the program.
pub const IN_INTRINSICS: Pattern = r"(intrin|arm_neon|arm_sve|arm_bf16)\.h ?\(\d+\): error";
/// What glibc takes from gcc 11, and from gcc 12 for `_FORTIFY_SOURCE=3`; and what gcc 12 makes of
/// nvcc's rendering of pybind11.
const OF_GCC_11: Pattern =
    r"attribute _*malloc_* does not take arguments|malloc_* attribute does not take arguments";
const OF_GCC_12: Pattern = r"identifier _*(builtin_dynamic_object_size) is undefined|cast\.h[:\d]+ error: expected template-name before < token";

pub const OWN_LIMIT: &str = "this build has a limit of its own, as PyTorch has";
pub const EVEN_IF_ACCEPTED: &str = "That happens even with a gcc that it accepts.";

/// `crt/host_config.h` states the limit. Lifting it alone only trades that error for worse ones.
pub const UNSUPPORTED_HOST_COMPILER: Rule = Rule {
    id: "unsupported-host-compiler",
    title: "the host compiler is too new for this CUDA",
    patterns: &[
        GCC_LIMIT,
        CLANG_LIMIT,
        HOST_CONFIG,
        COPIED_LIMIT,
        WENT_ROUND_EXEC,
        REWRITTEN,
        NEWER_SYNTAX,
        MISREAD,
        UNPARSED,
        IN_INTRINSICS,
        OF_GCC_11,
        OF_GCC_12,
    ],
    yields_to: &[],
    judge: |clues| match stated_limit(clues) {
        findings if findings.is_empty() => Vec::from_iter(
            copied_limit(clues)
                .or_else(|| went_round_exec(clues))
                .or_else(|| in_headers(clues)),
        ),
        findings => findings,
    },
    examine: Some(|_, checked| checked.iter().filter_map(past_limit).collect()),
};

/// The toolkit that the log shows.
fn place(clues: &Clues) -> Option<PathBuf> {
    let headers = clues
        .hits(HOST_CONFIG)
        .iter()
        .map(|hit| paths::tidy(&hit.path_before));
    let headers =
        headers.filter(|folder| folder.is_absolute() && !folder.starts_with("/usr/include"));
    headers
        .chain(clues.nvcc_root().filter(|root| root != Path::new("/usr")))
        .next()
}

fn stated_limit(clues: &Clues) -> Vec<Finding> {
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
        let mut fixes = Vec::from_iter(
            (family == Family::Gcc || limit.is_none()).then(|| fix(place(clues).as_deref(), "")),
        );
        fixes.extend(
            limit
                .into_iter()
                .flat_map(|limit| use_compiler(clues, family, limit)),
        );
        UNSUPPORTED_HOST_COMPILER.finding(true, evidence(hits), cause, fixes)
    };
    gcc.into_iter().chain(clang).filter_map(finding).collect()
}

fn copied_limit(clues: &Clues) -> Option<Finding> {
    let hit = clues.hits(COPIED_LIMIT).first()?;
    let is_excluded = hit.group(1).is_empty() && hit.group(3) == "0";
    let limit = hit
        .group(2)
        .parse::<u32>()
        .ok()?
        .checked_sub(is_excluded.into())?;
    let (major, install) = obtain(&clues.machine, limit);
    let cause = format!(
        "{OWN_LIMIT}: with this toolkit it takes gcc up to {limit}, and its compiler is newer."
    );
    let select = Advice::run(
        "build with that compiler",
        format!("export CC=gcc-{major} CXX=g++-{major}"),
    );
    UNSUPPORTED_HOST_COMPILER.finding(
        true,
        evidence([hit]),
        cause,
        install.into_iter().chain([select]).collect(),
    )
}

fn went_round_exec(clues: &Clues) -> Option<Finding> {
    let cause = "exec gave the CUDA files an older gcc, but the system's own links the program, and their standard libraries disagree.";
    let fixes = vec![
        fix(place(clues).as_deref(), super::advice::CONSENT),
        Advice::say(
            "or run all of the build through exec, in a clean folder, with no compiler named by its path",
        ),
    ];
    UNSUPPORTED_HOST_COMPILER.finding(
        true,
        evidence(clues.hits(WENT_ROUND_EXEC)),
        cause.to_owned(),
        fixes,
    )
}

/// The first number that is a folder's name, as in `c++/14.1.1/` or `gcc/x86_64-linux-gnu/14/`.
fn gcc_in(hit: &Hit) -> Option<u32> {
    let major = |name: &str| {
        name.split('.')
            .next()?
            .parse()
            .ok()
            .filter(|major| (4..100).contains(major))
    };
    let within = hit.group(1).split('/').next().and_then(major);
    within.or_else(|| hit.path_before.rsplit('/').find_map(major))
}

fn in_headers(clues: &Clues) -> Option<Finding> {
    let is_compilers = |hit: &&Hit| {
        ["/gcc", "/clang/"]
            .iter()
            .any(|folder| hit.path_before.contains(folder))
    };
    let intrinsics: Vec<&Hit> = clues
        .hits(IN_INTRINSICS)
        .iter()
        .filter(is_compilers)
        .collect();
    let is_in_prelude = |hit: &&Hit| {
        let file = hit.group(1).rsplit('/').next();
        PRELUDE.split(' ').any(|name| file == Some(name))
    };
    let mut hits = clues.all(&[NEWER_SYNTAX, MISREAD]);
    hits.extend(clues.hits(UNPARSED).iter().filter(is_in_prelude));
    hits.extend(
        clues
            .hits(REWRITTEN)
            .iter()
            .filter(|_| clues.has(MENTIONS_NVCC)),
    );
    hits.extend(&intrinsics);
    let named = hits.iter().copied().find_map(gcc_in);
    hits.extend(clues.all(&[OF_GCC_11, OF_GCC_12]));
    let major = named
        .or(clues.has(OF_GCC_11).then_some(11))
        .or(clues.has(OF_GCC_12).then_some(12));
    let compiler = named.map_or("the host compiler".to_owned(), |major| {
        format!("gcc {major}")
    });
    let place = place(clues);
    if clues.has(NEWER_SYNTAX) {
        let cause = format!(
            "nvcc cannot parse the standard library headers of {compiler}, which are newer than it is."
        );
        let lifted = Advice::say(
            "-allow-unsupported-compiler, or a package that deleted the check, only hides the limit",
        );
        return UNSUPPORTED_HOST_COMPILER.finding(
            true,
            evidence(hits),
            cause,
            vec![fix(place.as_deref(), ""), lifted],
        );
    }
    // The test program of `fix` meets none of these, so it must be told which compiler to take.
    let mut fixes = Vec::new();
    let is_amx = |hit: &&Hit| hit.path_before.ends_with("amxtile");
    if !intrinsics.is_empty() && intrinsics.iter().all(is_amx) {
        fixes.push(Advice::run(
            "leave that header out",
            append_flags("-D_AMXTILEINTRIN_H_INCLUDED"),
        ));
    }
    if clues
        .hits(OF_GCC_12)
        .iter()
        .any(|hit| !hit.group(1).is_empty())
    {
        fixes.push(Advice::run(
            "ask glibc for the older checks",
            append_flags("-Xcompiler -U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=2"),
        ));
    }
    if clues
        .hits(MISREAD)
        .iter()
        .any(|hit| !hit.group(2).is_empty())
    {
        fixes.push(Advice::run(
            "if the build asks for an old C++, ask for a later one",
            append_flags("-std=c++17"),
        ));
    }
    if let Some(major) = major.filter(|_| !hits[0].path_before.contains("/clang/")) {
        let (older, install) = obtain(&clues.machine, major - 1);
        let default = fix(place.as_deref(), &format!(" --ccbin g++-{older}")).command?;
        fixes.extend(install);
        fixes.push(Advice::run("make an older gcc nvcc's default", default));
    }
    let own = clues.install().and_then(|install| install.toolkit.release);
    let later = own.map_or(Release::new(u32::MAX, 0), |own| {
        Release::new(own.major, own.minor + 1)
    });
    fixes.push(another_toolkit(
        &clues.machine,
        &clues.builders(),
        later..,
        "a later CUDA",
    ));
    let what = if intrinsics.is_empty() {
        "the headers"
    } else {
        "the processor intrinsics"
    };
    let cause = format!("this nvcc cannot parse {what} as {compiler} has them. {EVEN_IF_ACCEPTED}");
    UNSUPPORTED_HOST_COMPILER.finding(!intrinsics.is_empty(), evidence(hits), cause, fixes)
}

fn past_limit(Verdict { outcome, next }: &Verdict) -> Option<Finding> {
    let is_ours = |need: &Need| {
        !need.is_basic && [super::default::FIX.id, super::bridge::FIX.id].contains(&need.fix)
    };
    let survey = outcome
        .survey()
        .filter(|survey| survey.needs.iter().any(is_ours))?;
    let compiler = super::advice::refused(&survey.compilers)?;
    let (family, major, limit) = (compiler.family.name(), compiler.major, compiler.limit?);
    let is_hidden = compiler.family == Family::Gcc && !survey.layout.is_limit_enforced;
    let facts = [
        format!("{} is {family} {major}", compiler.chosen.program.display()),
        format!(
            "{} has its limit at {family} {limit}{}",
            survey.toolkit.crt.join("host_config.h").display(),
            if is_hidden {
                ", but its #error line was deleted"
            } else {
                ""
            }
        ),
    ];
    let cause =
        format!("this toolkit takes {family} up to {limit}, and the host compiler is {major}.");
    UNSUPPORTED_HOST_COMPILER.finding(true, facts.map(Evidence::fact).into(), cause, next.clone())
}

/// The newest gcc up to `limit` that this machine has or can get, and how to get it if it must.
fn obtain(machine: &Machine, limit: u32) -> (u32, Option<Advice>) {
    let installed = machine.compilers.iter().find(|(major, _)| *major <= limit);
    match (installed, machine.distribution.install_gcc(limit)) {
        (Some((major, _)), _) => (*major, None),
        (None, Some((major, command))) => (
            major,
            Some(Advice::run(format!("to get gcc {major}"), command)),
        ),
        (None, None) => (
            limit,
            Some(Advice::say(format!(
                "conda-forge has gcc {limit} as `gxx_linux-64={limit}`, if your distribution has none"
            ))),
        ),
    }
}

/// For the log of another machine, where the routes are not known.
fn use_compiler(clues: &Clues, family: Family, limit: u32) -> Vec<Advice> {
    if family == Family::Clang {
        let program = family.program(limit);
        return host_compiler(
            &format!("for this shell, have nvcc use {program}"),
            &program,
        );
    }
    let (major, install) = obtain(&clues.machine, limit);
    // An older gcc for the CUDA files alone may disagree with the compiler of the others.
    let exec = Advice::run(
        format!("or give the whole build gcc {major}"),
        format!("cuda-hdrfix exec -- {}", clues.build_command()),
    );
    install.into_iter().chain([exec]).collect()
}
