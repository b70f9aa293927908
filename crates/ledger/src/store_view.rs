//! A store as a ledger hands it out: for reading, with no method that appends an entry.

use std::path::PathBuf;

use holo_chain::Strand;
use holo_disk::Disk;
use holo_store::{Snapshot, Store};

use crate::error::Result;

/// The store behind a [`Ledger`](crate::Ledger). Entries can be read through it, and not written.
///
/// ```compile_fail,E0599
/// fn bypass(ledger: &holo_ledger::Ledger, strand: holo_chain::Strand) {
///     ledger.store().write(strand);
/// }
/// ```
#[derive(Debug, Clone)]
pub struct StoreView(pub(crate) Store);

impl StoreView {
    /// The entries as they are now. Writers wait until the snapshot is dropped.
    pub fn read(&self) -> Result<Snapshot> {
        Ok(self.0.read()?)
    }

    /// The store's directory, or the URL of its database without any password.
    pub fn location(&self) -> String {
        self.0.location()
    }

    /// For a database: the name of its log, which is the same however its address is spelled.
    pub fn mirrored(&self) -> Result<Option<Strand>> {
        Ok(self.0.mirrored()?)
    }

    /// The disk on which to keep other files inside the store's directory.
    pub fn disk(&self) -> &Disk {
        self.0.disk()
    }

    /// Where conversations are kept. An erasure removes from them what it covers.
    pub fn conversations_dir(&self) -> PathBuf {
        self.0.conversations_dir()
    }
}

impl From<Store> for StoreView {
    fn from(store: Store) -> Self {
        Self(store)
    }
}
