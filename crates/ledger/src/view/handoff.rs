//! A handoff, as callers see it.

use holo_chain::EntryId;
use holo_claims::History;
use holo_receipts::{Handoff, Kind, Provenance, Record};
use jiff::Timestamp;
use serde::Serialize;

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
    /// When it was written.
    pub time: Timestamp,
    /// Who wrote it, and where.
    #[serde(flatten)]
    pub by: Provenance,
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
    pub(crate) fn new(history: &History) -> Option<Self> {
        let event = history.latest(Kind::Handoff)?;
        let plan = event.record().and_then(HandoffPlan::of).unwrap_or_default();
        let (parent, by) =
            (event.refs.about.first().copied(), event.by().cloned().unwrap_or_default());
        Some(Self { id: event.id, plan, parent, time: event.time(), by })
    }
}
