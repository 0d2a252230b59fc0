//! A project that uses what a later CUDA has removed.

use super::headers::NO_HEADER;
use super::libraries::{not_found, release_that_dropped};
use super::too_old::{UNKNOWN_NAME, UNSUITABLE};
use super::{Case, Clues, Hit, Pattern, Rule, evidence, listed};
use crate::diagnose::history::{NOT_IN_NAMESPACE, looked_up, qualified_name};
use crate::diagnose::remedies::another_toolkit;
use crate::model::{Advice, Finding, Release};

/// From gcc and nvcc's front end, then from clang.
const NO_MEMBER: Pattern = r"cuda(?:DeviceProp|PointerAttributes)\b[^:;]{0,60}? has no member (?:named )?(\w+)|no member named (\w+) in (?:struct )?cuda(?:DeviceProp|PointerAttributes)";
/// Calls whose parameters CUDA 13 changed, and what it no longer builds with.
const CHANGED: Pattern = concat!(
    r"(?:too few arguments to function (?:CUresult |cudaError_t )?|in function call [^;]{0,120}?\b|no matching function for call to |incompatible type for argument \d of )",
    r"(cuCtxCreate|cu(?:da)?(?:MemPrefetchAsync|MemAdvise|Graph(?:GetEdges|AddNode|(?:Add|Remove|NodeGet)Dependencies|NodeGetDependentNodes)|StreamUpdateCaptureDependencies))(?:_v\d)?\b",
    r"|from (?:const )?int to (?:const |struct )?(cudaMemLocation)|convert (?:const )?int to (cudaMemLocation)",
    r"|(?:to|parameter of type) (?:const )?(cudaGraphEdgeData|CUgraphEdgeData)",
    r"|(?:Thrust|CUB|libcu\+\+) requires at least (C\+\+ ?17)",
    r"|Failed to find (nvToolsExt)|(texture|surface) is not a template",
    r"|identifier (cudaDeviceSynchronize) is undefined in device code",
    "{in context}",
);
/// A binding that lists the releases that it knows.
const UNKNOWN_RELEASE: Pattern = concat!(
    r"(?:(?:[Uu]nsupported|[Uu]nknown) (?:cuda|CUDA)(?: toolkit)? version:?|does not (?:yet )?support CUDA) ({release})",
    r"|CUDA(?: version)? ({release})[\dx.]* is (?:too new|not yet supported|not supported yet)",
    r"|Unsupported CUDA_VERSION \(CUDA_VERSION=(\d+[._]\d+)|only support CUDA 10\.0 or higher, but got CUDA version: ({release})",
    "{in context}",
);

/// What a comparison of the headers' names does not show.
const REMOVED: [(&str, Release); 5] = [
    ("memoryType isManaged", Release::new(11, 0)),
    ("texture surface cudaDeviceSynchronize", Release::new(12, 0)),
    ("nvToolsExt", Release::new(12, 9)),
    (
        "clockRate memoryClockRate computeMode deviceOverlap kernelExecTimeoutEnabled maxTexture1DLinear \
         cooperativeMultiDeviceLaunch singleToDoublePrecisionPerfRatio cudaMemLocation C++",
        Release::new(13, 0),
    ),
    (
        "cub::Sum cub::Max cub::Min cub::LaneId thrust::identity",
        Release::new(13, 0),
    ),
];

pub const TOOLKIT_TOO_NEW: Rule = Rule {
    id: "toolkit-too-new",
    title: "the project is not ready for this CUDA",
    cases: &[
        Case {
            pattern: r"identifier (u?int_as_float|float_as_u?int|float2u?int|u?int2float|u?mul24|mul(?:64)?hi|byte_perm) is undefined",
            is_certain: false,
            cause: "CUDA 12.0 removed {}.",
            advice: &[(
                "use the function that has two underscores before that name, or build with CUDA 11",
                "",
            )],
        },
        Case {
            pattern: r"more than one operator \S{1,2} matches these operands: [^;]{0,200}?operator\S{1,2}\(const _*half &",
            is_certain: false,
            cause: "the code has operators of its own for half, and CUDA has had those since 9.0.",
            advice: &[(
                "turn off CUDA's with this option of nvcc",
                "-D__CUDA_NO_HALF_OPERATORS__",
            )],
        },
        Case {
            pattern: r"more than one operator \S{1,2} matches these operands: [^;]{0,200}?operator\S{1,2}\(const _*nv_bfloat162? &",
            is_certain: false,
            cause: "the code has operators of its own for bfloat16, and so has this CUDA.",
            advice: &[(
                "turn off CUDA's with these options of nvcc",
                "-D__CUDA_NO_BFLOAT16_OPERATORS__ -D__CUDA_NO_BFLOAT162_OPERATORS__",
            )],
        },
        Case {
            pattern: r"class _*half has no member x\b",
            is_certain: true,
            cause: "the code reads `x` of a __half, which CUDA 9.0 made private. Eigen did so before 3.3.5.",
            advice: &[("update that code, or use __half_raw in it", "")],
        },
        Case {
            pattern: r"(CUDA_FORCE_API_VERSION|THRUST_(?:DEVICE|HOST)_BACKEND|CUDA Dynamic Parallelism 1|CUDACC_VER)_* is no longer supported",
            is_certain: true,
            cause: "the project asks for {}, which this CUDA no longer has.",
            advice: &[("update the project, or build with an earlier CUDA", "")],
        },
    ],
    yields_to: &["cmake-too-old"],
    patterns: &[
        NO_MEMBER,
        NOT_IN_NAMESPACE,
        CHANGED,
        UNKNOWN_RELEASE,
        UNKNOWN_NAME,
        UNSUITABLE,
        NO_HEADER,
    ],
    judge: |clues| Vec::from_iter(judge(clues)),
    ..Rule::BLANK
};

