//! holosim's chain: one JSON entry to a line, each hashed onto the one before.
//!
//! Every [`Chain`] has been verified. Its views are the documents that holosim prints, so they are
//! JSON values. What holosim's hashes do not cover is reported as a [`Warning`].

mod append;
mod entry;
mod error;
pub mod fixed_point;
mod head_file;
mod lineage;
mod locked;
mod read;
mod record;
mod report;
#[cfg(any(test, feature = "test-support"))]
mod test_builder;
#[cfg(test)]
mod tests;

pub use append::{Append, Appended, recover};
pub use entry::{Entry, text_of};
pub use error::{Error, Fault, Warning};
pub use fixed_point::VERSION;
pub use lineage::{Lineage, Role, Thread};
pub use locked::LockedChain;
pub use read::Chain;
pub use record::{Correction, Outcome, Revalidation};
#[cfg(any(test, feature = "test-support"))]
pub use test_builder::Script;
