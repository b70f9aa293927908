//! Writing a store, through a [`Writer`]: lock, catch up, append, sync, and only then acknowledge.

mod commit;
mod erasure;
mod holds;
mod writer;

pub use holds::{AcceptedErasures, HeldEntries};
pub(crate) use writer::seal;
pub use writer::{Mended, Writer};
