//! A proposal as callers see it. It shows everything that applying it would write.

use std::fmt;

use holo_chain::EntryId;
use holo_claims::Event;
use holo_identity::Digest;
use holo_permits::Action;
use holo_receipts::proposal::{Change, Proposal, Review};
use holo_receipts::{Cause, Provenance, Record, Scope};
use holo_store::Snapshot;
use jiff::Timestamp;
use serde::Serialize;

use super::observe::observations;
use super::{Filed, Observation};
use crate::error::Result;
use crate::{EntryView, HandoffPlan, Ledger, assess};

/// How far a proposal has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It waits for a decision.
    Open,
    /// What it would change has changed, so it can no longer be applied.
    Outdated,
    /// It was turned down.
    Rejected,
    /// It was carried out.
    Applied,
    /// Its text was destroyed.
    Erased,
}

/// A change that was proposed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ProposalView {
    /// Its entry.
    pub id: EntryId,
    /// How far it has come.
    pub status: Stage,
    /// Why it was rejected, or is outdated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// `remember`, `correct`, `confirm`, `retract`, `erase`, `reopen` or `accept`. Absent once erased.
    pub change: Option<&'static str>,
    /// The first entry of the claim or handoff that it changes.
    pub claim: Option<EntryId>,
    /// The entries that it replaces, confirms, erases, reopens or accepts.
    pub targets: Vec<EntryView>,
    /// What it would say.
    pub text: Option<String>,
    /// Why it would be made.
    pub reason: Option<String>,
    /// Where it would be filed.
    pub scope: Option<Scope>,
    /// What it would cite.
    pub citations: Vec<String>,
    /// The versions it would depend on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<EntryId>,
    /// When it would stop holding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
    /// Whether what a correction replaces is called outdated or wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// What the handoff says that it would write or accept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<HandoffPlan>,
    /// The contradicting versions that would be retracted with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<EntryView>,
    /// Whether it can be applied only as a verified correction.
    pub needs_verification: bool,
    /// The other claims that must hold before and after it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<EntryId>,
    /// The latest findings of each copy that has verified it, latest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<Observation>,
    /// The action of the permit it was applied on or, while it is open, of one that covers no checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// The target of that permit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Digest>,
    /// The permit that it was applied on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permit: Option<Digest>,
    /// The entry that applying it wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<EntryId>,
    /// Whether it is in the private log, which is never sent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// When it was proposed.
    pub time: Timestamp,
    /// Who proposed it, and where.
    #[serde(flatten)]
    pub by: Provenance,
    /// Who is said to have approved it. That grants nothing.
    #[serde(flatten)]
    pub review: Review,
}

impl ProposalView {
    pub(crate) fn new(ledger: &Ledger, snapshot: &Snapshot, filed: &Filed) -> Result<Self> {
        let (event, proposal) = (&filed.event, filed.proposal().ok());
        let record = proposal.and_then(|proposal| proposal.change.record());
        let (status, why) = filed.stage(ledger, snapshot)?;
        let permitted = filed.decision().filter(|decision| decision.refs.permit.is_some());
        let terms = match permitted {
            Some(decision) => filed.terms(&filed.evidence(decision)).ok(),
            None if status == Stage::Open && proposal.is_some_and(|it| !it.verified) => {
                filed.terms(&[]).ok()
            }
            None => None,
        };
        let ids = |part: fn(&Proposal) -> &Vec<EntryId>| proposal.map(part).cloned();
        let targets: Vec<_> = match proposal.map(|proposal| &proposal.change) {
            Some(Change::Erase(_)) => {
                let with_text = |it: &&Event| it.text().is_some() && it.id != event.id;
                filed.history.events().iter().filter(with_text).map(EntryView::new).collect()
            }
            _ => entries(snapshot, ids(|it| &it.targets))?,
        };
        // Whoever accepts a handoff has to see all of it, and not only its objective.
        let accepted = targets.first().and_then(|target| filed.history.event(target.id)?.record());
        let plan = match record.as_ref().or(accepted) {
            Some(Record::Handoff(handoff)) => Some(handoff.clone().into()),
            _ => None,
        };
        let citations = record.iter().flat_map(Record::citations);
        Ok(Self {
            id: event.id,
            status,
            why,
            change: proposal.map(|proposal| proposal.change.name()),
            claim: filed.root(),
            targets,
            text: event.text().map(str::to_owned),
            reason: event.reason().map(str::to_owned),
            scope: event.scope().cloned(),
            citations: citations.map(ToString::to_string).collect(),
            depends: ids(|it| &it.depends).unwrap_or_default(),
            expires: record.as_ref().and_then(Record::expires),
            cause: match &record {
                Some(Record::Correction(correction)) => Some(correction.cause),
                _ => None,
            },
            plan,
            also: entries(snapshot, ids(|it| &it.also))?,
            needs_verification: proposal.is_some_and(|proposal| proposal.verified),
            keep: ids(|it| &it.keep).unwrap_or_default(),
            observations: observations(snapshot, filed)?,
            action: terms.map(|(action, _)| action),
            target: terms.map(|(_, target)| target),
            permit: permitted.and_then(|decision| decision.refs.permit),
            written: filed.written(),
            private: event.private,
            time: event.written,
            by: event.by().cloned().unwrap_or_default(),
            review: event.review().cloned().unwrap_or_default(),
        })
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Each entry as its own history shows it, so that erased text stays hidden.
fn entries(snapshot: &Snapshot, ids: Option<Vec<EntryId>>) -> Result<Vec<EntryView>> {
    let mut views = Vec::new();
    for id in ids.into_iter().flatten() {
        if let Some(event) = snapshot.event(id)? {
            views.extend(assess::history(snapshot, &event)?.event(id).map(EntryView::new));
        }
    }
    Ok(views)
}
