//! Runs one command without input, under a time limit and an output limit.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::Group;

/// How much of the output's end is kept, to say why a command failed.
const TAIL: usize = 64 << 10;
const POLL: Duration = Duration::from_millis(5);
/// How long to wait for output after the exit; a daemon that left the group may hold the pipe.
const DRAIN: Duration = Duration::from_millis(200);

/// When a command is stopped.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// How long it may run.
    pub time: Duration,
    /// How many bytes it may print.
    pub output: usize,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// By itself.
    Exited(ExitStatus),
    /// At the limit of time.
    TimedOut,
    /// At the limit of output.
    TooMuchOutput,
    /// At the caller's wish.
    Cancelled,
}

/// Runs `command` until it ends, passes a limit or `is_cancelled`, and returns the last 64 KiB of
/// its two streams as one text.
///
/// It runs as a [`Group`], of which nothing outlives the call.
pub fn supervise(
    command: Command,
    limits: Limits,
    is_cancelled: &dyn Fn() -> bool,
) -> io::Result<(Ending, String)> {
    supervise_keeping(command, limits, TAIL, is_cancelled)
}

/// The same as [`supervise`], but returns the last `kept` bytes.
pub fn supervise_keeping(
    command: Command,
    limits: Limits,
    kept: usize,
    is_cancelled: &dyn Fn() -> bool,
) -> io::Result<(Ending, String)> {
    let (mut pipe, writer) = io::pipe()?;
    let mut running = start(command, writer)?;
    let (sender, chunks) = mpsc::sync_channel(16);
    thread::Builder::new().spawn(move || {
        let mut chunk = vec![0; 64 << 10];
        while let Ok(read @ 1..) = pipe.read(&mut chunk)
            && sender.send(chunk[..read].to_vec()).is_ok()
        {}
    })?;

    let started = Instant::now();
    let (mut tail, mut printed) = (Vec::new(), 0);
    let mut exit: Option<(ExitStatus, Instant)> = None;
    let ending = loop {
        match (chunks.recv_timeout(POLL), exit) {
            (Ok(chunk), _) => {
                printed += chunk.len();
                tail.extend(chunk);
                tail.drain(..tail.len().saturating_sub(kept));
            }
            (Err(RecvTimeoutError::Disconnected), Some((status, _))) => {
                break Ending::Exited(status);
            }
            (Err(RecvTimeoutError::Disconnected), None) => thread::sleep(POLL),
            (Err(RecvTimeoutError::Timeout), _) => {}
        }
        match exit {
            _ if printed > limits.output => break Ending::TooMuchOutput,
            Some((status, at)) if at.elapsed() > DRAIN => break Ending::Exited(status),
            Some(_) => {}
            None if started.elapsed() > limits.time => break Ending::TimedOut,
            None if is_cancelled() => break Ending::Cancelled,
            None => exit = running.try_finish()?.map(|status| (status, Instant::now())),
        }
    };
    Ok((ending, String::from_utf8_lossy(&tail).into_owned()))
}

/// Takes `command`, whose drop closes this process's own ends of the pipe.
fn start(mut command: Command, out: io::PipeWriter) -> io::Result<Group> {
    Group::spawn(command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(out))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::path::Path;

    use super::*;

    fn sh(script: &str, dir: &Path, millis: u64) -> Ending {
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(dir);
        let limits = Limits { time: Duration::from_millis(millis), output: 1 << 20 };
        supervise(command, limits, &|| false).unwrap().0
    }

    #[test]
    fn endless_output_is_stopped() {
        assert!(matches!(sh("yes", Path::new("."), 30_000), Ending::TooMuchOutput));
    }

    #[test]
    fn nothing_outlives_a_timeout_or_an_exit() {
        let dir = tempfile::tempdir().unwrap();
        let straggler = "(until [ -e go ]; do sleep 0.02; done; touch survived) &";
        assert!(matches!(sh(&format!("{straggler} wait"), dir.path(), 100), Ending::TimedOut));
        assert!(matches!(sh(straggler, dir.path(), 30_000), Ending::Exited(_)));
        std::fs::write(dir.path().join("go"), "").unwrap();
        thread::sleep(Duration::from_millis(200));
        assert!(!dir.path().join("survived").exists());
    }
}
