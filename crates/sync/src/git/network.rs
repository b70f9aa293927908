//! Runs the git commands that wait on something outside git: a remote, or a program that signs.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, thread};

use holo_git::Runner;

use crate::SyncError;
use crate::error::{Result, summarize};

/// Between them, these stop git, its credential managers and ssh from asking anything.
const NO_PROMPTS: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

const POLL: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub(super) struct Network {
    /// Where what git prints is kept. An ssh that stays behind would hold a pipe open.
    pub(super) scratch: PathBuf,
    /// If nobody is watching, how long one command may take. It may then not prompt.
    pub(super) timeout: Option<Duration>,
}

/// What a command printed, and whether it failed. A remote's refusal is not an error here.
pub(super) struct Reply {
    pub(super) output: String,
    /// What git said, if it failed: on one line and without passwords. It is only ever shown.
    pub(super) failure: Option<String>,
}

impl Network {
    /// `git`, set up for every command of a sync. In a partial clone any of them may fetch.
    pub(super) fn configure(&self, git: Runner) -> Runner {
        let mut git = git.with_variable("LC_ALL", "C").with_variable("GIT_NO_REPLACE_OBJECTS", "1");
        if self.timeout.is_some() {
            for (name, value) in NO_PROMPTS {
                git = git.with_variable(name, value);
            }
            git = git.with_setting("credential.interactive=false");
        }
        // A reflog would keep erased text within reach.
        git.with_setting("core.logAllRefUpdates=false")
    }

    pub(super) fn run(&self, git: &Runner, args: &[&str]) -> Result<Reply> {
        let mut command = git.command(args);
        #[cfg(unix)]
        if self.timeout.is_some() {
            // So that it can be stopped together with its ssh. It also loses the terminal.
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        let (stdout, stderr) = (self.scratch_file()?, self.scratch_file()?);
        command.stdout(stdout.try_clone().map_err(SyncError::Scratch)?);
        command.stderr(stderr.try_clone().map_err(SyncError::Scratch)?);
        let mut child = command.spawn().map_err(holo_git::Error::from)?;
        let status = match self.timeout {
            None => child.wait().map_err(holo_git::Error::from)?,
            Some(timeout) => wait_for(child, timeout)?,
        };
        let failure =
            (!status.success()).then(|| summarize(&read_back(stderr).unwrap_or_default()));
        Ok(Reply { output: read_back(stdout).map_err(SyncError::Scratch)?, failure })
    }

    /// A store that was never synced has no scratch directory, and may be read-only.
    fn scratch_file(&self) -> Result<File> {
        tempfile::tempfile_in(&self.scratch)
            .or_else(|_| tempfile::tempfile())
            .map_err(SyncError::Scratch)
    }
}

fn wait_for(mut child: Child, timeout: Duration) -> Result<ExitStatus> {
    let started = Instant::now();
    while started.elapsed() < timeout {
        match child.try_wait().map_err(holo_git::Error::from)? {
            Some(status) => return Ok(status),
            None => thread::sleep(POLL),
        }
    }
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        // Asked nicely, git removes its lock files.
        let _ = kill_process_group(Pid::from_child(&child), Signal::TERM);
        thread::sleep(POLL * 10);
    }
    let _ = child.kill().and_then(|()| child.wait());
    Err(SyncError::TimedOut(timeout))
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
