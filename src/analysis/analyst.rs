//! Compares toolkits with C libraries, evaluating each C library once.

use std::cell::RefCell;
use std::panic::resume_unwind;
use std::path::Path;
use std::rc::Rc;
use std::sync::Barrier;

use super::{Cuda, Files, Libc, analyse};
use crate::model::{Comparison, Error, Header, LibcPlace, Result};

pub type Work<'a> = &'a (dyn Fn() + Sync);

#[derive(Default)]
pub struct Analyst {
    libcs: RefCell<Vec<(LibcPlace, Rc<Libc>)>>,
}

impl Analyst {
    /// Compares `headers`, which lie in `crt`, and tells the C library's version too.
    /// `spare` uses the time that CUDA's thread would wait for a C library not yet read.
    pub fn compare(
        &self,
        files: &dyn Files,
        crt: &Path,
        headers: &[Header],
        place: &LibcPlace,
        spare: Work,
    ) -> Result<(Option<String>, Comparison)> {
        let evaluate_cuda = || Cuda::evaluate(crt, headers, place, files);
        let mut libcs = self.libcs.borrow_mut();
        let (libc, cuda) = match libcs.iter().find(|(known, _)| known == place) {
            Some((_, libc)) => (Rc::clone(libc), evaluate_cuda()),
            None => {
                let shorter = || (evaluate_cuda(), spare()).0;
                let (cuda, libc) = side_by_side(shorter, || Libc::evaluate(place, files))?;
                let libc = Rc::new(libc?);
                libcs.push((place.clone(), Rc::clone(&libc)));
                (libc, cuda)
            }
        };
        Ok((libc.version.clone(), analyse(cuda?, &libc)?))
    }
}

/// Runs both, on two threads.
fn side_by_side<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> Result<(A, B)> {
    // Linux often queues a new thread behind its parent for milliseconds, but wakes one on an idle core.
    let start = Barrier::new(2);
    std::thread::scope(|scope| {
        let work = || (start.wait(), first()).1;
        let thread = std::thread::Builder::new().spawn_scoped(scope, work);
        let thread = thread.map_err(Error::no_thread)?;
        let (_, second) = (start.wait(), second());
        let first = thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        Ok((first, second))
    })
}
