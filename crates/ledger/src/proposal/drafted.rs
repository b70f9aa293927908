//! A change that has passed every check but the guards, and is not yet written or proposed.

use holo_chain::{EntryId, Refs};
use holo_claims::{Claim, Event, normalize};
use holo_permits::Action;
use holo_receipts::proposal::{Change, Proposal};
use holo_receipts::{Citation, Kind, Part, Passage, Record, Retraction};
use holo_store::{Snapshot, Tag};
use jiff::{SignedDuration, Timestamp};

use super::{Filed, Stage};
use crate::authority::Guards;
use crate::error::Result;
use crate::transaction::Transaction;

/// Two lifetimes that differ by less than this are one `--expires 30d`, typed twice.
const SAME_LIFETIME: SignedDuration = SignedDuration::from_mins(1);

#[derive(Debug, Clone)]
pub(crate) struct Drafted {
    pub(crate) proposal: Proposal,
    /// The claim, question or handoff that it changes. A new claim has none.
    pub(crate) root: Option<EntryId>,
    /// Whether a new claim is a private note. Any other change is as private as its root.
    pub(crate) private: bool,
}

impl Drafted {
    pub(crate) fn new(change: Change, root: Option<EntryId>, targets: Vec<EntryId>) -> Self {
        Self { proposal: Proposal::new(change, targets), root, private: false }
    }

    pub(crate) fn depending_on(mut self, depends: Vec<EntryId>) -> Self {
        self.proposal.depends = depends;
        self
    }
}

/// The guard that covers an entry. New evidence can revive a claim, so it counts as a correction.
pub(crate) fn guarded_as(kind: Kind, refs: &Refs) -> Option<Action> {
    match kind {
        Kind::Claim => Some(Action::Remember),
        Kind::Correction | Kind::Confirmation => Some(Action::Correct),
        Kind::Retraction => Some(Action::Retract),
        Kind::Erasure => Some(Action::Erase),
        Kind::Handoff if !refs.about.is_empty() => Some(Action::Reopen),
        _ => None,
    }
}

/// The guards on what claims say. Under any of them, the entries that [`needs_review`] wait too.
pub(crate) const REVIEWED_UNDER: [Action; 3] = [Action::Remember, Action::Correct, Action::Retract];

/// Whether such an entry could lead a packet or push a claim out of it, though it is no claim.
pub(crate) fn needs_review(kind: Kind) -> bool {
    matches!(kind, Kind::Answer | Kind::Contradiction | Kind::Handoff | Kind::Pin | Kind::Question)
}

/// The action that a permit for `change` names, unless it is a verified correction.
pub(super) fn action(change: &Change) -> Action {
    match change {
        Change::Accept | Change::Remember(_) => Action::Remember,
        Change::Confirm(_) | Change::Correct(_) => Action::Correct,
        Change::Erase(_) => Action::Erase,
        Change::Reopen(_) => Action::Reopen,
        Change::Retract(_) => Action::Retract,
    }
}

/// The guard that stands in the way of `proposal`, or of a retraction that comes with it.
pub(super) fn demand(guards: &Guards, proposal: &Proposal) -> Option<Action> {
    let also = (!proposal.also.is_empty()).then_some(Action::Retract);
    [action(&proposal.change)].into_iter().chain(also).find(|&it| guards.on(it).is_some())
}

/// What retracts a claim that contradicted `change`. What is said of a private note stays with it.
pub(super) fn retraction_beside(change: &Record, is_private: bool) -> Record {
    let reason = change.reason().filter(|_| !is_private);
    Record::Retraction(Retraction::new(reason.unwrap_or("a contradiction was settled")))
}

