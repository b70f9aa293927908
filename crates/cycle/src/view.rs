//! Typed reads of an engine's state. They need no running engine, and so take no writer's lock.

use std::collections::BTreeMap;

use holo_identity::Digest;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::bookkeeping::{Books, key};
use crate::kernel::ROOT;
use crate::{
    Continuity, CycleId, Debt, DebtState, Debts, Envelope, Error, MAX_PAGE, Policy, Ruling, State,
};

/// A read-only view of an engine's state.
#[derive(Clone, Copy)]
pub struct View<'s>(&'s dyn State);

impl<'s> View<'s> {
    /// A view of `state`.
    pub fn of(state: &'s dyn State) -> Self {
        Self(state)
    }

    /// The engine's identity. It is an error unless the state has exactly one.
    pub fn continuity(self) -> Result<Continuity, Error> {
        match self.values(key::ROOTS, "", 2)?[..] {
            [only] => Ok(only),
            [] => Err(Error::NoRoot),
            _ => Err(Error::AmbiguousRoot),
        }
    }

    /// The totals outstanding.
    pub fn debts(self) -> Result<Debts, Error> {
        Ok(self.books()?.debts)
    }

    /// A page of the debts in one state, oldest first.
    pub fn open(
        self,
        state: DebtState,
        after: Option<CycleId>,
        limit: usize,
    ) -> Result<Vec<Debt>, Error> {
        let after = after.map(|cycle| key::debt(state, cycle)).unwrap_or_default();
        self.values(&key::debts(state), &after, limit)
    }

    /// How many top-level cycles have ended.
    pub fn turns(self) -> Result<u64, Error> {
        Ok(self.books()?.turns)
    }

    /// A digest of every event so far except markers. Time and reboots do not affect it.
    pub fn trace(self) -> Result<Digest, Error> {
        Ok(self.books()?.trace)
    }

    /// The standing policy.
    pub fn policy(self) -> Result<Option<Policy>, Error> {
        self.get(key::POLICY)
    }

    /// The agent's instructions, by name.
    pub fn instructions(self) -> Result<BTreeMap<String, String>, Error> {
        self.table(key::INSTRUCTIONS)
    }

    /// The agent's description of itself, by name.
    pub fn body(self) -> Result<BTreeMap<String, String>, Error> {
        self.table(key::BODY)
    }

    /// The latest arbitrations, newest first.
    pub fn rulings(self) -> Result<Vec<Ruling>, Error> {
        self.table(key::RULINGS)
    }

    /// The latest adoptions, newest first.
    pub fn adoptions(self) -> Result<Vec<Ruling>, Error> {
        self.table(key::ADOPTIONS)
    }

    /// What top-level cycles kept at `key`.
    pub fn own<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>, Error> {
        self.get(&key::own(ROOT, key))
    }

    /// What was shared at `key`.
    pub fn shared<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>, Error> {
        self.get(&key::shared(key))
    }

    /// The oldest undelivered envelopes on a topic.
    pub fn outbox(self, topic: &str, limit: usize) -> Result<Vec<Envelope>, Error> {
        self.values(&key::outbox(topic), "", limit)
    }

    pub(crate) fn books(self) -> Result<Books, Error> {
        self.get(key::BOOKS)?.ok_or(Error::NoRoot)
    }

    fn get<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>, Error> {
        self.0.get(key).map(|value| decode(key, value)).transpose()
    }

    /// A page of the values whose keys start with `prefix` and sort after `after`.
    fn values<T: DeserializeOwned>(
        self,
        prefix: &str,
        after: &str,
        limit: usize,
    ) -> Result<Vec<T>, Error> {
        let rows = self.0.page(prefix, after, limit.min(MAX_PAGE));
        rows.into_iter().map(|(key, value)| decode(&key, value)).collect()
    }

    fn table<T: DeserializeOwned + Default>(self, key: &str) -> Result<T, Error> {
        Ok(self.get(key)?.unwrap_or_default())
    }
}

pub(crate) fn decode<T: DeserializeOwned>(key: &str, value: Value) -> Result<T, Error> {
    serde_json::from_value(value)
        .map_err(|error| Error::Unreadable { key: key.into(), reason: error.to_string() })
}
