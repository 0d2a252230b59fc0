//! Compares toolkits with C libraries, evaluating each C library once.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use super::{Cuda, Files, Libc, analyse};
use crate::model::{Comparison, Error, Header, LibcPlace, Result};

#[derive(Default)]
pub struct Analyst {
    libcs: RefCell<Vec<(LibcPlace, Rc<Libc>)>>,
}

impl Analyst {
    /// Compares `headers`, which lie in `crt`, and tells the C library's version too.
    pub fn compare(
        &self,
        files: &dyn Files,
        crt: &Path,
        headers: &[Header],
        place: &LibcPlace,
    ) -> Result<(Option<String>, Comparison)> {
        let evaluate_cuda = || Cuda::evaluate(crt, headers, place, files);
        let mut libcs = self.libcs.borrow_mut();
        let (libc, cuda) = match libcs.iter().find(|(known, _)| known == place) {
            Some((_, libc)) => (Rc::clone(libc), evaluate_cuda()),
            None => {
                // The C library takes longer, so it does not wait for a thread to start.
                let (cuda, libc) = side_by_side(evaluate_cuda, || Libc::evaluate(place, files))
                    .map_err(Error::no_thread)?;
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
) -> std::io::Result<(A, B)> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, first)?;
        let second = second();
        Ok((
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            second,
        ))
    })
}
