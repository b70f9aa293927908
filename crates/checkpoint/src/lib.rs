//! Saves an engine's state to disk as checkpoints that survive a crash.
//!
//! A checkpoint is a set of named files whose content this crate never interprets. Each checkpoint
//! goes into a numbered directory, its *generation*. Replacing the file `current` commits it.
//!
//! ```
//! use holo_checkpoint::{Checkpoint, Checkpoints, Cut};
//!
//! let dir = tempfile::tempdir()?;
//! let checkpoints = Checkpoints::at(dir.path());
//! let first = Checkpoint::new(1, "0.1.0").with_file("budget.json", "[3]");
//! checkpoints.commit(&first)?;
//!
//! // A commit that dies just short of its last step changes nothing.
//! checkpoints.plant(Cut::TornPointer, &Checkpoint::new(2, "0.1.0"))?;
//! assert_eq!(checkpoints.load()?.map(|loaded| loaded.checkpoint), Some(first));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod checkpoints;
mod commit;
mod cut;
mod error;
mod generation;
mod layout;
mod manifest;
#[cfg(test)]
mod tests;

pub use checkpoint::{Checkpoint, Loaded};
pub use checkpoints::Checkpoints;
pub use cut::Cut;
pub use error::Error;
pub use generation::Generation;
pub use layout::SCHEMA_VERSION;
