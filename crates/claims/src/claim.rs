//! A claim: its versions, which of them are live, and the evidence bound to each.
//!
//! A version is *live* while nothing replaces it. Live versions that say the same form one *side*,
//! and a claim with several sides is conflicted. A *binding* is an event that supplies a version's
//! evidence: the version itself, or a confirmation of it.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_receipts::{Cause, Content, Kind, Record};

use crate::{Clearance, Event, History, normalize};

/// A history that has at least one version.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    history: History,
    /// Positions in the history of the versions that nothing replaces, latest first. Never empty.
    live: Vec<usize>,
}

/// A claim's state according to its entries, before any evidence is checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State<'a> {
    /// This erasure destroyed its text.
    Erased(&'a Event),
    /// This retraction withdrew it.
    Retracted(&'a Event),
    /// Its live versions differ.
    Conflicted,
    /// It has one side, and is neither erased nor retracted.
    Settled,
}

/// A reason why this ledger's view of a claim may be incomplete.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// This entry in its history was written by a newer release.
    Newer(EntryId),
    /// An entry in its history was lost, and no evidence has been bound to the claim since.
    Lost,
}

impl Claim {
    /// The claim that `history` records. `None` if it has no version, as for a question.
    pub fn fold(history: History) -> Option<Self> {
        let versions =
            || history.events().iter().enumerate().filter(|(_, event)| event.is_version());
        let replaced: HashSet<_> = versions().flat_map(|(_, event)| &event.refs.replaces).collect();
        let live = versions().filter(|(_, event)| !replaced.contains(&event.id));
        let live: Vec<_> = live.map(|(at, _)| at).rev().collect();
        (!live.is_empty()).then_some(Self { history, live })
    }

    /// The id of its first version.
    pub fn root(&self) -> EntryId {
        self.history.root()
    }

