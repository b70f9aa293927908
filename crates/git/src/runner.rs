//! Runs the user's own `git`. Every git process that holo starts is made here.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, thread};

use crate::Error;

/// Set by git for its hooks. They describe the hook's repository, which need not be this one.
pub const HOOK_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

/// How to run git: in which directory, and with which settings and variables.
#[derive(Debug, Clone)]
pub struct Runner {
    dir: PathBuf,
    settings: Vec<String>,
    variables: Vec<(OsString, OsString)>,
}

impl Runner {
    /// Runs git in `dir`, without any [`HOOK_VARIABLES`] that this process has.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), settings: Vec::new(), variables: Vec::new() }
    }

    /// Keeps git from taking optional locks, and from fetching what a partial clone lacks.
    pub fn read_only(self) -> Self {
        self.with_variable("GIT_OPTIONAL_LOCKS", "0").with_variable("GIT_NO_LAZY_FETCH", "1")
    }

    /// Sets an environment variable.
    pub fn with_variable(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.as_ref().into(), value.as_ref().into()));
        self
    }

    /// Adds a setting, as `git -c key=value` does.
    pub fn with_setting(mut self, setting: impl Into<String>) -> Self {
        self.settings.push(setting.into());
        self
    }

    /// Adds settings that may hold a password, which other users could read on a command line.
    pub fn with_secret_settings(mut self, settings: Vec<(String, String)>) -> Self {
        let inherited = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
        let mut count: usize = inherited.unwrap_or(0);
        for (key, value) in settings {
            self = self.with_variable(format!("GIT_CONFIG_KEY_{count}"), key);
            self = self.with_variable(format!("GIT_CONFIG_VALUE_{count}"), value);
            count += 1;
        }
        self.with_variable("GIT_CONFIG_COUNT", count.to_string())
    }

    /// Where git runs.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The process for `git ARGS`, with no input, for a caller that needs its pipes or its status.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        for variable in HOOK_VARIABLES {
            git.env_remove(variable);
        }
        git.envs(self.variables.iter().cloned()).current_dir(&self.dir).stdin(Stdio::null());
        git.args(self.settings.iter().flat_map(|setting| ["-c", setting])).args(args);
        git
    }

    /// What git prints, if it succeeds.
    pub fn output(&self, args: &[&str]) -> Result<Vec<u8>, Error> {
        stdout_if_successful(self.command(args).output()?)
    }

    /// The same as text, without the final line break.
    pub fn text(&self, args: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.output(args)?).trim_end().to_owned())
    }

    /// What git prints when `feed` writes its input, if both succeed.
    pub fn output_for(
        &self,
        args: &[&str],
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
    ) -> Result<Vec<u8>, Error> {
        let (output, fed) = self.feed(args, feed)?;
        // Where both failed, git's own reason is the better one.
        let stdout = stdout_if_successful(output)?;
        Ok(fed.map(|()| stdout)?)
    }

    /// The value of a setting, unless it is absent or empty.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.text(&["config", "--get", key]).ok().filter(|value| !value.is_empty())
    }

    /// Whether the repository has this object.
    pub fn has(&self, object: &str) -> bool {
        self.output(&["cat-file", "-e", "--end-of-options", object]).is_ok()
    }

    /// What git prints for `input`, whatever its exit status.
    pub(crate) fn filter(&self, args: &[&str], input: &str) -> Result<Vec<u8>, Error> {
        Ok(self.feed(args, |stdin| stdin.write_all(input.as_bytes()))?.0.stdout)
    }

    fn feed(
        &self,
        args: &[&str],
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
    ) -> io::Result<(Output, io::Result<()>)> {
        let mut git = self.command(args);
        git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = git.spawn()?;
        let mut stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        // Git answers as it reads, so writing everything first could fill both pipes.
        thread::scope(|scope| {
            let feeder = scope.spawn(move || feed(&mut stdin));
            let output = child.wait_with_output()?;
            Ok((output, feeder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
        })
    }
}

fn stdout_if_successful(output: Output) -> Result<Vec<u8>, Error> {
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Error(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
    }
}
