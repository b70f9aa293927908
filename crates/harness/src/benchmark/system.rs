//! What the benchmark asks of a memory system, and the directories that it gives one.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use holo_lab::continuity::Decision;
use holo_lab::scenario::{Recall, Step};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::Error;

pub(super) trait MemorySystem {
    /// A system may ignore or decline a step. An error means that it broke.
    fn tell(&mut self, step: &Step) -> Result<(), Error>;

    fn recall(&mut self) -> Result<Recall, Error>;

    /// Whether work may continue from a handoff. Most systems have no such thing.
    fn resume(&mut self, _handoff: &str) -> Result<Decision, Error> {
        Ok(Decision::Unknown)
    }
}

/// Two directories that last for one run.
pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Result<Self, Error> {
        let create = || -> io::Result<Self> {
            let scratch = Self(tempfile::tempdir()?);
            fs::create_dir(scratch.state())?;
            fs::create_dir(scratch.workspace())?;
            Ok(scratch)
        };
        create().map_err(Error::file(&env::temp_dir()))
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
pub(super) fn write(path: &Path, content: &str) -> Result<(), Error> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all);
    written.and_then(|()| fs::write(path, content)).map_err(Error::file(path))
}

/// The JSON values in a built-in system's file; none before its first write.
pub(super) fn stored<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, Error> {
    let read = || -> io::Result<Vec<T>> {
        let bytes = if path.exists() { fs::read(path)? } else { Vec::new() };
        Ok(serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>()?)
    };
    read().map_err(Error::file(path))
}
