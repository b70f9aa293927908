//! holosim's chain: one JSON entry to a line, each hashed onto the one before.
//!
//! A [`Chain`] exists only verified. Its views are the documents that holosim prints, so they are
//! JSON values. What holosim's hashes do not cover is reported as a [`Warning`].
//!
//! ```
//! use holo_interop::holosim::chain::{Append, Chain};
//!
//! let dir = tempfile::tempdir()?;
//! let path = dir.path().join("memory.jsonl");
//! Append::new("The API listens on port 8080", "ops", "ticket-7").to(&path, jiff::Timestamp::now())?;
//!
//! let chain = Chain::open(&path)?;
//! assert_eq!(chain.lineage()?.effective_state().as_array().map(<[_]>::len), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod append;
mod entry;
mod error;
pub mod fixed_point;
mod lineage;
mod read;
mod record;
mod report;
#[cfg(test)]
pub(crate) mod tests;
mod witness;

pub use append::{Append, Appended, recover};
pub use entry::Entry;
pub(crate) use entry::spelled;
pub use error::{Error, Fault, Warning};
pub use lineage::Lineage;
pub(crate) use lineage::{Role, Thread};
pub use read::Chain;
pub(crate) use record::{Correction, Revalidation};

/// The release of holosim whose formats these are.
pub const VERSION: &str = "0.4.9";

/// The most that one compressed entry may inflate to.
pub const MAX_INFLATED_BYTES: usize = 16 << 20;

/// The most that all the compressed entries of a chain may inflate to.
pub const MAX_INFLATED_TOTAL_BYTES: usize = 256 << 20;
