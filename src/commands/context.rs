//! What every verb needs: the options, the machine, and the C library, evaluated once.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use crate::analysis::{Cuda, Libc, LibcPlace, analyse};
use crate::cli::Options;
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, LibcChoice, Root, Toolkit};
use crate::mismatch::Comparison;
use crate::outcome::{LibcUsed, Outcome, State, Status};
use crate::patch::Header;
use crate::report::{Reporter, Verb};
use crate::store::Lock;

pub struct Context<'a> {
    pub options: &'a Options,
    pub reporter: &'a Reporter,
    pub root: Root,
    libc_choice: OnceCell<Result<LibcChoice>>,
    libcs: RefCell<Vec<(LibcPlace, Rc<Libc>)>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options, reporter: &'a Reporter) -> Result<Self> {
        let root = Root::new(options.root.as_deref())?;
        Ok(Self {
            options,
            reporter,
            root,
            libc_choice: OnceCell::new(),
            libcs: RefCell::default(),
        })
    }

    pub fn toolkits_are_named(&self) -> bool {
        !self.options.cuda.is_empty()
    }

    /// Never empty. A bad `--cuda` among good ones is reported, and does not stop them.
    pub fn toolkits(&self) -> Result<Vec<Toolkit>> {
        if !self.toolkits_are_named() {
            return host::search(&self.root);
        }
        let (toolkits, mut errors) = host::named_toolkits(&self.root, &self.options.cuda);
        let fatal = errors.pop_if(|_| toolkits.is_empty());
        for error in errors.iter().filter(|error| !forgives(self.options, error)) {
            self.reporter.error(error);
        }
        fatal.map_or(Ok(toolkits), Err)
    }

    pub fn attempt(&self, toolkit: &Toolkit, job: impl Fn(&mut Outcome) -> Result<()>) -> Outcome {
        let mut outcome = Outcome::new(toolkit);
        match job(&mut outcome) {
            Err(error) if forgives(self.options, &error) => outcome.state = State::Skipped,
            result => outcome.error = result.err(),
        }
        outcome
    }

    /// Runs `job` on each toolkit and reports on it. One that fails does not stop the others.
    pub fn for_each(
        &self,
        toolkits: &[Toolkit],
        verb: Verb,
        job: impl Fn(&mut Outcome) -> Result<()>,
    ) -> Status {
        let statuses = toolkits.iter().map(|toolkit| {
            let outcome = self.attempt(toolkit, &job);
            let status = match verb {
                _ if outcome.error.is_some() => Status::Failed,
                Verb::Check if outcome.has_problem() => Status::ProblemFound,
                _ => Status::Fine,
            };
            self.reporter.outcome(verb, &outcome, status);
            status
        });
        statuses.max().unwrap_or(Status::Fine)
    }

    /// The toolkit's headers, and the lock under which they were read.
    pub fn open(&self, toolkit: &Toolkit, for_writing: bool) -> Result<(Lock, Vec<Header>)> {
        let announce_wait = || {
            self.reporter.note(&format!(
                "waiting for another process to finish with {}",
                toolkit.crt.display()
            ))
        };
        let lock = Lock::acquire(&toolkit.crt, for_writing, announce_wait)?;
        if for_writing {
            crate::store::remove_leftovers(&self.root, &toolkit.crt);
        }
        Ok((lock, toolkit.read_headers(&self.root)?))
    }

    pub fn libc_choice(&self) -> Result<&LibcChoice> {
        let find = || {
            LibcChoice::find(
                &self.root,
                self.options.sysroot.as_deref(),
                self.options.ccbin.as_deref(),
            )
        };
        self.libc_choice
            .get_or_init(find)
            .as_ref()
            .map_err(Clone::clone)
    }

    pub fn compare(&self, toolkit: &Toolkit, headers: &[Header]) -> Result<(LibcUsed, Comparison)> {
        let choice = self.libc_choice()?;
        let (root, place) = (&self.root, choice.place_for(toolkit.arch()));
        let evaluate_cuda = || Cuda::evaluate(&toolkit.crt, headers, place, root);
        let known = self
            .libcs
            .borrow()
            .iter()
            .find(|(known, _)| known == place)
            .map(|(_, libc)| Rc::clone(libc));
        let (libc, cuda) = match known {
            Some(libc) => (libc, evaluate_cuda()),
            None => {
                // The C library takes longer, so it does not wait for a thread to start.
                let (cuda, libc) = side_by_side(evaluate_cuda, || Libc::evaluate(place, root));
                let libc = Rc::new(libc?);
                self.libcs
                    .borrow_mut()
                    .push((place.clone(), Rc::clone(&libc)));
                (libc, cuda)
            }
        };
        let used = LibcUsed {
            header: place.math_header.clone(),
            version: libc.version.clone(),
            source: choice.source.clone(),
        };
        Ok((used, analyse(cuda?, &libc)?))
    }
}

pub fn forgives(options: &Options, error: &Error) -> bool {
    error.kind == ErrorKind::Missing && options.missing_ok
}

/// Runs both, on two threads if a second one is to be had.
fn side_by_side<A: Send, B>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, &first);
        let second = second();
        let first = thread.map_or_else(
            |_| first(),
            |thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            },
        );
        (first, second)
    })
}
