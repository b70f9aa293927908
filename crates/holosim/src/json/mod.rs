//! JSON as Python reads and writes it, which is what holosim's hashes are made of.
//!
//! It is not RFC 8785: keys sort by code point, `1.0` is not `1`, integers have any size, and
//! `NaN` and lone surrogates can be read. Typed structs pass through [`to_value`] and
//! [`from_value`], and may hold a [`Value`] where a document is free-form.
//!
//! ```
//! use holo_holosim::json::{self, Escape, Object, Value};
//!
//! let value = json::parse(r#"{"b": 1e16, "a": "é"}"#)?;
//! assert_eq!(value.canonical()?, r#"{"a":"é","b":1e+16}"#);
//! assert_eq!(value.spaced(Escape::Ascii), r#"{"b": 1e+16, "a": "\u00e9"}"#);
//!
//! let sealed = json::seal(&Object::new().with("version", 1), "receipt_hash")?;
//! assert_eq!(sealed["version"], Value::from(1));
//! json::check_seal(&sealed, "receipt_hash")?;
//! # Ok::<(), json::Error>(())
//! ```

mod convert;
mod disclaimer;
mod encode;
mod parse;
mod seal;
#[cfg(test)]
mod tests;
mod text;
mod value;

pub use convert::{from_value, to_value};
pub use disclaimer::{Disclaimer, FullDisclaimer};
pub use encode::{Escape, float};
pub(crate) use parse::parse_noting_repeats;
pub use parse::{MAX_DEPTH, parse};
pub use seal::{check_seal, hash, seal, sha256};
pub use text::{Text, is_blank, trim};
pub use value::{Integer, Object, Value};

/// Why a value cannot be read, hashed or converted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is not JSON.
    #[error("expected {expected} at line {line} column {column}")]
    Syntax {
        /// What should have come next.
        expected: &'static str,
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
    },
    /// Arrays and objects nest beyond [`MAX_DEPTH`].
    #[error("JSON nested more than {MAX_DEPTH} deep")]
    TooDeep,
    /// Canonical JSON has no `NaN` or infinity.
    #[error("NaN and infinity have no canonical form")]
    NotFinite,
    /// Canonical JSON is UTF-8.
    #[error("a lone surrogate has no canonical form")]
    LoneSurrogate,
    /// The value is not of the type asked for.
    #[error("{0}")]
    Shape(String),
    /// The field that should hold the seal is missing, or is not a string.
    #[error("`{0}` is missing")]
    Unsealed(String),
    /// The seal is not the hash of the other fields.
    #[error("`{0}` does not match the document's content")]
    BrokenSeal(String),
}
