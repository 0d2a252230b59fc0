//! A lock on the `crt` folder itself, which needs no lock file and no right to write.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::model::{Error, Result};

/// Any user can hold the lock, and must not be able to stall a package manager for good.
const PATIENCE: Duration = Duration::from_secs(300);
const SILENCE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(5);

/// Held until dropped.
pub struct Lock {
    _folder: File,
}

impl Lock {
    /// `announce_wait` is called if the wait grows long enough to notice.
    pub fn acquire(folder: &Path, exclusive: bool, announce_wait: impl FnOnce()) -> Result<Self> {
        let file = fs_err::File::open(folder)
            .map_err(|error| Error::new(error, "run as a user who may read it"))?
            .into_file();
        let start = Instant::now();
        let mut announce_wait = Some(announce_wait);
        loop {
            match if exclusive {
                file.try_lock()
            } else {
                file.try_lock_shared()
            } {
                // Some cluster file systems have no locks. `replace` still notices a rival's change.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Self { _folder: file }),
                Err(TryLockError::WouldBlock) if start.elapsed() > PATIENCE => {
                    let cause = format!(
                        "another process has held the lock on this folder for {} s",
                        PATIENCE.as_secs()
                    );
                    return Err(Error::in_file(
                        folder,
                        cause,
                        "find it with `lslocks`, and run the command again once it has ended",
                    ));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY),
            }
            if let Some(announce) = announce_wait.take_if(|_| start.elapsed() > SILENCE) {
                announce();
            }
        }
    }
}
