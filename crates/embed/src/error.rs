//! What can go wrong in installing, opening or running the model.

use std::io;
use std::path::{Path, PathBuf};

/// Why the model could not be installed or used. An `origin` is a URL or a path.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// One of the model's files is not in the folder.
    #[error("the model's file {} is missing", .0.display())]
    Missing(PathBuf),
    /// An installed file is not as it was. Installing again replaces it.
    #[error("the model's file {} is damaged: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The source could not be reached, refused, or broke off.
    #[error("cannot fetch {origin}: {cause}")]
    Fetch {
        /// What was asked for.
        origin: String,
        /// What happened.
        cause: String,
    },
    /// The source's file ended early.
    #[error("{origin} ends after {found} of its {expected} bytes")]
    TooShort {
        /// The file.
        origin: String,
        /// The pinned size.
        expected: u64,
        /// How much arrived.
        found: u64,
    },
    /// The source's file went on past its pinned size, and was not read further.
    #[error("{origin} is not the model's file: it has more than {expected} bytes")]
    TooLong {
        /// The file.
        origin: String,
        /// The pinned size.
        expected: u64,
    },
    /// The source's file has other content than the pinned one.
    #[error("{origin} is not the model's file: its SHA-256 is {found}, not {expected}")]
    WrongDigest {
        /// The file.
        origin: String,
        /// The pinned digest.
        expected: &'static str,
        /// The digest of what arrived.
        found: String,
    },
    /// A file could not be read or written.
    #[error(transparent)]
    Disk(#[from] holo_disk::Error),
}

impl Error {
    pub(crate) fn damaged(path: &Path, cause: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.into() }
    }

    /// Says which file was being read, for use with `map_err`.
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| match error.kind() {
            io::ErrorKind::NotFound => Self::Missing(path.to_owned()),
            io::ErrorKind::UnexpectedEof => Self::damaged(path, "it is cut short"),
            _ => holo_disk::Error::during("read", path)(error).into(),
        }
    }
}
