//! Runs a build, passing its output on as it comes, and reading it too.

use std::ffi::OsString;
use std::io::{self, IsTerminal, PipeReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

use crate::interrupt::Held;

const CHUNK_BYTES: usize = 64 << 10;
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 20_000_000,
};

/// Reading it gives the whole lines of both outputs, and ends when the build does.
pub struct Watched {
    child: Child,
    outputs: Vec<Output>,
    lines: io::Cursor<Vec<u8>>,
    has_ended: bool,
    has_relayed_signal: bool,
    held: Held,
}

struct Output {
    pipe: Option<PipeReader>,
    to: Box<dyn Write>,
    /// The start of a line, which must not be mixed with the other output's.
    unfinished: Vec<u8>,
}

impl Watched {
    /// With `spares_stdout`, all of its output goes to standard error.
    pub fn start(words: &[OsString], spares_stdout: bool) -> io::Result<Self> {
        // Under an emulator, starting a program that does not exist seems to succeed.
        which::which(&words[0]).map_err(|error| io::Error::new(io::ErrorKind::NotFound, error))?;
        let held = Held::new();
        let output = |pipe, to| Output {
            pipe: Some(pipe),
            to,
            unfinished: Vec::new(),
        };
        let (errors, errors_end) = io::pipe()?;
        let mut outputs = vec![output(errors, Box::new(io::stderr()) as Box<dyn Write>)];
        let mut command = Command::new(&words[0]);
        // One pipe keeps the order of what ends in one place.
        if spares_stdout || are_outputs_one() {
            command.stdout(errors_end.try_clone()?);
        } else {
            let (results, results_end) = io::pipe()?;
            command.stdout(results_end);
            outputs.insert(0, output(results, Box::new(io::stdout())));
        }
        // LANGUAGE outranks LC_ALL for messages, and leaves the build its character set.
        command
            .args(&words[1..])
            .stderr(errors_end)
            .env("LANGUAGE", "C")
            .env("LC_MESSAGES", "C");
        Ok(Self {
            child: command.spawn()?,
            outputs,
            lines: Default::default(),
            has_ended: false,
            has_relayed_signal: false,
            held,
        })
    }

    /// As a shell would give it.
    pub fn exit_code(mut self) -> io::Result<u8> {
        let status = self.child.wait()?;
        Ok(status
            .code()
            .or(status.signal().map(|signal| 128 + signal))
            .unwrap_or(1) as u8)
    }

    /// Waits for the build itself, not for its output to end: a compiler cache leaves a server
    /// behind that keeps the pipes open.
    fn advance(&mut self) -> io::Result<Vec<u8>> {
        let (status, mut lines) = (self.child.try_wait()?, Vec::new());
        let patience = if status.is_some() {
            Timespec::default()
        } else {
            TICK
        };
        let open = self
            .outputs
            .iter()
            .filter_map(|output| output.pipe.as_ref());
        let mut waiting: Vec<PollFd> = open.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        // A signal ends the wait early, which is no failure.
        let _ = poll(&mut waiting, Some(&patience));
        let are_ready: Vec<bool> = waiting
            .iter()
            .map(|pipe| !pipe.revents().is_empty())
            .collect();
        let open = self
            .outputs
            .iter_mut()
            .filter(|output| output.pipe.is_some());
        for (output, _) in open.zip(are_ready).filter(|(_, is_ready)| *is_ready) {
            output.pass_on(&mut lines)?;
        }
        match status {
            Some(status) => self.end(status, &mut lines),
            None => self.relay_signal(),
        }
        Ok(lines)
    }

    fn end(&mut self, status: ExitStatus, lines: &mut Vec<u8>) {
        for output in self
            .outputs
            .iter()
            .filter(|output| !output.unfinished.is_empty())
        {
            lines.extend([&output.unfinished[..], b"\n"].concat());
        }
        // A shell would have said so.
        if status.signal() == Some(Signal::KILL.as_raw()) {
            lines.extend(b"Killed\n");
        }
        self.has_ended = true;
    }

    /// A terminal sends Ctrl-C to the build as well.
    fn relay_signal(&mut self) {
        let signal = self.held.waiting_signal().and_then(Signal::from_named_raw);
        let is_shared = signal == Some(Signal::INT) && io::stdin().is_terminal();
        if let Some(signal) = signal.filter(|_| !is_shared && !self.has_relayed_signal) {
            self.has_relayed_signal = kill_process(Pid::from_child(&self.child), signal).is_ok();
        }
    }
}

impl Output {
    fn pass_on(&mut self, lines: &mut Vec<u8>) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else {
            return Ok(());
        };
        // One read must empty the pipe, however large it is, since none follows the build's end.
        let mut chunk = vec![0; CHUNK_BYTES.max(rustix::io::ioctl_fionread(&*pipe)? as usize)];
        let length = pipe.read(&mut chunk)?;
        let written = self
            .to
            .write_all(&chunk[..length])
            .and_then(|()| self.to.flush());
        // Closing the pipe tells the build that its reader has gone.
        if length == 0 || written.is_err() {
            self.pipe = None;
        }
        self.unfinished.extend_from_slice(&chunk[..length]);
        let whole = memchr::memrchr(b'\n', &self.unfinished).map_or(0, |end| end + 1);
        let is_endless = self.unfinished.len() - whole > CHUNK_BYTES;
        lines.extend(self.unfinished.drain(
            ..if is_endless {
                self.unfinished.len()
            } else {
                whole
            },
        ));
        Ok(())
    }
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.lines.read(buffer)?;
            if length > 0 || self.has_ended || buffer.is_empty() {
                return Ok(length);
            }
            self.lines = io::Cursor::new(self.advance()?);
        }
    }
}

fn are_outputs_one() -> bool {
    let identity = |status: rustix::fs::Stat| (status.st_dev, status.st_ino);
    rustix::fs::fstat(io::stdout()).map(identity) == rustix::fs::fstat(io::stderr()).map(identity)
}
