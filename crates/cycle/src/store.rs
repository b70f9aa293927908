//! The storage that an engine needs: a key-value map with bounded reads, and a log of events.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Bound;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Event, StoreError};

/// Reads by key or by page. There is no scan, offset or count, so no read grows with history.
pub trait State {
    /// The value at `key`.
    fn get(&self, key: &str) -> Option<Value>;

    /// Up to `limit` rows whose keys start with `prefix` and sort after `after`, in key order.
    fn page(&self, prefix: &str, after: &str, limit: usize) -> Vec<(String, Value)>;
}

/// State that one engine writes.
pub trait Store: State + 'static {
    /// Appends the events and applies the writes: all of them, or none.
    fn commit(&mut self, transaction: Transaction) -> Result<(), StoreError>;
}

/// Events and writes that are committed atomically.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Transaction {
    /// What to append to the chain.
    pub events: Vec<Event>,
    /// New values by key; `None` removes one.
    pub writes: BTreeMap<String, Option<Value>>,
    /// Whether a cycle is still under way after it.
    pub mid_cycle: bool,
}

/// The live state, held in memory.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tree(BTreeMap<String, Value>);

/// An in-memory store that counts its operations.
#[derive(Debug, Clone, Default)]
pub struct Memory {
    /// The state.
    pub tree: Tree,
    /// Every event so far.
    pub chain: Vec<Event>,
    counts: Cell<Counts>,
}

/// Counts of the operations on a store.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Transactions.
    pub commits: usize,
    /// Events appended.
    pub events: usize,
    /// Look-ups and pages.
    pub reads: usize,
    /// Rows that those returned.
    pub rows: usize,
    /// Keys set or removed.
    pub writes: usize,
}

impl Tree {
    /// Applies the writes of a [`Transaction`].
    pub fn apply(&mut self, writes: impl IntoIterator<Item = (String, Option<Value>)>) {
        for (key, value) in writes {
            match value {
                Some(value) => self.0.insert(key, value),
                None => self.0.remove(&key),
            };
        }
    }
}

impl State for Tree {
    fn get(&self, key: &str) -> Option<Value> {
        self.0.get(key).cloned()
    }

    fn page(&self, prefix: &str, after: &str, limit: usize) -> Vec<(String, Value)> {
        let start = if after < prefix { Bound::Included(prefix) } else { Bound::Excluded(after) };
        let rows = self.0.range::<str, _>((start, Bound::Unbounded));
        let rows = rows.take_while(|(key, _)| key.starts_with(prefix)).take(limit);
        rows.map(|(key, value)| (key.clone(), value.clone())).collect()
    }
}

impl Memory {
    /// The operations since this was last called.
    pub fn take_counts(&self) -> Counts {
        self.counts.take()
    }
}

impl Counts {
    /// With one more read, that returned `rows`.
    pub fn read(self, rows: usize) -> Self {
        Self { reads: self.reads + 1, rows: self.rows + rows, ..self }
    }

    /// With one more commit.
    pub fn committed(self, transaction: &Transaction) -> Self {
        Self {
            commits: self.commits + 1,
            events: self.events + transaction.events.len(),
            writes: self.writes + transaction.writes.len(),
            ..self
        }
    }
}

impl State for Memory {
    fn get(&self, key: &str) -> Option<Value> {
        let value = self.tree.get(key);
        self.counts.update(|counts| counts.read(value.iter().len()));
        value
    }

    fn page(&self, prefix: &str, after: &str, limit: usize) -> Vec<(String, Value)> {
        let rows = self.tree.page(prefix, after, limit);
        self.counts.update(|counts| counts.read(rows.len()));
        rows
    }
}

impl Store for Memory {
    fn commit(&mut self, transaction: Transaction) -> Result<(), StoreError> {
        self.counts.update(|counts| counts.committed(&transaction));
        self.chain.extend(transaction.events);
        self.tree.apply(transaction.writes);
        Ok(())
    }
}
