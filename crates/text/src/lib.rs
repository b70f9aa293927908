//! Text that comes from outside: decoding it, showing it safely, and finding credentials in it.
//!
//! ```
//! use holo_text::{credential, decode, plain};
//!
//! let text = decode(b"\xef\xbb\xbfone\r\ntwo")?;
//! assert_eq!(plain::line(&text), r"one\ntwo");
//! assert_eq!(credential::find(&text), None);
//! # Ok::<(), holo_text::Malformed>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

pub mod credential;
mod decoding;
pub mod plain;

pub use decoding::{
    BYTE_ORDER_MARK, Malformed, Reader, SavedAs, as_utf8, decode, decode_lossy, decode_verbatim,
    without_mark,
};
