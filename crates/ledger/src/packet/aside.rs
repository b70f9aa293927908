//! The entries that a packet only mentions: unreviewed ones, and a handoff from another branch.

use holo_chain::EntryId;
use holo_claims::{Clearance, Event, History};
use holo_receipts::Kind;
use holo_store::{Cursor, Snapshot, Tag};
use serde::Serialize;

use crate::Ledger;
use crate::error::Result;
use crate::read::history_of;

/// An entry that a packet names, and that has no bearing on it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "why")]
#[non_exhaustive]
pub enum Aside {
    /// The latest handoff that this author left open, which was made on another branch.
    OtherBranch {
        /// The handoff.
        id: EntryId,
        /// That branch, unless none was checked out.
        branch: Option<String>,
        /// What the work there is for.
        objective: String,
    },
    /// Guards are set, and nobody has approved it. What it says is left out.
    Unreviewed {
        /// The entry.
        id: EntryId,
        /// A handoff, closing, question, answer, contradiction or pin.
        kind: Kind,
    },
}

impl Aside {
    /// The entry.
    pub fn id(&self) -> EntryId {
        match *self {
            Self::OtherBranch { id, .. } | Self::Unreviewed { id, .. } => id,
        }
    }
}

impl Ledger {
    /// The handoffs, closings, questions, answers, contradictions and pins that wait for a person
    /// because guards are set, latest first within each kind. Only the latest handoff is listed.
    pub fn unreviewed(&self) -> Result<Vec<Aside>> {
        self.unreviewed_in(&self.store.read()?, &[Kind::Handoff])
    }

    /// Of the kinds in `only_latest`, no earlier entry is looked at.
    pub(crate) fn unreviewed_in(
        &self,
        snapshot: &Snapshot,
        only_latest: &[Kind],
    ) -> Result<Vec<Aside>> {
        let Some(guard_check) = self.guard_check(snapshot)? else { return Ok(Vec::new()) };
        let mut waiting = Vec::new();
        for kind in [
            Kind::Handoff,
            Kind::Closing,
            Kind::Contradiction,
            Kind::Pin,
            Kind::Question,
            Kind::Answer,
        ] {
            let most = if only_latest.contains(&kind) { 1 } else { usize::MAX };
            for event in
                snapshot.page(Tag::Kind(kind), &mut Cursor::default(), most)?.iter().take(most)
            {
                if guard_check.final_clearance(event)? != Clearance::Unreviewed {
                    continue;
                }
                let mut history = history_of(snapshot, event)?;
                history.set_clearances(guard_check.clearances(&history)?);
                if is_open(event, &history) {
                    waiting.push(Aside::Unreviewed { id: event.id, kind });
                }
            }
        }
        Ok(waiting)
    }
}

/// Whether approving `event` would still change anything.
fn is_open(event: &Event, history: &History) -> bool {
    let ends_it = |other: &Event| match (event.kind, other.kind) {
        (_, Some(Kind::Erasure)) | (Some(Kind::Question), Some(Kind::Answer)) => true,
        (Some(Kind::Handoff | Kind::Closing), Some(Kind::Closing)) => {
            other.clearance != Clearance::Unreviewed && other.refs.about.contains(&history.root())
        }
        // An answer matters only to a question that is in the packet.
        (Some(Kind::Answer), Some(Kind::Answer)) => other.clearance != Clearance::Unreviewed,
        (Some(Kind::Answer), Some(Kind::Question)) => other.clearance == Clearance::Unreviewed,
        _ => other.refs.replaces.iter().any(|version| event.refs.about.contains(version)),
    };
    !history.events().iter().any(ends_it)
}
