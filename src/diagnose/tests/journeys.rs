//! What happens to a log on its way must not change its findings.

use proptest::prelude::*;
use proptest::sample::select;

use super::{causes, failures, findings};
use crate::seeded;

const PREFIXES: [&str; 10] = [
    "[cmake] ",
    "    ",
    "cargo:warning=",
    "#24 23.05 ",
    "130.5 ",
    "2026-01-02T03:04:05.6789012Z ",
    "[12:00:01] ",
    "> ",
    "app-1.2> ",
    "  │ ",
];

proptest! {
    #![proptest_config(seeded::cases(1500))]

    #[test]
    fn prefixes_colours_and_forums_change_no_finding(
        log in select(failures()),
        prefixes in prop::collection::vec(select(&PREFIXES[..]), 0..4),
        [is_pasted, is_coloured, has_crlf] in any::<[bool; 3]>(),
    ) {
        let mut carried = log.to_owned();
        if is_pasted {
            carried = carried.replace(" \"", " “").replace('"', "”").replace('\'', "’");
        }
        if is_coloured {
            carried = carried.replace("error", "\x1b[01;31m\x1b[Kerror\x1b[m\x1b[K");
        }
        let (start, end) = (prefixes.concat(), if has_crlf { "\r\n" } else { "\n" });
        let carried = String::from_iter(carried.lines().map(|line| format!("{start}{line}{end}")));
        prop_assert_eq!(findings(&carried), findings(log), "{}", carried);
    }
}

#[test]
fn a_log_in_json_or_html_reads_like_a_clean_one() {
    for log in failures() {
        let record = |line| format!("{}\n", serde_json::json!({"log": format!("{line}\n")}));
        let html = log.replace('&', "&amp;").replace('<', "&lt;");
        for carried in [
            serde_json::json!({"output": format!("{log}\n")}).to_string(),
            log.lines().map(record).collect(),
            html.replace('"', "&quot;").replace('\'', "&#39;"),
        ] {
            assert_eq!(findings(&carried), findings(log), "{carried}");
        }
    }
}

#[test]
fn a_log_that_a_terminal_has_cut_gives_the_same_ids() {
    let ids = |log: &str| Vec::from_iter(causes(log).iter().map(|it| it.finding.id));
    for log in failures().into_iter().filter(|log| log.is_ascii()) {
        for width in [80, 100, 120, 132] {
            let long = format!(
                "-- {}\n{log}",
                String::from_iter((0..400).map(|n| n.to_string()))
            );
            let pieces = long.lines().flat_map(|line| line.as_bytes().chunks(width));
            let cut = String::from_utf8(Vec::from_iter(pieces).join(&b'\n')).unwrap();
            assert_eq!(ids(&cut), ids(log), "{cut}");
        }
    }
}

#[test]
fn a_line_that_happens_to_have_a_terminals_width_is_not_joined_to_the_next() {
    let log = format!("{:x<80}\nld: cannot find -lcudart\n", "nvcc -o program -Dx");
    assert_eq!(causes(&log)[0].finding.id, "missing-cuda-runtime");
}
