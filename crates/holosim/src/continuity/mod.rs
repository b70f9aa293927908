//! The documents of holosim's continuity benchmark: fixture, condition and result.
//!
//! This reads, checks and seals them. Scoring is research, and lives in `holo-lab`; `holo-harness` joins the two.

mod condition;
mod fixture;
mod result;
#[cfg(test)]
mod tests;

pub use condition::{Condition, Decision};
pub use fixture::{Expected, Fixture};
use holo_codes::ErrorCode;
pub use result::{Findings, Metrics};

use super::json::{self, Object, Value};

/// A claim's id, and that of the claim that replaced it.
pub type Edge = [String; 2];

/// Why a document is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("it is not an object whose `type` is {0:?}")]
    WrongType(&'static str),
    #[error("`version` must be 1")]
    WrongVersion,
    #[error("`fixture_hash` must be the fixture's, which is {0}")]
    OtherFixture(String),
    #[error("`{0}` has a blank id")]
    Blank(&'static str),
    #[error("`{field}` repeats {item:?}")]
    Repeated { field: &'static str, item: Vec<String> },
}

impl Error {
    /// A name for scripts, which does not change.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Json(json::Error::Syntax { .. }) => ErrorCode::InvalidJson,
            Self::Json(json::Error::TooDeep) => ErrorCode::TooDeep,
            Self::Json(json::Error::BrokenSeal(_)) => ErrorCode::BrokenSeal,
            Self::OtherFixture(_) => ErrorCode::OtherFixture,
            _ => ErrorCode::WrongShape,
        }
    }
}

/// The fields of the document in `text`, which must be of type `kind`.
fn read(text: &str, kind: &'static str) -> Result<Object, Error> {
    match json::parse(text)? {
        Value::Object(fields) if fields.get("type") == Some(&kind.into()) => Ok(fields),
        _ => Err(Error::WrongType(kind)),
    }
}
