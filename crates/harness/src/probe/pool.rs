//! Running copies of a probed command, which reads and answers one JSON value to a line.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{iter, mem};

use holo_model::{Error, Interrupt};
use holo_probe::Output;
use holo_process::{LineProcess, NoReply};
use holo_text::credential;
use holo_text::plain::clip;
use serde_json::Value;

/// Room for a score for each token of a large vocabulary.
const MAX_LINE: usize = 16 << 20;

/// How long a command has to exit once its input has ended.
const GRACE: Duration = Duration::from_secs(2);

/// Copies of a command. One is started whenever all the others are busy.
pub struct Pool {
    program: String,
    args: Vec<String>,
    timeout: Duration,
    idle: Mutex<Vec<LineProcess>>,
}

impl Pool {
    /// Nothing is started until it is asked. `timeout` is for one answer.
    pub fn new(program: &str, args: &[String], timeout: Duration) -> Self {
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
        let reply = process.ask(&input.to_string(), self.timeout, &|| interrupt.flow().is_break());
        let output = parse(&reply.map_err(|cause| self.explain(cause))?)?;
        self.idle().push(process);
        Ok(output)
    }

    /// Ends every copy. An answer that is left over means that the others were out of step.
    pub(super) fn finish(&self) -> Result<(), Error> {
        let mut processes = mem::take(&mut *self.idle());
        processes.iter_mut().for_each(LineProcess::close);
        let deadline = Instant::now() + GRACE;
        for process in &mut processes {
            // The bound ends a command that prints for ever.
            if process.unread(deadline).take(1000).any(|line| parse(&line).is_ok()) {
                return Err(Error::Malformed("it gave more answers than it had inputs".into()));
            }
            process.wait(deadline);
        }
        Ok(())
    }

    fn start(&self) -> Result<LineProcess, Error> {
        let mut command = Command::new(&self.program);
        LineProcess::start(command.args(&self.args).stderr(Stdio::piped()), MAX_LINE).map_err(
            |error| Error::CannotRun { program: self.program.clone(), cause: error.to_string() },
        )
    }

    fn explain(&self, cause: NoReply) -> Error {
        match cause {
            NoReply::TooLong => Error::TooLarge(MAX_LINE),
            NoReply::TimedOut => Error::TimedOut(self.timeout),
            NoReply::Cancelled => Error::Cancelled,
            NoReply::Ended { status, last_error_line } => {
                let ending =
                    status.map_or("it closed its output".into(), |status| status.to_string());
                let said = last_error_line.map(|line| format!(": {}", excerpt(&line, 300)));
                Error::CommandFailed(format!("no answer; {ending}{}", said.unwrap_or_default()))
            }
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<LineProcess>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn parse(line: &[u8]) -> Result<Output, Error> {
    let text = holo_text::decode(line).unwrap_or_default();
    serde_json::from_str(&text).map_err(|_| {
        let line = excerpt(line, 80);
        Error::Malformed(format!(
            "`{line}` is not a finite number, an array of them, a JSON string, or labels with scores"
        ))
    })
}

/// The start of `line`. It is screened first, since half a credential would not be recognised.
fn excerpt(line: &[u8], chars: usize) -> String {
    let line = String::from_utf8_lossy(line);
    credential::find(&line).map_or_else(|| clip(line.trim(), chars), |kind| format!("[{kind}]"))
}
