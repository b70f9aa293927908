//! The contents of a checkpoint, as committed and as loaded.

use std::collections::BTreeMap;

use crate::Generation;

/// The whole state of an engine at the end of a turn.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// How many turns are complete.
    pub turn_count: u64,
    /// The version of the code that wrote it.
    pub revision: String,
    /// The identity of the engine.
    pub engine: Option<String>,
    /// The identity of the engine that it took over from.
    pub predecessor: Option<String>,
    /// The state. A name has lowercase letters, digits, `.`, `_` and `-`, and no leading dot.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// A committed checkpoint, and where it was found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// Exactly what was committed.
    pub checkpoint: Checkpoint,
    /// `None` for the older flat layout, whose files are directly in the state directory.
    pub generation: Option<Generation>,
    /// At most [`SCHEMA_VERSION`](crate::SCHEMA_VERSION).
    pub schema_version: u64,
}

impl Checkpoint {
    /// A checkpoint with no files yet.
    pub fn new(turn_count: u64, revision: impl Into<String>) -> Self {
        Self { turn_count, revision: revision.into(), ..Self::default() }
    }

    /// Adds a file, or replaces the one of that name.
    pub fn with_file(mut self, name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        self.files.insert(name.into(), content.into());
        self
    }

    /// The content of a file.
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.get(name).map(Vec::as_slice)
    }

    /// A warning if the revision that wrote it is not `running`. It loads regardless.
    pub fn revision_warning(&self, running: &str) -> Option<String> {
        let written = &self.revision;
        (written != running).then(|| {
            format!("the checkpoint is from revision {written:?}, and this is {running:?}")
        })
    }
}
