//! Whether the work that an entry was written on has reached a checkout. This is computed, never
//! read from the ledger.

use serde::{Deserialize, Serialize};

/// What a checkout's history says of an entry whose evidence is otherwise there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrival {
    /// The work is here, so the difference is a later change.
    Arrived,
    /// The work is elsewhere, and has not been merged.
    Awaited,
    /// Nothing speaks against its having arrived, unless the evidence is still as it was before.
    #[default]
    Presumed,
    /// The history that would tell is missing, as in a shallow clone.
    Unknown,
}
