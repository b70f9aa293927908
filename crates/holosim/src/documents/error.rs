//! Why a JSON document is refused.

use crate::json;

/// A document that is not what it says it is. A path is spelled `findings[0].statement`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum DocumentError {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("its `type` is not {0}")]
    WrongType(&'static str),
    #[error("{path}: {rule}")]
    Field { path: String, rule: &'static str },
    /// The seal matches, but building the document again from its inputs gives something else here.
    #[error("{0}: does not follow from the rest of the document")]
    NotItsRebuild(String),
    /// A handoff's packet is valid, and says that work may not go on.
    #[error("its packet is {status}: {reason}")]
    Blocked { status: &'static str, reason: &'static str },
}

/// Refuses the field at `path` unless its `rule` `holds`.
pub(super) fn require(holds: bool, path: &str, rule: &'static str) -> Result<(), DocumentError> {
    if holds { Ok(()) } else { Err(DocumentError::Field { path: path.to_owned(), rule }) }
}
