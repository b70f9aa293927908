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
use crate::read::{StoredProposal, basis_of, runs_of};
use crate::trust::guard_on;

impl Transaction<'_> {
    /// Applies an open proposal, on the permit if there is one. Returns the entry that it wrote.
    pub(crate) fn enact(&mut self, filed: &StoredProposal) -> Result<Option<Event>> {
        let proposal = filed.open(self.ledger, self)?;
        self.ledger.screen(&Record::Proposal(proposal.clone().into()))?;
        let evidence = match self.backing.permit.clone() {
            Some(permit) => self.spend(&permit, filed, proposal)?,
            None => match self.needs_permit(proposal) {
                Some(action) => return Err(ProposalError::PermitRequired(action).into()),
                None => Vec::new(),
            },
        };

        // The change is its proposer's, made on their commit. The decision is ours.
        let theirs = filed.event.content.body().map(|it| (it.by.clone(), it.review.as_deref()));
        let (proposer, named) = theirs.unwrap_or_default();
        if self.backing.review == Review::default() {
            self.backing.review = named.cloned().unwrap_or_default();
        }
        let ours = std::mem::replace(&mut self.by, proposer);
        let (root, private) = (filed.root(), filed.event.private && filed.root().is_none());
        let written = self.write(&PlannedChange { proposal: proposal.clone(), root, private })?;
        self.by = ours;

        let decision = Decision::Applied { written: written.as_ref().map(|event| event.id) };
        self.append(Record::Decision(decision), filed.refs(&evidence))?;
        self.permitted = None;
        Ok(written)
    }

    fn needs_permit(&self, proposal: &Proposal) -> Option<Action> {
        match proposal.change {
            _ if proposal.verified => Some(Action::VerifiedCorrection),
            Change::Accept => Some(crate::trust::action_of(&proposal.change)),
            _ => guard_on(&self.guards, proposal),
        }
    }

    /// Redeems `permit`, provided that the evidence it covers still stands. Returns that evidence.
    fn spend<'f>(
        &mut self,
        permit: &Permit,
        filed: &'f StoredProposal,
        proposal: &Proposal,
    ) -> Result<Vec<&'f Event>> {
        let signed = permit.verify(&self.ledger.trusted_keys()?)?.statement().target;
        let evidence = covered(filed, signed).ok_or(ProposalError::OtherChange)?;
        match evidence.first() {
            Some(verification) => self.still_stands(filed, verification)?,
            None if proposal.verified => return Err(ProposalError::Unchecked(filed.id()).into()),
            None => {}
        }
        if let [ours, theirs] = evidence[..] {
            crate::read::require_agreement(self, filed, [ours, theirs])?;
        }
        let (action, target) = filed.terms(&evidence)?;
        self.permitted = Some(self.redeem(permit, action, target)?.authorization);
        Ok(evidence)
    }

    /// Refuses a signed verification that falls short, or that a look now would not repeat.
    fn still_stands(&self, filed: &StoredProposal, verification: &Event) -> Result<()> {
        let proposal = filed.proposal()?;
        match filed.judge(verification)?.verified() {
            Ok(verified) => {
                succeed(&filed.resting_on(&basis_of(self, proposal, filed.root())?), &verified)?;
            }
            Err(verdict) if proposal.verified => {
                return Err(ProposalError::Unverified { id: filed.id(), verdict }.into());
            }
            Err(_) => {}
        }
        let (then, now) = (runs_of(verification)?, self.ledger.examine_sides(self, filed)?.runs);
        if then.before.outcomes != now.before.outcomes || then.after.outcomes != now.after.outcomes
        {
            return Err(ProposalError::EvidenceChanged(filed.id()).into());
        }
        Ok(())
    }
}

/// The verifications that a permit for `target` covers: none, one, or two observers'.
fn covered(filed: &StoredProposal, target: Digest) -> Option<Vec<&Event>> {
    let each = || filed.about(Kind::Verification);
    let pairs = each().flat_map(|ours| each().map(move |theirs| vec![ours, theirs]));
    let mut choices = [Vec::new()].into_iter().chain(each().map(|one| vec![one])).chain(pairs);
    choices.find(|evidence| filed.terms(evidence).is_ok_and(|(_, own)| own == target))
}
