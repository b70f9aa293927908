//! Finds the entries that arrived after a guard was set, without the permit that it demands.
//!
//! That is worked out on each read from the guards and trusted keys of this copy. It is never
//! stored, and the fold does not depend on it.

use holo_chain::{EntryId, Refs};
use holo_claims::{Claim, Clearance, Event, History};
use holo_permits::{Action, TrustedKeys};
use holo_receipts::Kind;
use holo_receipts::proposal::Change;
use holo_store::{Seen, Snapshot, Tag};

use super::lookup::{fold_claims, load_claims, with_related};
use super::permit_uses::was_permitted;
use super::proposal::{StoredProposal, permit_target, retraction_beside};
use crate::error::Result;
use crate::trust::{REVIEWED_UNDER, guarded_as, needs_review};
use crate::{Error, Ledger};

/// The guards of one store, ready to be held against its entries.
pub(crate) struct GuardCheck<'a> {
    snapshot: &'a Snapshot,
    trusted: TrustedKeys,
    /// Each guard, with what was there before it.
    guards: Vec<(Action, Seen)>,
}

impl Ledger {
    /// The claims under `roots` and all that their status can turn on, held against the guards.
    pub(crate) fn load(
        &self,
        snapshot: &Snapshot,
        roots: impl IntoIterator<Item = EntryId>,
    ) -> Result<Vec<Claim>> {
        self.with_clearances(snapshot, load_claims(snapshot, roots)?)
    }

    /// The same for every claim that can be anything but `unchecked`.
    pub(crate) fn load_eventful(&self, snapshot: &Snapshot) -> Result<Vec<Claim>> {
        self.with_clearances(snapshot, with_related(snapshot, fold_claims(snapshot.eventful()?))?)
    }

    /// `claims`, with each event's [`Clearance`] marked. Without guards that costs one look at a file.
    pub(crate) fn with_clearances(
        &self,
        snapshot: &Snapshot,
        mut claims: Vec<Claim>,
    ) -> Result<Vec<Claim>> {
        if let Some(guard_check) = self.guard_check(snapshot)? {
            for claim in &mut claims {
                claim.set_clearances(guard_check.clearances(claim.history())?);
            }
        }
        Ok(claims)
    }

    /// The same for a history that need not be a claim's.
    pub(crate) fn mark_clearances(&self, snapshot: &Snapshot, history: &mut History) -> Result<()> {
        if let Some(guard_check) = self.guard_check(snapshot)? {
            history.set_clearances(guard_check.clearances(history)?);
        }
        Ok(())
    }

    /// Nothing, if no write is guarded.
    pub(crate) fn guard_check<'a>(&self, snapshot: &'a Snapshot) -> Result<Option<GuardCheck<'a>>> {
        let mut guards = Vec::new();
        for guard in self.guards()?.writes {
            guards.push((guard.action, snapshot.seen_by(&guard.since)?));
        }
        if guards.is_empty() {
            return Ok(None);
        }
        Ok(Some(GuardCheck { snapshot, trusted: self.trusted_keys()?, guards }))
    }
}

