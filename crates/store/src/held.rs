//! Erasures that hide their text and wait for someone's word before they destroy it.

use std::collections::BTreeSet;

use holo_chain::{Entry, EntryId};

use crate::error::Result;
use crate::layout::Layout;
use crate::{Cursor, Snapshot, Tag, Writer};

impl Snapshot {
    /// The erased roots whose text is hidden, and still on disk until they are released.
    pub fn held(&self) -> Result<BTreeSet<EntryId>> {
        let mut held = read(&self.store.layout)?;
        // A hold is durable before its erasure, which may then never have come.
        held.retain(|&root| self.has(Tag::Erased(root)).unwrap_or(true));
        Ok(held)
    }
}

impl Writer {
    /// Keeps the text under `root` on disk, though an erasure that is being merged hides it.
    pub fn hold(&mut self, root: EntryId) {
        self.holds.push((root, true));
    }

    /// Lets the commit destroy the text under `root`. Appending an erasure of it does the same.
    pub fn release(&mut self, root: EntryId) {
        self.holds.push((root, false));
    }

    /// Makes the holds durable, and returns the entries whose bodies are now to be destroyed.
    pub(crate) fn settle_holds(&mut self) -> Result<Vec<Entry>> {
        if self.holds.is_empty() && !self.has(Tag::Doomed)? {
            return Ok(Vec::new());
        }
        let layout = &self.view.store.layout;
        let before = read(layout)?;
        let (mut held, is_asked) = (before.clone(), !self.holds.is_empty());
        for (root, is_held) in self.holds.drain(..) {
            if is_held {
                held.insert(root)
            } else {
                held.remove(&root)
            };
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
        let mut doomed = Vec::new();
        for entry in self.raw_page(Tag::Doomed, &mut Cursor::default(), usize::MAX)? {
            let mut is_due = false;
            for root in entry.erased_by().filter(|root| !held.contains(root)) {
                if self.has(Tag::Erased(root))? {
                    self.erased.insert(root);
                    is_due = true;
                }
            }
            doomed.extend(is_due.then_some(entry));
        }
        Ok(doomed)
    }
}

fn read(layout: &Layout) -> Result<BTreeSet<EntryId>> {
    let path = layout.held();
    if !path.exists() {
        return Ok(BTreeSet::new());
    }
    // Guessing that nothing is held would destroy text for good.
    let illegible = |error| holo_disk::Error::during("read", &path)(std::io::Error::other(error));
    Ok(holo_identity::parse(&holo_disk::read(&path)?).map_err(illegible)?)
}
