//! The reasons for which a permit or another signed document is refused.

use holo_chain::{EntryId, Strand};
use holo_codes::ErrorCode;
use holo_identity::Digest;
use jiff::Timestamp;

use crate::Action;

/// One cause for refusing a permit. The first five apply to any envelope.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Refusal {
    #[error("not a signed statement: {0}")]
    Malformed(String),
    #[error("the signed document has the extra field {0:?}")]
    ExtraField(String),
    #[error("the key that signed it is not trusted here: {0}")]
    UnknownKey(String),
    #[error("the signature does not match: the document was altered after signing")]
    Altered,
    #[error("it was signed as {found}, not as {expected}")]
    WrongType { expected: String, found: String },
    #[error("the permit allows {allowed}, not {attempted}")]
    WrongAction { allowed: Action, attempted: Action },
    #[error("the permit is for the copy {allowed} of a store, and this is {attempted}")]
    WrongStore { allowed: Strand, attempted: Strand },
    #[error("the permit is for the target {allowed:.12}, and this is {attempted:.12}")]
    WrongTarget { allowed: Digest, attempted: Digest },
    #[error("the permit was revoked")]
    Revoked,
    #[error("the permit has been used")]
    Used,
    #[error("the permit cannot be used before {0:.0}")]
    TooEarly(Timestamp),
    #[error("the permit expired at {0:.0}")]
    Expired(Timestamp),
    #[error("the permit rests on claim {0:.8}, which no longer holds on the evidence it had")]
    GivenFails(EntryId),
    #[error("the ledger has changed since the permit was signed")]
    HeadMoved,
}

impl Refusal {
    /// A stable name for the cause.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Malformed(_) => ErrorCode::MalformedEnvelope,
            Self::ExtraField(_) => ErrorCode::ExtraField,
            Self::UnknownKey(_) => ErrorCode::UnknownKey,
            Self::Altered => ErrorCode::BadSignature,
            Self::WrongType { .. } => ErrorCode::WrongType,
            Self::WrongAction { .. } => ErrorCode::WrongAction,
            Self::WrongStore { .. } => ErrorCode::WrongStore,
            Self::WrongTarget { .. } => ErrorCode::WrongTarget,
            Self::Revoked => ErrorCode::Revoked,
            Self::Used => ErrorCode::Used,
            Self::TooEarly(_) => ErrorCode::TooEarly,
            Self::Expired(_) => ErrorCode::Expired,
            Self::GivenFails(_) => ErrorCode::GivenFails,
            Self::HeadMoved => ErrorCode::HeadMoved,
        }
    }
}
