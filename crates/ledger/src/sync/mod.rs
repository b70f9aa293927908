//! Sharing the ledger with other copies, through a git remote or directly with another store.
//!
//! `holo-sync` moves the entries. This gives it the user's guards, which decide on erasures.
//!
//! ```
//! use holo_ledger::sync::{Options, Remote};
//! use holo_ledger::{Ledger, Remember, Workspace};
//!
//! let (here, there) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! let ours = Ledger::create(Workspace::at(here.path())?, None)?;
//! let theirs = Ledger::create(Workspace::at(there.path())?, None)?;
//! theirs.remember(&Remember::new("Deploys go out on Tuesdays"))?;
//!
//! let remote = Remote::store("the other laptop", theirs.store().clone());
//! let synced = ours.sync(&remote, &Options::default(), |_| true)?;
//! assert_eq!((synced.sent, synced.received), (0, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;

use holo_chain::{EntryId, Strand};
use holo_evidence::Workspace;
use holo_store::{AcceptedErasures, Store, Writer};
pub use holo_sync::{OpenErasures, Options, Publication, Remnant, SyncError, Synced, Unsent};
use jiff::Timestamp;

use crate::error::Result;
use crate::upkeep::Upkeep;
use crate::{Error, Ledger, StoreView};

/// The other end of a sync. It displays without any password.
#[derive(Debug, Clone)]
pub struct Remote(holo_sync::Remote);

/// A ledger in its role as the owner of a store. It is private, since it takes a store's writer.
struct Guardian<'a>(&'a Ledger);

impl Remote {
    /// A git remote, by name, URL or path. The ledger is kept on `branch`, or on the branch that the
    /// git setting `holo.branch` names, or else in `refs/holo/ledger`.
    pub fn git(name: impl Into<String>, branch: Option<String>) -> Self {
        Self(holo_sync::Remote::git(name, branch))
    }

    /// Another store. `name` says where it is, such as its directory or its URL.
    pub fn store(name: impl Into<String>, store: impl Into<StoreView>) -> Self {
        Self(holo_sync::Remote::store(name, store.into().0))
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Ledger {
    /// Receives the entries that this ledger lacks, and sends those that `remote` lacks.
    ///
    /// Before the first push to a remote, `announce` is told what is about to be published, and
    /// says whether to go on. Private entries are never sent.
    pub fn sync(
        &self,
        remote: &Remote,
        how: &Options,
        announce: impl FnMut(&Publication) -> bool,
    ) -> Result<Synced> {
        Ok(self.replica().sync(&Guardian(self), &remote.0, how, announce)?)
    }

    /// `store` as this ledger's user would open it, so that the guards they set on it apply.
    fn open_peer(&self, store: &Store) -> Result<Self> {
        let mut workspace = Workspace::at(self.workspace.root())?;
        if let Some(dir) = self.workspace.config_dir() {
            workspace = workspace.with_config(dir);
        }
        Ok(Self::on(workspace, store.clone()).with_sources(self.sources.clone()))
    }
}

impl Upkeep<'_> {
    /// How many shared entries no remote was last seen to have. There is no answer for a database,
    /// or where there is nothing to sync with.
    pub fn unsent(&self) -> Result<Option<Unsent>> {
        Ok(self.ledger.replica().unsent()?)
    }

    /// The erasures that wait here, and the places that the others have not reached.
    pub fn open_erasures(&self) -> Result<OpenErasures> {
        Ok(self.ledger.replica().open_erasures()?)
    }

    /// What unattended syncs have left word of. The next sync by a person reports and clears it.
    pub fn unread_notices(&self) -> Vec<String> {
        self.ledger.replica().unread_notices()
    }
}

impl holo_sync::Owner for Guardian<'_> {
    fn now(&self) -> Timestamp {
        self.0.sources.now()
    }

    fn random(&self) -> [u8; 16] {
        self.0.sources.random()
    }

    fn fresh_strand(&self) -> Strand {
        self.0.fresh_strand()
    }

    fn settle_erasures(
        &self,
        store: &Store,
        writer: &mut Writer,
        accepted: AcceptedErasures,
    ) -> Result<BTreeSet<EntryId>, SyncError> {
        let settled = if store.location() == self.0.store.location() {
            self.0.settle_erasures(writer, accepted)
        } else {
            self.0.open_peer(store).and_then(|peer| peer.settle_erasures(writer, accepted))
        };
        settled.map(|settled| settled.erased).map_err(|error| match error {
            Error::Store(error) => SyncError::Store(error),
            error => SyncError::Owner {
                code: error.code(),
                class: error.class(),
                message: error.to_string(),
            },
        })
    }
}
