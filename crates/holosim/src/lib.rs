//! Reads, checks and writes the files of `holosim`, the Python package of HOLO-Invariant.
//!
//! It needs no ledger. [`chain`] is holosim's memory, [`documents`] its sealed documents,
//! [`continuity`] its benchmark's files, and [`json`] the JSON that Python writes and hashes.
//!
//! ```
//! use holo_holosim::chain::{Append, Chain};
//!
//! let dir = tempfile::tempdir()?;
//! let path = dir.path().join("memory.jsonl");
//! Append::new("The API listens on port 8080", "ops", "ticket-7").to(&path, jiff::Timestamp::now())?;
//!
//! let chain = Chain::open(&path)?;
//! assert_eq!(chain.lineage()?.effective_state().as_array().map(<[_]>::len), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod chain;
pub mod continuity;
pub mod documents;
pub mod json;
