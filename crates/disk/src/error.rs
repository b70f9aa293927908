//! The error of a failed file operation, which names the action and the path.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A failed file operation.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {source}", path.display())]
pub struct Error {
    /// What was tried.
    pub action: &'static str,
    /// On what.
    pub path: PathBuf,
    /// What the system said.
    pub source: io::Error,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Says what was being done, for use with `map_err`.
    pub fn during(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self { action, path: path.to_owned(), source }
    }

    /// Whether a wait for a lock was given up.
    pub fn is_locked(&self) -> bool {
        self.action == "lock" && self.source.kind() == ErrorKind::TimedOut
    }
}

pub(crate) fn or_absent<T: Default>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
        other => other,
    }
}
