//! Verifying a proposed correction, and recording what was found.

use holo_chain::EntryId;
use holo_gates::correction::Verdict;
use holo_receipts::{Observational, Record};
use serde::Serialize;

use crate::Ledger;
use crate::error::Result;
use crate::read::{Commands, Condition, Sides, StoredProposal};

/// The reply to [`Ledger::verify_proposal`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The entry that records these findings.
    pub id: EntryId,
    /// The proposal.
    pub proposal: EntryId,
    /// What they come to.
    pub status: Verdict,
    /// The corrected claim first, then those to keep.
    pub conditions: Vec<Condition>,
    /// The commands that were run.
    pub ran: Vec<String>,
    /// The commands that nobody has allowed here, and that were not run.
    pub not_allowed: Vec<String>,
    /// It grants nothing.
    #[serde(flatten)]
    pub marks: Observational,
}

impl Ledger {
    /// Runs the checks of a proposed correction, allowed commands included, and records what this
    /// copy found. That changes no claim.
    pub fn verify_proposal(&self, id: &str) -> Result<Checked> {
        let snapshot = self.store.read()?;
        let filed = StoredProposal::named(&snapshot, id)?;
        filed.open(self, &snapshot)?;
        filed.transition()?;
        let claims = self.both_sides(&snapshot, &filed)?.concat();
        drop(snapshot);
        let Commands { ran, not_allowed } = self.run_checks(&claims)?;

        let mut transaction = self.begin()?;
        let filed = StoredProposal::read(&transaction, &filed.event)?;
        filed.open(self, &transaction)?;
        let Sides { runs, conditions } = self.examine_sides(&transaction, &filed)?;
        let event = transaction.append(Record::Verification(runs.into()), filed.refs(&[]))?;
        let (status, marks) = (filed.judge(&event)?.verdict(), Observational::default());
        transaction.commit()?;
        Ok(Checked {
            id: event.id,
            proposal: filed.id(),
            status,
            conditions,
            ran,
            not_allowed,
            marks,
        })
    }
}
