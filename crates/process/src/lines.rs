//! A long-lived child process that answers each line of its input with one line.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{iter, thread};

use crate::Group;

const POLL: Duration = Duration::from_millis(5);
/// How long a process has to exit once it has closed its output.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// The running process. It is a [`Group`], so dropping this kills it and whatever it started.
#[derive(Debug)]
pub struct LineProcess {
    group: Group,
    /// A thread does the writing, since a process that hangs may have stopped reading.
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    last_error_line: Receiver<Vec<u8>>,
    max_line: usize,
}

/// Why a request got no reply. The process cannot be asked again.
#[derive(Debug)]
pub enum NoReply {
    /// It exited, or closed its output.
    Ended {
        /// `None` if it went on running.
        status: Option<ExitStatus>,
        /// The last line of its standard error, if that was piped.
        last_error_line: Option<Vec<u8>>,
    },
    /// The line is longer than the limit.
    TooLong,
    /// The time ran out.
    TimedOut,
    /// The caller gave up.
    Cancelled,
}

impl LineProcess {
    /// Starts `command`, whose replies may have up to `max_line` bytes.
    pub fn start(command: &mut Command, max_line: usize) -> io::Result<Self> {
        let mut group = Group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let child = &mut group.leader;
        let (mut stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (requests, to_write) = mpsc::channel::<String>();
        let (reply, replies) = mpsc::sync_channel(1);
        let (error_line, last_error_line) = mpsc::channel();
        thread::spawn(move || {
            to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        });
        thread::spawn(move || lines(stdout, max_line).try_for_each(|line| reply.send(line)));
        if let Some(stderr) = child.stderr.take() {
            thread::spawn(move || lines(stderr, max_line).last().map(|line| error_line.send(line)));
        }
        Ok(Self { group, requests: Some(requests), replies, last_error_line, max_line })
    }

    /// Sends `request` as one line, and returns the next line of output that is not blank.
    pub fn ask(
        &mut self,
        request: &str,
        timeout: Duration,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, NoReply> {
        if let Some(requests) = &self.requests {
            // If it has stopped reading, what it does next says why.
            let _ = requests.send(format!("{request}\n"));
        }
        let asked = Instant::now();
        loop {
            match self.replies.recv_timeout(POLL) {
                Ok(line) if line.len() > self.max_line => return Err(NoReply::TooLong),
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.wait(Instant::now() + EXIT_TIMEOUT);
                    self.group.stop();
                    let last_error_line = self.last_error_line.recv_timeout(EXIT_TIMEOUT).ok();
                    return Err(NoReply::Ended { status, last_error_line });
                }
                Err(_) if is_cancelled() => return Err(NoReply::Cancelled),
                Err(_) if asked.elapsed() > timeout => return Err(NoReply::TimedOut),
                // What it started may hold the pipe open after it has gone.
                Err(_) => drop(self.group.try_finish()),
            }
        }
    }

    /// Closes its input, which asks it to exit.
    pub fn close(&mut self) {
        self.requests = None;
    }

    /// The lines that no request has taken, until its output ends or it is silent past `deadline`.
    pub fn unread(&self, deadline: Instant) -> impl Iterator<Item = Vec<u8>> {
        let left = move || deadline.saturating_duration_since(Instant::now());
        iter::from_fn(move || self.replies.recv_timeout(left()).ok())
    }

    /// Closes its input, and returns how it exited if it does so by `deadline`.
    pub fn wait(&mut self, deadline: Instant) -> Option<ExitStatus> {
        self.close();
        while Instant::now() < deadline && matches!(self.group.try_finish(), Ok(None)) {
            thread::sleep(POLL);
        }
        self.group.try_finish().ok()?
    }
}

/// The lines of `pipe` that are not blank. One that passes `max_line` comes in pieces.
fn lines(pipe: impl Read, max_line: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut pipe = BufReader::new(pipe);
    let next = move || {
        let mut line = Vec::new();
        let read = pipe.by_ref().take(max_line as u64 + 1).read_until(b'\n', &mut line).ok()?;
        (read > 0).then_some(line)
    };
    iter::from_fn(next).filter(|line| !line.trim_ascii().is_empty())
}
