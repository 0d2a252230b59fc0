//! Writes a patch file, in the oldest format that can hold its changes.

use super::file::{CHECKSUM_LABEL, FIXES_LABEL, OPENING};
use super::{Checksum, diff};
use crate::model::{Change, Entry, Toolkit};

/// `fixes` are those beyond the specifiers that the toolkit has before or after the changes.
pub fn render(toolkit: &Toolkit, changes: &[Change], fixes: &[String]) -> Vec<u8> {
    let (format, folder) = if fixes.is_empty() {
        (1, "CUDA's include folder")
    } else {
        (2, "the toolkit's top folder")
    };
    let mut preamble = format!(
        "{OPENING}{format}\n# Use `cuda-hdrfix apply --patch FILE`, or `patch -p1` in {folder}.\n"
    );
    if format == 2 {
        preamble += &format!("{FIXES_LABEL}{}\n", fixes.join(" "));
    }
    let mut diffs = Vec::new();
    for change in changes {
        let name = if format == 1 {
            change.name.into()
        } else {
            toolkit.relative(&change.path).display().to_string()
        };
        let [before, after] = [&change.before, &change.after]
            .map(|entry| entry.as_ref().map_or(&[][..], Entry::bytes));
        if !change.name.is_empty() {
            preamble += &format!(
                "{CHECKSUM_LABEL}{name} before {} after {}\n",
                Checksum::of(before),
                Checksum::of(after)
            );
        }
        // Only git's form of a diff can create a link or a script.
        let git = if format == 1 {
            String::new()
        } else {
            format!("diff --git a/{name} b/{name}\n")
        };
        let heading = match (&change.before, &change.after) {
            (None, Some(new)) => format!(
                "{git}new file mode {}\n--- /dev/null\n+++ b/{name}\n",
                mode(new)
            ),
            (Some(old), None) => format!(
                "{git}deleted file mode {}\n--- a/{name}\n+++ /dev/null\n",
                mode(old)
            ),
            _ if before == after && format == 2 => {
                format!("{git}old mode 100644\nnew mode 100755\n")
            }
            _ => format!("{git}--- a/{name}\n+++ b/{name}\n"),
        };
        diffs.extend_from_slice(heading.as_bytes());
        diff::write_hunks(&mut diffs, before, after);
    }
    [preamble.into_bytes(), diffs].concat()
}

fn mode(entry: &Entry) -> &'static str {
    match entry {
        Entry::Link(_) => "120000",
        _ if entry.is_script() => "100755",
        Entry::File(_) => "100644",
    }
}
