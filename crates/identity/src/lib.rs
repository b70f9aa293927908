//! Parses JSON strictly, writes it in canonical form (RFC 8785), and computes SHA-256 digests.
//!
//! Two documents share a digest only if they mean the same. So whatever JSON parsers disagree on
//! (repeated keys, integers a double cannot hold, invalid Unicode) is refused rather than resolved.
//!
//! ```
//! use holo_identity::{Digest, canonicalize};
//!
//! let bytes = canonicalize(br#"{ "b": 1.0, "a": "\u00e9" }"#)?;
//! assert_eq!(bytes, r#"{"a":"é","b":1}"#.as_bytes());
//! assert_eq!(Digest::of(&bytes).to_string().len(), 64);
//! assert!(canonicalize(br#"{"a": 1, "a": 2}"#).is_err());
//! # Ok::<(), holo_identity::JsonError>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod canonical_json;
mod digest;
mod error;
mod hex;
mod parser;

pub use canonical_json::{canonicalize, members, to_canonical};
pub use digest::Digest;
pub use error::JsonError;
pub use hex::{Hex, HexError};
pub use parser::parse;

/// How deeply arrays and objects may nest. Encoding recurses, so this bounds stack use.
pub const MAX_DEPTH: usize = 64;

/// The largest integer that JSON readers using doubles can tell from its neighbours: 2^53 - 1.
pub const MAX_INTEGER: u64 = (1 << 53) - 1;
