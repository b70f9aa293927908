//! A proposal, as callers see it.

use std::fmt;

use holo_chain::{EntryId, Strand};
use holo_gates::correction::CorrectionStatus;
use holo_identity::Digest;
use holo_permits::Action;
use holo_receipts::proposal::{ChangeKind, Review};
use holo_receipts::{Cause, Provenance, Scope};
use jiff::Timestamp;
use serde::Serialize;

use super::entry::EntryView;
use super::handoff::HandoffPlan;

/// What one copy of the ledger found when it verified a proposal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Observation {
    /// The entry that records it.
    pub id: EntryId,
    /// The copy.
    pub observer: Strand,
    /// What its checks came to.
    pub status: CorrectionStatus,
    /// What that makes of the claim.
    pub mark: ObserverMark,
    /// When it looked.
    pub time: Timestamp,
    /// Who had it look, and where.
    #[serde(flatten)]
    pub by: Provenance,
}

/// What one copy's checks say of the claim that a proposal would correct.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ObserverMark {
    /// It still holds as it is.
    Support,
    /// The correction is right.
    Correction,
    /// They show neither.
    Unknown,
}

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
    /// Why it was rejected, or is outdated. In the review queue, why it should not be applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// What it would do. Absent once erased.
    pub change: Option<ChangeKind>,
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
    /// The handoffs or episode that a closing which it accepts keeps out of packets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ends: Vec<EntryView>,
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

impl fmt::Display for ObserverMark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
