//! The errors of issuing and verifying a receipt.

use holo_codes::ErrorCode;
use holo_identity::JsonError;
use holo_receipts::receipt::{Condition, Ending, Kind, Settled};

use super::MAX_RECEIPT_BYTES;
use crate::episode::BoundaryError;

/// A broken rule. Issuing and verifying apply the same ones.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum ReceiptError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("it is not a receipt: it has no known `type` and `version`")]
    NotAReceipt,
    #[error("it is a {found}, not a {expected}")]
    WrongKind { found: Kind, expected: Kind },
    #[error("it is a receipt of version {0}, which this release does not read")]
    Version(u32),
    #[error("a field is not spelled as receipts spell it, such as a null or a time outside UTC")]
    Respelled,
    #[error("the receipt is larger than the limit of {} MiB", MAX_RECEIPT_BYTES >> 20)]
    TooLarge,
    #[error("the {0} was altered: its id is not the digest of its content")]
    Altered(Kind),
    #[error("the {kind} was edited: `{field}` does not follow from its inputs")]
    Inconsistent { kind: Kind, field: String },
    #[error("the {0} is empty")]
    Empty(&'static str),
    #[error("the text to replace is not in the source")]
    NoMatch,
    #[error("the text to replace is in the source more than once")]
    SeveralMatches,
    #[error("the edit changes nothing")]
    NoChange,
    #[error("the validator {0}")]
    Rejected(Ending),
    #[error("the text that the validator judged is not the transformation's result")]
    OtherText,
    #[error("the block's text is not the one that the edit means to replace")]
    PriorMismatch,
    #[error("the run finishes before it starts")]
    Backwards,
    #[error("a commit or tree is not named by a full git object id")]
    NotAnObjectId,
    #[error("the recorded run did not pass")]
    NotPassed,
    #[error("the {0} is not a URI")]
    NotAUri(&'static str),
    #[error("the contract cannot be used: {0}")]
    Contract(String),
    #[error("the snapshots are not all of one {0}")]
    Mixed(&'static str),
    #[error("a snapshot is not later than the one before it")]
    OutOfOrder,
    #[error("a snapshot reads {0:?}, which the contract does not name")]
    Undeclared(String),
    #[error("the certificate is {0}")]
    NotComplete(Settled),
    #[error(transparent)]
    Boundary(#[from] BoundaryError),
    #[error("the condition for reopening is {0}")]
    Condition(Condition),
    #[error("a reason is given twice")]
    RepeatedReason,
}

impl ReceiptError {
    /// A stable name for the broken rule.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Json(error) => error.code(),
            Self::NotAReceipt => ErrorCode::NotAReceipt,
            Self::WrongKind { .. } => ErrorCode::WrongReceipt,
            Self::Version(_) => ErrorCode::NewerFormat,
            Self::Respelled => ErrorCode::WrongShape,
            Self::TooLarge => ErrorCode::TooLarge,
            Self::Altered(_) => ErrorCode::Altered,
            Self::Inconsistent { .. } => ErrorCode::Inconsistent,
            Self::Empty(_) => ErrorCode::Empty,
            Self::NoMatch => ErrorCode::NoMatch,
            Self::SeveralMatches => ErrorCode::SeveralMatches,
            Self::NoChange => ErrorCode::NoChange,
            Self::Rejected(_) => ErrorCode::Rejected,
            Self::OtherText => ErrorCode::OtherText,
            Self::PriorMismatch => ErrorCode::PriorMismatch,
            Self::Backwards => ErrorCode::Backwards,
            Self::NotAnObjectId => ErrorCode::NotAnObjectId,
            Self::NotPassed => ErrorCode::NotPassed,
            Self::NotAUri(_) => ErrorCode::NotAUri,
            Self::Contract(_) => ErrorCode::InvalidContract,
            Self::Mixed(_) => ErrorCode::MixedSnapshots,
            Self::OutOfOrder => ErrorCode::OutOfOrder,
            Self::Undeclared(_) => ErrorCode::UndeclaredSignal,
            Self::NotComplete(_) => ErrorCode::NotComplete,
            Self::Boundary(_) => ErrorCode::BoundaryMismatch,
            Self::Condition(Condition::Unknown) => ErrorCode::ConditionUnknown,
            Self::Condition(_) => ErrorCode::ConditionNotSatisfied,
            Self::RepeatedReason => ErrorCode::RepeatedReason,
        }
    }

    /// Whether the input could not be understood, rather than being understood and refused.
    pub fn is_malformed(&self) -> bool {
        matches!(
            self,
            Self::Json(_)
                | Self::NotAReceipt
                | Self::WrongKind { .. }
                | Self::Respelled
                | Self::TooLarge
                | Self::Empty(_)
                | Self::NotAUri(_)
                | Self::Contract(_)
                | Self::RepeatedReason
        )
    }

    pub(crate) fn require_text(what: &'static str, text: &str) -> Result<(), Self> {
        if text.trim().is_empty() { Err(Self::Empty(what)) } else { Ok(()) }
    }
}
