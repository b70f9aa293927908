//! Runs one command without a shell or input, under a time limit and an output limit.

use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::diff;
use crate::git::HOOK_VARIABLES;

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

#[derive(Debug)]
pub(crate) enum Outcome {
    Exited { status: ExitStatus, last_line: String },
    TimedOut,
    TooMuchOutput,
}

/// `program`, set to run in `dir` without the variables that tie git to another repository.
pub fn command(program: &str, args: &[String], dir: &Path) -> Command {
    // Platforms differ on where a relative program is looked for.
    let mut command = Command::new(match program {
        path if path.contains(std::path::is_separator) => dir.join(path),
        name => name.into(),
    });
    for variable in HOOK_VARIABLES {
        command.env_remove(variable);
    }
    command.args(args).current_dir(dir);
    command
}

/// Runs `command` until it ends, passes a limit or `is_cancelled`, and returns the last 64 KiB of
/// its two streams as one text.
///
/// On Unix, nothing in its process group outlives the call, even if this process is killed.
pub fn supervise(
    command: Command,
    limits: Limits,
    is_cancelled: &dyn Fn() -> bool,
) -> io::Result<(Ending, String)> {
    let (mut pipe, writer) = io::pipe()?;
    let mut running = Running::start(command, writer)?;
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
                tail.drain(..tail.len().saturating_sub(TAIL));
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

/// Runs `program` in `dir`, and keeps only the last line that it prints.
pub(crate) fn run(
    program: &str,
    args: &[String],
    dir: &Path,
    limits: Limits,
) -> io::Result<Outcome> {
    let (ending, tail) = supervise(command(program, args, dir), limits, &|| false)?;
    let last_line = tail.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    Ok(match ending {
        Ending::Exited(status) => Outcome::Exited { status, last_line: diff::brief(last_line) },
        Ending::TimedOut | Ending::Cancelled => Outcome::TimedOut,
        Ending::TooMuchOutput => Outcome::TooMuchOutput,
    })
}

/// A process that is killed, with its group, when this is dropped.
struct Running {
    child: Child,
    watchdog: Option<Child>,
    stopped: bool,
}

impl Running {
    fn start(mut command: Command, out: io::PipeWriter) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let child = command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(out).spawn()?;
        Ok(Self { watchdog: watchdog(&child), child, stopped: false })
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
        for child in self.watchdog.iter_mut().chain([&mut self.child]) {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Joins the group of `leader`, and kills it once its own input closes: when this process dies.
#[cfg(unix)]
fn watchdog(leader: &Child) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]);
    shell.process_group(leader.id().try_into().ok()?);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

#[cfg(not(unix))]
fn watchdog(_: &Child) -> Option<Child> {
    None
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
