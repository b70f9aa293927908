//! Why a draft was not applied.

use holo_codes::{ErrorClass, ErrorCode};
use holo_ledger::{ClaimView, EntryId};

/// Why a draft was not applied. Nothing was written, unless a guard made a proposal of it.
#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    /// The file is something else.
    #[error("not a draft: {0}")]
    Malformed(String),
    /// This entry of the draft's head is not in the ledger.
    #[error("the draft was made at entry {0:.8}, which this ledger does not hold")]
    UnknownHead(EntryId),
    /// The claim was revised, revalidated or contested after the draft was made. Here it is now.
    #[error("claim {:.8} has changed since the draft was made", .0.claim)]
    TargetChanged(Box<ClaimView>),
    /// The ledger refused the write, or failed.
    #[error(transparent)]
    Ledger(#[from] holo_ledger::Error),
}

impl DraftError {
    /// A stable name for the cause, for scripts.
    pub fn code(&self) -> ErrorCode {
        self.classify().0
    }

    /// Who or what it is down to.
    pub fn class(&self) -> ErrorClass {
        self.classify().1
    }

    fn classify(&self) -> (ErrorCode, ErrorClass) {
        match self {
            Self::Malformed(_) => (ErrorCode::NotADraft, ErrorClass::BadInput),
            Self::UnknownHead(_) => (ErrorCode::UnknownHead, ErrorClass::Refused),
            Self::TargetChanged(_) => (ErrorCode::TargetChanged, ErrorClass::Refused),
            Self::Ledger(error) => (error.code(), error.class()),
        }
    }
}
