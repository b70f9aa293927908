//! What a store remembers of its syncs, in `sync/`. It is ids and addresses, and never text.
//!
//! Forgetting a remote costs a longer sync, a second notice, and knowing what it still holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use holo_chain::{Entry, EntryId};
use holo_identity::Digest;
use holo_receipts::Kind;
use holo_store::{Cursor, Holdings, Snapshot, Store, Tag};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Result;

const LOCAL: &str = "local.json";

/// What is known of one ref of one URL, or of one other store.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memo {
    /// Where it is. The first release did not record that.
    pub(super) address: Option<Address>,
    /// Whether a person has been told that entries are published there.
    pub(super) announced: bool,
    pub(super) seen: Option<Seen>,
    /// The entries that it had when last looked at, sound or not.
    pub(super) holdings: Holdings,
    /// The erased roots whose text it had then.
    pub(super) erased_text: BTreeSet<EntryId>,
    /// Whether the ref's earlier commits have erased text.
    pub(super) text_in_history: bool,
    /// The other refs there that hold a ledger, with the commit of each that was examined.
    pub(super) other_refs: BTreeMap<String, String>,
    /// The refs there that were found to reach erased text, and could not be removed.
    pub(super) refs_with_text: BTreeSet<String>,
    /// Whose commits it last took.
    pub(super) committer: Committer,
}

/// Where a remote is, without any password.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Address {
    Git {
        url: String,
        branch: Option<String>,
        /// The remote of this repository that pushes there, if one does.
        name: Option<String>,
    },
    Directory(String),
    Database(String),
}

/// Who a commit says that it is by. Hosts differ in what they take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Committer {
    #[default]
    User,
    /// The user, with their signature.
    Signer,
    /// holo itself, for a user who has no git identity or may not publish it.
    Holo,
}

/// A commit of a git remote whose every chunk was found sound, and merged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Seen {
    pub(super) commit: String,
    /// The erasures that it was found to honour.
    pub(super) erasures: ErasureCount,
    pub(super) holdings: Holdings,
}

/// Enough of a store's erasures to tell that there is more text to destroy than there was.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct ErasureCount {
    held: usize,
    latest: Option<EntryId>,
    pub(super) recorded: u64,
}

/// What is known of this copy, whatever the remote.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LocalMemo {
    /// The erasures that this clone's refs were last cleared of.
    pub(super) swept: Option<ErasureCount>,
    /// Its refs that still reach erased text.
    pub(super) refs_with_text: BTreeSet<String>,
    /// Its refs whose reflogs do.
    pub(super) reflogs_with_text: BTreeSet<String>,
    /// For each remote, how many loss entries there were when it was last asked for lost bodies.
    pub(super) losses_sought: BTreeMap<String, u64>,
    /// What unattended syncs would have told a person.
    pub(super) unread: Vec<String>,
    /// Why the latest sync failed, if it was unattended.
    pub(super) failure: Option<String>,
}

impl Memo {
    pub(super) fn load(store: &Store, place: &str) -> Self {
        Self::read(&path(store, place))
    }

    /// Every remote that this store has met.
    pub(super) fn all(store: &Store) -> Vec<Self> {
        let files = holo_disk::list(&dir(store)).unwrap_or_default();
        let mut paths: Vec<_> = files.iter().map(std::fs::DirEntry::path).collect();
        paths.retain(|path| path.extension() == Some("json".as_ref()) && !path.ends_with(LOCAL));
        paths.sort();
        paths.iter().map(|path| Self::read(path)).collect()
    }

    /// Needs the sync lock.
    pub(super) fn save(&self, store: &Store, place: &str) {
        save(store, &path(store, place), self);
    }

    /// Whether the remote had any entry when it was last looked at.
    pub(super) fn had_entries(&self) -> bool {
        self.holdings != Holdings::default()
    }

    fn read(path: &Path) -> Self {
        let mut memo: Self = load(path);
        if let (None, Some(seen)) = (&memo.address, &memo.seen) {
            memo.holdings = seen.holdings.clone();
        }
        memo
    }
}

impl LocalMemo {
    pub(super) fn load(store: &Store) -> Self {
        load(&dir(store).join(LOCAL))
    }

    /// Needs the sync lock.
    pub(super) fn save(&self, store: &Store) {
        save(store, &dir(store).join(LOCAL), self);
    }
}

impl ErasureCount {
    pub(super) fn of(ours: &Snapshot) -> Result<Self> {
        let latest = ours.raw_page(Tag::Kind(Kind::Erasure), &mut Cursor::default(), 1)?;
        let (held, recorded) = (ours.held()?.len(), ours.count(Some(Kind::Erasure)));
        Ok(Self { held, latest: latest.first().map(Entry::id), recorded })
    }
}

pub(super) fn dir(store: &Store) -> PathBuf {
    store.dir().join("sync")
}

fn path(store: &Store, place: &str) -> PathBuf {
    dir(store).join(format!("{:.16}.json", Digest::of(place.as_bytes())))
}

fn load<T: DeserializeOwned + Default>(path: &Path) -> T {
    serde_json::from_slice(&holo_disk::read(path).unwrap_or_default()).unwrap_or_default()
}

/// A memo that cannot be saved is merely forgotten.
fn save<T: Serialize + DeserializeOwned + Default + PartialEq>(
    store: &Store,
    path: &Path,
    memo: &T,
) {
    if *memo != load(path) {
        let json = serde_json::to_vec(memo).expect("it has only strings and numbers");
        let _ = store.disk().replace(path, |_| json);
    }
}
