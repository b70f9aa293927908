//! A long-lived command: one JSON value to a line, each way.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use holo_model::{Error, Interrupt};
use holo_probe::Output;
use holo_process::Group;
use holo_text::credential;
use holo_text::plain::clip;
use serde_json::Value;

/// Room for a score for each token of a large vocabulary.
const MAX_LINE: usize = 16 << 20;
const POLL: Duration = Duration::from_millis(20);

/// How long a command has to leave once its input or its output has ended.
const GRACE: Duration = Duration::from_secs(2);

/// Copies of a command. One is started whenever all the others are busy.
pub(super) struct Pool {
    program: String,
    args: Vec<String>,
    timeout: Duration,
    idle: Mutex<Vec<Process>>,
}

struct Process {
    group: Group,
    /// To a thread that does the writing, since a command that hangs may have stopped reading.
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    /// The last line of standard error, once that has closed.
    last_words: Receiver<Vec<u8>>,
}

impl Pool {
    pub(super) fn new(program: &str, args: &[String], timeout: Duration) -> Self {
        Self { program: program.into(), args: args.into(), timeout, idle: Mutex::default() }
    }

    /// The command line without directories or inline scripts; only the program if it has a secret.
    pub(super) fn name(&self) -> String {
        let secret = credential::find(&self.args.join(" ")).is_some();
        let args = self.args.iter().filter(|arg| !secret && !arg.contains(char::is_whitespace));
        let words = iter::once(&self.program).chain(args);
        let words = words.filter_map(|word| Path::new(word).file_name()?.to_str());
        clip(&words.collect::<Vec<_>>().join(" "), 56)
    }

    pub(super) fn ask(&self, input: &Value, interrupt: &Interrupt) -> Result<Output, Error> {
        let idle = self.idle().pop();
        let mut process = idle.map_or_else(|| self.start(), Ok)?;
        let output = parse(&process.ask(input, self.timeout, interrupt)?)?;
        self.idle().push(process);
        Ok(output)
    }

    /// Ends every copy. An answer that is left over means that the others were out of step.
    pub(super) fn finish(&self) -> Result<(), Error> {
        let mut processes = mem::take(&mut *self.idle());
        for process in &mut processes {
            process.requests = None;
        }
        let deadline = Instant::now() + GRACE;
        for process in &mut processes {
            let left = || deadline.checked_duration_since(Instant::now());
            let next = || {
                process
                    .replies
                    .try_recv()
                    .ok()
                    .or_else(|| process.replies.recv_timeout(left()?).ok())
            };
            // The bound ends a command that prints for ever.
            if iter::from_fn(next).take(1000).any(|line| parse(&line).is_ok()) {
                return Err(Error::Malformed("it gave more answers than it had inputs".into()));
            }
            process.exit(deadline);
        }
        Ok(())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self) -> Result<Process, Error> {
        let mut command = Command::new(&self.program);
        command.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut group = Group::spawn(command.stderr(Stdio::piped())).map_err(|error| {
            Error::CannotRun { program: self.program.clone(), cause: error.to_string() }
        })?;

        let (requests, to_write) = mpsc::channel::<String>();
        let ((reply, replies), (last_word, last_words)) = (mpsc::sync_channel(1), mpsc::channel());
        let (mut stdin, stdout, stderr) = group.take_pipes().expect("all three are piped");
        thread::spawn(move || to_write.iter().try_for_each(|it| stdin.write_all(it.as_bytes())));
        thread::spawn(move || lines(stdout).try_for_each(|line| reply.send(line)));
        thread::spawn(move || lines(stderr).last().map(|line| last_word.send(line)));
        Ok(Process { group, requests: Some(requests), replies, last_words })
    }
}

impl Process {
    fn ask(
        &mut self,
        input: &Value,
        timeout: Duration,
        interrupt: &Interrupt,
    ) -> Result<Vec<u8>, Error> {
        if let Some(requests) = &self.requests {
            // If it has stopped reading, what it does next says why.
            let _ = requests.send(format!("{input}\n"));
        }
        let asked = Instant::now();
        loop {
            match self.replies.recv_timeout(POLL) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => return Err(self.death()),
                Err(_) if interrupt.flow().is_break() => return Err(Error::Cancelled),
                Err(_) if asked.elapsed() > timeout => return Err(Error::TimedOut(timeout)),
                // What it started may hold the pipe open after it has gone.
                Err(_) => drop(self.group.try_finish()),
            }
        }
    }

    fn death(&mut self) -> Error {
        let ending =
            self.exit(Instant::now() + GRACE).unwrap_or_else(|| "it closed its output".into());
        self.group.stop();
        Error::CommandFailed(match self.last_words.recv_timeout(GRACE) {
            Ok(line) => format!("no answer; {ending}: {}", excerpt(&line, 300)),
            Err(_) => format!("no answer; {ending}"),
        })
    }

    /// How it ended, if it does so by `deadline`.
    fn exit(&mut self, deadline: Instant) -> Option<String> {
        while Instant::now() < deadline && matches!(self.group.try_finish(), Ok(None)) {
            thread::sleep(POLL);
        }
        Some(self.group.try_finish().ok()??.to_string())
    }
}

/// The lines of `pipe` that are not blank. One that passes the limit comes in pieces.
fn lines(pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut pipe = BufReader::new(pipe);
    let next = move || {
        let mut line = Vec::new();
        let read = pipe.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line).ok()?;
        (read > 0).then_some(line)
    };
    iter::from_fn(next).filter(|line| !line.trim_ascii().is_empty())
}

fn parse(line: &[u8]) -> Result<Output, Error> {
    if line.len() > MAX_LINE {
        return Err(Error::TooLarge(MAX_LINE));
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let verdict = |_| serde_json::from_slice::<bool>(line).map(|it| Output::Text(it.to_string()));
    serde_json::from_slice(line).or_else(verdict).map_err(|_| {
        let line = excerpt(line, 80);
        Error::Malformed(format!(
            "`{line}` is not a finite number, an array of them or a JSON string"
        ))
    })
}

/// The start of `line`. It is screened first, since half a credential would not be recognised.
fn excerpt(line: &[u8], chars: usize) -> String {
    let line = String::from_utf8_lossy(line);
    credential::find(&line).map_or_else(|| clip(line.trim(), chars), |kind| format!("[{kind}]"))
}
