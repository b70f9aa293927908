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
pub enum Error {
    /// It is not JSON, not of the right shape, or not as it was sealed.
    #[error(transparent)]
    Json(#[from] json::Error),
    /// It is some other document.
    #[error("it is not an object whose `type` is {0:?}")]
    WrongType(&'static str),
    /// It is in a format that this release does not know.
    #[error("`version` must be 1")]
    WrongVersion,
    /// The condition answers some other fixture than the one with this hash.
    #[error("`fixture_hash` must be the fixture's, which is {0}")]
    OtherFixture(String),
    /// This field has an id that is empty or only white space.
    #[error("`{0}` has a blank id")]
    Blank(&'static str),
    /// A list has an item twice.
    #[error("`{field}` repeats {item:?}")]
    Repeated {
        /// The list.
        field: &'static str,
        /// The id, or an edge's two.
        item: Vec<String>,
    },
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

/// A document of type `kind`: the two fields that all of them start with, and then `body`.
#[derive(serde::Serialize)]
struct Typed<T> {
    #[serde(rename = "type")]
    kind: &'static str,
    version: u8,
    #[serde(flatten)]
    body: T,
}

impl<T> Typed<T> {
    fn new(kind: &'static str, body: T) -> Self {
        Self { kind, version: 1, body }
    }
}
