//! The roots that a store has erased, for finding their text in other places.

use std::collections::HashSet;

use holo_chain::{Entry, EntryId};
use holo_receipts::Kind;
use holo_store::{HeldEntries, Snapshot, Tag};

use crate::error::Result;

/// What a store's erasures cover, in a form that needs no lock to ask.
pub(super) struct Erased {
    roots: HashSet<EntryId>,
    spared: HeldEntries,
}

impl Erased {
    pub(super) fn of(snapshot: &Snapshot) -> Result<Self> {
        let erasures = snapshot.raw_tagged(Tag::Kind(Kind::Erasure))?;
        let roots = erasures.iter().flat_map(|erasure| &erasure.header().refs.roots);
        Ok(Self { roots: roots.copied().collect(), spared: snapshot.spared()? })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// An erased root that `entry` lies under.
    pub(super) fn root_of(&self, entry: &Entry) -> Option<EntryId> {
        entry.erased_by().find(|root| self.roots.contains(root))
    }

    /// The same, unless the text of `entry` waits for a person here.
    pub(super) fn due(&self, entry: &Entry) -> Option<EntryId> {
        self.spared.due(entry, |root| self.roots.contains(&root))
    }
}
