//! Receipts about episodes.

use std::fmt;

use holo_chain::EntryId;
use holo_identity::Digest;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Unchecked;
use crate::episode::{Contract, Snapshot};

/// A certificate: whether an environment was settled from its first snapshot to its last.
///
/// Everything but the contract and the snapshots is derived from those two.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Completion {
    /// Each snapshot against the next.
    pub comparisons: Vec<Comparison>,
    /// What it had to meet.
    pub contract: Contract,
    /// Each reason not to rely on the snapshots.
    pub doubts: Vec<Doubt>,
    /// The episode that they belong to.
    pub episode: EntryId,
    /// What the snapshots come to.
    pub measures: Measures,
    /// Each term of the contract that is not met.
    pub shortfalls: Vec<Shortfall>,
    /// The snapshots, earliest first.
    pub snapshots: Vec<Snapshot>,
    /// The verdict.
    pub status: Settled,
}

/// The verdict on a window.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Settled {
    /// It meets the contract.
    Complete,
    /// It does not.
    Incomplete,
    /// The snapshots cannot be relied on, whatever they show.
    Uncertain,
}

/// What a window of snapshots comes to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Measures {
    /// The lowest percentage of the signals that any snapshot read, rounded down.
    pub coverage: u64,
    /// The largest distance between neighbours; absent if there is only one snapshot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<u64>,
    /// When the last snapshot was taken.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub finished: Timestamp,
    /// The longest time between neighbours, in seconds rounded up.
    pub gap: u64,
    /// How many snapshots there are.
    pub snapshots: u64,
    /// How many comparisons at the end found no difference at all.
    pub stable: u64,
    /// When the first snapshot was taken.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub started: Timestamp,
    /// The time from first to last, in seconds rounded down.
    pub window: u64,
}

/// A term of the contract that a window does not meet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shortfall {
    /// It is shorter than `min_window`.
    Window,
    /// Two neighbours are further apart than `max_gap`.
    Gap,
    /// It has fewer snapshots than `min_snapshots`.
    Snapshots,
    /// A snapshot read less than `min_coverage`.
    Coverage,
    /// Two neighbours differ by more than `max_distance`, or there are no two.
    Distance,
    /// It ends with fewer quiet comparisons than `min_stable`.
    Stable,
    /// A snapshot did not read this required signal.
    Required(String),
}

/// A reason not to rely on a window's snapshots.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Doubt {
    /// They were taken on several machines, each with its own files and clock.
    Observers,
    /// This signal changed while a snapshot was being taken.
    Unsteady(String),
}

/// How one snapshot differs from an earlier one, by the names of their signals.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    /// Read only in the later one.
    pub added: Vec<String>,
    /// Read in both, and different.
    pub changed: Vec<String>,
    /// How many were added, changed or removed.
    pub distance: u64,
    /// The SHA-256 of the earlier snapshot in RFC 8785 form.
    pub from: Digest,
    /// Read in both, and the same.
    pub kept: Vec<String>,
    /// Read only in the earlier one.
    pub removed: Vec<String>,
    /// The same digest of the later snapshot.
    pub to: Digest,
}

/// Whether a contract's condition for reopening is met.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Enough of its signals changed.
    Satisfied,
    /// Too few did, even if every unread one had.
    NotSatisfied,
    /// It turns on signals that could not be read.
    Unknown,
}

/// Grounds for reopening an episode. It reopens nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Reopen {
    /// The certificate that closed the episode, unchanged.
    pub certificate: Unchecked<Completion>,
    /// The certificate's last snapshot against the trigger. It satisfies the contract's condition.
    pub comparison: Comparison,
    /// Why the work should go on.
    pub reasons: Vec<String>,
    /// A later snapshot of the same environment, from outside the episode.
    pub trigger: Snapshot,
}

impl fmt::Display for Settled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Satisfied => "satisfied",
            Self::NotSatisfied => "not satisfied",
            Self::Unknown => "unknown",
        })
    }
}
