//! Finds the contradictions that are still open.

use holo_chain::EntryId;
use holo_claims::{Claim, Event};
use holo_gates::Contradiction;
use holo_receipts::Kind;
use holo_store::{Snapshot, Tag};

use super::lookup::load_claims;
use crate::Ledger;
use crate::error::Result;

impl Ledger {
    /// The open contradictions that every copy can know of.
    pub(crate) fn shared_contradictions(&self, snapshot: &Snapshot) -> Result<Vec<EntryId>> {
        let mut shared = Vec::new();
        for id in self.open_contradictions(snapshot)?.iter().map(|contradiction| contradiction.id) {
            shared.extend((!snapshot.is_private(id)?).then_some(id));
        }
        Ok(shared)
    }

    /// Whatever this copy's guards make of them.
    pub(crate) fn open_contradictions(&self, snapshot: &Snapshot) -> Result<Vec<Contradiction>> {
        Ok(self.open_among(contradicted(snapshot)?))
    }

    /// Whether one is open turns on the entries alone.
    pub(crate) fn open_among(&self, claims: Vec<Claim>) -> Vec<Contradiction> {
        self.assess_elsewhere(claims, |_| Vec::new()).contradictions()
    }
}

pub(crate) fn contradicted(snapshot: &Snapshot) -> Result<Vec<Claim>> {
    let recorded = snapshot.tagged(Tag::Kind(Kind::Contradiction))?;
    load_claims(snapshot, recorded.iter().flat_map(Event::roots).copied())
}
