//! Listing the open contradictions, and checking that a summary keeps them.

use holo_gates::{Contradiction, SummaryFault};
use serde::Deserialize;

use crate::Ledger;
use crate::error::Result;
use crate::read::{contradicted, open_among};

impl Ledger {
    /// The contradictions that are open, earliest first.
    pub fn contradictions(&self) -> Result<Vec<Contradiction>> {
        let snapshot = self.store.read()?;
        Ok(open_among(self.with_clearances(&snapshot, contradicted(&snapshot)?)?))
    }

    /// Finds the open contradictions that a summary drops or rewrites. The summary is a JSON
    /// document that lists them under `contradictions`, as a packet does.
    pub fn check_summary(&self, summary: &[u8]) -> Result<Vec<SummaryFault>> {
        #[derive(Deserialize)]
        struct Summary {
            #[serde(default)]
            contradictions: Vec<Contradiction>,
        }
        // What is not text in any encoding is left for the parser to name.
        let text = holo_text::decode(summary);
        let summary: Summary =
            holo_identity::parse(text.as_ref().map_or(summary, |text| text.as_bytes()))?;
        Ok(holo_gates::summary_faults(&self.contradictions()?, &summary.contradictions))
    }
}
