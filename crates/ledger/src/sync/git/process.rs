//! Runs the user's own git, with their settings and credentials.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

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

#[derive(Clone)]
pub(super) struct Git {
    pub(super) root: PathBuf,
    /// The repository, where git cannot find it from `root`.
    pub(super) repository: Option<PathBuf>,
    /// Where what a process prints is kept until it ends.
    pub(super) scratch: PathBuf,
    /// If nobody is watching, how long one command may wait on the network.
    pub(super) timeout: Option<Duration>,
    /// What goes before each command, and into its environment.
    pub(super) options: Vec<String>,
    pub(super) variables: Vec<(String, String)>,
}

/// A git that is running. Dropping it ends it.
pub(super) struct Running {
    pub(super) child: Child,
    /// A file and not a pipe, which an ssh that stays behind would hold open.
    complaints: File,
}

/// How a command ended that may be turned away.
pub(super) struct Reply {
    pub(super) output: String,
    /// What git said, if it failed: on one line and without passwords. It is only ever shown.
    pub(super) complaint: Option<String>,
}

impl Git {
    /// The same with more settings. They go in the environment, since one may hold a password.
    pub(super) fn with_settings(&self, settings: Vec<(String, String)>) -> Self {
        let mut git = self.clone();
        let mut count: usize =
            env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        for (key, value) in settings {
            git.variables.push((format!("GIT_CONFIG_KEY_{count}"), key));
            git.variables.push((format!("GIT_CONFIG_VALUE_{count}"), value));
            count += 1;
        }
        git.variables.push(("GIT_CONFIG_COUNT".to_owned(), count.to_string()));
        git
    }

    /// A git for the repository in `dir`.
    pub(super) fn in_other(&self, dir: PathBuf) -> Self {
        Self { root: dir, repository: None, ..self.clone() }
    }

    /// The value of a setting, unless it is absent or empty.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        self.line(&["config", "--get", key]).ok().filter(|value| !value.is_empty())
    }

    /// Whether the repository has this object.
    pub(super) fn has(&self, object: &str) -> bool {
        self.output(&["cat-file", "-e", "--end-of-options", object]).is_ok()
    }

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

    /// Runs a command that waits on something outside git: a remote, or a program that signs.
    pub(super) fn ask(&self, args: &[&str]) -> Result<Reply, SyncError> {
        let mut command = self.command(args);
        #[cfg(unix)]
        if self.timeout.is_some() {
            // So that it can be stopped together with its ssh. It also loses the terminal.
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        let mut output = self.scratch_file()?;
        command.stdin(Stdio::null()).stdout(output.try_clone().map_err(SyncError::Scratch)?);
        let mut running = self.spawn(&mut command)?;
        let status = match self.timeout {
            None => running.child.wait().map_err(failed)?,
            Some(timeout) => running.wait_for(timeout)?,
        };
        let complaint = (!status.success()).then(|| running.complaint());
        Ok(Reply { output: read_back(&mut output).map_err(SyncError::Scratch)?, complaint })
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut git = holo_evidence::process::command("git", &[], &self.root);
        git.envs(self.repository.iter().map(|dir| ("GIT_DIR", dir)));
        git.env("LC_ALL", "C").env("GIT_NO_REPLACE_OBJECTS", "1");
        // A reflog would keep erased text within reach.
        git.args(["-c", "core.logAllRefUpdates=false"]);
        if self.timeout.is_some() {
            git.envs(NO_PROMPTS).args(["-c", "credential.interactive=false"]);
        }
        git.envs(self.variables.iter().cloned()).args(&self.options).args(args);
        git
    }

    /// A store that was never synced has no scratch directory, and may be read-only.
    fn scratch_file(&self) -> Result<File, SyncError> {
        tempfile::tempfile_in(&self.scratch)
            .or_else(|_| tempfile::tempfile())
            .map_err(SyncError::Scratch)
    }

    fn spawn(&self, command: &mut Command) -> Result<Running, SyncError> {
        let complaints = self.scratch_file()?;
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
            Err(SyncError::Git(self.complaint()))
        }
    }

    fn wait_for(&mut self, timeout: Duration) -> Result<ExitStatus, SyncError> {
        let started = Instant::now();
        while started.elapsed() < timeout {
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
        Err(SyncError::TimedOut(timeout))
    }

    fn complaint(&mut self) -> String {
        let text = read_back(&mut self.complaints).unwrap_or_default();
        let is_noise = |line: &str| BOILERPLATE.iter().any(|it| line.starts_with(it));
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_noise(line));
        let lines = lines.map(|line| without_passwords(line.trim_start_matches("fatal: ")));
        lines.take(COMPLAINT_LINES).collect::<Vec<_>>().join("; ")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_back(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to map_err")]
pub(super) fn failed(error: io::Error) -> SyncError {
    SyncError::Git(error.to_string())
}
