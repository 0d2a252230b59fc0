//! A name that is used without its header, which an earlier toolkit or gcc included by chance.

use std::collections::BTreeSet;

use super::declared_in::{
    OF_CUDA, OF_FUNCTIONS, OF_GROUPS, OF_LIBCUDACXX, OF_STANDARD, OF_THRUST, RUNTIME,
};
use super::{Case, Clues, Hit, Pattern, Rule, evidence, listed};
use crate::diagnose::history::built_ins::{Lack, UNKNOWN_BUILT_IN};
use crate::diagnose::history::{
    NOT_IN_NAMESPACE, UNKNOWN_NAME, looked_up, owner_of, qualified_name,
};
use crate::diagnose::remedies::append_flags;
use crate::diagnose::situation::{MENTIONS_CUDA, MENTIONS_NVCC};
use crate::model::{Advice, Finding};

/// Only in the words of nvcc's front end: in other files it is no matter of CUDA.
const STANDARD_NAME: Pattern = concat!(
    r"identifier ((?:FLT|DBL|U?INT|CHAR)_(?:MAX|MIN|EPSILON|BIT)|u?int(?:8|16|32|64|ptr)_t|assert|f?printf|std(?:err|out)) is undefined",
    r"|namespace (std) has no member (?:class )?(\w+)",
);
const NOT_IN_GROUPS: Pattern = r"namespace cooperative_groups has no member (\w+)";
/// Other kinds of GPU code have these too.
const VECTOR_TYPE: Pattern =
    r"error: (dim3|(?:make_)?(?:float|double|int|uint|uchar)[234]) {undeclared}";

pub const MISSING_INCLUDE: Rule = Rule {
    id: "missing-include",
    title: "a header is used but not included",
    cases: &[
        Case {
            pattern: r"function atomicAdd matches the argument list argument types are: \((c10::(?:Half|BFloat16)) \*",
            is_certain: false,
            cause: "CUDA has no atomicAdd for {}. PyTorch has its own, in a header that this file does not include.",
            advice: &[("in the file that fails, include <ATen/cuda/Atomic.cuh>", "")],
        },
        Case {
            pattern: r"no operator [-+*/]=? matches these operands operand types are: (?:const )?((?:float|double|u?int)[234]) [-+*/]=? (?:const )?(?:float|double|u?int)[234]?\b",
            is_certain: false,
            cause: "CUDA has no arithmetic for {}. Projects take that from helper_math.h, in NVIDIA's samples.",
            advice: &[(
                "in the file that fails, include that header, or the project's own operators",
                "",
            )],
        },
    ],
    patterns: &[
        STANDARD_NAME,
        UNKNOWN_NAME,
        NOT_IN_GROUPS,
        VECTOR_TYPE,
        UNKNOWN_BUILT_IN,
        NOT_IN_NAMESPACE,
    ],
    // After a header that could not be parsed, any name may be unknown.
    yields_to: &[
        "unsupported-host-compiler",
        "unsupported-libc-types",
        "missing-cuda-header",
        "not-compiled-by-nvcc",
        "cxx-dialect-too-old",
    ],
    judge: |clues| Vec::from_iter(judge(clues)),
    ..Rule::BLANK
};

/// The header is empty if it is not one of the common ones.
fn of_cccl(clues: &Clues, hit: &Hit) -> Option<(String, String)> {
    let name = qualified_name(hit);
    let header = match name.split_once("::")? {
        ("thrust", own) => owner_of(&OF_THRUST, own).map(|header| format!("thrust/{header}.h")),
        ("cuda", own) => {
            owner_of(&OF_LIBCUDACXX, own.trim_start_matches("std::")).map(str::to_owned)
        }
        _ => Some("cub/cub.cuh".to_owned()),
    };
    // In a line that is only quoted, another name may be at fault.
    let is_named = hit.group(5).is_empty();
    let is_lacking = clues.toolkit_has(&name) && (is_named || header.is_some());
    is_lacking.then(|| (name, header.unwrap_or_default()))
}

fn of_cuda(clues: &Clues, name: &str) -> Option<&'static str> {
    owner_of(&OF_CUDA, name)
        .or_else(|| looked_up(&OF_FUNCTIONS, name).filter(|_| clues.is_lasting(name)))
}

fn of_standard(hit: &Hit) -> Option<(String, String)> {
    let (name, own) = match hit.filled(1) {
        "std" => (format!("std::{}", hit.filled(2)), hit.filled(2)),
        name => (name.to_owned(), name),
    };
    Some((name, owner_of(&OF_STANDARD, own)?.to_owned()))
}

fn judge(clues: &Clues) -> Option<Finding> {
    let is_nvcc = clues.has(MENTIONS_NVCC);
    let standard = clues.hits(STANDARD_NAME).iter();
    let standard = standard.filter(|hit| is_nvcc && !hit.is_known_to_host());
    let mut needs = Vec::from_iter(standard.filter_map(|hit| Some((hit, of_standard(hit)?))));
    let members = clues.hits(NOT_IN_NAMESPACE).iter();
    needs.extend(members.filter_map(|hit| Some((hit, of_cccl(clues, hit)?))));
    let groups = clues.hits(NOT_IN_GROUPS).iter();
    let groups = groups.map(|hit| (hit, owner_of(&OF_GROUPS, hit.filled(1))));
    let names = clues.hits(UNKNOWN_NAME).iter();
    let names = names.filter(|hit| !hit.is_known_to_host());
    for (hit, header) in groups.chain(names.map(|hit| (hit, of_cuda(clues, hit.filled(1))))) {
        needs.extend(header.map(|header| (hit, (hit.filled(1).to_owned(), header.to_owned()))));
    }
    let vectors = clues
        .hits(VECTOR_TYPE)
        .iter()
        .filter(|_| clues.has(MENTIONS_CUDA));
    needs.extend(vectors.map(|hit| (hit, (hit.group(1).to_owned(), RUNTIME.to_owned()))));
    for (hit, lack) in clues.unknown_built_ins() {
        if let Lack::Header(header) = lack {
            needs.push((hit, (hit.filled(1).to_owned(), header.to_owned())));
        }
    }
    let headers = BTreeSet::from_iter(needs.iter().map(|(_, (_, header))| header));
    let each = |shown: fn(&String) -> String| Vec::from_iter(headers.iter().copied().map(shown));
    let cause = format!(
        "the code uses {} without the header. Earlier releases of CUDA and gcc included more headers along the way.",
        listed(needs.iter().map(|(_, (name, _))| name))
    );
    let shown = each(|header| match header.is_empty() {
        true => "the header that CCCL's documentation gives for each name".to_owned(),
        false => format!("<{header}>"),
    });
    let mut fixes = vec![Advice::say(format!(
        "in the file that fails, include {}",
        shown.join(", ")
    ))];
    if is_nvcc
        && !headers
            .iter()
            .any(|header| [RUNTIME, ""].contains(&&header[..]))
    {
        let flags = each(|header| format!("-include {header}")).join(" ");
        fixes.push(Advice::run(
            "or, without editing, have nvcc include that everywhere",
            append_flags(&flags),
        ));
    }
    MISSING_INCLUDE.finding(
        false,
        evidence(needs.iter().map(|(hit, _)| *hit)),
        cause,
        fixes,
    )
}
