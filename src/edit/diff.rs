//! Unified-diff hunks over bytes.
//!
//! similar's own writer replaces bytes that are not UTF-8 and splits lines at a lone CR.

use std::ops::Range;

use similar::{Algorithm, capture_diff_slices, group_diff_ops};

/// More would quote NVIDIA's comments.
const CONTEXT_LINES: usize = 1;

pub fn write_hunks(output: &mut Vec<u8>, before: &[u8], after: &[u8]) {
    let lines = |bytes| <[u8]>::split_inclusive(bytes, |byte| *byte == b'\n').collect::<Vec<_>>();
    let (before, after) = (lines(before), lines(after));
    for hunk in group_diff_ops(
        capture_diff_slices(Algorithm::Myers, &before, &after),
        CONTEXT_LINES,
    ) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else {
            continue;
        };
        let old = span(first.old_range().start..last.old_range().end);
        let new = span(first.new_range().start..last.new_range().end);
        output.extend_from_slice(format!("@@ -{old} +{new} @@\n").as_bytes());
        for change in hunk
            .iter()
            .flat_map(|operation| operation.iter_changes(&before, &after))
        {
            output.extend_from_slice(change.tag().to_string().as_bytes());
            output.extend_from_slice(change.value());
            if !change.value().ends_with(b"\n") {
                output.extend_from_slice(b"\n\\ No newline at end of file\n");
            }
        }
    }
}

fn span(lines: Range<usize>) -> String {
    format!(
        "{},{}",
        lines.start + usize::from(!lines.is_empty()),
        lines.len()
    )
}
