//! The errors of reading and writing a store, with their stable codes.

use std::io;
use std::path::{Path, PathBuf};

use holo_chain::{EntryError, EntryId, Problem};
use holo_codes::{ErrorClass, ErrorCode};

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
    #[error(transparent)]
    Io(#[from] holo_disk::Error),
    /// A shared entry would rest on this private one, or this private one came from another copy.
    #[error("{0:.8} is private, so nothing that is shared may rest on it or carry it")]
    Private(EntryId),
    /// The upstream log fails verification, or has lost what this host once saw in it.
    #[error("the ledger is damaged: row {row} of the database: {why}")]
    Diverged {
        /// Where that showed.
        row: u64,
        /// How.
        why: String,
    },
    /// The upstream log cannot be reached, or refused. Nothing was written.
    #[error("{0}")]
    Unavailable(String),
    /// The upstream log went away during a commit, and could not be asked how that ended.
    #[error("{0}")]
    InDoubt(String),
    /// A mirror has no private log, since it may be thrown away at any time.
    #[error("a store in a database keeps no private notes")]
    NoPrivateLog,
    /// The index failed. If it was corrupt, the next operation rebuilds it.
    #[error("the index failed: {0}")]
    Index(String),
    /// The embedding model could not run.
    #[error("{0}")]
    Model(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A stable name for the cause, and whose fault it is.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::NotFound(_) => (ErrorCode::NoStore, BadInput),
            Self::Damaged(_) | Self::Diverged { .. } => (ErrorCode::Damaged, Refused),
            Self::Entry(error) => (error.code(), BadInput),
            Self::Unlinked { .. } | Self::Unsound(_) => (ErrorCode::BrokenLink, Refused),
            Self::Private(_) => (ErrorCode::Private, Refused),
            Self::NoPrivateLog => (ErrorCode::NoPrivateLog, BadInput),
            Self::Unavailable(_) => (ErrorCode::Unavailable, Environment),
            Self::InDoubt(_) => (ErrorCode::InDoubt, Environment),
            Self::Io(error) if error.is_locked() => (ErrorCode::Locked, Environment),
            _ => (ErrorCode::Io, Environment),
        }
    }

    /// Whether a merge failed because of the entry, and not because of the store.
    pub fn is_caused_by_entry(&self) -> bool {
        matches!(self, Self::Unlinked { .. } | Self::Unsound(_) | Self::Private(_))
    }
}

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
        Ok(self.map_err(holo_disk::Error::during(action, path))?)
    }
}

fn summarize(problems: &[Problem]) -> String {
    let describe = |problem: &Problem| {
        format!("{}:{}: {}", crate::place_of(&problem.file), problem.line, problem.fault)
    };
    match problems {
        [] => "it changed while it was being read".to_owned(),
        [only] => describe(only),
        [first, rest @ ..] => format!("{} (and {} more)", describe(first), rest.len()),
    }
}
