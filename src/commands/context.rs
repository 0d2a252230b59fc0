//! What every verb needs: the options, the machine, and the C library, evaluated once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use crate::analysis::{Cuda, Libc, analyse};
use crate::cli::{Cli, Command, Options};
use crate::host::{self, Libcs, Request, Root};
use crate::model::{
    Comparison, Error, ErrorKind, Header, LibcChoice, LibcPlace, LibcSource, LibcUsed, Outcome,
    Result, State, Status, Toolkit,
};
use crate::report::{Reporter, Verb};
use crate::store::Lock;

pub struct Context<'a> {
    pub options: &'a Options,
    pub reporter: &'a Reporter,
    pub root: Root,
    request: Request<'a>,
    /// A build may name its own compiler, so a broken default must not stop it.
    is_for_build: bool,
    choices: RefCell<BTreeMap<PathBuf, Result<Rc<Libcs>>>>,
    libcs: RefCell<Vec<(LibcPlace, Rc<Libc>)>>,
}

impl<'a> Context<'a> {
    pub fn new(cli: &'a Cli, reporter: &'a Reporter) -> Result<Self> {
        let options = &cli.options;
        let request = Request {
            sysroot: options.sysroot.as_deref(),
            ccbin: options.ccbin.as_deref(),
            command_line: match &cli.command {
                Command::Exec { command }
                    if std::path::Path::new(&command[0]).ends_with("nvcc") =>
                {
                    &command[1..]
                }
                _ => &[],
            },
            may_run_nvcc: match &cli.command {
                Command::Check(verify) | Command::Apply(crate::cli::Apply { verify, .. }) => {
                    verify.verify
                }
                command => matches!(
                    command,
                    Command::Exec { .. } | Command::Env | Command::Doctor
                ),
            },
        };
        let root = Root::new(options.root.as_deref())?;
        Ok(Self {
            options,
            reporter,
            root,
            request,
            is_for_build: matches!(cli.command, Command::Exec { .. } | Command::Env),
            choices: RefCell::default(),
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

    pub fn libcs(&self, toolkit: &Toolkit) -> Result<Rc<Libcs>> {
        let find = || match Libcs::find(&self.root, toolkit, self.request) {
            Err(error)
                if self.is_for_build && self.request.sysroot.or(self.request.ccbin).is_none() =>
            {
                let of_nvcc = LibcChoice::of_system(&self.root, toolkit)?;
                self.reporter
                    .note(&format!("{}; taking the system's C library", error.message));
                Ok(Libcs {
                    of_nvcc,
                    of_cmake: None,
                    warnings: Vec::new(),
                })
            }
            result => result,
        };
        let mut choices = self.choices.borrow_mut();
        choices
            .entry(toolkit.crt.clone())
            .or_insert_with(|| find().map(Rc::new))
            .clone()
    }

    /// A patch for this one serves the other too.
    pub fn newest_libc(&self, toolkit: &Toolkit) -> Result<LibcSource> {
        let (choices, evaluated) = (self.libcs(toolkit)?, self.libcs.borrow());
        let version = |choice: &LibcChoice| {
            let (_, libc) = evaluated.iter().find(|(place, _)| *place == choice.place)?;
            libc.version.clone()
        };
        let newer = choices
            .of_cmake
            .as_ref()
            .filter(|cmake| version(cmake) > version(&choices.of_nvcc));
        Ok(newer.unwrap_or(&choices.of_nvcc).source.clone())
    }

    /// With each C library that a build may use, plain nvcc's first.
    pub fn compare(
        &self,
        toolkit: &Toolkit,
        headers: &[Header],
    ) -> Result<(Vec<LibcUsed>, Comparison)> {
        let (mut used, mut merged) = (Vec::new(), Comparison::default());
        for choice in self.libcs(toolkit)?.all() {
            let (libc, comparison) = self.compare_with(choice, toolkit, headers)?;
            used.push(libc);
            merged.merge(comparison);
        }
        Ok((used, merged))
    }

    fn compare_with(
        &self,
        choice: &LibcChoice,
        toolkit: &Toolkit,
        headers: &[Header],
    ) -> Result<(LibcUsed, Comparison)> {
        let (root, place) = (&self.root, &choice.place);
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
