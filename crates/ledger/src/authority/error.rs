//! Why a permit was not prepared or redeemed.

use std::path::PathBuf;

use holo_chain::EntryId;
use holo_permits::{Action, Refusal};
use holo_receipts::Status;

use crate::{Error, ErrorClass};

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
    pub(crate) fn classify(&self) -> (&'static str, ErrorClass) {
        use ErrorClass::{BadInput, Environment, Refused};
        match self {
            Self::Refused(refusal) => (refusal.code(), Refused),
            Self::NoPermit => ("no_permit", Refused),
            Self::ScriptChanged(_) => ("script_changed", Refused),
            Self::Unsealable => ("damaged", Refused),
            Self::NoConfig => ("no_config", Environment),
            Self::Illegible { .. } => ("illegible_config", Environment),
            Self::Disk(_) => ("io", Environment),
            Self::GivenFails { .. } => ("given_fails", Refused),
            Self::Window => ("invalid_window", BadInput),
            Self::Unguardable(_) => ("unguardable", BadInput),
            Self::Newer(_) => ("newer_format", Refused),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        AuthorityError::from(refusal).into()
    }
}
