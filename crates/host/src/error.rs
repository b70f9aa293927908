//! Why a ledger could not be opened.

use holo_ledger::{ErrorClass, ErrorCode};

/// Why a ledger could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The workspace or the store refused.
    #[error(transparent)]
    Ledger(#[from] holo_ledger::Error),
    /// The store was named by a URL that is not one of PostgreSQL's.
    #[error("{0}")]
    Url(String),
    /// Neither `HOLO_DATA_DIR` nor a home directory is set.
    #[error("there is no home directory to keep holo's data in")]
    NoHome,
}

impl Error {
    /// A stable name for the error, and whose fault it is.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        match self {
            Self::Ledger(error) => (error.code(), error.class()),
            Self::Url(_) => (ErrorCode::InvalidUrl, ErrorClass::BadInput),
            Self::NoHome => (ErrorCode::Io, ErrorClass::Environment),
        }
    }
}

impl From<holo_store::Error> for Error {
    fn from(error: holo_store::Error) -> Self {
        Self::Ledger(error.into())
    }
}