impl GuardCheck<'_> {
    /// The clearance of an entry by itself, whatever was accepted afterwards.
    pub(crate) fn clearance(&self, event: &Event) -> Result<Clearance> {
        let Some(kind) = event.kind else { return Ok(Clearance::Unneeded) };
        let action = guarded_as(kind, &event.refs);
        Ok(if action.is_some() && self.is_permitted(event)? {
            Clearance::Given
        // A private entry never arrives: it was written here, past whatever guards there were.
        } else if !event.private && self.follows_guard(event, action.as_slice())? {
            Clearance::Lacking
        } else if needs_review(kind) && self.follows_guard(event, &REVIEWED_UNDER)? {
            Clearance::Unreviewed
        } else {
            Clearance::Unneeded
        })
    }

    /// The clearance of an entry, given what was accepted afterwards.
    pub(crate) fn final_clearance(&self, event: &Event) -> Result<Clearance> {
        Ok(match self.clearance(event)? {
            Clearance::Lacking | Clearance::Unreviewed
                if self.accepted(event.roots()[0])?.contains(&event.id) =>
            {
                Clearance::Given
            }
            clearance => clearance,
        })
    }

    /// Whether one of `actions` was guarded before `event` was seen.
    fn follows_guard(&self, event: &Event, actions: &[Action]) -> Result<bool> {
        for (action, before) in &self.guards {
            if actions.contains(action) && !self.snapshot.is_among(event.id, before)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn clearances(&self, history: &History) -> Result<Vec<Clearance>> {
        history.events().iter().map(|event| self.final_clearance(event)).collect()
    }

    /// The entries under `root` that a trusted key has approved since they arrived.
    fn accepted(&self, root: EntryId) -> Result<Vec<EntryId>> {
        let mut accepted = Vec::new();
        // A history that was loaded for its status alone comes without its decisions.
        let events = self.snapshot.tagged(Tag::Root(root))?;
        for decision in events.iter().filter(|event| event.is(Kind::Decision)) {
            if let Some(stored) = self.proposal_of(decision)?
                && let Ok(proposal) = stored.proposal()
                && proposal.change == Change::Accept
                && self.is_signed(&stored, decision)?
            {
                accepted.extend(&proposal.targets);
            }
        }
        Ok(accepted)
    }

    /// Whether `event` is the first to say exactly what a signed proposal said.
    fn is_permitted(&self, event: &Event) -> Result<bool> {
        let Some(permit) = event.refs.permit else { return Ok(false) };
        let events = self.snapshot.tagged(Tag::Permit(permit))?;
        let repeats = |other: &Event| {
            let (ours, theirs) = (&event.refs, &other.refs);
            other.order() < event.order() && other.kind == event.kind && ours == theirs
        };
        if events.iter().any(repeats) {
            return Ok(false);
        }
        for decision in events.iter().filter(|event| event.is(Kind::Decision)) {
            let Some(stored) = self.proposal_of(decision)? else { continue };
            let is_covered = match stored.proposal() {
                Ok(_) => is_proposed(&stored, event)? && self.is_signed(&stored, decision)?,
                Err(_) => self.outlives(&stored, decision, event)?,
            };
            if is_covered {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_signed(&self, stored: &StoredProposal, decision: &Event) -> Result<bool> {
        let Ok((action, target)) = stored.terms(&stored.evidence(decision)) else {
            return Ok(false);
        };
        was_permitted(self.snapshot, &self.trusted, decision, action, target)
    }

    /// Once a proposal is erased, its header still shows what it erased or retracted alongside.
    fn outlives(&self, stored: &StoredProposal, decision: &Event, event: &Event) -> Result<bool> {
        let actions: &[Action] = match (event.kind, &event.refs.replaces[..]) {
            (Some(Kind::Retraction), [one]) if stored.event.refs.about.contains(one) => {
                &[Action::Correct, Action::Retract]
            }
            (Some(Kind::Erasure), _) if self.erases_only(stored, event)? => &[Action::Erase],
            _ => &[],
        };
        let target = permit_target(&decision.refs.about);
        for &action in actions {
            if was_permitted(self.snapshot, &self.trusted, decision, action, target)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `erasure` names the root of `stored`, and besides it only proposals of new claims.
    fn erases_only(&self, stored: &StoredProposal, erasure: &Event) -> Result<bool> {
        for &root in &erasure.roots()[1..] {
            let is_proposal =
                |entry: Event| entry.is(Kind::Proposal) && entry.refs.roots.is_empty();
            if !self.snapshot.event(root)?.is_some_and(is_proposal) {
                return Ok(false);
            }
        }
        Ok(stored.root() == Some(erasure.roots()[0]))
    }

    fn proposal_of(&self, decision: &Event) -> Result<Option<StoredProposal>> {
        match StoredProposal::read(self.snapshot, decision) {
            Err(Error::WrongKind { .. }) => Ok(None),
            stored => stored.map(Some),
        }
    }
}

/// Whether `event` is one of the entries that applying `stored` writes.
fn is_proposed(stored: &StoredProposal, event: &Event) -> Result<bool> {
    let proposal = stored.proposal()?;
    let Some((record, refs)) = proposal.entry(stored.root()) else { return Ok(false) };
    let is_also = matches!(event.refs.replaces[..], [one] if proposal.also.contains(&one));
    Ok(if is_also {
        // What holo 0.1.0 stored gives the reason even where the change is private.
        let retractions =
            [stored.event.private, false].map(|is_private| retraction_beside(&record, is_private));
        event.record().is_some_and(|written| retractions.contains(written))
    } else {
        event.record() == Some(&record) && event.refs == Refs { permit: event.refs.permit, ..refs }
    })
}
