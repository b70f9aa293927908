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
    pub(crate) fn submit(self, drafted: PlannedChange) -> Result<(Self, Event)> {
        let (transaction, mut written) = self.submit_all(vec![drafted])?;
        Ok((transaction, written.remove(0)))
    }

    /// Writes changes, and returns the entry of each. If a guard covers any and there is no permit,
    /// they are committed as proposals instead, and the error names those.
    pub(crate) fn submit_all(mut self, drafts: Vec<PlannedChange>) -> Result<(Self, Vec<Event>)> {
        let mut written = Vec::new();
        if let Some(permit) = self.backing.permit.clone() {
            let only = drafts.first().filter(|_| drafts.len() == 1);
            let twin = only.map(|drafted| self.twin(drafted)).transpose()?.flatten();
            let filed = twin.ok_or_else(|| self.other_change(&permit))?;
            written.extend(self.enact(&filed)?);
        } else if let Some(action) = drafts.iter().find_map(|it| self.demand(it)) {
            let mut proposals = Vec::new();
            for drafted in drafts {
                let (filed, _) = self.file(drafted)?;
                proposals.push(ProposalView::new(self.ledger, &self, &filed)?);
            }
            self.commit()?;
            return Err(ProposalError::Proposed { action, proposals }.into());
        } else {
            for drafted in &drafts {
                written.extend(self.write(drafted)?);
            }
        }
        Ok((self, written))
    }

    /// The guard that stands in the way of `drafted`.
    pub(crate) fn demand(&self, drafted: &PlannedChange) -> Option<Action> {
        guard_on(&self.guards, &drafted.proposal)
    }

    /// A permit that is no good for any change says so first.
    fn other_change(&self, permit: &Permit) -> Error {
        let verified = self.ledger.trusted_keys().and_then(|keys| Ok(permit.verify(&keys)?));
        verified.err().unwrap_or(ProposalError::OtherChange.into())
    }
}
