//! holosim's chain: one JSON entry to a line, each hashed onto the one before.
//!
//! A [`Chain`] exists only verified. Its views are the documents that holosim prints, so they are
//! JSON values. What holosim's hashes do not cover is reported as a [`Warning`].

mod append;
mod entry;
mod error;
pub mod fixed_point;
mod head_file;
mod lineage;
mod read;
mod record;
mod report;
#[cfg(any(test, feature = "test-support"))]
mod test_builder;
#[cfg(test)]
mod tests;

pub use append::{Append, Appended, recover};
pub use entry::{Entry, spelled};
pub use error::{Error, Fault, Warning};
pub use lineage::{Lineage, Role, Thread};
pub use read::Chain;
pub use record::{Correction, Revalidation};
#[cfg(any(test, feature = "test-support"))]
pub use test_builder::Script;

/// The release of holosim whose formats these are.
pub const VERSION: &str = "0.4.9";

/// The most that one compressed entry may inflate to.
pub const MAX_INFLATED_BYTES: usize = 16 << 20;

/// The most that all the compressed entries of a chain may inflate to.
pub const MAX_INFLATED_TOTAL_BYTES: usize = 256 << 20;
