//! The data that a soak test records.

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

/// Everything that the predicates read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// Two independent runs that nothing interrupted.
    pub baselines: [Run; 2],
    /// One for each cut point.
    pub interruptions: Vec<Interruption>,
    /// The parts of the soak that could not be run.
    pub not_covered: Vec<Skipped>,
    /// The searches made in the rebooted run.
    pub probes: Vec<Probe>,
    /// A run that was dropped and rebuilt from disk once.
    pub rebooted: Run,
}

/// Consecutive turns in one directory.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// The turn before which it was rebuilt from disk, if it was.
    pub reboot: Option<usize>,
    /// Its turns. Those of a recovery begin at the reboot.
    pub turns: Vec<Turn>,
}

/// One turn, as seen from outside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    /// The ledger's head once the input was acknowledged.
    pub acknowledged: Digest,
    /// How often the runtime had been rebuilt.
    pub boot: u32,
    /// How far the beliefs were from those of the first turn.
    pub distance: f64,
    /// How many entries the ledger held.
    pub entries: usize,
    /// How many checkpoint generations were on disk.
    pub generations: usize,
    /// Its number, from 0.
    pub index: usize,
    /// What was done to the memory.
    pub input: String,
    /// How far the beliefs had moved since the turn before; undefined just after a boot.
    pub movement: Option<f64>,
    /// What the memory answered.
    pub output: String,
    /// The most memory the process had held, in bytes, where the system tells.
    pub peak_rss: Option<u64>,
    /// How many invariants were broken.
    pub residual: f64,
    /// Covers the output, the ledger's head and all the engine's events.
    pub trace: Digest,
}

/// A search for a claim that was stored earlier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    /// Whether the index had been rebuilt in between.
    pub after_reindex: bool,
    /// The turn of the search.
    pub queried: usize,
    /// The claim's position in the results, counted from 1.
    pub rank: Option<usize>,
    /// The turn that stored it.
    pub registered: usize,
}

/// Processes that were killed at one point of a commit, and what came after.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interruption {
    /// What loaded after one of them was killed.
    pub commit: CommitProbe,
    /// The name of the point.
    pub cut: String,
    /// The runs that recovered from two other kills at the same point.
    pub recoveries: [Run; 2],
}

/// What loads after a kill, before anything else has run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommitProbe {
    /// What had been committed.
    pub expected: Committed,
    /// What loaded, if anything did.
    pub found: Option<Committed>,
}

/// How much of a run was durably saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Committed {
    /// The ledger's head, which covers every claim in it.
    pub head: Digest,
    /// The whole turns in the checkpoint.
    pub turns: usize,
}

/// A part of the soak that was not run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skipped {
    /// Its name.
    pub leg: String,
    /// Why it was not run.
    pub reason: String,
}
