//! Keeps a cycle engine on disk, under a name of its own inside a store's directory.
//!
//! Events are appended to a journal, and then a checkpoint of the state names the journal's new
//! end. That checkpoint is the one commit point: whatever the journal holds beyond it never
//! happened. Nothing here is in the store's log, so sync leaves it alone.

mod durable;
mod error;
mod home;
mod journal;
mod snapshot;
mod storage;

pub use durable::{Durable, Engine};
pub use error::Error;
pub use home::Home;
pub use snapshot::{EndedCycle, Snapshot, TimedEvent};
pub use storage::Durability;
