//! The text of one finding.

use super::page::{Page, STRONG};
use crate::model::Finding;
use crate::text::counted;

const SHOWN_EVIDENCE: usize = 4;

pub fn describe(page: &mut Page, finding: &Finding) {
    page.problem(&format!("error[{}]", finding.id), finding.title);
    let shown = &finding.evidence[..finding.evidence.len().min(SHOWN_EVIDENCE)];
    let width = shown
        .iter()
        .filter_map(|evidence| Some(evidence.line?.to_string().len()))
        .max()
        .unwrap_or(0)
        .max(2);
    for evidence in shown {
        let line = evidence
            .line
            .map(|line| line.to_string())
            .unwrap_or_default();
        page.gutter(&format!("{line:>width$} |"), &evidence.text);
    }
    if finding.evidence.len() > shown.len() {
        page.gutter(
            &format!("{:width$} =", ""),
            &format!(
                "and {}",
                counted(finding.evidence.len() - shown.len(), "more message")
            ),
        );
    }
    page.labelled(
        STRONG,
        if finding.is_certain {
            "cause"
        } else {
            "likely cause"
        },
        &finding.cause,
    )
    .fixes(&finding.fixes);
}
