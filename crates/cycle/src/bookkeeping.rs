//! The engine's bookkeeping: its identity, its counters, its open debts, and their keys.

use std::fmt;

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use crate::{Phase, Receipt};

/// A cycle's number in its engine, from 1. Booting and stopping use none up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CycleId(pub u64);

/// The record that holds an engine's identity. A store has exactly one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Continuity {
    /// The engine's identity.
    pub id: Digest,
    /// The latest cycle that was folded back.
    pub last_integrated_cycle: Option<CycleId>,
}

/// The totals of open debts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Debts {
    /// Results that were published and not integrated.
    pub coh: u64,
    /// Cycles that committed to work and have not been folded back.
    pub flux: u64,
}

/// A cycle that has not been folded back. It counts once in `flux`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Debt {
    /// The totals when it began.
    pub before: Debts,
    /// Whether it also counts in `coh`.
    pub coh: bool,
    /// Its number.
    pub cycle: CycleId,
    /// The holon that ran it.
    pub holon: String,
    /// The [kind](crate::Cycle::kind) of cycle.
    pub kind: String,
    /// The cycle that spawned it.
    pub parent: Option<CycleId>,
    /// The phase it reached.
    pub phase: Phase,
    /// The latest cycle that had been folded back when it began.
    pub read_back: Option<CycleId>,
    /// Whether it is running, completed or halted.
    pub state: DebtState,
}

/// The state of a cycle that has not been folded back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DebtState {
    /// It is under way, or was when its process ended.
    Running,
    /// It completed. The next root cycle folds it back.
    Completed,
    /// It halted. It stays open until a root cycle is asked to settle it.
    Halted,
}

/// The engine's counters, written with every transaction except a boot or stop marker.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Books {
    pub(crate) cycles: u64,
    pub(crate) debts: Debts,
    pub(crate) recent: Vec<Receipt>,
    /// Keys the digests on the chain, so that the chain alone cannot confirm a guessed text.
    pub(crate) secret: Digest,
    pub(crate) trace: Digest,
    pub(crate) turns: u64,
}

/// The keys under which the engine stores its state.
pub(crate) mod key {
    use super::{CycleId, DebtState};

    pub(crate) const BOOKS: &str = "books";
    pub(crate) const STOPPED: &str = "stopped";
    pub(crate) const ROOTS: &str = "root/";
    pub(crate) const POLICY: &str = "door/policy";
    pub(crate) const RULINGS: &str = "door/rulings";
    pub(crate) const ADOPTIONS: &str = "door/adoptions";
    pub(crate) const INSTRUCTIONS: &str = "door/instructions";
    pub(crate) const BODY: &str = "door/body";

    pub(crate) fn own(holon: &str, key: &str) -> String {
        format!("own/{holon:?}/{key}")
    }

    pub(crate) fn shared(key: &str) -> String {
        format!("shared/{key}")
    }

    pub(crate) fn last(kind: &str) -> String {
        format!("last/{kind}")
    }

    pub(crate) fn result(cycle: CycleId) -> String {
        format!("result/{cycle:016}")
    }

    pub(crate) fn debts(state: DebtState) -> String {
        format!("debt/{state}/")
    }

    pub(crate) fn debt(state: DebtState, cycle: CycleId) -> String {
        format!("{}{cycle:016}", debts(state))
    }

    pub(crate) fn outbox(topic: &str) -> String {
        format!("outbox/{topic:?}/")
    }
}

impl Debts {
    /// `flux + coh`. At 0 nothing is outstanding.
    pub fn total(self) -> u64 {
        self.flux + self.coh
    }
}

impl Debt {
    pub(crate) fn key(&self) -> String {
        key::debt(self.state, self.cycle)
    }
}

impl DebtState {
    /// Every state.
    pub const ALL: [Self; 3] = [Self::Running, Self::Halted, Self::Completed];
}

impl fmt::Display for CycleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
