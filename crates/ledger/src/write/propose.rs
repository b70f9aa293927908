//! Files a change as a proposal, unless the same one is already open or was rejected.

use holo_chain::Refs;
use holo_claims::{Event, normalize};
use holo_receipts::proposal::Change;
use holo_receipts::{Citation, Part, Passage, Record};
use holo_store::Tag;
use jiff::{SignedDuration, Timestamp};

use super::change::PlannedChange;
use super::transaction::Transaction;
use crate::error::Result;
use crate::read::{StoredProposal, basis_of};
use crate::view::Stage;

/// Two lifetimes that differ by less than this are one `--expires 30d`, typed twice.
const SAME_LIFETIME: SignedDuration = SignedDuration::from_mins(1);

impl Transaction<'_> {
    /// Records `planned` as a proposal, unless it is one already. Also returns whether it was.
    pub(crate) fn file_proposal(
        &mut self,
        planned: PlannedChange,
    ) -> Result<(StoredProposal, bool)> {
        if let Some(twin) = self.same_proposal(&planned)? {
            return Ok((twin, true));
        }
        let private = match planned.root {
            Some(root) => self.is_private(root)?,
            None => self.is_kept_private(&planned),
        };
        let PlannedChange { proposal, root, private: was_asked } = planned;
        for &id in proposal.depends.iter().chain(&proposal.keep).chain(&proposal.also) {
            if !private && self.is_private(id)? {
                return Err(holo_store::Error::Private(id).into());
            }
        }
        let (about, roots) = (basis_of(self, &proposal, root)?, root.into_iter().collect());
        let refs = Refs { about, origin: proposal.origin, roots, ..Refs::default() };
        let append = if was_asked { Self::append_private } else { Self::append };
        let event = append(self, Record::Proposal(proposal.into()), refs)?;
        Ok((StoredProposal::read(self, &event)?, false))
    }

    /// The open or rejected proposal that asks for the same as `planned`.
    pub(crate) fn same_proposal(
        &mut self,
        planned: &PlannedChange,
    ) -> Result<Option<StoredProposal>> {
        let candidates = match (&planned.proposal.change, planned.root) {
            (_, Some(root)) => self.tagged(Tag::Root(root))?,
            (Change::Remember(claim), None) => {
                let mut same = self.tagged(Tag::Proposed(claim.scope.as_ref(), &claim.text))?;
                let private = self.is_kept_private(planned);
                same.retain(|event| event.private == private);
                same
            }
            (_, None) => Vec::new(),
        };
        let now = self.ledger.sources.now();
        for event in candidates.iter().rev().filter(|event| asks_the_same(event, planned, now)) {
            let stored = StoredProposal::read(self, event)?;
            if stored.obstacle(self)?.is_none()
                && matches!(stored.decided(), Stage::Open | Stage::Rejected)
            {
                return Ok(Some(stored));
            }
        }
        Ok(None)
    }
}

fn asks_the_same(event: &Event, planned: &PlannedChange, now: Timestamp) -> bool {
    let Some(Record::Proposal(stored)) = event.record() else { return false };
    let (mut old, mut new) = ((**stored).clone(), planned.proposal.clone());
    // Asking for less scrutiny does not make another proposal, nor get round the first.
    if !new.verified {
        (new.verified, new.keep) = (old.verified, old.keep.clone());
    }
    let lasts_alike = match (blank_incidentals(&mut old.change), blank_incidentals(&mut new.change))
    {
        (Some(old), Some(new)) if old != new => {
            (old.duration_since(event.written) - new.duration_since(now)).abs() < SAME_LIFETIME
        }
        (old, new) => old == new,
    };
    lasts_alike && old == new
}

/// Blanks what differs between two askings of one thing, and takes out its expiry.
fn blank_incidentals(change: &mut Change) -> Option<Timestamp> {
    let (citations, expires, text) = match change {
        Change::Confirm(confirmation) => {
            (&mut confirmation.citations, &mut confirmation.expires, None)
        }
        Change::Correct(correction) => {
            (&mut correction.citations, &mut correction.expires, Some(&mut correction.text))
        }
        Change::Remember(claim) => {
            (&mut claim.citations, &mut claim.expires, Some(&mut claim.text))
        }
        _ => return None,
    };
    if let Some(text) = text {
        *text = normalize(text);
    }
    for citation in citations {
        // The rest of the file may have been edited in between.
        if let Citation::Lines(Passage { file, .. })
        | Citation::Quote(Passage { file, .. })
        | Citation::Symbol(Part { file, .. })
        | Citation::Signature(Part { file, .. })
        | Citation::Value(Part { file, .. }) = citation
        {
            *file = None;
        }
    }
    expires.take()
}
