//! Runs the user's own git, with their settings and credentials.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::sync::{SyncError, without_passwords};

/// Between them, these stop git, its credential managers and ssh from asking anything.
const NO_PROMPTS: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

/// How the lines start that git adds to any failure.
const BOILERPLATE: [&str; 5] =
    ["hint:", "To ", "error: failed to push", "Please make sure", "and the repository"];

const POLL: Duration = Duration::from_millis(5);
/// How many lines of git's complaint are passed on.
const COMPLAINT_LINES: usize = 6;

pub(super) struct Git {
    pub(super) root: PathBuf,
    /// The repository, where git cannot find it from `root`.
    pub(super) repository: Option<PathBuf>,
    /// Where a process's complaints are kept until it ends.
    pub(super) scratch: PathBuf,
    /// If nobody is watching, how long one command may wait on the network.
    pub(super) patience: Option<Duration>,
}

/// A git that is running. Dropping it ends it.
pub(super) struct Running {
    pub(super) child: Child,
    /// A file and not a pipe, which an ssh that stays behind would hold open.
    complaints: File,
}

/// What git said when it failed, on one line and without passwords.
pub(super) struct Complaint(pub(super) String);

impl Git {
    /// What a command that needs no network prints.
    pub(super) fn output(&self, args: &[&str]) -> Result<Vec<u8>, SyncError> {
        let mut running = self.start(args)?;
        drop(running.child.stdin.take());
        let mut output = Vec::new();
        let read = running
            .child
            .stdout
            .iter_mut()
            .try_for_each(|it| it.read_to_end(&mut output).map(drop));
        running.finish(read.map(|()| output))
    }

    pub(super) fn line(&self, args: &[&str]) -> Result<String, SyncError> {
        Ok(String::from_utf8_lossy(&self.output(args)?).trim_end().to_owned())
    }

    /// Starts a command with pipes to its input and from its output.
    pub(super) fn start(&self, args: &[&str]) -> Result<Running, SyncError> {
        self.spawn(self.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()))
    }

    /// Runs a command that talks to a remote, and may be turned away by it.
    pub(super) fn remotely(&self, args: &[&str]) -> Result<Result<(), Complaint>, SyncError> {
        let mut command = self.command(args);
        #[cfg(unix)]
        if self.patience.is_some() {
            // So that it can be stopped together with its ssh. It also loses the terminal.
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        let mut running = self.spawn(command.stdin(Stdio::null()).stdout(Stdio::null()))?;
        let status = match self.patience {
            None => running.child.wait().map_err(failed)?,
            Some(patience) => running.wait_for(patience)?,
        };
        Ok(if status.success() { Ok(()) } else { Err(running.complaint()) })
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut git = holo_evidence::process::command("git", &[], &self.root);
        git.envs(self.repository.iter().map(|dir| ("GIT_DIR", dir)));
        git.env("LC_ALL", "C").env("GIT_NO_REPLACE_OBJECTS", "1");
        // A reflog would keep erased text within reach.
        git.args(["-c", "core.logAllRefUpdates=false"]);
        if self.patience.is_some() {
            git.envs(NO_PROMPTS).args(["-c", "credential.interactive=false"]);
        }
        git.args(args);
        git
    }

    fn spawn(&self, command: &mut Command) -> Result<Running, SyncError> {
        let complaints = tempfile::tempfile_in(&self.scratch).map_err(SyncError::Scratch)?;
        command.stderr(complaints.try_clone().map_err(SyncError::Scratch)?);
        Ok(Running { child: command.spawn().map_err(failed)?, complaints })
    }
}

impl Running {
    /// Waits for the end. Where talking to git failed too, git's own reason is the better one.
    pub(super) fn finish<T>(mut self, talk: io::Result<T>) -> Result<T, SyncError> {
        drop((self.child.stdin.take(), self.child.stdout.take()));
        if self.child.wait().map_err(failed)?.success() {
            talk.map_err(failed)
        } else {
            Err(SyncError::Git(self.complaint().0))
        }
    }

    fn wait_for(&mut self, patience: Duration) -> Result<ExitStatus, SyncError> {
        let started = Instant::now();
        while started.elapsed() < patience {
            match self.child.try_wait().map_err(failed)? {
                Some(status) => return Ok(status),
                None => thread::sleep(POLL),
            }
        }
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            // Asked nicely, git removes its lock files.
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::TERM);
            thread::sleep(POLL * 10);
        }
        Err(SyncError::TimedOut(patience))
    }

    fn complaint(&mut self) -> Complaint {
        let mut bytes = Vec::new();
        let _ = self.complaints.rewind().and_then(|()| self.complaints.read_to_end(&mut bytes));
        let text = String::from_utf8_lossy(&bytes);
        let is_noise = |line: &str| BOILERPLATE.iter().any(|it| line.starts_with(it));
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_noise(line));
        let lines = lines.map(|line| without_passwords(line.trim_start_matches("fatal: ")));
        Complaint(lines.take(COMPLAINT_LINES).collect::<Vec<_>>().join("; "))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to map_err")]
pub(super) fn failed(error: io::Error) -> SyncError {
    SyncError::Git(error.to_string())
}
