//! Why a store could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use holo_chain::{EntryError, EntryId, Problem};

/// A failed store operation. Whatever was acknowledged before it is untouched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The directory holds no store.
    #[error("no holo store at {}", .0.display())]
    NotFound(PathBuf),
    /// The log fails verification. Nothing is served from it until it is repaired.
    #[error("the ledger is damaged: {}", summarize(.0))]
    Damaged(Vec<Problem>),
    /// The entry to be written is not acceptable.
    #[error(transparent)]
    Entry(#[from] EntryError),
    /// An entry offered for merging links to one that neither side holds.
    #[error("entry {entry:.8} links to {link:.8}, which is missing")]
    Unlinked {
        /// The entry that was offered.
        entry: EntryId,
        /// What it links to.
        link: EntryId,
    },
    /// An entry offered for merging is not sound where it would stand.
    #[error("entry {0:.8} does not follow its predecessor, or lacks its body without an erasure")]
    Unsound(EntryId),
    /// The file system refused.
    #[error("cannot {action} {}: {source}", path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// On what.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The index failed. If it was corrupt, the next operation rebuilds it.
    #[error("the index failed: {0}")]
    Index(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Index(error.to_string())
    }
}

/// Says what was being done when I/O failed.
pub(crate) trait During<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> During<T> for io::Result<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Io { action, path: path.to_owned(), source })
    }
}

fn summarize(problems: &[Problem]) -> String {
    match problems {
        [] => "it changed while it was being read".to_owned(),
        [only] => format!("log/{only}"),
        [first, rest @ ..] => format!("log/{first} (and {} more)", rest.len()),
    }
}
