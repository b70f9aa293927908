//! The events of the engine's log. They hold numbers, digests and fixed names, never free text.

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use crate::{Boot, Code, CycleId, Phase, Receipt};

/// One entry of the chain.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Event {
    /// The boot marker.
    Woke(Boot),
    /// The stop marker.
    Stopped,
    /// A cycle passed Offer, Accept or Publish.
    Passed {
        /// Which cycle.
        cycle: CycleId,
        /// What it emitted, or the digest of what it published.
        notes: Vec<Note>,
        /// Which phase.
        phase: Phase,
    },
    /// One cycle folded another back.
    Folded {
        /// The cycle that did the folding.
        by: CycleId,
        /// The cycle that was folded back.
        cycle: CycleId,
    },
    /// A cycle ended.
    Ended(Receipt),
    /// A call was malformed, and nothing ran.
    Rejected {
        /// A keyed digest of the call.
        call: Digest,
        /// What was wrong.
        code: Code,
    },
    /// The host delivered the envelope with this key.
    Delivered(Digest),
}

/// A labelled id or digest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// The id or digest.
    pub about: Digest,
    /// What it stands for.
    pub label: String,
}

impl Event {
    /// Whether it marks a boot or a stop. Markers stay out of the trace.
    pub fn is_marker(&self) -> bool {
        matches!(self, Self::Woke(_) | Self::Stopped)
    }
}
