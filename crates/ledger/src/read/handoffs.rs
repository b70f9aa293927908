//! Finds handoffs by branch and by author, reading only the latest few however many there are.

use std::collections::HashSet;
use std::iter;

use holo_claims::{Clearance, Event, History};
use holo_receipts::{Kind, Provenance};
use holo_store::{Cursor, Snapshot, Tag};

use super::clearance::GuardCheck;
use super::lookup::history_of;
use crate::error::Result;
use crate::view::{HandoffStatus, HandoffView};
use crate::{Error, Ledger};

/// How many of an author's handoffs are looked through for an open one.
const RECENT: usize = 16;

/// The handoffs of a snapshot, held against the guards.
pub(crate) struct HandoffReader<'a> {
    snapshot: &'a Snapshot,
    guard_check: Option<GuardCheck<'a>>,
}

/// Whether a handoff can lead a packet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Lead {
    /// It leads if it is the latest on its branch.
    Open,
    /// A closing names it. It leads nothing, and still displaces the earlier ones on its branch.
    Ended,
    /// It is erased, or guards hold it back. It displaces nothing.
    Void,
}

impl Lead {
    /// Of the handoff that `history` starts with.
    fn of(history: &History) -> Self {
        let is_ended = |event: &Event| event.is(Kind::Closing) && is_cleared(event);
        if is_erased(history) || !history.event(history.root()).is_some_and(is_cleared) {
            Self::Void
        } else if history.events().iter().any(is_ended) {
            Self::Ended
        } else {
            Self::Open
        }
    }
}

impl Ledger {
    pub(crate) fn handoff_reader<'a>(&self, snapshot: &'a Snapshot) -> Result<HandoffReader<'a>> {
        Ok(HandoffReader { snapshot, guard_check: self.guard_check(snapshot)? })
    }
}

impl HandoffReader<'_> {
    pub(crate) fn view(&self, handoff: &Event) -> Result<HandoffView> {
        let history = self.history(handoff)?;
        let Some(handoff) = history.event(handoff.id).filter(|event| event.is(Kind::Handoff))
        else {
            return Err(Error::WrongKind { id: handoff.id, expected: "a handoff" });
        };
        let closes_it =
            |event: &&Event| event.is(Kind::Closing) && event.refs.about.contains(&handoff.id);
        let mut closings = history.events().iter().filter(closes_it);
        let approved = closings.clone().find(|closing| is_cleared(closing));
        let branch = handoff.by().and_then(|by| by.branch.as_deref());
        let status = if is_erased(&history) {
            HandoffStatus::Erased
        } else if approved.is_some() {
            HandoffStatus::Closed
        } else if !is_cleared(handoff) {
            HandoffStatus::Unapproved
        } else if self.open_on(branch, None)?.is_some_and(|leader| leader.id == handoff.id) {
            HandoffStatus::Open
        } else {
            HandoffStatus::Replaced
        };
        Ok(HandoffView::new(handoff, status, approved.or_else(|| closings.next_back())))
    }

    /// The latest handoff on `branch`, or the latest `before` another, unless it has ended.
    pub(crate) fn open_on(
        &self,
        branch: Option<&str>,
        before: Option<&Event>,
    ) -> Result<Option<Event>> {
        let from = before.map_or_else(Cursor::default, |later| Cursor::at_depth(later.depth));
        for handoff in self.latest_first(Tag::HandoffsOn(branch), from) {
            let handoff = handoff?;
            if before.is_some_and(|later| later.order() <= handoff.order()) {
                continue;
            }
            match Lead::of(&self.history(&handoff)?) {
                Lead::Open => return Ok(Some(handoff)),
                Lead::Ended => break,
                Lead::Void => {}
            }
        }
        Ok(None)
    }

    /// The latest handoff that the author of `here` left open on another branch, if it is recent.
    pub(crate) fn open_elsewhere(&self, here: &Provenance) -> Result<Option<Event>> {
        let mut passed = HashSet::from([here.branch.clone()]);
        for handoff in self.latest_first(Tag::HandoffsBy(here), Cursor::default()).take(RECENT) {
            let handoff = handoff?;
            let branch = handoff.by().and_then(|by| by.branch.clone());
            if passed.contains(&branch) {
                continue;
            }
            match Lead::of(&self.history(&handoff)?) {
                Lead::Open => return Ok(Some(handoff)),
                Lead::Ended => passed.extend([branch]),
                Lead::Void => {}
            }
        }
        Ok(None)
    }

    /// The history of `handoff`, with its clearances marked.
    fn history(&self, handoff: &Event) -> Result<History> {
        let mut history = history_of(self.snapshot, handoff)?;
        if let Some(guard_check) = &self.guard_check {
            history.set_clearances(guard_check.clearances(&history)?);
        }
        Ok(history)
    }

    /// A handoff can be large, so each is read only when it comes up.
    fn latest_first(
        &self,
        tag: Tag<'_>,
        mut cursor: Cursor,
    ) -> impl Iterator<Item = Result<Event>> {
        let mut page = Vec::new().into_iter();
        iter::from_fn(move || {
            if page.as_slice().is_empty() {
                match self.snapshot.page(tag, &mut cursor, 1) {
                    Ok(events) => page = events.into_iter(),
                    Err(error) => return Some(Err(error.into())),
                }
            }
            page.next().map(Ok)
        })
    }
}

fn is_cleared(event: &Event) -> bool {
    !matches!(event.clearance, Clearance::Lacking | Clearance::Unreviewed)
}

/// An erasure that waits has left the body in the log, so the body's absence is no test.
fn is_erased(history: &History) -> bool {
    history.latest(Kind::Erasure).is_some()
}
