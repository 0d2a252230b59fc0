//! Calls of a function whose parameters some release changed.

use super::release_that_changed;
use crate::diagnose::{Clues, Hit, Pattern};
use crate::model::Release;

/// gcc names the function in its message. nvcc and clang only quote the line, where a macro may wrap the call.
pub const BAD_CALL: Pattern = concat!(
    r"(too (?:few|many) arguments|incompatible (?:with parameter|type for argument)|invalid conversion from|cannot convert int\*|no matching function for call)",
    r"(?: (?:to function|to|\d of) (?:CUresult |cudaError_t )?((?:cu|npp)\w+?)(?:_v\d)?\b",
    r"|[^;]{0,200}?\b((?:cu|npp)\w+?)(?:_v\d)? ?\( ?(?:((?:cu|npp)\w+?)(?:_v\d)? ?\()?)",
);

pub struct ChangedCall<'a> {
    pub hit: &'a Hit,
    pub function: &'a str,
    pub release: Release,
    /// Whether the code has the function's old form. If not, the toolkit has.
    pub is_code_older: bool,
}

impl Clues {
    pub fn changed_calls(&self) -> impl Iterator<Item = ChangedCall<'_>> {
        self.hits(BAD_CALL).iter().filter_map(|hit| {
            let mut names = (2..=4).map(|group| hit.group(group));
            let (function, release) =
                names.find_map(|name| Some((name, release_that_changed(name)?)))?;
            // Nearly every change added a parameter.
            let has_lost_some = ["GraphInstantiate", "GraphExecUpdate", "BatchAsync"]
                .iter()
                .any(|end| function.ends_with(end));
            let is_code_older = match (self.release(), hit.group(1)) {
                (Some(own), _) => own >= release,
                (None, "too many arguments") => has_lost_some,
                (None, "too few arguments") => !has_lost_some,
                (None, _) => true,
            };
            Some(ChangedCall {
                hit,
                function,
                release,
                is_code_older,
            })
        })
    }
}
