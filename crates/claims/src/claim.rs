//! The versions of one claim, and the evidence bound to each.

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

/// What the entries alone say of a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State<'a> {
    /// This erasure destroyed its text.
    Erased(&'a Event),
    /// This retraction withdrew it.
    Retracted(&'a Event),
    /// Its live versions differ.
    Conflicted,
    /// It says one thing.
    Settled,
}

/// A reason not to trust the fold of a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// This entry bears on it, and was written by a newer release.
    Newer(EntryId),
    /// Something that bore on it was lost, and nobody has vouched for it since.
    Lost,
}

impl Claim {
    /// Folds `history`, unless it is a question's or a handoff's.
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
    pub fn is_outgrown(&self) -> bool {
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

    /// The live versions, with those that say the same represented by the latest of them.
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

    /// The version whose text and scope `version` speaks of: for a retraction, the one it withdrew.
    pub fn wording<'a>(&'a self, version: &'a Event) -> &'a Event {
        let withdrawn = |earlier: &&Event| {
            version.is(Kind::Retraction)
                && !earlier.is(Kind::Retraction)
                && version.refs.replaces.contains(&earlier.id)
        };
        self.versions().rfind(withdrawn).unwrap_or(version)
    }

    /// The events whose evidence vouches for `version`, latest first: its confirmations, then itself.
    ///
    /// The first is the binding in force. The others may still hold in another checkout; evidence
    /// that was replaced as [`Cause::Wrong`] is left out.
    pub fn bindings<'a>(&'a self, version: &'a Event) -> impl Iterator<Item = &'a Event> {
        let side = self.side_of(version).id;
        let is_side =
            move |id| self.history.event(id).is_some_and(|it| self.side_of(it).id == side);
        let binds = move |event: &&Event| match event.kind {
            Some(Kind::Confirmation) => event.refs.about.iter().copied().any(is_side),
            _ => event.is_version() && self.side_of(event).id == side,
        };
        let mut disowned = false;
        self.history.events().iter().rev().filter(binds).take_while(move |event| {
            let disowns = event.is(Kind::Confirmation) && event.cause() != Some(Cause::Changed);
            !std::mem::replace(&mut disowned, disowns)
        })
    }

    /// The latest binding of each side, if the claim [`stands`](Self::stands).
    pub fn in_force(&self) -> impl Iterator<Item = &Event> {
        let stands = self.stands();
        self.sides().filter(move |_| stands).filter_map(|side| self.bindings(side).next())
    }

    /// The replaced versions that were outdated rather than wrong, latest first.
    pub fn outdated(&self) -> impl Iterator<Item = &Event> {
        let disowning = self.versions().filter(|version| version.cause() != Some(Cause::Changed));
        let wrong: HashSet<_> = disowning.flat_map(|version| &version.refs.replaces).collect();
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

    /// Why the fold may not be the whole truth.
    pub fn doubt(&self) -> Option<Doubt> {
        let events = self.history.events();
        if let Some(newer) = events.iter().find(|event| event.content == Content::Unknown) {
            return Some(Doubt::Newer(newer.id));
        }
        let binding = self.bindings(self.current()).next()?;
        // A loss is moot once all that it names is back, as from a backup.
        let is_back = |&id: &EntryId| self.history.event(id).and_then(Event::record).is_some();
        let is_moot = |lost: &[EntryId]| !lost.is_empty() && lost.iter().all(is_back);
        let admitted = events.iter().rfind(|it| it.is(Kind::Loss) && !is_moot(&it.refs.lost));
        let lost = admitted.is_some_and(|loss| loss.order() > binding.order())
            || [binding, self.current()].iter().any(|event| event.record().is_none());
        lost.then_some(Doubt::Lost)
    }

    /// Marks the events of its history in order, one clearance each.
    pub fn clear(&mut self, clearances: impl IntoIterator<Item = Clearance>) {
        self.history.clear(clearances);
    }

    /// The events that lack approval and still bear on it, earliest first.
    ///
    /// Only an approved successor puts an end to one: writing on top of it approves nothing.
    pub fn unapproved(&self) -> Vec<&Event> {
        let events = self.history.events();
        if events.iter().all(|event| event.clearance != Clearance::Lacking) {
            return Vec::new();
        }
        let (mut overruled, mut rebound) = (HashSet::new(), HashSet::new());
        let mut lacking = Vec::new();
        for event in events.iter().rev() {
            let confirmed = event.refs.about.first().filter(|_| event.is(Kind::Confirmation));
            let is_moot = overruled.contains(&event.id)
                || confirmed.is_some_and(|it| overruled.contains(it) || rebound.contains(it));
            // Whoever withdraws a claim, nothing that it said is relied on any more.
            let withdraws = event.is(Kind::Retraction) && self.is_live(event.id);
            match event.clearance {
                Clearance::Lacking if !is_moot => lacking.push(event),
                Clearance::Unneeded if !is_moot && !withdraws => {}
                _ => {
                    overruled.extend(event.refs.replaces.iter().copied());
                    rebound.extend(confirmed.copied());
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
