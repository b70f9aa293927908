//! The memory systems that a scenario can be played against.

mod adapter;
mod holo;
mod last_write_wins;
mod notes;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub(crate) use adapter::Adapter;
pub(crate) use holo::Holo;
use holo_lab::continuity::Decision;
use holo_lab::scenario::{Recall, Step};
pub(crate) use last_write_wins::LastWriteWins;
pub(crate) use notes::Notes;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::failure::Failure;

pub(super) trait System {
    /// A system may ignore or decline a step. An error means that it broke.
    fn tell(&mut self, step: &Step) -> Result<(), Failure>;

    fn recall(&mut self) -> Result<Recall, Failure>;

    /// Whether work may continue from a handoff. Most systems have no such thing.
    fn resume(&mut self, _handoff: &str) -> Result<Decision, Failure> {
        Ok(Decision::Unknown)
    }
}

/// Two directories that last for one run.
pub(crate) struct Site(TempDir);

impl Site {
    pub(super) fn new() -> Result<Self, Failure> {
        let create = || -> io::Result<Self> {
            let site = Self(tempfile::tempdir()?);
            fs::create_dir(site.state())?;
            fs::create_dir(site.workspace())?;
            Ok(site)
        };
        create().map_err(|error| Failure::unwritable(&env::temp_dir(), &error))
    }

    /// The system's own.
    pub(super) fn state(&self) -> PathBuf {
        self.0.path().join("state")
    }

    /// The files that claims cite.
    pub(super) fn workspace(&self) -> PathBuf {
        self.0.path().join("workspace")
    }
}

/// Writes a file, and the directories that it needs.
pub(super) fn write(path: &Path, content: &str) -> Result<(), Failure> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all);
    written.and_then(|()| fs::write(path, content)).map_err(|it| Failure::unwritable(path, &it))
}

/// The JSON values in a built-in system's file; none before its first write.
fn stored<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, Failure> {
    let read = || -> io::Result<Vec<T>> {
        let bytes = if path.exists() { fs::read(path)? } else { Vec::new() };
        Ok(serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>()?)
    };
    read().map_err(|error| Failure::unreadable(path, &error))
}
