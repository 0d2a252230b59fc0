//! Runs another program for its output, with a time limit.

pub mod clang;
mod extension;
pub mod probe;
pub mod watch;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, Signal, kill_process_group};
use wait_timeout::ChildExt;

use crate::interrupt::Held;

/// For a program that is only asked about itself.
pub const QUERY_LIMIT: Duration = Duration::from_secs(20);
const KEPT_BYTES: u64 = 1 << 20;
/// A program that prints more than this has run away.
const MOST_BYTES: u64 = 256 << 20;
/// How soon Ctrl-C is noticed.
const TICK: Duration = Duration::from_millis(20);

pub struct Output {
    pub succeeded: bool,
    /// Standard output and standard error together.
    pub bytes: Vec<u8>,
}

/// The output goes to a file in memory. A pipe would be kept open by the server that a compiler
/// cache leaves behind.
pub fn run(mut command: Command, limit: Duration) -> io::Result<Output> {
    let held = Held::new();
    let mut file = File::from(memfd_create("output", MemfdFlags::CLOEXEC)?);
    // In a group of its own, so that the time limit also ends the programs that it starts.
    command
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .stdout(file.try_clone()?)
        .stderr(file.try_clone()?)
        .process_group(0);
    let (mut child, start) = (command.spawn()?, Instant::now());
    loop {
        if let Some(status) = child.wait_timeout(TICK)? {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.take(KEPT_BYTES).read_to_end(&mut bytes)?;
            return Ok(Output {
                succeeded: status.success(),
                bytes,
            });
        }
        if held.waiting_signal().is_some()
            || start.elapsed() > limit
            || file.metadata()?.len() > MOST_BYTES
        {
            kill_process_group(Pid::from_child(&child), Signal::KILL)?;
            child.wait()?;
            let cause = format!("it did not finish within {} s", limit.as_secs());
            return Err(io::Error::new(io::ErrorKind::TimedOut, cause));
        }
    }
}

/// What `program` prints when asked with `arguments`, if it succeeds.
pub fn ask(program: &std::path::Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new(program);
    command.args(arguments);
    let output = run(command, QUERY_LIMIT)
        .ok()
        .filter(|output| output.succeeded)?;
    Some(String::from_utf8_lossy(&output.bytes).into_owned())
}
