//! Any other system under test, reached through a program that answers a line of JSON with a line.

use std::ffi::OsString;
use std::process::Command;
use std::time::{Duration, Instant};

use holo_lab::continuity::Decision;
use holo_lab::scenario::{Recall, Step};
use holo_process::{LineProcess, NoReply};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::system::{MemorySystem, Scratch};
use crate::Error;

const MAX_REPLY_BYTES: usize = 1 << 20;

pub(super) struct Adapter {
    process: LineProcess,
    timeout: Duration,
    has_failed: bool,
}

impl Adapter {
    pub(super) fn open(
        words: &[OsString],
        timeout: Duration,
        scratch: &Scratch,
    ) -> Result<Self, Error> {
        let mut command = Command::new(&words[0]);
        let process = LineProcess::start(command.args(&words[1..]), MAX_REPLY_BYTES)
            .map_err(|error| Error::AdapterNotRun(words[0].display().to_string(), error))?;
        let mut adapter = Self { process, timeout, has_failed: false };
        let [state, workspace] =
            [scratch.state(), scratch.workspace()].map(|dir| dir.display().to_string());
        adapter.ask::<Value>(&json!({"op": "open", "state": state, "workspace": workspace}))?;
        Ok(adapter)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, Error> {
        self.reply(request).map_err(|cause| {
            self.has_failed = true;
            Error::AdapterFailed { request: request["op"].to_string(), cause }
        })
    }

    fn reply<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, String> {
        let reply = self.process.ask(&request.to_string(), self.timeout, &|| false);
        let line = reply.map_err(|cause| match cause {
            NoReply::TimedOut => format!("did not reply within {:?}", self.timeout),
            NoReply::TooLong => "passed the limit of 1 MiB for a reply".into(),
            NoReply::Ended { .. } | NoReply::Cancelled => "ended without a reply".into(),
        })?;
        let unreadable = |cause: String| format!("gave a reply that cannot be read: {cause}");
        let line = holo_text::decode(&line).map_err(|error| unreadable(error.to_string()))?;
        let reply: Map<String, Value> =
            holo_identity::parse(line.as_bytes()).map_err(|error| unreadable(error.to_string()))?;
        if let Some(error) = reply.get("error").filter(|error| !error.is_null()) {
            return Err(format!("reported the error {error}"));
        }
        serde_json::from_value(reply.into()).map_err(|error| unreadable(error.to_string()))
    }
}

impl MemorySystem for Adapter {
    fn tell(&mut self, step: &Step) -> Result<(), Error> {
        self.ask::<Value>(&json!(step)).map(drop)
    }

    fn recall(&mut self) -> Result<Recall, Error> {
        self.ask(&json!({"op": "recall"}))
    }

    fn resume(&mut self, handoff: &str) -> Result<Decision, Error> {
        #[derive(Deserialize)]
        struct Reply {
            decision: Decision,
        }
        Ok(self.ask::<Reply>(&json!({"op": "resume", "name": handoff}))?.decision)
    }
}

/// A program that has worked gets time to save its state before it is killed.
impl Drop for Adapter {
    fn drop(&mut self) {
        if !self.has_failed {
            self.process.wait(Instant::now() + self.timeout);
        }
    }
}
