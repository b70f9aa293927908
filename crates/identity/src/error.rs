//! The errors of parsing and encoding JSON.

use holo_codes::ErrorCode;

use crate::{MAX_DEPTH, MAX_INTEGER};

/// A JSON document that is invalid, ambiguous, or not in the form asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JsonError {
    /// The bytes from this offset on are not UTF-8.
    #[error("invalid UTF-8 at byte {0}")]
    InvalidUtf8(usize),
    /// The text is not JSON.
    #[error("invalid JSON: {0}")]
    Syntax(String),
    /// An object has this key twice.
    #[error("duplicate key {0:?}")]
    DuplicateKey(String),
    /// This integer would be rounded by a reader that uses doubles.
    #[error("the integer {0} is beyond 2^53 - 1 ({MAX_INTEGER}); write it as a string")]
    UnsafeInteger(String),
    /// Arrays and objects nest deeper than [`MAX_DEPTH`].
    #[error("JSON is nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    /// The JSON is valid, but does not fit the type asked for.
    #[error("{0}")]
    Shape(String),
    /// The text departs from RFC 8785 at this offset.
    #[error("not canonical JSON at byte {0}")]
    NotCanonical(usize),
}

impl JsonError {
    /// A stable name for the broken rule.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::InvalidUtf8(_) => ErrorCode::InvalidUtf8,
            Self::Syntax(_) => ErrorCode::InvalidJson,
            Self::DuplicateKey(_) => ErrorCode::DuplicateKey,
            Self::UnsafeInteger(_) => ErrorCode::UnsafeInteger,
            Self::TooDeep => ErrorCode::TooDeep,
            Self::Shape(_) => ErrorCode::WrongShape,
            Self::NotCanonical(_) => ErrorCode::NotCanonical,
        }
    }
}

impl From<std::str::Utf8Error> for JsonError {
    fn from(error: std::str::Utf8Error) -> Self {
        Self::InvalidUtf8(error.valid_up_to())
    }
}
