//! Why an answer to the review queue was not taken.

use holo_chain::EntryId;
use holo_codes::{ErrorClass, ErrorCode};
use holo_text::plain::quote;

/// An answer does not fit its question, or the question is no longer the one that was shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum ReviewError {
    #[error("there is nothing to answer: that version is replaced, or needs no review")]
    Resolved,
    #[error("no group has the key {}: it is settled, or has changed since it was shown", quote(.0))]
    UnknownKey(String),
    #[error("{} is the start of several ids or keys", quote(.0))]
    Ambiguous(String),
    #[error("{0:.8} or its evidence has changed since it was shown")]
    Changed(EntryId),
    #[error("{} is not an option here; there are: {}", quote(.given), .offered.join(", "))]
    NoSuchOption { given: String, offered: Vec<String> },
    #[error("nothing is recommended here, as holo cannot tell; there are: {}", .offered.join(", "))]
    NoAdvice { offered: Vec<String> },
    #[error("a correction needs its text")]
    NoText,
    #[error("only `correct` takes a text, and only it and `confirm` take evidence")]
    Unused,
    #[error("a text or a permit is for one claim, and this group has {0}; name one of them")]
    SeveralClaims(usize),
}

impl ReviewError {
    pub(super) fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Refused};
        match self {
            Self::Resolved => (ErrorCode::Resolved, Refused),
            Self::UnknownKey(_) | Self::Changed(_) => (ErrorCode::TargetChanged, Refused),
            Self::Ambiguous(_) => (ErrorCode::AmbiguousId, BadInput),
            Self::NoSuchOption { .. } | Self::NoAdvice { .. } => {
                (ErrorCode::NoSuchOption, BadInput)
            }
            Self::NoText | Self::Unused | Self::SeveralClaims(_) => (ErrorCode::Usage, BadInput),
        }
    }
}
