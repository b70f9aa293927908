//! The ledger's entry format, and the verification of a log from its bytes.
//!
//! This crate opens no file and reads no clock. It interprets only two kinds of entry, [`ERASURE`]
//! and [`LOSS`], because they explain why something is missing.
//!
//! ```
//! use holo_chain::{Draft, Entry, Position, Refs, Strand, verify};
//!
//! let body = br#"{"text":"The API listens on port 8080"}"#.to_vec();
//! let draft = Draft { kind: "claim", time: "2026-01-01T00:00:00Z".parse()?, refs: Refs::default(), body };
//! let entry = Entry::seal(draft, Position::start(Strand::from_bytes([7; 8])), Vec::new())?;
//!
//! let log = format!("{}\n", entry.line());
//! assert_eq!(verify([("a.jsonl", log.as_bytes())], &[]).head, [entry.id()]);
//!
//! let tampered = log.replace("8080", "9090");
//! assert!(!verify([("a.jsonl", tampered.as_bytes())], &[]).is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod entry;
mod header;
mod report;
mod segment;
mod verification;

pub use entry::{Draft, Entry, EntryError};
pub use header::{EntryId, Header, Position, Refs, Strand};
pub use report::{Anchor, Fault, Notice, Problem, Report};
pub use segment::Segment;
pub use verification::{link, verify};

/// The header version that this release writes and understands.
pub const VERSION: u32 = 1;

/// The longest line a ledger may hold, without its newline.
pub const MAX_ENTRY_BYTES: usize = 1 << 20;

/// The most ids a writer puts in `seen`. A wider head is first narrowed by merge entries.
pub const MAX_SEEN: usize = 32;

/// The kind of entry that allows every body under the roots it names to be stripped.
pub const ERASURE: &str = "erasure";

/// The kind of entry that records that the entries it names, or their bodies, are lost.
pub const LOSS: &str = "loss";
