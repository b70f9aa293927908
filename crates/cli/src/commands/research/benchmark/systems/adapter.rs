//! Any other system, behind a program that answers each line of JSON with one.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use holo_codes::ErrorCode;
use holo_lab::continuity::Decision;
use holo_lab::scenario::{Recall, Step};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{Site, System};
use crate::failure::Failure;

const MAX_REPLY_BYTES: usize = 1 << 20;
const POLL: Duration = Duration::from_millis(5);

pub(crate) struct Adapter {
    /// Dropped first, which ends the program's input.
    requests: Sender<String>,
    replies: Receiver<io::Result<Vec<u8>>>,
    process: Process,
    timeout: Duration,
}

/// Is given `grace` to exit, and is then killed.
struct Process {
    child: Child,
    grace: Duration,
}

impl Adapter {
    pub(crate) fn open(
        words: &[OsString],
        timeout: Duration,
        site: &Site,
    ) -> Result<Self, Failure> {
        let mut command = Command::new(&words[0]);
        let child = command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| {
            let message = format!("cannot run {}: {error}", words[0].display());
            Failure::bad_input(ErrorCode::AdapterNotRun, message)
                .with_hint("give a program and its arguments after --; no shell reads them")
        })?;
        let ((requests, pending), (answered, replies)) = (mpsc::channel(), mpsc::channel());
        if let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) {
            // Writing can block as well as reading, so both are kept from the thread that times them.
            thread::spawn(move || {
                let mut stdout = BufReader::new(stdout);
                let mut pending = pending.iter();
                pending.try_for_each(|it: String| {
                    answered.send(exchange(&mut stdin, &mut stdout, &it))
                })
            });
        }
        let process = Process { child, grace: timeout };
        let mut adapter = Self { requests, replies, process, timeout };
        let [state, workspace] =
            [site.state(), site.workspace()].map(|it| it.display().to_string());
        adapter.ask::<Value>(&json!({"op": "open", "state": state, "workspace": workspace}))?;
        Ok(adapter)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, Failure> {
        self.reply(request).map_err(|cause| {
            self.process.grace = Duration::ZERO;
            let message = format!("asked to {}, the adapter {cause}", request["op"]);
            Failure::environment(ErrorCode::AdapterFailed, message).with_hint(
                "it must print one line of JSON for each request, and flush; see docs/research/benchmark.md",
            )
        })
    }

    fn reply<T: DeserializeOwned>(&self, request: &Value) -> Result<T, String> {
        // If the thread has gone, receiving says so.
        let _ = self.requests.send(format!("{request}\n"));
        let line = match self.replies.recv_timeout(self.timeout) {
            Ok(Ok(line)) if !line.is_empty() => line,
            Err(RecvTimeoutError::Timeout) => {
                return Err(format!("did not reply within {:?}", self.timeout));
            }
            _ => return Err("ended without a reply".into()),
        };
        if line.len() > MAX_REPLY_BYTES {
            return Err("passed the limit of 1 MiB for a reply".into());
        }
        let unreadable = |cause: String| format!("gave a reply that cannot be read: {cause}");
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let reply: Map<String, Value> =
            holo_identity::parse(line).map_err(|it| unreadable(it.to_string()))?;
        if let Some(error) = reply.get("error").filter(|it| !it.is_null()) {
            return Err(format!("reported the error {error}"));
        }
        serde_json::from_value(reply.into()).map_err(|it| unreadable(it.to_string()))
    }
}

impl System for Adapter {
    fn tell(&mut self, step: &Step) -> Result<(), Failure> {
        self.ask::<Value>(&json!(step)).map(drop)
    }

    fn recall(&mut self) -> Result<Recall, Failure> {
        self.ask(&json!({"op": "recall"}))
    }

    fn resume(&mut self, handoff: &str) -> Result<Decision, Failure> {
        #[derive(Deserialize)]
        struct Reply {
            decision: Decision,
        }
        Ok(self.ask::<Reply>(&json!({"op": "resume", "name": handoff}))?.decision)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let asked = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < self.grace {
            thread::sleep(POLL);
        }
        // Neither does anything to a program that has exited.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The next line that is not blank, or nothing at the end of the output.
fn exchange(to: &mut ChildStdin, from: impl BufRead, request: &str) -> io::Result<Vec<u8>> {
    to.write_all(request.as_bytes())?;
    let (mut from, mut line) = (Read::take(from, MAX_REPLY_BYTES as u64 + 1), Vec::new());
    while from.read_until(b'\n', &mut line)? > 0 && line.trim_ascii().is_empty() {}
    Ok(line)
}