/// Each use of something that is gone, with its name and the release that took it away.
fn removals(clues: &Clues) -> Vec<(&Hit, String, Release)> {
    let of_name = |hit| {
        let name = Hit::filled(hit, 1);
        let release = match name {
            "texture" | "textureReference" => looked_up(&REMOVED, "texture"),
            name => clues.release_that_removed(name),
        };
        Some((hit, name.to_owned(), release?))
    };
    let of_member = |hit| {
        let name = Hit::filled(hit, 1);
        Some((hit, name.to_owned(), looked_up(&REMOVED, name)?))
    };
    let of_namespace = |hit| {
        let name = qualified_name(hit);
        let release = looked_up(&REMOVED, &name).or_else(|| clues.release_that_removed(&name))?;
        Some((hit, name, release))
    };
    let of_change = |hit| {
        let name = Hit::filled(hit, 1);
        let release = looked_up(&REMOVED, name).unwrap_or(Release::new(13, 0));
        let name = match name {
            "C++17" | "C++ 17" => hit.follows_error().then_some("support for C++14")?,
            "cudaDeviceSynchronize" => "cudaDeviceSynchronize in kernels",
            name => name,
        };
        let is_possible = clues.release().is_none_or(|own| own >= release);
        is_possible.then(|| (hit, name.to_owned(), release))
    };
    let names = clues.all(&[UNKNOWN_NAME, NO_HEADER]).into_iter();
    let mut all = Vec::from_iter(names.filter_map(of_name));
    let of_library = |hit| {
        let release = release_that_dropped(clues, hit)?;
        Some((hit, format!("lib{}", hit.filled(1)), release))
    };
    all.extend(
        not_found(clues, |_| true)
            .into_iter()
            .filter_map(of_library),
    );
    all.extend(clues.hits(NO_MEMBER).iter().filter_map(of_member));
    all.extend(clues.hits(NOT_IN_NAMESPACE).iter().filter_map(of_namespace));
    all.extend(clues.hits(CHANGED).iter().filter_map(of_change));
    all
}

fn judge(clues: &Clues) -> Option<Finding> {
    let removals = removals(clues);
    let names = removals.iter().map(|(_, name, _)| name);
    let removed = removals
        .iter()
        .map(|(.., release)| *release)
        .min()
        .map(|release| {
            let hits = Vec::from_iter(removals.iter().map(|(hit, ..)| *hit));
            (
                hits,
                release,
                format!("CUDA {release} removed or changed {}.", listed(names)),
            )
        });
    let unknown = || {
        // "Unsupported CUDA_VERSION", the third group, is an error wherever it stands.
        let hit = clues
            .hits(UNKNOWN_RELEASE)
            .iter()
            .find(|hit| hit.follows_error() || hit.before.is_empty() || !hit.group(3).is_empty())?;
        // Of an earlier release, the same words more often mean that it is too old.
        let release = Release::parse(&hit.filled(1).replace('_', "."));
        let release = release.filter(|release| release.major >= 12)?;
        Some((
            vec![hit],
            release,
            format!("the project, or a binding that it uses, does not know CUDA {release}."),
        ))
    };
    let pinned = || {
        let hit = clues
            .hits(UNSUITABLE)
            .iter()
            .find(|hit| hit.follows_error())?;
        let (found, wanted) = (
            Release::parse(hit.filled(1))?,
            Release::parse(hit.filled(2))?,
        );
        let cause = format!("the project asks for exactly CUDA {wanted}, and found {found}.");
        (found > wanted).then(|| {
            (
                vec![hit],
                Release::new(wanted.major, wanted.minor + 1),
                cause,
            )
        })
    };
    let (hits, release, cause) = removed.or_else(unknown).or_else(pinned)?;
    let fixes = vec![
        another_toolkit(
            &clues.machine,
            &clues.builders(),
            ..release,
            &format!("a CUDA before {release}"),
        ),
        Advice::say("or update the project, and the bindings that it depends on"),
    ];
    TOOLKIT_TOO_NEW.finding(true, evidence(hits), cause, fixes)
}
