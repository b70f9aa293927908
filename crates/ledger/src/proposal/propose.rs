//! Filing a proposal on purpose, whether or not a guard demands one, and reading proposals.

use holo_chain::{EntryId, Refs};
use holo_identity::Digest;
use holo_receipts::{Cause, Kind, Record};
use holo_store::Tag;
use serde::Serialize;

use super::handle::Proposals;
use crate::claims::{Binding, Correct, Grounds, Remember};
use crate::error::Result;
use crate::read::{Precedent, StoredProposal, basis_of, entries_from};
use crate::view::{ProposalView, Stage};
use crate::write::{Backed, PlannedChange, Transaction};
use crate::{Error, Ledger, MAX_CITATIONS};

/// A change to propose. Ids and requests are as for the [`Ledger`] method of the same name.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Intent<'a> {
    /// Record a claim.
    Remember(&'a Remember),
    /// Replace a version.
    Correct(&'a str, &'a Correct),
    /// The same, to be applied only on a permit that covers passing before and after checks.
    /// The claims that are listed must hold on both sides.
    VerifiedCorrection(&'a str, &'a Correct, &'a [String]),
    /// Bind a version to new evidence.
    Confirm(&'a str, &'a Grounds),
    /// Withdraw a version, for this reason.
    Retract(&'a str, &'a str),
    /// Destroy a claim's text, for this reason.
    Erase(&'a str, &'a str),
}

/// The reply to [`Ledger::propose`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Proposed {
    /// The proposal.
    #[serde(flatten)]
    pub proposal: ProposalView,
    /// Whether it was there already, open or rejected, so that nothing was written.
    pub duplicate: bool,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

impl Ledger {
    /// Files a proposal, unless the same one is open or was rejected. It is refused wherever the
    /// write itself would be, and also if it would change nothing.
    pub fn propose(&self, intent: Intent<'_>) -> Result<Proposed> {
        self.unbacked().propose(intent)
    }

    /// Plans a change, and writes nothing. It fails as proposing it would, or returns the warnings.
    pub fn vet(&self, intent: Intent<'_>) -> Result<Vec<String>> {
        let binding = self.capture_intent(&intent)?;
        let mut transaction = self.begin()?;
        let planned = transaction.plan_intent(intent, binding)?;
        self.screen(&Record::Proposal(planned.proposal.into()))?;
        Ok(std::mem::take(&mut transaction.warnings))
    }

    /// Proposes a correction of `id`, unless one was filed under `key`, whatever has become of it,
    /// or the same is open or rejected. Returns the proposal if it is new.
    pub fn propose_once(
        &self,
        key: Digest,
        id: &str,
        request: &Correct,
    ) -> Result<Option<EntryId>> {
        let mut binding = self.capture_correction(request)?;
        let mut transaction = self.begin()?;
        if !entries_from(&transaction, key)?.is_empty() {
            return Ok(None);
        }
        let planned = transaction.plan_correction(id, request, &mut binding)?;
        if transaction.same_proposal(&planned)?.is_some() {
            return Ok(None);
        }
        // The key stays out of the record: a correction that inherited it would pass for imported.
        let about = basis_of(&transaction, &planned.proposal, planned.root)?;
        let roots = planned.root.into_iter().collect();
        let refs = Refs { about, origin: Some(key), roots, ..Refs::default() };
        let stored = transaction.append(Record::Proposal(planned.proposal.into()), refs)?;
        transaction.commit()?;
        Ok(Some(stored.id))
    }

    fn capture_intent(&self, intent: &Intent<'_>) -> Result<Binding> {
        match intent {
            Intent::Remember(request) => self.capture_claim(request),
            Intent::Correct(_, request) | Intent::VerifiedCorrection(_, request, _) => {
                self.capture_correction(request)
            }
            Intent::Confirm(_, grounds) => self.capture(grounds),
            Intent::Retract(..) | Intent::Erase(..) => Ok(Binding::default()),
        }
    }
}

impl Proposals<'_> {
    /// The proposal that `id` names, or that the entry `id` verifies or decides.
    pub fn get(&self, id: &str) -> Result<ProposalView> {
        let snapshot = self.ledger.store.read()?;
        ProposalView::new(&snapshot, &StoredProposal::named(&snapshot, id)?)
    }

    /// The proposals at `stage`, or all, latest first.
    pub fn list(&self, stage: Option<Stage>) -> Result<Vec<ProposalView>> {
        let snapshot = self.ledger.store.read()?;
        let mut views = Vec::new();
        for event in snapshot.tagged(Tag::Kind(Kind::Proposal))? {
            let stored = StoredProposal::read(&snapshot, &event)?;
            if stage.is_none() || stage == Some(stored.stage(&snapshot)?.0) {
                views.push(ProposalView::new(&snapshot, &stored)?);
            }
        }
        Ok(views)
    }
}

impl Backed<'_> {
    /// [`Ledger::propose`], with the attribution. A permit plays no part in it.
    pub fn propose(&self, intent: Intent<'_>) -> Result<Proposed> {
        let binding = self.ledger.capture_intent(&intent)?;
        let mut transaction = self.begin()?;
        let planned = transaction.plan_intent(intent, binding)?;
        let (stored, duplicate) = transaction.file_proposal(planned)?;
        let proposal = ProposalView::new(&transaction, &stored)?;
        Ok(Proposed { proposal, duplicate, warnings: transaction.commit()? })
    }
}

impl Transaction<'_> {
    fn plan_intent(&mut self, intent: Intent<'_>, mut binding: Binding) -> Result<PlannedChange> {
        match intent {
            Intent::Remember(request) => {
                let planned = self.plan_claim(request, &binding)?;
                match self.precedent_of(request, &planned)? {
                    Precedent::Live(version) => Err(Error::Unchanged(version.id)),
                    _ => Ok(planned),
                }
            }
            Intent::Correct(id, request) => self.plan_correction(id, request, &mut binding),
            Intent::VerifiedCorrection(id, request, keep) => {
                if keep.len() > MAX_CITATIONS {
                    return Err(Error::TooMany("claims to keep"));
                }
                let mut planned = self.plan_correction(id, request, &mut binding)?;
                let root = |id: &String| Ok(self.ledger.live_version(self, id)?.0.root());
                let mut keep: Vec<_> = keep.iter().map(root).collect::<Result<_>>()?;
                keep.retain(|&root| Some(root) != planned.root);
                keep.sort_unstable();
                keep.dedup();
                (planned.proposal.keep, planned.proposal.verified) = (keep, true);
                Ok(planned)
            }
            Intent::Confirm(id, grounds) => self.plan_confirmation(id, grounds, &mut binding),
            Intent::Retract(id, reason) => self.plan_retraction(id, reason, &[], Cause::Changed),
            Intent::Erase(id, reason) => {
                let (named, planned) = self.plan_erasure(id, reason)?;
                planned.ok_or(Error::Unchanged(named))
            }
        }
    }
}
