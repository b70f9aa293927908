//! Scoring how much a group of stale claims, or a conflict, matters.

use std::collections::{HashMap, HashSet};
use std::fmt;

use holo_chain::EntryId;
use holo_claims::Claim;
use holo_gates::Assessment;
use holo_receipts::Status;
use serde::{Serialize, Serializer};

use super::item::Item;

/// The stakes, in hundredths, of stale claims that nothing else marks out.
const ORDINARY: u8 = 30;

/// Counting stops here, so that a long chain of stale claims is not walked once for each.
const MOST_DEPENDENTS: usize = 1000;

/// What makes a group matter more than others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weight {
    /// One of its claims comes first in every packet.
    Pinned,
    /// The memory says two things.
    Conflicted,
    /// A pinned claim depends on it.
    BearsPinned,
    /// This many claims depend on it, at any depth, up to 1,000.
    DependedOn(usize),
    /// The latest handoff carries one of its claims.
    Carried,
}

/// What rests on the claims of a ledger.
pub(super) struct Reliance<'a> {
    /// For the root of each claim, the live claims that depend on it directly.
    dependents: HashMap<EntryId, Vec<&'a Claim>>,
    /// The roots of the claims that the latest handoff carries.
    carried: HashSet<EntryId>,
}

impl<'a> Reliance<'a> {
    pub(super) fn new(assessment: &'a Assessment, carried: HashSet<EntryId>) -> Self {
        let mut dependents: HashMap<_, Vec<_>> = HashMap::new();
        for (claim, _) in assessment.iter().filter(|(claim, _)| claim.stands()) {
            for (on, _) in holo_gates::dependencies(claim).filter_map(|on| assessment.get(on)) {
                dependents.entry(on.root()).or_default().push(claim);
            }
        }
        Self { dependents, carried }
    }

    pub(super) fn weights(&self, items: &[Item]) -> Vec<Weight> {
        let claims = || items.iter().map(|item| &item.claim);
        let above = self.above(claims().map(|view| view.claim).collect());
        let all = [
            (claims().any(|view| view.pinned), Weight::Pinned),
            (claims().any(|view| view.status == Status::Conflicted), Weight::Conflicted),
            (above.iter().any(|claim| claim.is_pinned()), Weight::BearsPinned),
            (!above.is_empty(), Weight::DependedOn(above.len())),
            (claims().any(|view| self.carried.contains(&view.claim)), Weight::Carried),
        ];
        all.into_iter().filter_map(|(applies, weight)| applies.then_some(weight)).collect()
    }

    fn above(&self, mut frontier: Vec<EntryId>) -> Vec<&'a Claim> {
        let mut seen: HashSet<_> = frontier.iter().copied().collect();
        let mut found = Vec::new();
        while let Some(root) = frontier.pop() {
            for &claim in self.dependents.get(&root).into_iter().flatten() {
                if found.len() == MOST_DEPENDENTS {
                    return found;
                }
                if seen.insert(claim.root()) {
                    frontier.push(claim.root());
                    found.push(claim);
                }
            }
        }
        found
    }
}

/// In hundredths.
pub(super) fn score(weights: &[Weight]) -> u8 {
    let hundredths = weights.iter().map(|weight| match *weight {
        Weight::Pinned => 35,
        Weight::Conflicted => 30,
        Weight::BearsPinned => 15,
        Weight::DependedOn(count) => 18 + 2 * u8::try_from(count).unwrap_or(u8::MAX).min(10),
        Weight::Carried => 18,
    });
    hundredths.fold(ORDINARY, u8::saturating_add).min(100)
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pinned => f.write_str("it is pinned"),
            Self::Conflicted => f.write_str("it is a conflict"),
            Self::BearsPinned => f.write_str("a pinned claim rests on it"),
            Self::DependedOn(1) => f.write_str("1 claim depends on it"),
            Self::DependedOn(count) => write!(f, "{count} claims depend on it"),
            Self::Carried => f.write_str("the latest handoff carries it"),
        }
    }
}

impl Serialize for Weight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
