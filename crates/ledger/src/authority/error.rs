//! Why a permit was not prepared or redeemed.

use std::path::PathBuf;

use holo_chain::EntryId;
use holo_codes::{ErrorClass, ErrorCode};
use holo_permits::{Action, Refusal};
use holo_receipts::Status;

use crate::Error;

/// Why it did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum AuthorityError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("no permit has been issued for it")]
    NoPermit,
    #[error("{} changed after the permit was signed", .0.join(", "))]
    ScriptChanged(Vec<String>),
    #[error("the ledger does not verify, so it cannot be sealed")]
    Unsealable,
    #[error("there is no configuration directory to keep trusted keys and guards in")]
    NoConfig,
    #[error("{} cannot be understood: {why}", .path.display())]
    Illegible { path: PathBuf, why: String },
    #[error(transparent)]
    Disk(#[from] holo_disk::Error),
    #[error("claim {id:.8} is {status}, so no permit can rest on it")]
    GivenFails { id: EntryId, status: Status },
    #[error("a permit must last for some time, and end before the year 9999")]
    Window,
    #[error("{0} cannot be guarded: it needs a permit in any case")]
    Unguardable(Action),
    #[error("entry {0:.8} bears on this permit and was written by a newer holo")]
    Newer(EntryId),
}

impl AuthorityError {
    pub(crate) fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::Refused(refusal) => (refusal.code(), Refused),
            Self::NoPermit => (ErrorCode::NoPermit, Refused),
            Self::ScriptChanged(_) => (ErrorCode::ScriptChanged, Refused),
            Self::Unsealable => (ErrorCode::Damaged, Refused),
            Self::NoConfig => (ErrorCode::NoConfig, Environment),
            Self::Illegible { .. } => (ErrorCode::IllegibleConfig, Environment),
            Self::Disk(_) => (ErrorCode::Io, Environment),
            Self::GivenFails { .. } => (ErrorCode::GivenFails, Refused),
            Self::Window => (ErrorCode::InvalidWindow, BadInput),
            Self::Unguardable(_) => (ErrorCode::Unguardable, BadInput),
            Self::Newer(_) => (ErrorCode::NewerFormat, Refused),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        AuthorityError::from(refusal).into()
    }
}
