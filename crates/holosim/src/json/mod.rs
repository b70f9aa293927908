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
pub use encode::Escape;
pub(crate) use parse::parse_noting_repeats;
pub use parse::{MAX_DEPTH, parse};
pub use seal::{check_seal, hash, seal, sha256};
pub(crate) use text::is_blank;
pub use text::{Text, trim};
pub use value::{Integer, Object, Value};

/// Why a value cannot be read, hashed or converted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    /// The line and the column count from 1, and the column counts characters.
    #[error("expected {expected} at line {line} column {column}")]
    Syntax { expected: &'static str, line: usize, column: usize },
    #[error("JSON nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("NaN and infinity have no canonical form")]
    NotFinite,
    #[error("a lone surrogate has no canonical form")]
    LoneSurrogate,
    #[error("{0}")]
    Shape(String),
    #[error("`{0}` is missing")]
    Unsealed(String),
    #[error("`{0}` does not match the document's content")]
    BrokenSeal(String),
}
