//! A running script that times itself, and answers each line of JSON with one.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::measure::Sample;

pub(crate) struct Script {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Script {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().context("the script has no output")?);
        Ok(Self { process, answers })
    }

    pub(crate) fn ask(&mut self, request: &Value) -> Result<Value> {
        let input = self.process.stdin.as_mut().context("the script has no input")?;
        input.write_all(format!("{request}\n").as_bytes())?;
        let mut answer = String::new();
        ensure!(self.answers.read_line(&mut answer)? > 0, "the script ended without answering");
        Ok(serde_json::from_str(&answer)?)
    }

    /// For a request that it answers with its seconds.
    pub(crate) fn time(&mut self, request: &Value) -> Result<Sample> {
        let seconds = serde_json::from_value(self.ask(request)?)?;
        Ok(Sample { time: Duration::from_secs_f64(seconds), peak_bytes: 0 })
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        // Waiting closes the script's input, which ends it.
        let _ = self.process.wait();
    }
}
