//! Runs the real binary on one store, and kills it on request.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::de::DeserializeOwned;

/// The exit status by which holo says that its environment failed.
const UNAVAILABLE: i32 = 3;

pub(super) struct Holo {
    binary: PathBuf,
    /// Its workspace and its settings.
    pub(super) dir: PathBuf,
    /// A directory or a URL.
    pub(super) store: String,
}

pub(super) enum Outcome<T> {
    Acknowledged(T),
    Killed,
    Unavailable(String),
}

impl Holo {
    pub(super) fn new(binary: &Path, dir: &Path, store: String) -> Self {
        Self { binary: binary.to_owned(), dir: dir.to_owned(), store }
    }

    /// Runs a command that has to succeed.
    pub(super) fn ask<T: DeserializeOwned>(&self, args: &[&str]) -> Result<T> {
        match self.attempt(args, None)? {
            Outcome::Acknowledged(reply) => Ok(reply),
            Outcome::Killed => bail!("holo {} was killed", args.join(" ")),
            Outcome::Unavailable(why) => bail!(why),
        }
    }

    /// Runs a command. A whole reply is an acknowledgement, even from a process that was then killed.
    pub(super) fn attempt<T: DeserializeOwned>(
        &self,
        args: &[&str],
        kill_after: Option<Duration>,
    ) -> Result<Outcome<T>> {
        let mut command = Command::new(&self.binary);
        command.arg("--json").args(args).current_dir(&self.dir);
        command.env("HOLO_STORE", &self.store).env("HOLO_CONFIG_DIR", self.dir.join("config"));
        command.env("HOLO_DATA_DIR", self.dir.join("data"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        if let Some(delay) = kill_after {
            thread::sleep(delay);
            child.kill()?;
        }
        let Output { status, stdout, stderr } = child.wait_with_output()?;
        let complaint = || {
            let said = String::from_utf8_lossy(&[&stdout[..], &stderr[..]].concat()).into_owned();
            format!("holo {} ended with {status}: {said}", args.join(" "))
        };
        match (status.code(), serde_json::from_slice(&stdout)) {
            (Some(0) | None, Ok(reply)) => Ok(Outcome::Acknowledged(reply)),
            (None, _) if kill_after.is_some() => Ok(Outcome::Killed),
            (Some(UNAVAILABLE), _) => Ok(Outcome::Unavailable(complaint())),
            _ => bail!(complaint()),
        }
    }
}
