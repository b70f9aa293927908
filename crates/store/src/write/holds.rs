//! Holds on erasures. A held erasure hides its text, but destroys it only once a person agrees.
//!
//! `held.json` lists ids. The id of a root keeps its whole history; any other keeps that one entry.

use std::collections::BTreeSet;

use holo_chain::{Entry, EntryId};

use super::writer::Writer;
use crate::error::Result;
use crate::files::Layout;
use crate::index::Tag;
use crate::read::Snapshot;

/// Which erasures a person has agreed to, of those that would otherwise be held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AcceptedErasures {
    /// None of them.
    None,
    /// Those of others' text: a person at another copy cannot give up this one's own.
    OfOthersText,
    /// All of them.
    All,
}

/// The entries whose text stays on disk, should an erasure cover them.
#[derive(Debug)]
pub struct HeldEntries(BTreeSet<EntryId>);

impl HeldEntries {
    /// An erased root that the text of `entry` is to be destroyed for, unless it is spared.
    pub fn due(&self, entry: &Entry, is_erased: impl Fn(EntryId) -> bool) -> Option<EntryId> {
        let due = entry.erased_by().find(|&root| !self.0.contains(&root) && is_erased(root));
        due.filter(|_| !self.0.contains(&entry.id()))
    }
}

impl Snapshot {
    /// The erased roots with text that is hidden, and still on disk until they are released.
    pub fn held(&self) -> Result<BTreeSet<EntryId>> {
        let mut roots = BTreeSet::new();
        for id in read(&self.store.layout)? {
            // A hold is durable before its erasure, which may then never have come.
            if self.has(Tag::Erased(id))? {
                roots.insert(id);
            } else if let Some(entry) = self.entry(id)?.filter(|entry| entry.body().is_some()) {
                roots.extend(self.erased_roots(&entry)?);
            }
        }
        Ok(roots)
    }

    /// What erasures may not yet destroy.
    pub fn spared(&self) -> Result<HeldEntries> {
        read(&self.store.layout).map(HeldEntries)
    }

    /// The roots of `entry` that are erased.
    pub fn erased_roots(&self, entry: &Entry) -> Result<Vec<EntryId>> {
        let mut roots = Vec::new();
        for root in entry.erased_by() {
            if self.has(Tag::Erased(root))? {
                roots.push(root);
            }
        }
        Ok(roots)
    }
}

impl Writer {
    /// Makes the holds durable, and returns the entries whose bodies are now to be destroyed.
    pub(crate) fn settle_holds(&mut self) -> Result<Vec<Entry>> {
        if self.holds.is_empty() && !self.has(Tag::AwaitingErasure)? {
            return Ok(Vec::new());
        }
        let hidden = self.raw_tagged(Tag::AwaitingErasure)?;
        let layout = &self.view.store.layout;
        let before = read(layout)?;
        let (mut held, is_asked) = (before.clone(), !self.holds.is_empty());
        // An entry that is held by itself goes with the release of its root.
        let released: BTreeSet<_> =
            self.holds.iter().filter(|&&(_, is_held)| !is_held).map(|&(root, _)| root).collect();
        for entry in &hidden {
            if entry.erased_by().any(|root| released.contains(&root)) {
                held.remove(&entry.id());
            }
        }
        for (id, is_held) in self.holds.drain(..) {
            if is_held {
                held.insert(id);
            } else {
                held.remove(&id);
            }
        }
        if held != before {
            let json = serde_json::to_vec(&held).expect("ids are strings");
            layout.disk.replace(&layout.held(), |_| json)?;
        }
        if is_asked && layout.held().exists() {
            // Also if nothing changed: an attempt that died may have come this far.
            layout.disk.sync_parent(&layout.held())?;
        }
        self.erased.retain(|root| !held.contains(root));
        let (spared, mut awaiting_erasure) = (HeldEntries(held), Vec::new());
        for entry in hidden {
            let erased = self.erased_roots(&entry)?;
            if let Some(root) = spared.due(&entry, |root| erased.contains(&root)) {
                self.erased.insert(root);
                awaiting_erasure.push(entry);
            }
        }
        Ok(awaiting_erasure)
    }
}

fn read(layout: &Layout) -> Result<BTreeSet<EntryId>> {
    let path = layout.held();
    if !path.exists() {
        return Ok(BTreeSet::new());
    }
    // Taking an unreadable list as empty would destroy text for good.
    let illegible = |error| holo_disk::Error::during("read", &path)(std::io::Error::other(error));
    Ok(holo_identity::parse(&holo_disk::read(&path)?).map_err(illegible)?)
}
