//! Everything that prints. Results go to standard output, and the rest to standard error.

mod findings;
mod json;
mod page;
mod setup;
mod shell;
mod toolkit;

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};

use crate::cli::{Options, Shell};
use crate::host::environment::Variables;
use crate::model::{Advice, Effect, Error, Finding, Setup, Status, Unexplained, Verdict};
use page::Page;

pub struct Reporter {
    quiet: bool,
    verbose: bool,
    color: ColorChoice,
    /// With `--json`, what will be printed at the end in place of all other results.
    document: Option<RefCell<json::Document>>,
    has_failed: Cell<bool>,
    has_reported: Cell<bool>,
    /// Standard output is a build's, so results in text go to standard error.
    is_aside: Cell<bool>,
}

impl Reporter {
    /// The JSON document has its list of findings, or else of toolkits, even when that is empty.
    pub fn new(options: &Options, lists_findings: bool) -> Self {
        let color = match options.color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        let document = options.json.then(|| {
            RefCell::new(json::Document {
                schema: 1,
                findings: lists_findings.then(Vec::new),
                toolkits: (!lists_findings).then(Vec::new),
                ..Default::default()
            })
        });
        Self {
            quiet: options.quiet,
            verbose: options.verbose,
            color,
            document,
            has_failed: Cell::new(false),
            has_reported: Cell::new(false),
            is_aside: Cell::new(false),
        }
    }

    pub fn note(&self, message: &str) {
        if !self.quiet {
            self.aside(Page::default().labelled(page::NOTE, "note", message));
        }
    }

    /// Reports a failure that belongs to no toolkit.
    pub fn error(&self, error: &Error) {
        self.has_failed.set(true);
        self.amend(|document| document.errors.push(json::error(error)));
        self.aside(Page::default().error(error));
    }

    /// Adds a toolkit to the JSON document alone.
    pub fn record(&self, verdict: &Verdict) {
        self.amend(|document| {
            document
                .toolkits
                .get_or_insert_default()
                .push(json::toolkit(verdict))
        });
    }

    /// With `prints_patch`, standard output is kept for the patch, so that it can be saved as one.
    /// `next` is the advice for all of them together.
    pub fn verdicts(&self, verdicts: &[Verdict], next: &[Advice], prints_patch: bool) {
        let is_list = verdicts.len() > 1 && !(self.verbose || self.quiet || prints_patch);
        for verdict in verdicts {
            self.record(verdict);
            let outcome = &verdict.outcome;
            let mut page = Page::default();
            if is_list {
                toolkit::one_line(&mut page, outcome);
            } else if !self.quiet || outcome.status() == Status::ProblemFound {
                if self.has_reported.replace(true) {
                    page.blank();
                }
                toolkit::describe(&mut page, verdict, self.verbose);
            } else if outcome.has_changed() {
                toolkit::announce_change(&mut page, outcome);
            }
            if prints_patch && self.document.is_none() {
                self.aside(&page)
            } else {
                self.result(&page)
            }
            if let Effect::Proposed(patch, _) | Effect::Generated(patch, None) = outcome.effect() {
                self.patch(patch);
            }
            if !self.quiet || outcome.has_changed() || outcome.status() != Status::Fine {
                self.aside(&toolkit::trouble(verdict));
            }
        }
        if is_list {
            self.result(&toolkit::total(verdicts, next));
        }
    }

    pub fn leave_standard_output(&self) {
        self.is_aside.set(true);
        self.has_reported.set(true);
    }

    pub fn findings(&self, findings: &[Finding]) {
        let mut page = Page::default();
        for finding in findings {
            self.amend(|document| {
                document
                    .findings
                    .get_or_insert_default()
                    .push(json::finding(finding))
            });
            if self.has_reported.replace(true) {
                page.blank();
            }
            findings::describe(&mut page, finding);
        }
        self.result(&page);
    }

    /// `is_all` if the log has no finding at all.
    pub fn unexplained(&self, unexplained: &Unexplained, is_all: bool) {
        self.amend(|document| {
            document.first_error = unexplained.first_error.as_ref().map(json::evidence);
            document.ready = unexplained.is_ready;
        });
        if !self.quiet {
            self.result(findings::unexplained(
                &mut self.new_paragraph(),
                unexplained,
                is_all,
            ));
        }
    }

    /// `doctor`'s last line. `next` is the first step to take, if anything is wrong.
    pub fn conclusion(&self, setup: &Setup, cures: &[Advice], next: Option<String>) {
        let is_ready = next.is_none() && setup.proof.is_some();
        self.amend(|document| document.ready = Some(is_ready));
        if !self.quiet || next.is_some() {
            self.result(setup::conclude(
                &mut self.new_paragraph(),
                setup,
                cures,
                next,
            ));
        }
    }

    fn new_paragraph(&self) -> Page {
        let mut page = Page::default();
        if self.has_reported.replace(true) {
            page.blank();
        }
        page
    }

    pub fn setup(&self, setup: &Setup, checked: &[Verdict], of_proof: &[Finding]) {
        self.amend(|document| document.setup = Some(json::setup(setup, of_proof)));
        checked.iter().for_each(|verdict| self.record(verdict));
        if !self.quiet {
            self.has_reported.set(true);
            self.result(&setup::describe(setup, checked));
        }
    }

    /// Prints what sets these variables in `shell`, or unsets those that have no value.
    pub fn environment(&self, variables: &Variables, shell: Option<Shell>) {
        let text =
            |value: &Option<OsString>| value.as_ref().map(|value| value.to_string_lossy().into());
        let pairs = variables.iter().map(|(name, value)| (*name, text(value)));
        self.amend(|document| document.environment = Some(pairs.collect()));
        if let Some(shell) = shell.filter(|_| self.document.is_none()) {
            self.write(&shell::script(shell, variables));
        }
    }

    /// Prints the JSON document, if any, and tells whether all was printed and no error was.
    pub fn finish(&self) -> bool {
        if let Some(document) = &self.document {
            self.write(format!("{:#}\n", serde_json::json!(*document.borrow())).as_bytes());
        }
        !self.has_failed.get()
    }

    fn patch(&self, patch: &[u8]) {
        if io::stdout().is_terminal() {
            self.result(Page::default().diff(patch));
        } else if self.document.is_none() {
            self.write(patch);
        }
    }

    fn amend(&self, change: impl FnOnce(&mut json::Document)) {
        if let Some(document) = &self.document {
            change(&mut document.borrow_mut());
        }
    }

    fn result(&self, page: &Page) {
        if self.document.is_none() && self.is_aside.get() {
            self.aside(page);
        } else if self.document.is_none() {
            self.write(page.render(self.is_colored(&io::stdout())).as_bytes());
        }
    }

    fn aside(&self, page: &Page) {
        // There is nowhere left to report a failure to.
        let _ = io::stderr().write_all(page.render(self.is_colored(&io::stderr())).as_bytes());
    }

    fn is_colored(&self, stream: &impl anstream::stream::RawStream) -> bool {
        let choice = if self.color == ColorChoice::Auto {
            AutoStream::choice(stream)
        } else {
            self.color
        };
        choice != ColorChoice::Never
    }

    /// A reader that has gone away, as `head` does, is no failure.
    fn write(&self, bytes: &[u8]) {
        let mut stdout = io::stdout();
        let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
        if let Err(error) = written
            && error.kind() != io::ErrorKind::BrokenPipe
            && !self.has_failed.replace(true)
        {
            self.aside(Page::default().error(&Error::new(
                format!("cannot write to standard output: {error}"),
                "send it somewhere else",
            )));
        }
    }
}
