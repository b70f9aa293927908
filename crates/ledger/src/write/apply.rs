//! Applies an open proposal, spending its permit if it needs one.

use holo_claims::Event;
use holo_gates::correction::succeed;
use holo_identity::Digest;
use holo_permits::{Action, Permit};
use holo_receipts::proposal::{Change, Decision, Proposal, Review};
use holo_receipts::{Kind, Record};

use super::change::PlannedChange;
use super::transaction::Transaction;
use crate::error::{ProposalError, Result};
use crate::read::{StoredProposal, basis_of, require_agreement, runs_of};
use crate::trust::{action_of, guard_on};

impl Transaction<'_> {
    /// Applies an open proposal, on the permit if there is one. Returns the entry that it wrote.
    pub(crate) fn apply(&mut self, stored: &StoredProposal) -> Result<Option<Event>> {
        let proposal = stored.open(self)?;
        self.ledger.screen(&Record::Proposal(proposal.clone().into()))?;
        let evidence = match self.backing.permit.clone() {
            Some(permit) => self.spend(&permit, stored, proposal)?,
            None => match self.needs_permit(proposal) {
                Some(action) => return Err(ProposalError::PermitRequired(action).into()),
                None => Vec::new(),
            },
        };

        // The change is its proposer's, made on their commit. The decision is ours.
        let theirs =
            stored.event.content.body().map(|body| (body.by.clone(), body.review.as_deref()));
        let (proposer, named) = theirs.unwrap_or_default();
        if self.backing.review == Review::default() {
            self.backing.review = named.cloned().unwrap_or_default();
        }
        let ours = std::mem::replace(&mut self.by, proposer);
        let (root, private) = (stored.root(), stored.event.private && stored.root().is_none());
        let written = self.write(&PlannedChange { proposal: proposal.clone(), root, private })?;
        self.by = ours;

        let decision = Decision::Applied { written: written.as_ref().map(|event| event.id) };
        self.append(Record::Decision(decision), stored.refs(&evidence))?;
        self.permitted = None;
        Ok(written)
    }

    fn needs_permit(&self, proposal: &Proposal) -> Option<Action> {
        match proposal.change {
            _ if proposal.verified => Some(Action::VerifiedCorrection),
            Change::Accept => Some(action_of(&proposal.change)),
            _ => guard_on(&self.guards, proposal),
        }
    }

    /// Redeems `permit`, provided that the evidence it covers still stands. Returns that evidence.
    fn spend<'a>(
        &mut self,
        permit: &Permit,
        stored: &'a StoredProposal,
        proposal: &Proposal,
    ) -> Result<Vec<&'a Event>> {
        let signed = permit.verify(&self.ledger.trusted_keys()?)?.statement().target;
        let evidence = covered(stored, signed).ok_or(ProposalError::OtherChange)?;
        match evidence.first() {
            Some(verification) => self.still_stands(stored, verification)?,
            None if proposal.verified => return Err(ProposalError::Unchecked(stored.id()).into()),
            None => {}
        }
        if let [ours, theirs] = evidence[..] {
            require_agreement(self, stored, [ours, theirs])?;
        }
        let (action, target) = stored.terms(&evidence)?;
        self.permitted = Some(self.redeem(permit, action, target)?.authorization);
        Ok(evidence)
    }

    /// Refuses a signed verification that falls short, or that a look now would not repeat.
    fn still_stands(&self, stored: &StoredProposal, verification: &Event) -> Result<()> {
        let proposal = stored.proposal()?;
        match stored.judge(verification)?.verified() {
            Ok(verified) => {
                succeed(&stored.resting_on(&basis_of(self, proposal, stored.root())?), &verified)?;
            }
            Err(verdict) if proposal.verified => {
                return Err(ProposalError::Unverified { id: stored.id(), verdict }.into());
            }
            Err(_) => {}
        }
        let (then, now) = (runs_of(verification)?, self.ledger.examine_sides(self, stored)?.runs);
        if then.before.outcomes != now.before.outcomes || then.after.outcomes != now.after.outcomes
        {
            return Err(ProposalError::EvidenceChanged(stored.id()).into());
        }
        Ok(())
    }
}

/// The verifications that a permit for `target` covers: none, one, or two observers'.
fn covered(stored: &StoredProposal, target: Digest) -> Option<Vec<&Event>> {
    let each = || stored.about(Kind::Verification);
    let pairs = each().flat_map(|ours| each().map(move |theirs| vec![ours, theirs]));
    let mut choices = [Vec::new()].into_iter().chain(each().map(|one| vec![one])).chain(pairs);
    choices.find(|evidence| stored.terms(evidence).is_ok_and(|(_, own)| own == target))
}
