//! Why a file could not be imported. Nothing was written.

use std::io;
use std::path::PathBuf;

use holo_codes::{ErrorClass, ErrorCode};
use holo_holosim::chain;
use holo_ledger::ExportError;

use crate::Format;

/// A file that cannot be read as memory, or a ledger that would not take it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The ledger refused or failed.
    #[error(transparent)]
    Ledger(#[from] holo_ledger::Error),
    /// A holo export is not whole.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// A holosim chain does not verify.
    #[error(transparent)]
    Chain(#[from] chain::Error),
    /// The file could not be read, or is not text.
    #[error("cannot read the input: {0}")]
    Input(#[from] io::Error),
    /// One file of a folder could not be read.
    #[error("{}: {}", .0.display(), .1)]
    InFile(PathBuf, Box<Self>),
    /// A document that has to be read whole is too large for that.
    #[error("the file is larger than the limit of {} MiB", crate::MAX_DOCUMENT_BYTES >> 20)]
    TooLarge,
    /// The file is not JSON.
    #[error("invalid JSON: {0}")]
    Json(#[from] serde_json::Error),
    /// The file is JSON, of no format that holo reads.
    #[error("unknown format: the file holds no record of any format that holo reads")]
    Unrecognised,
    /// The file holds records, and none is of the format that was named.
    #[error("the file holds no record of the format {0}")]
    Mismatch(Format),
    /// A scope was given for an export.
    #[error("a holo export keeps its ids, and so its scopes")]
    ScopedExport,
    /// An export was to be imported in private.
    #[error("a holo export keeps its ids, and so cannot become private")]
    PrivateExport,
    /// Pruning was asked for, and nothing tells what has left the source.
    #[error("only a Markdown file or a whole auto-memory folder can be pruned")]
    NothingToPrune,
}

impl Error {
    /// A stable name for the cause, and who or what it is down to.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::Ledger(error) | Self::Export(ExportError::Ledger(error)) => {
                (error.code(), error.class())
            }
            Self::Export(ExportError::Output(_)) => (ErrorCode::Io, Environment),
            Self::Export(ExportError::Newer(_)) => (ErrorCode::NewerFormat, Refused),
            Self::Export(ExportError::Truncated(_)) => (ErrorCode::TruncatedExport, Refused),
            Self::Unrecognised | Self::Mismatch(_) | Self::Export(ExportError::NotAnExport) => {
                (ErrorCode::UnknownFormat, BadInput)
            }
            Self::Export(_) => (ErrorCode::AlteredExport, Refused),
            Self::Chain(error) => error.classify(),
            Self::InFile(_, error) => error.classify(),
            Self::Input(_) => (ErrorCode::UnreadableInput, BadInput),
            Self::TooLarge => (ErrorCode::TooLarge, BadInput),
            Self::Json(_) => (ErrorCode::InvalidJson, BadInput),
            Self::ScopedExport | Self::PrivateExport | Self::NothingToPrune => {
                (ErrorCode::Usage, BadInput)
            }
        }
    }
}
