//! Deciding on a proposal: what to sign for it, applying it, and turning it down.

use holo_chain::EntryId;
use holo_claims::{Claim, Clearance, Event};
use holo_gates::correction::CorrectionStatus;
use holo_receipts::proposal::{Change, Decision};
use holo_receipts::{Kind, Record};
use serde::Serialize;

use super::handle::Proposals;
use super::verify::Checked;
use crate::authority::Terms;
use crate::error::{ProposalError, Result};
use crate::read::{StoredProposal, history_of, last_two, require_agreement, resolve};
use crate::view::{ClaimView, ProposalView, Stage};
use crate::write::{Backed, PlannedChange};
use crate::{Error, Ledger};

/// Whose checks of a correction a permit is to cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Observers {
    /// This copy's, made now.
    One,
    /// Those, and the latest of another copy. The two must agree on the correction.
    Two,
}

/// What a person must see before signing for a proposal. It grants nothing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Approval {
    /// The proposal.
    pub proposal: ProposalView,
    /// For a correction: the checks that the terms cover.
    pub checked: Option<Checked>,
    /// What to [prepare](crate::authority::Permits::prepare) and sign.
    pub terms: Terms,
}

/// The reply to [`Ledger::apply_proposal`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The proposal.
    #[serde(flatten)]
    pub proposal: ProposalView,
    /// The claim as it now stands, if it was about one.
    pub result: Option<ClaimView>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

impl Ledger {
    /// Makes the change that an open proposal holds. That needs a permit, given through
    /// [`backed`](Self::backed), only if a guard covers it or it must be verified.
    pub fn apply_proposal(&self, id: &str) -> Result<Applied> {
        self.unbacked().apply_proposal(id)
    }

    /// Draws up the terms of a permit for a proposal. A correction is verified on the way.
    ///
    /// `id` may also name an entry that is unapproved or unreviewed. Accepting it is then proposed.
    pub fn approval(&self, id: &str, observers: Observers) -> Result<Approval> {
        let id = self.to_approve(id)?.to_string();
        let is_checked = observers == Observers::Two || self.proposals().get(&id)?.cause.is_some();
        let checked = is_checked.then(|| self.proposals().verify(&id)).transpose()?;

        let snapshot = self.store.read()?;
        let stored = StoredProposal::named(&snapshot, &id)?;
        let proposal = stored.open(&snapshot)?;
        self.screen(&Record::Proposal(proposal.clone().into()))?;
        let verdict = checked.as_ref().map_or(CorrectionStatus::Verified, |checked| checked.status);
        if proposal.verified && verdict != CorrectionStatus::Verified {
            return Err(ProposalError::Unverified { id: stored.id(), verdict }.into());
        }
        let mut evidence: Vec<_> =
            checked.iter().filter_map(|checked| stored.history.event(checked.id)).collect();
        if observers == Observers::Two {
            let pair = last_two(&snapshot, &stored)?;
            require_agreement(&snapshot, &stored, pair)?;
            evidence = pair.into();
        }
        let (action, target) = stored.terms(&evidence)?;
        let summary = Some(format!("apply proposal {}", stored.id()));
        let terms = Terms { summary, ..Terms::new(action, target) };
        Ok(Approval { proposal: ProposalView::new(&snapshot, &stored)?, checked, terms })
    }

    /// The proposal `id`, or else one to accept what lacks approval in the history of `id`.
    fn to_approve(&self, id: &str) -> Result<EntryId> {
        let mut transaction = self.begin()?;
        let named = resolve(&transaction, id)?;
        match StoredProposal::read(&transaction, &named) {
            Err(Error::WrongKind { .. }) => {}
            stored => return Ok(stored?.id()),
        }
        let mut history = history_of(&transaction, &named)?;
        self.mark_clearances(&transaction, &mut history)?;
        let root = history.root();
        let is_unreviewed = |event: &Event| event.clearance == Clearance::Unreviewed;
        let lacking: Vec<_> = match Claim::fold(history.clone()) {
            _ if history.latest(Kind::Erasure).is_some() => Vec::new(),
            _ if history.event(named.id).is_some_and(is_unreviewed) => vec![named.id],
            Some(claim) => claim.unapproved().iter().map(|event| event.id).collect(),
            None => {
                let first =
                    history.event(root).filter(|event| event.clearance == Clearance::Lacking);
                first.map(|event| event.id).into_iter().collect()
            }
        };
        if lacking.is_empty() {
            return Err(ProposalError::NothingToApprove(named.id).into());
        }
        let (stored, _) =
            transaction.file_proposal(PlannedChange::new(Change::Accept, Some(root), lacking))?;
        transaction.commit()?;
        Ok(stored.id())
    }
}

impl Proposals<'_> {
    /// Turns a proposal down, so that asking again does not bring it back. It takes no permit.
    pub fn reject(&self, id: &str, reason: &str) -> Result<ProposalView> {
        self.decide(id, Stage::Open, Decision::Rejected { reason: reason.to_owned() })
    }

    /// Takes back the rejection of a proposal.
    pub fn restore(&self, id: &str) -> Result<ProposalView> {
        self.decide(id, Stage::Rejected, Decision::Restored)
    }

    fn decide(&self, id: &str, from: Stage, decision: Decision) -> Result<ProposalView> {
        let mut transaction = self.ledger.begin()?;
        let stored = StoredProposal::named(&transaction, id)?;
        match stored.decided() {
            stage if stage == from => {
                transaction.append(Record::Decision(decision), stored.refs(&[]))?;
            }
            Stage::Open | Stage::Rejected => {}
            stage => return Err(stored.not_open(stage, None)),
        }
        let decided = StoredProposal::read(&transaction, &stored.event)?;
        let view = ProposalView::new(&transaction, &decided)?;
        transaction.commit()?;
        Ok(view)
    }
}

impl Backed<'_> {
    /// [`Ledger::apply_proposal`], on the permit.
    pub fn apply_proposal(&self, id: &str) -> Result<Applied> {
        let ledger = self.ledger;
        let mut transaction = self.begin()?;
        let stored = StoredProposal::named(&transaction, id)?;
        let written = transaction.apply(&stored)?;
        let warnings = transaction.commit()?;

        let subject = written.map_or(stored.history.root(), |event| event.id);
        let result = match ledger.claim(&subject.to_string()) {
            Err(Error::WrongKind { .. }) => None,
            claim => Some(claim?),
        };
        let proposal = ledger.proposals().get(&stored.id().to_string())?;
        Ok(Applied { proposal, result, warnings })
    }
}
