//! The newest host compiler that a toolkit takes.

use crate::analysis::Files;
use crate::host::Root;
use crate::model::{Family, Header, Toolkit};

/// The newest of `family` that the toolkit accepts, and whether an `#error` enforces that. It is
/// read from the condition, since some packages delete the message.
pub fn newest_accepted(root: &Root, toolkit: &Toolkit, family: Family) -> Option<(u32, bool)> {
    let path = toolkit.crt.join("host_config.h");
    let bytes = root.read(&path).ok()?;
    // A fix's own lines test the compiler's version too.
    let header = Header {
        name: "",
        path,
        bytes,
    };
    let shipped = header.layers().map_or(header, |layers| layers.base);
    let text = String::from_utf8_lossy(&shipped.bytes);
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .peekable();
    let pairs =
        std::iter::from_fn(|| Some((lines.next()?, lines.peek().copied().unwrap_or_default())));
    let mut limits = pairs.filter_map(|(line, next)| {
        let condition = line.strip_prefix("#if ")?.trim_start_matches('(');
        let comparison = condition.strip_prefix(match family {
            Family::Gcc => "__GNUC__ >",
            Family::Clang => "__clang_major__ >",
        })?;
        let number: u32 = comparison
            .split(|character: char| !character.is_ascii_digit())
            .find(|digits| !digits.is_empty())?
            .parse()
            .ok()?;
        Some((
            number.checked_sub(comparison.starts_with('=').into())?,
            next.starts_with("#error"),
        ))
    });
    match family {
        Family::Gcc => limits.next(),
        // The earlier ones are for the clangs of other platforms.
        Family::Clang => limits.last(),
    }
}
