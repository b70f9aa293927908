//! Why a wake, an answer or a call to a door did not happen.

use holo_cycle::{Refusal, Stop};

use crate::host;

/// A refusal or a failure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The ledger refused, or failed.
    #[error(transparent)]
    Ledger(Box<holo_ledger::Error>),
    /// The engine could not be opened, read or saved.
    #[error(transparent)]
    Host(#[from] host::Error),
    /// The engine declined.
    #[error("{}", .0.message)]
    Refused(Refusal),
    /// A cycle failed for some other reason.
    #[error("the cycle halted: {0}")]
    Halted(String),
}

impl From<holo_ledger::Error> for Error {
    fn from(error: holo_ledger::Error) -> Self {
        Self::Ledger(error.into())
    }
}

impl From<holo_cycle::Error> for Error {
    fn from(error: holo_cycle::Error) -> Self {
        Self::Host(error.into())
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Refused(refusal) => Self::Refused(refusal),
            Stop::Halted(halt) => halt
                .error
                .downcast()
                .map_or_else(|other| Self::Halted(other.to_string()), Self::Ledger),
        }
    }
}
