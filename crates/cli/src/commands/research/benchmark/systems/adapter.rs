//! Any other system, behind a program that answers each line of JSON with one.

use std::ffi::OsString;
use std::process::Command;
use std::time::{Duration, Instant};

use holo_codes::ErrorCode;
use holo_lab::continuity::Decision;
use holo_lab::scenario::{Recall, Step};
use holo_process::{LineProcess, NoReply};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{Site, System};
use crate::failure::Failure;

const MAX_REPLY_BYTES: usize = 1 << 20;

pub(crate) struct Adapter {
    process: LineProcess,
    timeout: Duration,
    has_failed: bool,
}

impl Adapter {
    pub(crate) fn open(
        words: &[OsString],
        timeout: Duration,
        site: &Site,
    ) -> Result<Self, Failure> {
        let mut command = Command::new(&words[0]);
        let process =
            LineProcess::start(command.args(&words[1..]), MAX_REPLY_BYTES).map_err(|error| {
                let message = format!("cannot run {}: {error}", words[0].display());
                Failure::bad_input(ErrorCode::AdapterNotRun, message)
                    .with_hint("give a program and its arguments after --; no shell reads them")
            })?;
        let mut adapter = Self { process, timeout, has_failed: false };
        let [state, workspace] =
            [site.state(), site.workspace()].map(|it| it.display().to_string());
        adapter.ask::<Value>(&json!({"op": "open", "state": state, "workspace": workspace}))?;
        Ok(adapter)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Value) -> Result<T, Failure> {
        self.reply(request).map_err(|cause| {
            self.has_failed = true;
            let message = format!("asked to {}, the adapter {cause}", request["op"]);
            Failure::environment(ErrorCode::AdapterFailed, message).with_hint(
                "it must print one line of JSON for each request, and flush; see docs/research/benchmark.md",
            )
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
            holo_identity::parse(line.as_bytes()).map_err(|it| unreadable(it.to_string()))?;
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

/// A program that has worked gets time to save its state before it is killed.
impl Drop for Adapter {
    fn drop(&mut self) {
        if !self.has_failed {
            self.process.wait(Instant::now() + self.timeout);
        }
    }
}
