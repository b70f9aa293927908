//! Reading a store, through a [`Snapshot`].

mod ancestors;
mod holdings;
mod search;
mod seen;
mod segment_reader;
mod snapshot;

pub use holdings::{Holdings, Run};
pub use search::{Match, Matches};
pub use seen::Seen;
pub use snapshot::{Cursor, Snapshot, StrandSummary};
