//! Finds the handoff that leads a packet, and has the gate judge it.

use holo_chain::EntryId;
use holo_claims::Clearance;
use holo_gates::{Assessment, Gate, Observed, Presence};
use holo_receipts::{Handoff, Kind, Record};
use holo_store::Snapshot;

use super::aside::Aside;
use crate::Ledger;
use crate::error::Result;
use crate::read::open_contradictions;
use crate::view::{HandoffStatus, HandoffView};

/// A handoff that the store holds, with what the history behind it says.
pub(crate) struct StoredHandoff {
    pub(crate) view: HandoffView,
    pub(crate) record: Handoff,
    contradictions: Vec<EntryId>,
    later_entries: u64,
    pub(crate) clearance: Clearance,
}

impl Ledger {
    /// The latest handoff made on this branch that guards do not hold back, unless it has ended.
    pub(crate) fn latest_handoff(&self, snapshot: &mut Snapshot) -> Result<Option<StoredHandoff>> {
        if snapshot.count(Some(Kind::Handoff)) == 0 {
            return Ok(None);
        }
        let branch = self.workspace.branch();
        let latest = self.handoff_reader(snapshot)?.open_on(branch.as_deref(), None)?;
        Ok(latest.map(|event| self.stored_handoff(snapshot, event.id)).transpose()?.flatten())
    }

    /// The latest handoff that this author left open on another branch.
    pub(crate) fn handoff_elsewhere(&self, snapshot: &Snapshot) -> Result<Option<Aside>> {
        if snapshot.count(Some(Kind::Handoff)) == 0 {
            return Ok(None);
        }
        Ok(self.handoff_reader(snapshot)?.open_elsewhere(&self.provenance())?.and_then(|event| {
            let (branch, objective) = (event.by()?.branch.clone(), event.text()?.to_owned());
            Some(Aside::OtherBranch { id: event.id, branch, objective })
        }))
    }

    pub(crate) fn stored_handoff(
        &self,
        snapshot: &mut Snapshot,
        id: EntryId,
    ) -> Result<Option<StoredHandoff>> {
        let Some(mut history) = snapshot.histories([id])?.pop() else { return Ok(None) };
        self.mark_clearances(snapshot, &mut history)?;
        let Some(event) = history.event(id) else { return Ok(None) };
        let Some(Record::Handoff(record)) = event.record() else { return Ok(None) };
        let (view, clearance) = (self.handoff_reader(snapshot)?.view(event)?, event.clearance);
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
        if let Some(closing) = &self.view.closing
            && self.view.status == HandoffStatus::Closed
        {
            return Gate::judge(Presence::Closed(closing.id), strict);
        }
        let (contradictions, later_entries) = (&self.contradictions, self.later_entries);
        Gate::judge(
            Presence::Present(&self.record, Observed { claims, contradictions, later_entries }),
            strict,
        )
    }
}
