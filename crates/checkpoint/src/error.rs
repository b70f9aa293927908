//! The errors of loading and committing a checkpoint.

use std::path::{Path, PathBuf};

use crate::SCHEMA_VERSION;

/// A failed operation on checkpoints.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `current` holds something other than the name of a generation.
    #[error("{} does not name a generation", .0.display())]
    BadPointer(PathBuf),
    /// `current` names this directory, which is not there.
    #[error("the current checkpoint, {}, is missing", .0.display())]
    Missing(PathBuf),
    /// A committed file is not what was written.
    #[error("the checkpoint file {} is corrupt: {why}", path.display())]
    Corrupt {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// It was written in this schema, by a later holo.
    #[error("the checkpoint has schema {0}, and this holo reads only up to {SCHEMA_VERSION}")]
    Newer(u64),
    /// No generation is both undamaged and known to have been committed.
    #[error("{} holds no earlier checkpoint to fall back on", .0.display())]
    NoFallback(PathBuf),
    /// A file to be saved has a name that is reserved, or that not every system can store.
    #[error("{0:?} cannot name a file in a checkpoint")]
    BadName(String),
    /// The manifest to be saved cannot be written as exact JSON.
    #[error("the checkpoint's manifest cannot be written: {0}")]
    Manifest(#[from] holo_identity::JsonError),
    /// A file operation failed.
    #[error(transparent)]
    Io(#[from] holo_disk::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether what was committed is damaged, so that [`fall_back`](crate::Checkpoints::fall_back)
    /// may help.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::BadPointer(_) | Self::Missing(_) | Self::Corrupt { .. })
    }

    pub(crate) fn corrupt(path: &Path, why: &(impl ToString + ?Sized)) -> Self {
        Self::Corrupt { path: path.to_owned(), why: why.to_string() }
    }
}
