//! Runs another program for its output, with a time limit.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

/// For a program that is only asked about itself.
pub const QUERY_LIMIT: Duration = Duration::from_secs(20);
const KEPT_BYTES: u64 = 1 << 20;

pub struct Output {
    pub succeeded: bool,
    /// Standard output and standard error together.
    pub bytes: Vec<u8>,
}

pub fn run(mut command: Command, limit: Duration) -> io::Result<Output> {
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
    let group = Pid::from_child(&child);

    let (sender, receiver) = mpsc::channel();
    let mut collect = move || -> io::Result<Output> {
        let mut bytes = Vec::new();
        (&mut reader).take(KEPT_BYTES).read_to_end(&mut bytes)?;
        io::copy(&mut reader, &mut io::sink())?;
        Ok(Output {
            succeeded: child.wait()?.success(),
            bytes,
        })
    };
    std::thread::Builder::new().spawn(move || sender.send(collect()))?;
    receiver.recv_timeout(limit).unwrap_or_else(|_| {
        kill_process_group(group, Signal::KILL)?;
        Err(io::Error::new(
            io::ErrorKind::TimedOut,
            format!("it did not finish within {} s", limit.as_secs()),
        ))
    })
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
