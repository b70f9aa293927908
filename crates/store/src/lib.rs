//! Stores a ledger in a directory: a durable log, and an index derived from it.
//!
//! `log/` is the only source of truth. The index says where an entry is, and which are worth
//! reading: every entry handed out has just been read from the log and checked against its id.
//!
//! With an [`Upstream`], such as a database, the files mirror a log that many hosts share.
//!
//! The store trusts that synced bytes and renames survive a power cut, and that file locks work.
//!
//! ```
//! use holo_chain::{Refs, Strand};
//! use holo_receipts::{Body, Provenance, Question, Record};
//! use holo_store::Store;
//!
//! let dir = tempfile::tempdir()?;
//! let store = Store::create(dir.path())?;
//!
//! let record = Record::Question(Question { scope: None, text: "Who owns billing?".into() });
//! let body = Body::new(Provenance::default(), record, [0; 16]);
//! let mut writer = store.write(Strand::from_bytes([7; 8]))?;
//! let added = writer.append(body.draft(Refs::default(), "2026-01-01T00:00:00Z".parse()?)?)?;
//! writer.commit()?;
//!
//! assert_eq!(store.read()?.head(), [added.id]);
//! assert!(store.verify()?.report.is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(test)]
mod crash_tests;
mod error;
mod files;
mod index;
mod mirror;
mod operations;
mod progress;
mod read;
mod repair;
mod search;
mod segment_name;
mod store;
#[cfg(test)]
mod tests;
mod upstream;
mod write;

pub use error::Error;
pub use files::vectors::Embedding;
pub use index::{Sketch, Tag};
pub use operations::Verification;
pub use progress::Progress;
pub use read::{Cursor, Holdings, Run, Seen, Snapshot, StrandSummary};
pub use repair::{Loss, Repair};
pub use search::{Embedder, Match, Overlap, Query, Ranking, Similarities, has_subject};
pub use segment_name::place_of;
pub use store::Store;
pub use upstream::{Row, Session, Upstream};
pub use write::{AcceptedErasures, HeldEntries, Mended, Writer};