    /// Everything recorded about it.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Whether it was erased, retracted or corrected in two ways.
    pub fn state(&self) -> State<'_> {
        match self.history.latest(Kind::Erasure) {
            Some(erasure) => State::Erased(erasure),
            None if self.sides().count() > 1 => State::Conflicted,
            None if self.current().is(Kind::Retraction) => State::Retracted(self.current()),
            None => State::Settled,
        }
    }

    /// Whether it is neither erased nor retracted.
    pub fn stands(&self) -> bool {
        matches!(self.state(), State::Settled | State::Conflicted)
    }

    /// Whether it was retracted only because its evidence changed, and so may still apply in a
    /// checkout that the change has not reached.
    pub fn is_retracted_for_change(&self) -> bool {
        matches!(self.state(), State::Retracted(_))
            && self.live().all(|retraction| retraction.cause() == Some(Cause::Changed))
    }

    /// Its latest live version.
    pub fn current(&self) -> &Event {
        &self.history.events()[self.live[0]]
    }

    /// The versions that nothing replaces, latest first.
    pub fn live(&self) -> impl Iterator<Item = &Event> {
        self.live.iter().map(|&at| &self.history.events()[at])
    }

    /// Whether `id` is a version that nothing replaces.
    pub fn is_live(&self, id: EntryId) -> bool {
        self.live().any(|version| version.id == id)
    }

    /// One version for each side: the latest of the live versions that say the same.
    pub fn sides(&self) -> impl Iterator<Item = &Event> {
        self.live().filter(|version| self.side_of(version).id == version.id)
    }

    /// The version that represents `version` among the [`sides`](Self::sides); itself if replaced.
    pub fn side_of<'a>(&'a self, version: &'a Event) -> &'a Event {
        let twin = self.live().find(|other| say_the_same(version, other));
        twin.filter(|_| self.is_live(version.id)).unwrap_or(version)
    }

    /// The latest version that replaces `id`.
    pub fn successor(&self, id: EntryId) -> Option<&Event> {
        self.versions().rfind(|version| version.refs.replaces.contains(&id))
    }

    /// The version that has the text and scope of `version`: itself, or the one it retracts.
    pub fn wording<'a>(&'a self, version: &'a Event) -> &'a Event {
        let withdrawn = |earlier: &&Event| {
            version.is(Kind::Retraction)
                && !earlier.is(Kind::Retraction)
                && version.refs.replaces.contains(&earlier.id)
        };
        self.versions().rfind(withdrawn).unwrap_or(version)
    }

    /// The text that `binding`, a version or a confirmation of one, binds to evidence.
    pub fn text_bound_by<'a>(&'a self, binding: &'a Event) -> Option<&'a str> {
        let version = binding.confirmed().map_or(Some(binding), |id| self.history().event(id))?;
        self.wording(version).text()
    }

    /// The bindings of `version`, latest first: its confirmations, then itself.
    ///
    /// The first is the binding in force. The others may still hold in another checkout; evidence
    /// that was replaced as [`Cause::Wrong`] is left out.
    pub fn bindings<'a>(&'a self, version: &'a Event) -> impl Iterator<Item = &'a Event> {
        let side = self.side_of(version).id;
        let is_side =
            move |id| self.history.event(id).is_some_and(|event| self.side_of(event).id == side);
        let binds = move |event: &&Event| match event.kind {
            Some(Kind::Confirmation) => event.refs.about.iter().copied().any(is_side),
            _ => event.is_version() && self.side_of(event).id == side,
        };
        let mut rest_are_wrong = false;
        self.history.events().iter().rev().filter(binds).take_while(move |event| {
            let is_included = !rest_are_wrong;
            rest_are_wrong = event.is(Kind::Confirmation) && event.cause() != Some(Cause::Changed);
            is_included
        })
    }

    /// The latest binding of each side, if the claim [`stands`](Self::stands).
    pub fn in_force(&self) -> impl Iterator<Item = &Event> {
        let stands = self.stands();
        self.sides().filter(move |_| stands).filter_map(|side| self.bindings(side).next())
    }

    /// The replaced versions that were outdated rather than wrong, latest first.
    pub fn outdated(&self) -> impl Iterator<Item = &Event> {
        let fixes = self.versions().filter(|version| version.cause() != Some(Cause::Changed));
        let wrong: HashSet<_> = fixes.flat_map(|version| &version.refs.replaces).collect();
        self.versions().rev().filter(move |version| {
            version.text().is_some() && !self.is_live(version.id) && !wrong.contains(&version.id)
        })
    }

    /// The recorded contradictions that name a live version, each with the version on the other side.
    pub fn contradictions(&self) -> impl Iterator<Item = (&Event, EntryId)> {
        self.in_effect(Kind::Contradiction).filter_map(|event| match event.refs.about[..] {
            [ours, theirs] | [theirs, ours] if self.is_live(ours) => Some((event, theirs)),
            _ => None,
        })
    }

    /// Whether it was last pinned rather than unpinned.
    pub fn is_pinned(&self) -> bool {
        let latest = self.in_effect(Kind::Pin).next_back().and_then(Event::record);
        matches!(latest, Some(Record::Pin(pin)) if pin.pinned)
    }

    /// Why this view of the claim may be incomplete, if it may.
    pub fn doubt(&self) -> Option<Doubt> {
        let events = self.history.events();
        if let Some(newer) = events.iter().find(|event| event.content == Content::Unknown) {
            return Some(Doubt::Newer(newer.id));
        }
        let binding = self.bindings(self.current()).next()?;
        // A loss no longer matters once everything it names is restored, as from a backup.
        let is_restored = |&id: &EntryId| self.history.event(id).and_then(Event::record).is_some();
        let is_moot = |lost: &[EntryId]| !lost.is_empty() && lost.iter().all(is_restored);
        let admitted = events.iter().rfind(|id| id.is(Kind::Loss) && !is_moot(&id.refs.lost));
        let lost = admitted.is_some_and(|loss| loss.order() > binding.order())
            || [binding, self.current()].iter().any(|event| event.record().is_none());
        lost.then_some(Doubt::Lost)
    }

    /// Sets the clearance of each event in its history, in order.
    pub fn set_clearances(&mut self, clearances: impl IntoIterator<Item = Clearance>) {
        self.history.set_clearances(clearances);
    }

    /// The events that lack a required approval and still affect the claim, earliest first.
    ///
    /// Such an event stops counting only once an approved one replaces it.
    pub fn unapproved(&self) -> Vec<&Event> {
        let events = self.history.events();
        if events.iter().all(|event| event.clearance != Clearance::Lacking) {
            return Vec::new();
        }
        let (mut overruled, mut rebound) = (HashSet::new(), HashSet::new());
        let mut lacking = Vec::new();
        for event in events.iter().rev() {
            let confirmed = event.confirmed();
            let is_moot = overruled.contains(&event.id)
                || confirmed
                    .is_some_and(|loss| overruled.contains(&loss) || rebound.contains(&loss));
            // A retraction that needs no approval overrules too, as the text is no longer used.
            let withdraws = event.is(Kind::Retraction) && self.is_live(event.id);
            match event.clearance {
                Clearance::Lacking if !is_moot => lacking.push(event),
                Clearance::Unneeded if !is_moot && !withdraws => {}
                _ => {
                    overruled.extend(event.refs.replaces.iter().copied());
                    rebound.extend(confirmed);
                }
            }
        }
        lacking.reverse();
        lacking
    }

    fn in_effect(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Event> {
        let events = self.history.events().iter();
        events.filter(move |event| event.is(kind) && event.clearance != Clearance::Unreviewed)
    }

    fn versions(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.history.events().iter().filter(|event| event.is_version())
    }
}

fn say_the_same(left: &Event, right: &Event) -> bool {
    left.id == right.id
        || (left.is(Kind::Retraction) && right.is(Kind::Retraction))
        || (left.scope() == right.scope()
            && left.text().zip(right.text()).is_some_and(|(a, b)| normalize(a) == normalize(b)))
}
