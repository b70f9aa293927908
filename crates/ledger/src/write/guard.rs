//! Decides what becomes of a change: it is written, filed as a proposal, or applied on a permit.

use holo_claims::Event;
use holo_permits::{Action, Permit};

use super::change::PlannedChange;
use super::transaction::Transaction;
use crate::Error;
use crate::error::{ProposalError, Result};
use crate::trust::guard_on;
use crate::view::ProposalView;

impl Transaction<'_> {
    /// Writes one change, and returns its entry. See [`submit_all`](Self::submit_all).
    pub(crate) fn submit(self, planned: PlannedChange) -> Result<(Self, Event)> {
        let (transaction, mut written) = self.submit_all(vec![planned])?;
        Ok((transaction, written.remove(0)))
    }

    /// Writes changes, and returns the entry of each. If a guard covers any and there is no permit,
    /// they are committed as proposals instead, and the error names those.
    pub(crate) fn submit_all(mut self, changes: Vec<PlannedChange>) -> Result<(Self, Vec<Event>)> {
        let mut written = Vec::new();
        if let Some(permit) = self.backing.permit.clone() {
            let only = changes.first().filter(|_| changes.len() == 1);
            let twin = only.map(|planned| self.same_proposal(planned)).transpose()?.flatten();
            let stored = twin.ok_or_else(|| self.other_change(&permit))?;
            written.extend(self.apply(&stored)?);
        } else if let Some(action) = changes.iter().find_map(|change| self.guard_on(change)) {
            let mut proposals = Vec::new();
            for planned in changes {
                let (stored, _) = self.file_proposal(planned)?;
                proposals.push(ProposalView::new(&self, &stored)?);
            }
            self.commit()?;
            return Err(ProposalError::Proposed { action, proposals }.into());
        } else {
            for planned in &changes {
                written.extend(self.write(planned)?);
            }
        }
        Ok((self, written))
    }

    /// The guard that stands in the way of `planned`.
    pub(crate) fn guard_on(&self, planned: &PlannedChange) -> Option<Action> {
        guard_on(&self.guards, &planned.proposal)
    }

    /// A permit that is no good for any change says so first.
    fn other_change(&self, permit: &Permit) -> Error {
        let verified = self.ledger.trusted_keys().and_then(|keys| Ok(permit.verify(&keys)?));
        verified.err().unwrap_or(ProposalError::OtherChange.into())
    }
}
