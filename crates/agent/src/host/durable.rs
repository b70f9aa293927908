//! The engine's store: live state in memory, made durable by journal and checkpoint.

use std::cell::Cell;
use std::sync::Arc;

use holo_cycle::{Counts, State, Store, StoreError, Transaction, Tree};
use holo_disk::Lock;
use serde_json::Value;

use super::error::Error;
use super::journal::Journal;
use super::storage::Storage;
use super::{Durability, snapshot};

/// The store of an open [`Engine`](super::Engine). It holds the writer's lock.
pub struct Durable {
    storage: Storage,
    tree: Tree,
    journal: Journal,
    counts: Cell<Counts>,
    _lock: Lock,
}

impl Durable {
    pub(super) fn new(storage: Storage, lock: Lock, tree: Tree, journal: Journal) -> Self {
        Self { storage, tree, journal, counts: Cell::default(), _lock: lock }
    }

    /// The operations since this was last called.
    pub fn take_counts(&self) -> Counts {
        self.counts.take()
    }

    fn save(&mut self, transaction: Transaction) -> Result<(), Error> {
        for event in transaction.events {
            self.journal.push(event, (self.storage.clock)())?;
        }
        self.tree.apply(transaction.writes);
        if !transaction.mid_cycle || self.storage.durability == Durability::Phases {
            let tip = self.journal.flush(&self.storage)?;
            let checkpoint = snapshot::encode(&self.storage, &self.tree, tip)?;
            self.storage.checkpoints().commit(&checkpoint)?;
        }
        Ok(())
    }
}

impl State for Durable {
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

impl Store for Durable {
    fn commit(&mut self, transaction: Transaction) -> Result<(), StoreError> {
        self.counts.update(|counts| counts.committed(&transaction));
        self.save(transaction).map_err(|error| Arc::new(error) as StoreError)
    }
}

/// An engine that survives its process.
pub type Engine = holo_cycle::Engine<Durable>;
