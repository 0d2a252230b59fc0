//! The text of one finding.

use super::page::{NOTE, Page, STRONG};
use crate::model::{Finding, Unexplained};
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
    let mut file = &None;
    for evidence in shown {
        if let Some(path) = evidence.file.as_ref().filter(|_| *file != evidence.file) {
            page.gutter(&format!("{:width$}-->", ""), &path.display().to_string());
        }
        file = &evidence.file;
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
    );
    if finding.fixes.first().is_some_and(|fix| fix.is_repeat) {
        page.labelled(
            NOTE,
            "help",
            "the command for an earlier finding cures this too",
        );
    }
    page.fixes(&Vec::from_iter(
        finding.fixes.iter().filter(|fix| !fix.is_repeat).cloned(),
    ));
}

pub fn unexplained<'a>(page: &'a mut Page, unexplained: &Unexplained, is_all: bool) -> &'a Page {
    match &unexplained.first_error {
        Some(error) => {
            let line = error.line.unwrap_or_default();
            page.line(match is_all {
                true => "found no known CUDA failure in this log. Its first error is:",
                false => "the log's first error is not one that cuda-hdrfix knows:",
            })
            .gutter(&format!("{line:>2} |"), &error.text)
        }
        None => page.line(
            "found no known CUDA failure in this log, and no line that looks like an error. Errors go to \
             standard error, so capture them with `2>&1`.",
        ),
    };
    if let Some(is_ready) = unexplained.is_ready {
        page.line(match is_ready {
            true => "the CUDA set-up looks sound: nvcc compiles and links a test program here.",
            false => {
                "the CUDA set-up has a fault too, though nothing shows that it caused this error."
            }
        });
    }
    page.fixes(&unexplained.next)
}
