//! Sending new questions to the user's notify command, on standard input and without a shell.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// The file in the user's configuration directory that names the command.
const FILE: &str = "notify";

/// Answers wait for the engine while the command runs.
const TIMEOUT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(5);

/// A command that takes new questions to a person.
#[derive(Debug, Clone)]
pub struct Notify {
    program: String,
    args: Vec<String>,
    dir: Option<PathBuf>,
    timeout: Duration,
}

/// Why nobody was notified.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NotifyError {
    /// The command line cannot be used.
    #[error("the notify command {0}")]
    Invalid(&'static str),
    /// The file that names it cannot be read.
    #[error("cannot read {}: {why}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// It did not start.
    #[error("the notify command could not be run: {0}")]
    Io(#[from] io::Error),
    /// It did not exit with 0.
    #[error("the notify command failed ({0})")]
    Failed(ExitStatus),
    /// It did not end.
    #[error("the notify command was stopped after {} seconds", .0.as_secs())]
    TimedOut(Duration),
}

impl Notify {
    /// Splits `command` into words as a shell would, and expands nothing.
    pub fn new(command: &str) -> Result<Self, NotifyError> {
        let words = shell_words::split(command);
        let mut words =
            words.map_err(|_| NotifyError::Invalid("has an unclosed quote"))?.into_iter();
        let program = words.next().ok_or(NotifyError::Invalid("is empty"))?;
        Ok(Self { program, args: words.collect(), dir: None, timeout: TIMEOUT })
    }

    /// The command that the user's configuration directory names, if it names one. That runs in
    /// the same directory, so a relative path never leads into a workspace.
    pub fn configured(config: &Path) -> Result<Option<Self>, NotifyError> {
        let path = config.join(FILE);
        let unreadable = |why: String| NotifyError::Unreadable { path: path.clone(), why };
        let bytes = match holo_disk::read(&path) {
            Err(error) if error.source.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| unreadable(error.source.to_string()))?,
        };
        let text = holo_text::decode(&bytes).map_err(|error| unreadable(error.to_string()))?;
        let mut lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let Some(command) = lines.next() else { return Ok(None) };
        if lines.next().is_some() {
            return Err(unreadable("it must hold one command, on one line".into()));
        }
        let notify = Self::new(command).map_err(|error| unreadable(error.to_string()))?;
        Ok(Some(Self { dir: Some(std::path::absolute(config)?), ..notify }))
    }

    pub(super) fn send(&self, text: String) -> Result<(), NotifyError> {
        let mut command = Command::new(match &self.dir {
            Some(dir) if self.program.contains(std::path::is_separator) => dir.join(&self.program),
            _ => self.program.clone().into(),
        });
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        // Standard output is kept for the reply, which may be JSON.
        let mut child =
            command.args(&self.args).stdin(Stdio::piped()).stdout(io::stderr()).spawn()?;
        let input = child.stdin.take();
        // A command may end without reading, and only its status says how it went.
        thread::spawn(move || input.map(|mut input| input.write_all(text.as_bytes())));
        let started = Instant::now();
        while started.elapsed() < self.timeout {
            match child.try_wait()? {
                Some(status) if status.success() => return Ok(()),
                Some(status) => return Err(NotifyError::Failed(status)),
                None => thread::sleep(POLL),
            }
        }
        child.kill()?;
        child.wait()?;
        Err(NotifyError::TimedOut(self.timeout))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_reads_alike_however_it_was_saved() {
        let dir = tempfile::tempdir().unwrap();
        let read = |bytes: &[u8]| {
            std::fs::write(dir.path().join(FILE), bytes).unwrap();
            Notify::configured(dir.path())
                .map(|found| found.map(|notify| (notify.program, notify.args)))
        };
        let clean = Some(("mail".to_owned(), vec!["-s".to_owned(), "a b".to_owned()]));
        let saved = "\u{feff}# mine\r\n\r\nmail -s 'a b'\r\n";
        let utf16: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [b"mail -s 'a b'", saved.as_bytes(), &utf16] {
            assert_eq!(read(bytes).unwrap(), clean);
        }
        assert_eq!(read(b"\n# nothing\n").unwrap(), None);
        assert!(read(b"one\ntwo").is_err() && read(b"mail 'a").is_err());
    }

    #[test]
    #[cfg(unix)]
    fn a_command_that_hangs_is_stopped() {
        let notify = Notify { timeout: POLL, ..Notify::new("sleep 600").unwrap() };
        assert!(matches!(notify.send("x".repeat(1 << 20)), Err(NotifyError::TimedOut(_))));
    }
}
