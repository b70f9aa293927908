//! Finds the handoff that leads a packet, and has the gate judge it.

use std::cell::LazyCell;

use holo_chain::EntryId;
use holo_claims::{Clearance, Event};
use holo_gates::{Assessment, Gate, Observed, Presence};
use holo_receipts::{Handoff, Kind, Provenance, Record};
use holo_store::{Cursor, Snapshot, Tag};

use super::aside::Aside;
use crate::Ledger;
use crate::error::Result;
use crate::read::{history_of, open_contradictions};
use crate::view::HandoffView;

/// A handoff that the store holds, with what the history behind it says.
pub(crate) struct StoredHandoff {
    pub(crate) view: HandoffView,
    pub(crate) record: Handoff,
    contradictions: Vec<EntryId>,
    later_entries: u64,
    pub(crate) clearance: Clearance,
}

impl Ledger {
    /// The latest handoff made on this branch that guards do not hold back.
    pub(crate) fn latest_handoff(&self, snapshot: &mut Snapshot) -> Result<Option<StoredHandoff>> {
        let branch = self.workspace.branch();
        let latest = self.find_latest(snapshot, |by| by.branch == branch)?;
        Ok(latest.map(|event| self.stored_handoff(snapshot, event.id)).transpose()?.flatten())
    }

    /// The latest handoff that this author made on another branch.
    pub(crate) fn handoff_elsewhere(&self, snapshot: &Snapshot) -> Result<Option<Aside>> {
        let here = LazyCell::new(|| self.provenance());
        let is_own = |by: &Provenance| (&by.author, &by.email) == (&here.author, &here.email);
        Ok(self.find_latest(snapshot, is_own)?.and_then(|event| {
            let (branch, objective) = (event.by()?.branch.clone(), event.text()?.to_owned());
            Some(Aside::OtherBranch { id: event.id, branch, objective })
        }))
    }

    fn find_latest(
        &self,
        snapshot: &Snapshot,
        is_wanted: impl Fn(&Provenance) -> bool,
    ) -> Result<Option<Event>> {
        if snapshot.count(Some(Kind::Handoff)) == 0 {
            return Ok(None);
        }
        let (guard_check, mut cursor) = (self.guard_check(snapshot)?, Cursor::default());
        while let page @ [_, ..] = &snapshot.page(Tag::Kind(Kind::Handoff), &mut cursor, 16)?[..] {
            for event in page.iter().filter(|event| event.by().is_some_and(&is_wanted)) {
                let clearance =
                    guard_check.as_ref().map(|guard_check| guard_check.final_clearance(event));
                // An erasure that waits has left the body in the log.
                if !matches!(
                    clearance.transpose()?,
                    Some(Clearance::Lacking | Clearance::Unreviewed)
                ) && history_of(snapshot, event)?.latest(Kind::Erasure).is_none()
                {
                    return Ok(Some(event.clone()));
                }
            }
        }
        Ok(None)
    }

    pub(crate) fn stored_handoff(
        &self,
        snapshot: &mut Snapshot,
        id: EntryId,
    ) -> Result<Option<StoredHandoff>> {
        let Some(mut history) = snapshot.histories([id])?.pop() else { return Ok(None) };
        self.mark_clearances(snapshot, &mut history)?;
        let clearance = history.event(id).map(|event| event.clearance).unwrap_or_default();
        let record = history.event(id).and_then(Event::record);
        let (Some(view), Some(Record::Handoff(record))) = (HandoffView::new(&history), record)
        else {
            return Ok(None);
        };
        let (later_entries, open) = snapshot.looking_back(id, open_contradictions)?;
        let contradictions = open?.iter().map(|contradiction| contradiction.id).collect();
        Ok(Some(StoredHandoff {
            view,
            record: record.clone(),
            contradictions,
            later_entries,
            clearance,
        }))
    }
}

impl StoredHandoff {
    pub(crate) fn gate(&self, claims: &Assessment, strict: bool) -> Gate {
        if self.clearance == Clearance::Lacking {
            return Gate::judge(Presence::Unapproved, strict);
        }
        let (contradictions, later_entries) = (&self.contradictions, self.later_entries);
        Gate::judge(
            Presence::Present(&self.record, Observed { claims, contradictions, later_entries }),
            strict,
        )
    }
}
