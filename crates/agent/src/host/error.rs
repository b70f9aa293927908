//! Why an engine could not be opened, read or saved.

use std::path::{Path, PathBuf};

use super::storage::FORMAT;

/// A failure of the host.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name could not be a directory on every system.
    #[error("{0:?} cannot name an engine: use 1 to 64 lowercase letters, digits, `-` and `_`")]
    BadName(String),
    /// The engine of this name already has its one writer.
    #[error("the {0} engine is already running")]
    Busy(String),
    /// Something that was committed is no longer what was written.
    #[error("{} is damaged: {why}", path.display())]
    Damaged {
        /// The file or directory.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// A later holo wrote the engine, in this format. It is left as it is.
    #[error("the agent's state has format {0}, and this holo reads only up to {FORMAT}")]
    Newer(u64),
    /// The system gave no randomness for a new engine's identity.
    #[error("cannot get random bytes: {0}")]
    Random(getrandom::Error),
    /// An event does not fit in an entry.
    #[error(transparent)]
    Entry(#[from] holo_chain::EntryError),
    /// The checkpoint could not be loaded or committed.
    #[error(transparent)]
    Checkpoint(#[from] holo_checkpoint::Error),
    /// The engine refused to boot, or its state could not be read.
    #[error(transparent)]
    Engine(#[from] holo_cycle::Error),
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] holo_disk::Error),
}

impl Error {
    /// Whether something that was committed is damaged, so that falling back may help.
    pub fn is_damage(&self) -> bool {
        match self {
            Self::Checkpoint(error) => error.is_damage(),
            other => matches!(other, Self::Damaged { .. }),
        }
    }

    pub(super) fn damaged(path: &Path, why: &(impl ToString + ?Sized)) -> Self {
        Self::Damaged { path: path.to_owned(), why: why.to_string() }
    }
}