/// The entries that a change to `root` is drawn up against. Once they differ, it is outdated.
pub(super) fn basis(
    snapshot: &Snapshot,
    proposal: &Proposal,
    root: Option<EntryId>,
) -> Result<Vec<EntryId>> {
    if !matches!(proposal.change, Change::Confirm(_) | Change::Correct(_) | Change::Retract(_)) {
        return Ok(proposal.targets.clone());
    }
    let claim = snapshot.histories(root)?.pop().and_then(Claim::fold);
    let own = claim.iter().flat_map(|claim| claim.live().chain(claim.in_force()));
    let mut ids: Vec<_> = own.map(|event| event.id).chain(proposal.also.iter().copied()).collect();
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

impl Transaction<'_> {
    /// Records `drafted` as a proposal, unless it is one already. Also returns whether it was.
    pub(crate) fn file(&mut self, drafted: Drafted) -> Result<(Filed, bool)> {
        if let Some(twin) = self.twin(&drafted)? {
            return Ok((twin, true));
        }
        let private = match drafted.root {
            Some(root) => self.is_private(root)?,
            None => self.is_kept_private(&drafted),
        };
        let Drafted { proposal, root, private: was_asked } = drafted;
        for &id in proposal.depends.iter().chain(&proposal.keep).chain(&proposal.also) {
            if !private && self.is_private(id)? {
                return Err(holo_store::Error::Private(id).into());
            }
        }
        let (about, roots) = (basis(self, &proposal, root)?, root.into_iter().collect());
        let refs = Refs { about, origin: proposal.origin, roots, ..Refs::default() };
        let append = if was_asked { Self::append_private } else { Self::append };
        let event = append(self, Record::Proposal(proposal.into()), refs)?;
        Ok((Filed::read(self, &event)?, false))
    }

    /// Whether the new claim in `drafted` will be private, as asked or for its evidence.
    pub(crate) fn is_kept_private(&mut self, drafted: &Drafted) -> bool {
        let record = drafted.proposal.change.record();
        drafted.private || record.is_some_and(|record| self.ignored_file(&record).is_some())
    }

    /// The open or rejected proposal that asks for the same as `drafted`.
    pub(super) fn twin(&mut self, drafted: &Drafted) -> Result<Option<Filed>> {
        let candidates = match (&drafted.proposal.change, drafted.root) {
            (_, Some(root)) => self.tagged(Tag::Root(root))?,
            (Change::Remember(claim), None) => {
                let mut same = self.tagged(Tag::Proposed(claim.scope.as_ref(), &claim.text))?;
                let private = self.is_kept_private(drafted);
                same.retain(|event| event.private == private);
                same
            }
            (_, None) => Vec::new(),
        };
        let now = self.ledger.sources.now();
        for event in candidates.iter().rev().filter(|event| asks_the_same(event, drafted, now)) {
            let filed = Filed::read(self, event)?;
            if filed.obstacle(self.ledger, self)?.is_none()
                && matches!(filed.decided(), Stage::Open | Stage::Rejected)
            {
                return Ok(Some(filed));
            }
        }
        Ok(None)
    }
}

fn asks_the_same(event: &Event, drafted: &Drafted, now: Timestamp) -> bool {
    let Some(Record::Proposal(filed)) = event.record() else { return false };
    let (mut old, mut new) = ((**filed).clone(), drafted.proposal.clone());
    // Asking for less scrutiny does not make another proposal, nor get round the first.
    if !new.verified {
        (new.verified, new.keep) = (old.verified, old.keep.clone());
    }
    let lasts_alike = match (essence(&mut old.change), essence(&mut new.change)) {
        (Some(old), Some(new)) if old != new => {
            (old.duration_since(event.written) - new.duration_since(now)).abs() < SAME_LIFETIME
        }
        (old, new) => old == new,
    };
    lasts_alike && old == new
}

/// Blanks what differs between two askings of one thing, and takes out its expiry.
fn essence(change: &mut Change) -> Option<Timestamp> {
    let (citations, expires, text) = match change {
        Change::Confirm(it) => (&mut it.citations, &mut it.expires, None),
        Change::Correct(it) => (&mut it.citations, &mut it.expires, Some(&mut it.text)),
        Change::Remember(it) => (&mut it.citations, &mut it.expires, Some(&mut it.text)),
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
