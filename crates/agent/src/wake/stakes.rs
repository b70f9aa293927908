//! Scoring how much a stale claim or a conflict matters.

use std::cmp::Reverse;
use std::fmt;

use holo_ledger::Concern;
use serde::{Serialize, Serializer};

/// The stakes, in hundredths, of a stale claim that nothing else marks out.
const ORDINARY: u8 = 30;

/// Stakes from which only the daily allowance itself holds a question back.
pub(super) const HIGH: u8 = 60;

/// What makes a concern matter more than others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weight {
    /// It comes first in every packet.
    Pinned,
    /// The memory says two things.
    Conflicted,
    /// A pinned claim depends on it.
    BearsPinned,
    /// This many claims depend on it.
    DependedOn(usize),
    /// The latest handoff carries it.
    Carried,
}

impl Weight {
    pub(super) fn of(concern: &Concern) -> Vec<Self> {
        let all = [
            (concern.pinned, Self::Pinned),
            (concern.is_conflict(), Self::Conflicted),
            (concern.bears_pinned, Self::BearsPinned),
            (concern.dependents > 0, Self::DependedOn(concern.dependents)),
            (concern.carried, Self::Carried),
        ];
        all.into_iter().filter_map(|(applies, weight)| applies.then_some(weight)).collect()
    }

    fn hundredths(self) -> u8 {
        match self {
            Self::Pinned => 35,
            Self::Conflicted => 30,
            Self::BearsPinned => 15,
            Self::DependedOn(count) => 18 + 2 * u8::try_from(count).unwrap_or(u8::MAX).min(10),
            Self::Carried => 18,
        }
    }
}

/// In hundredths.
pub(super) fn stakes(concern: &Concern) -> u8 {
    Weight::of(concern)
        .into_iter()
        .map(Weight::hundredths)
        .fold(ORDINARY, u8::saturating_add)
        .min(100)
}

/// The most consequential first, and among equals the latest.
pub(super) fn ranked(concerns: &[Concern]) -> Vec<&Concern> {
    let mut ranked: Vec<_> = concerns.iter().collect();
    ranked.sort_by_cached_key(|concern| Reverse((stakes(concern), concern.dependents)));
    ranked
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
