//! Verifying a proposed correction, and recording what was found.

use holo_chain::EntryId;
use holo_gates::correction::CorrectionStatus;
use holo_receipts::{Observational, Record};
use serde::Serialize;

use super::handle::Proposals;
use crate::error::Result;
use crate::read::{Commands, Condition, Sides, StoredProposal};

/// The reply to [`Proposals::verify`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The entry that records these findings.
    pub id: EntryId,
    /// The proposal.
    pub proposal: EntryId,
    /// What they come to.
    pub status: CorrectionStatus,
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

impl Proposals<'_> {
    /// Runs the checks of a proposed correction, allowed commands included, and records what this
    /// copy found. That changes no claim.
    pub fn verify(&self, id: &str) -> Result<Checked> {
        let snapshot = self.ledger.store.read()?;
        let stored = StoredProposal::named(&snapshot, id)?;
        stored.open(&snapshot)?;
        stored.transition()?;
        let claims = self.ledger.both_sides(&snapshot, &stored)?.concat();
        drop(snapshot);
        let Commands { ran, not_allowed } = self.ledger.run_checks(&claims)?;

        let mut transaction = self.ledger.begin()?;
        let stored = StoredProposal::read(&transaction, &stored.event)?;
        stored.open(&transaction)?;
        let Sides { runs, conditions } = self.ledger.examine_sides(&transaction, &stored)?;
        let event = transaction.append(Record::Verification(runs.into()), stored.refs(&[]))?;
        let (status, marks) = (stored.judge(&event)?.verdict(), Observational::default());
        transaction.commit()?;
        Ok(Checked {
            id: event.id,
            proposal: stored.id(),
            status,
            conditions,
            ran,
            not_allowed,
            marks,
        })
    }
}
