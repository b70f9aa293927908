//! A baseline is a set of claims. A transition replaces some of them, giving a new baseline.

use std::collections::BTreeMap;

use holo_chain::EntryId;
use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use super::Refusal;

/// A set of claims by root, each with a digest of its text and evidence.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Baseline(pub BTreeMap<EntryId, Digest>);

/// A baseline, and what it becomes once at least one of its claims is replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Transition {
    old: Baseline,
    new: Baseline,
}

impl Baseline {
    /// `SHA-256("holo/baseline", 0x00, root and value of each claim, by ascending root)`.
    pub fn digest(&self) -> Digest {
        let parts = self.0.iter().flat_map(|(root, value)| [root.0.as_bytes(), value.as_bytes()]);
        Digest::tagged("holo/baseline", &parts.flatten().copied().collect::<Vec<_>>())
    }
}

impl Transition {
    /// Replaces claims of `old`. Each replacement must name one of them, and change it.
    pub fn new(old: Baseline, replacements: &Baseline) -> Result<Self, Refusal> {
        let mut new = old.clone();
        for (&claim, &value) in &replacements.0 {
            match new.0.insert(claim, value) {
                None => return Err(Refusal::UnknownClaim(claim)),
                Some(before) if before == value => return Err(Refusal::NoOp(claim)),
                Some(_) => {}
            }
        }
        if new == old { Err(Refusal::NoCorrection) } else { Ok(Self { old, new }) }
    }

    /// The claims before it.
    pub fn before(&self) -> &Baseline {
        &self.old
    }

    /// The claims after it.
    pub fn after(&self) -> &Baseline {
        &self.new
    }

    /// The claims that it replaces, in ascending order.
    pub fn corrected(&self) -> impl Iterator<Item = &EntryId> {
        self.old.0.keys().filter(|claim| self.old.0.get(claim) != self.new.0.get(claim))
    }
}
