//! Reading a store, through a [`Snapshot`].

mod ancestors;
mod head_ancestry;
mod holdings;
mod segment_reader;
mod snapshot;

pub use head_ancestry::Seen;
pub use holdings::{Holdings, Run};
pub use snapshot::{Cursor, Snapshot, StrandSummary};
