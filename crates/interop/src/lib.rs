//! Reads other systems' memory, and Markdown notes, into a holo ledger.
//!
//! The readers only turn a file into items. What is new, what is a correction and what must stay
//! out is for `holo-ledger` to say.
//!
//! ```
//! use holo_interop::{Format, Source};
//! use holo_ledger::{Import, Ledger, Workspace};
//!
//! let dir = tempfile::tempdir()?;
//! let ledger = Ledger::create(Workspace::at(dir.path())?, None)?;
//!
//! let file = br#"{"results": [{"id": "1", "memory": "Prefers tabs"}]}"#;
//! let source = Source::open(&file[..], "memories.json".as_ref(), None)?;
//! let report = source.import(&ledger, &Import::default())?;
//! assert_eq!((report.format, report.tally.imported), (Format::Mem0, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod adapters;
mod auto_memory;
mod contents;
mod detection;
mod error;
mod format;
mod formats;
mod reading;
mod records;
mod report;
mod source;
mod time;

pub use auto_memory::AutoMemory;
pub use error::Error;
pub use format::Format;
pub use report::Report;
pub use source::Source;

/// The most text that is read whole, as every format but holo's own has to be.
pub const MAX_DOCUMENT_BYTES: u64 = 256 << 20;
