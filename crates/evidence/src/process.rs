//! Runs one command without a shell or input, under a time limit and an output limit.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::diff;
use crate::git::HOOK_VARIABLES;

/// How much of the output's end is kept, to say why a command failed.
const TAIL: usize = 4 << 10;
const POLL: Duration = Duration::from_millis(5);
/// How long to wait for output after the exit; a daemon that left the group may hold the pipe.
const DRAIN: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) time: Duration,
    pub(crate) output: usize,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Exited { status: ExitStatus, last_line: String },
    TimedOut,
    TooMuchOutput,
}

/// Runs `program` in `dir`. On Unix, nothing in its process group outlives the call.
pub(crate) fn run(
    program: &str,
    args: &[String],
    dir: &Path,
    limits: Limits,
) -> io::Result<Outcome> {
    let (mut pipe, writer) = io::pipe()?;
    let mut running = Running::start(program, args, dir, writer)?;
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
    let status = loop {
        match (chunks.recv_timeout(POLL), exit) {
            (Ok(chunk), _) => {
                printed += chunk.len();
                tail.extend(chunk);
                tail.drain(..tail.len().saturating_sub(TAIL));
            }
            (Err(RecvTimeoutError::Disconnected), Some((status, _))) => break status,
            (Err(RecvTimeoutError::Disconnected), None) => thread::sleep(POLL),
            (Err(RecvTimeoutError::Timeout), _) => {}
        }
        match exit {
            _ if printed > limits.output => return Ok(Outcome::TooMuchOutput),
            Some((status, at)) if at.elapsed() > DRAIN => break status,
            Some(_) => {}
            None if started.elapsed() > limits.time => return Ok(Outcome::TimedOut),
            None => exit = running.try_finish()?.map(|status| (status, Instant::now())),
        }
    };
    let tail = String::from_utf8_lossy(&tail);
    let last_line = tail.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    Ok(Outcome::Exited { status, last_line: diff::brief(last_line) })
}

/// A process that is killed, with its group, when this is dropped.
struct Running {
    child: Child,
    stopped: bool,
}

impl Running {
    fn start(program: &str, args: &[String], dir: &Path, out: io::PipeWriter) -> io::Result<Self> {
        // Platforms differ on where a relative program is looked for.
        let mut command = Command::new(match program {
            path if path.contains(std::path::is_separator) => dir.join(path),
            name => name.into(),
        });
        for variable in HOOK_VARIABLES {
            command.env_remove(variable);
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.args(args).current_dir(dir);
        let child = command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(out).spawn()?;
        Ok(Self { child, stopped: false })
    }

    fn try_finish(&mut self) -> io::Result<Option<ExitStatus>> {
        Ok(self.child.try_wait()?.inspect(|_| self.stop()))
    }

    fn stop(&mut self) {
        // Once the group is empty its id can be reused, so it is signalled only once.
        if std::mem::replace(&mut self.stopped, true) {
            return;
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop();
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn sh(script: &str, dir: &Path, millis: u64) -> Outcome {
        let limits = Limits { time: Duration::from_millis(millis), output: 1 << 20 };
        run("sh", &["-c".to_owned(), script.to_owned()], dir, limits).unwrap()
    }

    #[test]
    fn input_is_empty_and_the_last_line_is_kept() {
        let outcome = sh("cat; seq 9000; echo broken >&2; echo; exit 3", Path::new("."), 30_000);
        let Outcome::Exited { status, last_line } = outcome else { panic!("{outcome:?}") };
        assert_eq!((status.code(), last_line.as_str()), (Some(3), "broken"));
    }

    #[test]
    fn endless_output_is_stopped() {
        assert!(matches!(sh("yes", Path::new("."), 30_000), Outcome::TooMuchOutput));
    }

    #[test]
    fn nothing_outlives_a_timeout_or_an_exit() {
        let dir = tempfile::tempdir().unwrap();
        let straggler = "(until [ -e go ]; do sleep 0.02; done; touch survived) &";
        assert!(matches!(sh(&format!("{straggler} wait"), dir.path(), 100), Outcome::TimedOut));
        assert!(matches!(sh(straggler, dir.path(), 30_000), Outcome::Exited { .. }));
        std::fs::write(dir.path().join("go"), "").unwrap();
        thread::sleep(Duration::from_millis(200));
        assert!(!dir.path().join("survived").exists());
    }
}
