//! What a store remembers of one remote. Forgetting it costs a longer sync and a second notice.

use std::path::PathBuf;

use holo_identity::Digest;
use holo_store::{Holdings, Store};
use serde::{Deserialize, Serialize};

/// Kept in `sync/`, not in the cache: it holds only ids, so an erasure need not take it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Memo {
    /// Whether a person has been told that entries are published there.
    pub(super) announced: bool,
    pub(super) seen: Option<Seen>,
}

/// A commit of a git remote whose every chunk was found sound, and merged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Seen {
    pub(super) commit: String,
    /// The erasures that it was found to honour.
    pub(super) erasures: Erasures,
    pub(super) holdings: Holdings,
}

/// Enough of a store's erasures to tell that there is more text to destroy than there was.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Erasures {
    pub(super) held: usize,
    pub(super) latest: Option<holo_chain::EntryId>,
    pub(super) recorded: u64,
}

impl Memo {
    pub(super) fn load(store: &Store, place: &str) -> Self {
        let bytes = holo_disk::read(&path(store, place)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Needs the sync lock. A memo that cannot be saved is merely forgotten.
    pub(super) fn save(&self, store: &Store, place: &str) {
        if *self != Self::load(store, place) {
            let json = serde_json::to_vec(self).expect("it has only strings and numbers");
            let _ = store.disk().replace(&path(store, place), |_| json);
        }
    }
}

pub(super) fn dir(store: &Store) -> PathBuf {
    store.dir().join("sync")
}

fn path(store: &Store, place: &str) -> PathBuf {
    dir(store).join(format!("{:.16}.json", Digest::of(place.as_bytes())))
}
