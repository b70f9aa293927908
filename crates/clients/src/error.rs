//! Why a client's files could not be read or changed.

use std::io;
use std::path::PathBuf;

/// Only [`Error::Unwritable`] can leave a setup half done; running it again completes it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error("{}: {flaw}", path.display())]
    Flawed { path: PathBuf, flaw: Flaw },
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    #[error("{} is tracked by git, so a change to it would be shared", .0.display())]
    Tracked(PathBuf),
    #[error("{} was changed by something else in the meantime", .0.display())]
    Raced(PathBuf),
    #[error("there is no home directory to keep a local setup in")]
    NoHome,
}

/// Why a file cannot be edited safely.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Flaw {
    #[error("it is not UTF-8, nor UTF-16 with a byte order mark")]
    Encoding,
    #[error("it is not valid {format} at line {line}: {message}")]
    Syntax { format: &'static str, line: usize, message: String },
    #[error("{what} is not {expected}")]
    Shape { what: String, expected: &'static str },
    #[error("the key `{0}` appears twice")]
    DuplicateKey(String),
    #[error("the lines `{begin}` and `{end}` do not make one pair")]
    Markers { begin: String, end: String },
}

impl Flaw {
    pub(crate) fn shape(key: &str, expected: &'static str) -> Self {
        Self::Shape { what: format!("`{key}`"), expected }
    }
}
