//! Finding the copies that a damaged log can be refilled from.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use holo_chain::EntryId;
use holo_receipts::Kind;
use holo_store::{Snapshot, Store, Tag};
use tempfile::TempDir;

use crate::error::Result;
use crate::git::Repository;
use crate::memo::{Address, Memo};
use crate::remote::Via;
use crate::{Remote, Replica, SyncError, git, memo};

/// Other copies of a ledger, each as a store.
pub struct Donors {
    stores: Vec<Store>,
    /// The error of the first copy that could not be read. It may have what the others lack.
    pub out_of_reach: Option<SyncError>,
    /// Where the chunks of git remotes are laid out. It is in the cache, which erasure empties.
    chunks: TempDir,
}

impl Donors {
    /// `given`, and every remote that `replica` has synced with.
    pub fn known(replica: &Replica<'_>, given: Option<&Store>) -> Result<Self> {
        let mut donors = Self::new(replica)?;
        donors.stores.extend(given.cloned());
        let mut memos = Memo::all(replica.store);
        memos.retain(Memo::had_entries);
        if let Ok(repository) = Repository::open(replica, None) {
            donors.out_of_reach = git::copy_known_chunks(replica, &repository, &donors.log());
        }
        for address in memos.into_iter().filter_map(|memo| memo.address) {
            let (remote, why) = match address {
                Address::Git { .. } => continue,
                Address::Directory(dir) => match Store::open(Path::new(&dir)) {
                    Ok(store) => {
                        donors.stores.push(store);
                        continue;
                    }
                    Err(error) => (dir, error.to_string()),
                },
                Address::Database(url) if given.is_some_and(|store| store.location() == url) => {
                    continue;
                }
                Address::Database(url) => (url, "a database has to be named".to_owned()),
            };
            donors.out_of_reach.get_or_insert(SyncError::Unreachable { remote, why });
        }
        Ok(donors)
    }

    /// The one `remote`.
    pub(super) fn of(
        replica: &Replica<'_>,
        remote: &Remote,
        timeout: Option<Duration>,
    ) -> Result<Self> {
        let mut donors = Self::new(replica)?;
        match &remote.via {
            Via::Store(store) => donors.stores.push(store.clone()),
            Via::Git { branch } => {
                let repository = Repository::open(replica, timeout)?;
                for link in repository.links(&remote.name, branch.as_deref())? {
                    git::copy_chunks(&link, &donors.log())?;
                }
            }
        }
        Ok(donors)
    }

    /// The copies, to hand to a repair.
    pub fn stores(&self) -> Vec<&Store> {
        self.stores.iter().collect()
    }

    fn new(replica: &Replica<'_>) -> Result<Self> {
        let lay_out = || {
            fs::create_dir_all(memo::dir(replica.store))?;
            fs::create_dir_all(replica.store.cache_dir())?;
            let chunks = TempDir::new_in(replica.store.cache_dir())?;
            fs::create_dir(chunks.path().join("log"))?;
            Ok(chunks)
        };
        let chunks = lay_out().map_err(SyncError::Scratch)?;
        Ok(Self { stores: vec![Store::open(chunks.path())?], out_of_reach: None, chunks })
    }

    fn log(&self) -> PathBuf {
        self.chunks.path().join("log")
    }
}

/// The shared entries whose bodies were recorded as lost, and have not come back or been erased.
pub(super) fn lost_bodies(snapshot: &Snapshot) -> Result<Vec<EntryId>> {
    let mut lost = Vec::new();
    for loss in snapshot.tagged(Tag::Kind(Kind::Loss))?.iter().filter(|loss| !loss.private) {
        for entry in snapshot.entries_named(&loss.refs.lost)? {
            if entry.body().is_none() && snapshot.erased_roots(&entry)?.is_empty() {
                lost.push(entry.id());
            }
        }
    }
    Ok(lost)
}
