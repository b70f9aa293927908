//! Another implementation, as one long-lived process that answers a line with a line.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use holo_process::{LineProcess, NoReply};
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
    process: LineProcess,
    timeout: Duration,
    covered: Vec<Name>,
    asked: u64,
}

impl Peer {
    /// Starts `command` and learns which boundaries it covers.
    pub(super) fn start(command: &str, timeout: Duration) -> Result<Self> {
        let argv = shell_words::split(command).context("--against is not a command")?;
        let (program, arguments) = argv.split_first().context("--against names no program")?;
        let process = LineProcess::start(Command::new(program).args(arguments), MAX_LINE);
        let process = process.with_context(|| format!("cannot start {program}"))?;
        let mut peer = Self { process, timeout, covered: Vec::new(), asked: 0 };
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
        let line = match self.process.ask(&serde_json::to_string(request)?, self.timeout, &|| false)
        {
            Ok(line) => line,
            Err(NoReply::TimedOut) => bail!(
                "the implementation gave no reply in {:?}\n\
                 hint: flush after each line, or raise --timeout",
                self.timeout
            ),
            Err(NoReply::TooLong) => bail!("a reply is over the limit of {MAX_LINE} bytes"),
            Err(NoReply::Ended { status: Some(status), .. }) => {
                bail!("the implementation ended without replying ({status})")
            }
            Err(_) => bail!("the implementation closed its input or output without replying"),
        };
        holo_identity::parse(&line).map_err(|error| {
            let shown: String = String::from_utf8_lossy(&line).trim().chars().take(200).collect();
            anyhow!(
                "the implementation wrote {shown:?}, which is not a reply: {error}\n\
                 hint: standard output is for the protocol alone; see docs/reference/conformance.md"
            )
        })
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.process.wait(Instant::now() + GRACE);
    }
}
