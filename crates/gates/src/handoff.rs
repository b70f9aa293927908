//! Decides whether work may continue from a handoff.
//!
//! It compares what the handoff saw with what is seen now, and nothing in between. Evidence that
//! changed and changed back counts as unchanged.

use std::collections::HashSet;
use std::fmt;

use holo_chain::EntryId;
use holo_receipts::{Carried, Handoff, Status};
use serde::Serialize;

use crate::Assessment;

/// The status of a handoff. Work may continue only if it is `Current`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GateStatus {
    /// Every claim it carried is as it was.
    Current,
    /// Something it relied on has changed.
    Stale,
    /// Its work is finished.
    Closed,
    /// It was altered, hides a contradiction, or belongs to another history.
    Invalid,
    /// This store does not hold it, or cannot read it.
    Unknown,
}

/// What the ledger holds at the position that a handoff names.
#[derive(Debug, Clone, Copy)]
pub enum Presence<'a> {
    /// The handoff does not parse, or does not match its own hashes.
    Altered,
    /// This other entry is at its position.
    Displaced(EntryId),
    /// There is no entry at its position.
    Absent,
    /// The handoff, with its body erased, lost or in a newer format.
    Unreadable,
    /// A reopening that lacks the approval that a guard demands.
    Unapproved,
    /// The handoff, which this entry has closed.
    Closed(EntryId),
    /// The handoff, with the current state to compare it with.
    Present(&'a Handoff, Observed<'a>),
}

/// The current state that a handoff is compared with.
#[derive(Debug, Clone, Copy)]
pub struct Observed<'a> {
    /// The current status of the claims it carried, and of all claims that are unusable.
    pub claims: &'a Assessment,
    /// The contradictions that were open in the history behind it.
    pub contradictions: &'a [EntryId],
    /// How many entries it had not seen.
    pub later_entries: u64,
}

/// The result of checking a handoff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Gate {
    /// Whether work may continue.
    pub status: GateStatus,
    /// Why it is not current.
    pub reasons: Vec<String>,
    /// The carried claims that have changed since the handoff.
    pub changes: Vec<Change>,
    /// How many claims that it did not carry can no longer be relied on.
    pub newly_stale: usize,
    /// How many entries the handoff had not seen.
    pub later_entries: u64,
}

/// A carried claim whose version or status is not what it was.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The claim's first version.
    pub claim: EntryId,
    /// The version that was carried.
    pub was_version: EntryId,
    /// Its status then.
    pub was: Status,
    /// The version that is live now.
    pub version: EntryId,
    /// Its status now.
    pub now: Status,
    /// What happened to the carried version.
    pub reasons: Vec<String>,
}

impl Gate {
    /// Judges a handoff. When `strict`, it is also made stale by any entry that it had not seen,
    /// and by any other claim that has gone stale since.
    pub fn judge(presence: Presence<'_>, strict: bool) -> Self {
        let (status, reason) = match presence {
            Presence::Present(handoff, observed) => {
                return Self::compare(handoff, observed, strict);
            }
            Presence::Altered => {
                (GateStatus::Invalid, "it does not parse, or fails its own hashes".into())
            }
            Presence::Displaced(other) => {
                (GateStatus::Invalid, format!("entry {other:.8} stands at its position"))
            }
            Presence::Unapproved => {
                (GateStatus::Invalid, "it is unapproved: a guard demands a permit to reopen".into())
            }
            Presence::Closed(closing) => {
                (GateStatus::Closed, format!("entry {closing:.8} says that its work is finished"))
            }
            Presence::Absent => (GateStatus::Unknown, "this store does not hold it".into()),
            Presence::Unreadable => {
                (GateStatus::Unknown, "it was erased, lost, or written by a newer holo".into())
            }
        };
        Self {
            status,
            reasons: vec![reason],
            changes: Vec::new(),
            newly_stale: 0,
            later_entries: 0,
        }
    }

    fn compare(handoff: &Handoff, observed: Observed<'_>, strict: bool) -> Self {
        let Observed { claims, contradictions, later_entries } = observed;
        let changes: Vec<_> =
            handoff.carried.iter().filter_map(|carried| change(carried, claims)).collect();
        let dropped = contradictions.iter().filter(|id| !handoff.contradictions.contains(id));
        let mut reasons: Vec<_> =
            dropped.map(|id| format!("it leaves out recorded contradiction {id:.8}")).collect();
        let invalid = !reasons.is_empty();
        if !changes.is_empty() {
            reasons.push(format!("claims it carried that have changed: {}", changes.len()));
        }
        let known = handoff.carried.iter().map(|carried| carried.claim);
        let known: HashSet<_> = known.chain(handoff.unusable.iter().copied()).collect();
        let newly_stale = claims.unusable().filter(|root| !known.contains(root)).count();
        if strict && newly_stale > 0 {
            reasons.push(format!("other claims that have gone stale: {newly_stale}"));
        }
        if strict && later_entries > 0 {
            reasons.push(format!("entries it has not seen: {later_entries}"));
        }
        let status = match (invalid, reasons.is_empty()) {
            (true, _) => GateStatus::Invalid,
            (false, true) => GateStatus::Current,
            (false, false) => GateStatus::Stale,
        };
        Self { status, reasons, changes, newly_stale, later_entries }
    }
}

impl fmt::Display for GateStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

fn change(carried: &Carried, claims: &Assessment) -> Option<Change> {
    let sides = claims.get(carried.claim).map_or(&[][..], |(_, sides)| sides);
    let mut offered = sides.iter().filter_map(|side| side.offered.as_deref());
    let own = offered.find(|old| old.version == carried.version).cloned();
    let own = own.or_else(|| claims.standing(carried.version));
    if own.as_ref().is_some_and(|own| own.status == carried.status) {
        return None;
    }
    let live = own.as_ref().filter(|own| own.status != Status::Superseded).or(sides.first());
    Some(Change {
        claim: carried.claim,
        was_version: carried.version,
        was: carried.status,
        version: live.map_or(carried.version, |live| live.version),
        now: live.map_or(Status::Unknown, |live| live.status),
        reasons: own.iter().flat_map(|own| &own.reasons).map(ToString::to_string).collect(),
    })
}
