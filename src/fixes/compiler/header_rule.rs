//! How a compiler that is too new shows itself where no limit is stated: by errors in its own headers.

use super::look_alikes::TWO_C_LIBRARIES;
use super::rule::{UNSUPPORTED_HOST_COMPILER, obtain, place};
use crate::diagnose::remedies::{DOCTOR, append_flags, fix, later_toolkit, whole_build};
use crate::diagnose::situation::MENTIONS_NVCC;
use crate::diagnose::{Case, Clues, Hit, OLD_DIALECT, Pattern, Rule, evidence};
use crate::model::{Advice, Finding, Symptom};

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
    r"|body of constexpr function static constexpr bool std::_TC|parameter packs not expanded|mismatched argument pack lengths|Segmentation fault",
    r"|argument list for class template std::pair is missing|_*is_\w+ is not a function or static data member",
    r"|cannot call member function [^;]{0,200}?_M_set_sharable|pack expansion does not make use|overloading two member functions|redefinition of constexpr const _Tp std::integral_constant|identifier _*(?:float128|ieee128) is undefined)",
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
/// The program has included a standard header inside a namespace, or after a class that lacks its semicolon.
const BROKEN_BY_PROGRAM: Pattern = r"error: namespace (\w+)(?:::\w+)*::std has no member|definition at end of file not followed by a semicolon";
/// The headers that nvcc includes before a file's first line, where no program can have a part.
const PRELUDE: &str = "type_traits c++config.h cpp_type_traits.h type_traits.h numeric_traits.h stl_pair.h move.h \
    utility utility.h stl_algobase.h std_abs.h cmath cstdlib limits new exception.h specfun.h concepts compare";
/// Nothing in these depends on the program.
pub const IN_INTRINSICS: Pattern =
    r"(intrin|arm_neon|arm_sve|arm_bf16)(?:_[a-z]+)?\.h ?\(\d+\): error";
/// What glibc takes from gcc 11, and from gcc 12 for `_FORTIFY_SOURCE=3`; what gcc 12 makes of
/// nvcc's rendering of pybind11; and its `__extension__ using` in `<random>`.
const OF_GCC_11: Pattern =
    r"attribute _*malloc_* does not take arguments|malloc_* attribute does not take arguments";
const OF_GCC_12: Pattern = concat!(
    r"identifier _*(builtin_dynamic_object_size) is undefined|cast\.h[:\d]+ error: expected template-name before < token",
    r"|/bits/random\.h ?\(\d+\): error: expected a declaration",
);

pub const UNPARSED_HEADERS: Rule = Rule {
    cases: &[
        Case {
            pattern: r"/cuda/std/[\w./]+[:\d]+ error: use of built-in trait _*(remove_reference)",
            is_certain: false,
            cause: "CUDA's own library uses the builtin __{} in a way that this gcc refuses.",
            advice: &[(
                "have the library do without that builtin",
                r#"export NVCC_APPEND_FLAGS="$NVCC_APPEND_FLAGS -D_LIBCUDACXX_USE_REMOVE_REFERENCE_T_FALLBACK""#,
            )],
        },
        Case {
            pattern: r"/math_functions\.h ?\(\d+\): error: cannot overload functions distinguished by return type",
            is_certain: false,
            cause: "CUDA's math header declares a function in another way than the library of this gcc, which is later than it knows.",
            advice: &[
                ("use a later CUDA, or an earlier gcc", ""),
                ("see what this machine has", DOCTOR),
            ],
        },
        Case {
            pattern: r"string\.h[:\d]+ error: memcpy was not declared",
            is_certain: false,
            cause: "CUDA 7.5 and earlier hide memcpy from the inline functions of glibc 2.23.",
            advice: &[("add to nvcc's options", "-D_FORCE_INLINES")],
        },
        Case {
            pattern: r"error: use of undeclared identifier noinline\b",
            is_certain: false,
            cause: "under clang, an older CUDA makes __noinline__ a macro, and libstdc++ uses it as an attribute from gcc 12 on.",
            advice: &[(
                "use a later CUDA or clang, or have clang take the library of gcc 11",
                "",
            )],
        },
    ],
    patterns: &[
        BROKEN_BY_PROGRAM,
        REWRITTEN,
        NEWER_SYNTAX,
        MISREAD,
        UNPARSED,
        IN_INTRINSICS,
        OF_GCC_11,
        OF_GCC_12,
    ],
    yields_to: &[
        UNSUPPORTED_HOST_COMPILER.id,
        OLD_DIALECT.id,
        TWO_C_LIBRARIES.id,
    ],
    judge: |clues| Vec::from_iter(in_headers(clues)),
    examine: None,
    ..UNSUPPORTED_HOST_COMPILER
};

/// The last number that is a folder's name, as in `c++/14.1.1/` or `gcc/x86_64-linux-gnu/14/`.
pub fn gcc_of_path(path: &str) -> Option<u32> {
    let numbers = path
        .rsplit('/')
        .map(|name| name.split('.').next()?.parse().ok());
    numbers.flatten().find(|major| (4..100).contains(major))
}

/// For a pattern whose first group is the path within the C++ library.
pub fn gcc_in(hit: &Hit) -> Option<u32> {
    let within = hit.group(1).split('/').next().and_then(gcc_of_path);
    within.or_else(|| gcc_of_path(&hit.path_before))
}

pub fn is_in_prelude(path: &str) -> bool {
    let file = path.rsplit('/').next();
    PRELUDE.split(' ').any(|name| file == Some(name))
}

fn in_headers(clues: &Clues) -> Option<Finding> {
    let mut slips = clues.hits(BROKEN_BY_PROGRAM).iter();
    if slips.any(|hit| hit.group(1) != "cuda") {
        return None;
    }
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
    let mut hits = clues.all(&[NEWER_SYNTAX, MISREAD]);
    let unparsed = clues.hits(UNPARSED).iter();
    hits.extend(unparsed.filter(|hit| is_in_prelude(hit.group(1))));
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
    if intrinsics
        .iter()
        .any(|hit| hit.path_before.contains("/clang/"))
    {
        fixes.push(Advice {
            advice: "bridge nvcc to this clang".to_owned(),
            ..fix(place.as_deref(), " --allow-unsupported-compiler")
        });
    }
    let is_amx = |hit: &&Hit| hit.path_before.ends_with("amxtile");
    if !intrinsics.is_empty() && intrinsics.iter().all(is_amx) {
        fixes.push(fix(place.as_deref(), ""));
        fixes.push(Advice::run(
            "or leave that header out",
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
        fixes.extend(install);
        fixes.push(Advice::run(
            "give the whole build an older gcc, in a clean folder",
            whole_build(&format!("g++-{older}"), clues.build_command()),
        ));
    }
    fixes.push(later_toolkit(clues));
    let what = if intrinsics.is_empty() {
        "the headers"
    } else {
        "the processor intrinsics"
    };
    let cause = format!(
        "this nvcc cannot parse {what} as {compiler} has them. That happens even with a gcc that it accepts."
    );
    let finding =
        UNSUPPORTED_HOST_COMPILER.finding(!intrinsics.is_empty(), evidence(hits), cause, fixes)?;
    Some(Finding {
        symptom: Symptom::Other,
        ..finding
    })
}
