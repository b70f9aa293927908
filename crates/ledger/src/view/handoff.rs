//! A handoff, as callers see it.

use std::fmt;

use holo_chain::EntryId;
use holo_claims::Event;
use holo_receipts::{Handoff, Provenance, Record};
use jiff::Timestamp;
use serde::Serialize;

use super::entry::EntryView;

/// What to tell whoever continues.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HandoffPlan {
    /// What the work is for.
    pub objective: String,
    /// The next action.
    pub next: Option<String>,
    /// What is finished.
    pub done: Vec<String>,
    /// What must be respected.
    pub constraints: Vec<String>,
    /// What is still undecided.
    pub questions: Vec<String>,
}

/// A recorded handoff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HandoffView {
    /// Its entry.
    pub id: EntryId,
    /// What it says. Empty once erased.
    #[serde(flatten)]
    pub plan: HandoffPlan,
    /// The handoff that it reopens.
    pub parent: Option<EntryId>,
    /// Whether it leads the packets on its branch, or why not.
    pub status: HandoffStatus,
    /// The entry that closed it; or, while it is not closed, one that waits for approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closing: Option<Box<EntryView>>,
    /// When it was written.
    pub time: Timestamp,
    /// Who wrote it, and where.
    #[serde(flatten)]
    pub by: Provenance,
}

/// Whether a handoff leads the packets on its branch. Whether it is still true is the gate's to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HandoffStatus {
    /// It leads them.
    Open,
    /// A later one on its branch took its place.
    Replaced,
    /// Its work is finished.
    Closed,
    /// Guards are set, and nobody has approved it.
    Unapproved,
    /// Its plan was erased.
    Erased,
}

impl HandoffPlan {
    /// A plan with only its objective.
    pub fn new(objective: impl Into<String>) -> Self {
        Self { objective: objective.into(), ..Self::default() }
    }

    pub(crate) fn of(record: &Record) -> Option<Self> {
        let Record::Handoff(handoff) = record else { return None };
        let Handoff { objective, next, done, constraints, questions, .. } = handoff.clone();
        Some(Self { objective, next, done, constraints, questions })
    }
}

impl HandoffView {
    pub(crate) fn new(handoff: &Event, status: HandoffStatus, closing: Option<&Event>) -> Self {
        Self {
            id: handoff.id,
            plan: handoff.record().and_then(HandoffPlan::of).unwrap_or_default(),
            parent: handoff.refs.about.first().copied(),
            status,
            closing: closing.map(|closing| EntryView::new(closing).into()),
            time: handoff.time(),
            by: handoff.by().cloned().unwrap_or_default(),
        }
    }
}

impl fmt::Display for HandoffStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
