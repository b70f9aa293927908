//! The records of an episode: a watch over some evidence, to learn whether it has settled.

use std::collections::BTreeMap;

use holo_chain::EntryId;
use holo_identity::Digest;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Citation;

/// The start of a watch over some evidence. It succeeds the episode in `refs.about`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Episode {
    /// Where each of the contract's signals is read, by its name.
    pub citations: BTreeMap<String, Citation>,
    /// When it counts as settled, and when as disturbed again.
    pub contract: Contract,
    /// The only environment that it can be observed in.
    pub environment: Digest,
    /// What it is called.
    pub name: String,
    /// Why its parent was reopened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    /// The id of the reopen receipt that started it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Digest>,
}

/// A snapshot for the episode in `refs.roots`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Observation {
    /// What was seen.
    pub snapshot: Snapshot,
}

/// The episode in `refs.roots` was settled over a window, and is closed.
///
/// The certificate itself is not stored: whoever needs it derives it again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Completion {
    /// The id of the certificate.
    pub certificate: Digest,
    /// The observations that make up the window, earliest first.
    pub observations: Vec<EntryId>,
}

/// What an episode watches, and the terms on which it closes and reopens.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Contract {
    /// The most signals that may differ between neighbouring snapshots.
    pub max_distance: u64,
    /// The most seconds that may pass between neighbouring snapshots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_gap: Option<u64>,
    /// The least percentage of the signals that each snapshot must read.
    pub min_coverage: u64,
    /// The fewest snapshots.
    pub min_snapshots: u64,
    /// How many comparisons at the end must find no difference at all.
    pub min_stable: u64,
    /// The fewest seconds from the first snapshot to the last.
    pub min_window: u64,
    /// How many of `reopen_on` must have changed for the episode to be reopened.
    pub reopen_at: u64,
    /// The signals whose change counts towards reopening; none means all.
    pub reopen_on: Vec<String>,
    /// The signals that each snapshot must read, whatever the coverage.
    pub required: Vec<String>,
    /// The names of all the signals.
    pub signals: Vec<String>,
}

/// One look at an environment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// Identifies what was looked at.
    pub environment: Digest,
    /// The episode that it was taken for; absent for a look from outside any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub episode: Option<EntryId>,
    /// The machine that looked, and whose clock gave the time.
    pub observer: String,
    /// What each signal read, by its name.
    pub readings: BTreeMap<String, Reading>,
    /// When.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub time: Timestamp,
}

/// What one signal read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Reading {
    /// It was read. That the evidence is gone is a value too.
    Value {
        /// What is compared.
        digest: Digest,
        /// The value for people, cut short if long.
        shown: String,
    },
    /// It could not be read.
    Unread {
        /// What stood in the way.
        why: String,
    },
    /// It changed while the snapshot was being taken.
    Unsteady,
}

impl Default for Contract {
    /// No signals yet; three snapshots that read everything and agree; any change reopens.
    fn default() -> Self {
        Self {
            max_distance: 0,
            max_gap: None,
            min_coverage: 100,
            min_snapshots: 3,
            min_stable: 1,
            min_window: 0,
            reopen_at: 1,
            reopen_on: Vec::new(),
            required: Vec::new(),
            signals: Vec::new(),
        }
    }
}

impl Contract {
    /// The signals whose change counts towards reopening.
    pub fn triggers(&self) -> &[String] {
        if self.reopen_on.is_empty() { &self.signals } else { &self.reopen_on }
    }
}

impl Snapshot {
    /// The digest that `signal` read, if it was read.
    pub fn value(&self, signal: &str) -> Option<Digest> {
        match self.readings.get(signal)? {
            Reading::Value { digest, .. } => Some(*digest),
            Reading::Unread { .. } | Reading::Unsteady => None,
        }
    }
}
