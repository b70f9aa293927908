//! Another implementation, as one long-lived process that answers a line with a line.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Name;
use super::protocol::{Greeting, Outcome, Reply, Request};

/// No expected answer comes near this, and a runaway program must not fill our memory.
const MAX_LINE: usize = 1 << 20;
/// How long a process has to exit by itself once the exchange is over.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Peer {
    // Declared before the process, so that its input is closed before it is waited for.
    requests: Sender<String>,
    replies: Receiver<Vec<u8>>,
    process: Process,
    timeout: Duration,
    covered: Vec<Name>,
    asked: u64,
}

/// A child that does not outlive its owner.
struct Process(Child);

impl Peer {
    /// Starts `command` and learns which boundaries it covers.
    pub(super) fn start(command: &str, timeout: Duration) -> Result<Self> {
        let argv = shell_words::split(command).context("--against is not a command")?;
        let (program, arguments) = argv.split_first().context("--against names no program")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start {program}"))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;

        // On a thread of its own, since writing to a program that does not read blocks too.
        let ((requests, to_send), (received, replies)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || relay(&to_send, stdin, BufReader::new(stdout), &received));
        let process = Process(child);
        let mut peer = Self { requests, replies, process, timeout, covered: Vec::new(), asked: 0 };
        let greeting = peer.exchange(&Greeting::ours()).and_then(Greeting::check);
        peer.covered = greeting.with_context(|| format!("no greeting from {program}"))?.boundaries;
        Ok(peer)
    }

    pub(super) fn covers(&self, boundary: Name) -> bool {
        self.covered.contains(&boundary)
    }

    /// The inner error is the implementation's own. After an outer one it cannot be asked again.
    pub(super) fn ask(&mut self, boundary: Name, input: &Value) -> Result<Result<Value>> {
        self.asked += 1;
        let request = Request { boundary, id: self.asked, input: input.clone() };
        let Reply { id, outcome } = self.exchange(&request)?;
        ensure!(id == request.id, "the implementation answered request {} as {id}", request.id);
        Ok(match outcome {
            Outcome::Answer(answer) => Ok(answer),
            Outcome::Error(message) => Err(anyhow!("{message:?}")),
        })
    }

    fn exchange<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T> {
        // If the relay has ended, receiving says so.
        self.requests.send(serde_json::to_string(request)? + "\n").ok();
        let line = match self.replies.recv_timeout(self.timeout) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => bail!(
                "the implementation gave no reply in {:?}\n\
                 hint: flush after each line, or raise --timeout",
                self.timeout
            ),
            Err(RecvTimeoutError::Disconnected) => match self.process.exit_status() {
                Some(status) => bail!("the implementation ended without replying ({status})"),
                None => bail!("the implementation closed its input or output without replying"),
            },
        };
        ensure!(line.len() <= MAX_LINE, "a reply is over the limit of {MAX_LINE} bytes");
        holo_identity::parse(&line).map_err(|error| {
            let shown: String = String::from_utf8_lossy(&line).trim().chars().take(200).collect();
            anyhow!(
                "the implementation wrote {shown:?}, which is not a reply: {error}\n\
                 hint: standard output is for the protocol alone; see docs/reference/conformance.md"
            )
        })
    }
}

impl Process {
    fn exit_status(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            match self.0.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(5)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.exit_status().is_none() {
            self.0.kill().and_then(|()| self.0.wait()).ok();
        }
    }
}

/// Writes each request and reads the line that follows, until either side is done.
fn relay(
    requests: &Receiver<String>,
    mut stdin: impl Write,
    mut stdout: impl BufRead,
    replies: &Sender<Vec<u8>>,
) -> io::Result<()> {
    for request in requests {
        stdin.write_all(request.as_bytes())?;
        let mut line = Vec::new();
        stdout.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line)?;
        if line.is_empty() || replies.send(line).is_err() {
            break;
        }
    }
    Ok(())
}
