//! Why a signed document does not count.

use holo_chain::{EntryId, Strand};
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
    pub fn code(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "malformed_envelope",
            Self::ExtraField(_) => "extra_field",
            Self::UnknownKey(_) => "unknown_key",
            Self::Altered => "bad_signature",
            Self::WrongType { .. } => "wrong_type",
            Self::WrongAction { .. } => "wrong_action",
            Self::WrongStore { .. } => "wrong_store",
            Self::WrongTarget { .. } => "wrong_target",
            Self::Revoked => "revoked",
            Self::Used => "used",
            Self::TooEarly(_) => "too_early",
            Self::Expired(_) => "expired",
            Self::GivenFails(_) => "given_fails",
            Self::HeadMoved => "head_moved",
        }
    }
}
