//! Tells whether an entry is an ancestor of some head, from the index alone.

use holo_chain::EntryId;

use super::ancestors::Ancestors;
use super::snapshot::Snapshot;
use crate::error::Result;

/// All that the entries of one head had seen. It speaks only of the snapshot that made it.
#[derive(Debug)]
pub struct Seen(Vec<Ancestors>);

impl Snapshot {
    /// What `head` had seen, itself included. An entry that is not here had seen nothing.
    pub fn seen_by(&self, head: &[EntryId]) -> Result<Seen> {
        let rows = head.iter().filter_map(|&id| self.index.find(id).transpose());
        rows.map(|row| Ancestors::of(&self.index, row?)).collect::<Result<_>>().map(Seen)
    }

    /// Whether the entry `id` is among `seen`.
    pub fn is_among(&self, id: EntryId, seen: &Seen) -> Result<bool> {
        let Some(row) = self.index.find(id)? else { return Ok(false) };
        Ok(seen.0.iter().any(|ancestors| ancestors.contains(&row)))
    }
}
