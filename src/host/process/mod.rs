//! Runs another program for its output, with a time limit.

pub mod probe;
pub mod watch;

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::interrupt::Held;

/// For a program that is only asked about itself.
pub const QUERY_LIMIT: Duration = Duration::from_secs(20);
const KEPT_BYTES: usize = 1 << 20;
/// What a pipe holds, so that one read empties it.
pub const PIPE_BYTES: usize = 64 << 10;
pub const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 20_000_000,
};

pub struct Output {
    pub succeeded: bool,
    /// Standard output and standard error together.
    pub bytes: Vec<u8>,
}

/// Waits for the program itself, not for its output to end: a compiler cache leaves a server
/// behind that keeps the pipe open.
pub fn run(mut command: Command, limit: Duration) -> io::Result<Output> {
    let held = Held::new();
    let (mut reader, writer) = io::pipe()?;
    // In a group of its own, so that the time limit also ends the programs that it starts.
    command
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .process_group(0);
    let mut child = command.spawn()?;
    // The pipe stays open for as long as the command holds its writing end.
    drop(command);
    let (start, mut bytes, mut is_open) = (Instant::now(), Vec::new(), true);
    let mut chunk = vec![0; PIPE_BYTES];
    loop {
        let status = child.try_wait()?;
        let patience = if status.is_some() {
            Timespec::default()
        } else {
            TICK
        };
        if !is_open {
            std::thread::sleep(Duration::from_micros(200));
        } else if poll(&mut [PollFd::new(&reader, PollFlags::IN)], Some(&patience)) == Ok(1) {
            let length = reader.read(&mut chunk)?;
            is_open = length > 0;
            bytes.extend_from_slice(&chunk[..length.min(KEPT_BYTES - bytes.len())]);
        }
        if let Some(status) = status {
            return Ok(Output {
                succeeded: status.success(),
                bytes,
            });
        }
        if held.waiting_signal().is_some() || start.elapsed() > limit {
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
