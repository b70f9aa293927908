//! The contradictions that are still open, and whether a summary keeps them.

use holo_chain::EntryId;
use holo_claims::{Claim, Event};
use holo_gates::{Contradiction, Residue};
use holo_receipts::Kind;
use holo_store::{Snapshot, Tag};
use serde::Deserialize;

use crate::Ledger;
use crate::assess::load;
use crate::error::Result;

impl Ledger {
    /// The contradictions that are open, earliest first.
    pub fn contradictions(&self) -> Result<Vec<Contradiction>> {
        let snapshot = self.store.read()?;
        Ok(self.open_among(self.vetted(&snapshot, contradicted(&snapshot)?)?))
    }

    /// Finds the open contradictions that a summary drops or rewrites. The summary is a JSON
    /// document that lists them under `contradictions`, as a packet does.
    pub fn check_summary(&self, summary: &[u8]) -> Result<Vec<Residue>> {
        #[derive(Deserialize)]
        struct Summary {
            #[serde(default)]
            contradictions: Vec<Contradiction>,
        }
        // What is not text in any encoding is left for the parser to name.
        let text = holo_text::decode(summary);
        let summary: Summary =
            holo_identity::parse(text.as_ref().map_or(summary, |text| text.as_bytes()))?;
        Ok(holo_gates::residue(&self.contradictions()?, &summary.contradictions))
    }

    /// The open contradictions that every copy can know of.
    pub(crate) fn shared_contradictions(&self, snapshot: &Snapshot) -> Result<Vec<EntryId>> {
        let mut shared = Vec::new();
        for id in self.open_contradictions(snapshot)?.iter().map(|it| it.id) {
            shared.extend((!snapshot.is_private(id)?).then_some(id));
        }
        Ok(shared)
    }

    /// Whatever this copy's guards make of them.
    pub(crate) fn open_contradictions(&self, snapshot: &Snapshot) -> Result<Vec<Contradiction>> {
        Ok(self.open_among(contradicted(snapshot)?))
    }

    /// Whether one is open turns on the entries alone.
    fn open_among(&self, claims: Vec<Claim>) -> Vec<Contradiction> {
        self.assess_elsewhere(claims, |_| Vec::new()).contradictions()
    }
}

fn contradicted(snapshot: &Snapshot) -> Result<Vec<Claim>> {
    let recorded = snapshot.tagged(Tag::Kind(Kind::Contradiction))?;
    load(snapshot, recorded.iter().flat_map(Event::roots).copied())
}
