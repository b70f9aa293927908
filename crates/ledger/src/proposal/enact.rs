//! Where every change meets the guards: it is written, proposed, or applied on a permit.

use holo_chain::{EntryId, Refs};
use holo_claims::Event;
use holo_gates::correction::succeed;
use holo_identity::Digest;
use holo_permits::{Action, Permit};
use holo_receipts::proposal::{Change, Decision, Proposal, Review};
use holo_receipts::{Kind, Record};

use super::drafted::{basis, demand, retraction_beside};
use super::filed::runs;
use super::{Drafted, Filed, ProposalError, ProposalView};
use crate::assess::resolve;
use crate::error::{Error, Result};
use crate::transaction::{Transaction, under};

impl Transaction<'_> {
    /// Writes one change, and returns its entry. See [`submit_all`](Self::submit_all).
    pub(crate) fn submit(self, drafted: Drafted) -> Result<(Self, Event)> {
        let (transaction, mut written) = self.submit_all(vec![drafted])?;
        Ok((transaction, written.remove(0)))
    }

    /// Writes changes, and returns the entry of each. If a guard covers any and there is no permit,
    /// they are committed as proposals instead, and the error names those.
    pub(crate) fn submit_all(mut self, drafts: Vec<Drafted>) -> Result<(Self, Vec<Event>)> {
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
    pub(crate) fn demand(&self, drafted: &Drafted) -> Option<Action> {
        demand(&self.guards, &drafted.proposal)
    }

    /// Appends the entries of a change, and returns its own. A guard refuses it unless it is enacted.
    pub(crate) fn write(&mut self, drafted: &Drafted) -> Result<Option<Event>> {
        let Drafted { proposal, root, private } = drafted;
        let Some((record, refs)) = proposal.entry(*root) else { return Ok(None) };
        let is_private =
            *private || root.map(|root| self.is_private(root)).transpose()? == Some(true);
        for &version in &proposal.also {
            let root = resolve(self, &version.to_string())?.roots()[0];
            let refs = Refs { replaces: vec![version], ..under(root) };
            self.append(retraction_beside(&record, is_private), refs)?;
            self.warnings.push(format!("{version:.8}, which contradicted it, is retracted"));
        }
        Ok(Some(match (&record, root) {
            (Record::Erasure(_), &Some(root)) => self.append_erasure(record, root)?,
            _ if *private => self.append_private(record, refs)?,
            _ => self.append(record, refs)?,
        }))
    }

    /// Applies an open proposal, on the permit if there is one. Returns the entry that it wrote.
    pub(super) fn enact(&mut self, filed: &Filed) -> Result<Option<Event>> {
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
        let written = self.write(&Drafted { proposal: proposal.clone(), root, private })?;
        self.by = ours;

        let decision = Decision::Applied { written: written.as_ref().map(|event| event.id) };
        self.append(Record::Decision(decision), filed.refs(&evidence))?;
        self.permitted = None;
        Ok(written)
    }

    fn needs_permit(&self, proposal: &Proposal) -> Option<Action> {
        match proposal.change {
            _ if proposal.verified => Some(Action::VerifiedCorrection),
            Change::Accept => Some(super::drafted::action(&proposal.change)),
            _ => demand(&self.guards, proposal),
        }
    }

    /// Redeems `permit`, provided that the evidence it covers still stands. Returns that evidence.
    fn spend<'f>(
        &mut self,
        permit: &Permit,
        filed: &'f Filed,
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
            super::observe::agree(self, filed, [ours, theirs])?;
        }
        let (action, target) = filed.terms(&evidence)?;
        self.permitted = Some(self.redeem(permit, action, target)?.authorization);
        Ok(evidence)
    }

    /// Refuses a signed verification that falls short, or that a look now would not repeat.
    fn still_stands(&self, filed: &Filed, verification: &Event) -> Result<()> {
        let proposal = filed.proposal()?;
        match filed.judge(verification)?.verified() {
            Ok(verified) => {
                succeed(&filed.resting_on(&basis(self, proposal, filed.root())?), &verified)?;
            }
            Err(verdict) if proposal.verified => {
                return Err(ProposalError::Unverified { id: filed.id(), verdict }.into());
            }
            Err(_) => {}
        }
        let (then, now) = (runs(verification)?, self.ledger.examine_sides(self, filed)?.runs);
        if then.before.outcomes != now.before.outcomes || then.after.outcomes != now.after.outcomes
        {
            return Err(ProposalError::EvidenceChanged(filed.id()).into());
        }
        Ok(())
    }

    /// A permit that is no good for any change says so first.
    fn other_change(&self, permit: &Permit) -> Error {
        let verified = self.ledger.trusted_keys().and_then(|keys| Ok(permit.verify(&keys)?));
        verified.err().unwrap_or(ProposalError::OtherChange.into())
    }

    /// Erases `root`, and with it the proposals of its text that lie outside its history.
    fn append_erasure(&mut self, record: Record, root: EntryId) -> Result<Event> {
        let is_private = self.is_private(root)?;
        let (mut roots, mut private) = (vec![root], Vec::new());
        for proposal in crate::erase::proposals_of(self, root)? {
            match (proposal.private, is_private) {
                (true, false) => private.push(proposal.id),
                (false, true) => {}
                _ => roots.push(proposal.id),
            }
        }
        let erasure = self.append(record.clone(), Refs { roots, ..Refs::default() })?;
        if !private.is_empty() {
            self.append_private(record, Refs { roots: private, ..Refs::default() })?;
        }
        Ok(erasure)
    }
}

/// The verifications that a permit for `target` covers: none, one, or two observers'.
fn covered(filed: &Filed, target: Digest) -> Option<Vec<&Event>> {
    let each = || filed.about(Kind::Verification);
    let pairs = each().flat_map(|ours| each().map(move |theirs| vec![ours, theirs]));
    let mut choices = [Vec::new()].into_iter().chain(each().map(|one| vec![one])).chain(pairs);
    choices.find(|evidence| filed.terms(evidence).is_ok_and(|(_, own)| own == target))
}
