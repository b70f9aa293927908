//! The lines that the runner and an implementation exchange, and our own side of that exchange.
//!
//! `docs/reference/conformance.md` specifies them.

use std::collections::HashMap;
use std::io::{BufRead, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Name;

pub(super) const PROTOCOL: &str = "holo-conformance/1";

/// The first line each way. The runner lists the boundaries it has, and the reply those it covers.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Greeting {
    pub(super) boundaries: Vec<Name>,
    pub(super) protocol: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    pub(super) boundary: Name,
    pub(super) id: u64,
    pub(super) input: Value,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) id: u64,
    #[serde(flatten)]
    pub(super) outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Answer(Value),
    /// The case could not run. A refusal is an answer.
    Error(String),
}

impl Greeting {
    pub(super) fn ours() -> Self {
        Self { boundaries: Name::value_variants().to_vec(), protocol: PROTOCOL.into() }
    }

    pub(super) fn check(self) -> Result<Self> {
        ensure!(self.protocol == PROTOCOL, "it speaks {:?}, not {PROTOCOL}", self.protocol);
        Ok(self)
    }
}

/// Answers requests until `input` ends.
pub(super) fn serve(root: &Path, input: impl BufRead, mut output: impl Write) -> Result<()> {
    let mut send = |line: Value| writeln!(output, "{line}").and_then(|()| output.flush());
    let mut lines = input.lines();
    let Some(first) = lines.next().transpose()? else { return Ok(()) };
    let greeting = serde_json::from_str(&first).map_err(Into::into).and_then(Greeting::check);
    greeting.context("the first line is not the runner's greeting")?;
    let ours = Name::value_variants().iter().map(|&name| Ok((name, name.ours(root)?)));
    let ours: HashMap<_, _> = ours.collect::<Result<_>>()?;
    send(json!(Greeting::ours()))?;

    for (number, line) in (2..).zip(lines) {
        let Request { boundary, id, input } = serde_json::from_str(&line?)
            .with_context(|| format!("line {number} is not a request"))?;
        let outcome = match ours[&boundary].answer(&input) {
            Ok(answer) => Outcome::Answer(answer),
            Err(error) => Outcome::Error(format!("{error:#}")),
        };
        send(json!(Reply { id, outcome }))?;
    }
    Ok(())
}
