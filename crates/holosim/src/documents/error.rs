//! Why a JSON document is refused.

use crate::json;

/// A document that is not what it says it is. A path is spelled `findings[0].statement`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DocumentError {
    /// It does not parse, lacks a field, or does not match its seal.
    #[error(transparent)]
    Json(#[from] json::Error),
    /// It is another document, or none.
    #[error("its `type` is not {0}")]
    WrongType(&'static str),
    /// A field breaks its rule.
    #[error("{path}: {rule}")]
    Field {
        /// Where.
        path: String,
        /// The rule.
        rule: &'static str,
    },
    /// The seal matches, but building the document again from its inputs gives something else here.
    #[error("{0}: does not follow from the rest of the document")]
    NotItsRebuild(String),
    /// A handoff's packet is sound, and says that work may not go on.
    #[error("its packet is {status}: {reason}")]
    Blocked {
        /// The packet's `status`.
        status: &'static str,
        /// Its reason.
        reason: &'static str,
    },
}

/// Refuses the field at `path` unless its `rule` `holds`.
pub(super) fn require(holds: bool, path: &str, rule: &'static str) -> Result<(), DocumentError> {
    if holds { Ok(()) } else { Err(DocumentError::Field { path: path.to_owned(), rule }) }
}
