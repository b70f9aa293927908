//! Reading the log entry by entry.

use holo_claims::fold_case;
use holo_store::{Cursor, Snapshot, Tag};

use crate::Ledger;
use crate::error::Result;
use crate::read::resolve;
use crate::view::EntryView;

const PAGE: usize = 1 << 12;

impl Ledger {
    /// The `last` entries, or all, in causal order. With `search`, only those whose text or reason
    /// contains it, case and spacing aside. This is history: replaced text is shown as written.
    pub fn replay(&self, last: Option<usize>, search: Option<&str>) -> Result<Vec<EntryView>> {
        let (wanted, search) = (last.unwrap_or(usize::MAX), search.map(fold_case));
        let size = if search.is_some() { PAGE } else { wanted.min(PAGE) };
        walk(&self.store.read()?, Cursor::default(), size, wanted, |entry| {
            let mut texts = entry.text.iter().chain(&entry.reason).map(|text| fold_case(text));
            search.as_ref().is_none_or(|search| texts.any(|text| text.contains(search)))
        })
    }

    /// The `count` entries that come just before the entry `before`, or last, in causal order.
    pub fn replay_before(&self, before: Option<&str>, count: usize) -> Result<Vec<EntryView>> {
        let snapshot = self.store.read()?;
        let before = before.map(|id| resolve(&snapshot, id)).transpose()?;
        let cursor =
            before.as_ref().map_or_else(Cursor::default, |event| Cursor::at_depth(event.depth));
        // Entries of equal depth come by descending id, so `before` may have some ahead of it.
        let mut passed = before.is_none();
        walk(&snapshot, cursor, count.min(PAGE), count, |entry| {
            let reached = before.as_ref().is_some_and(|before| before.id == entry.id);
            let next = passed || reached;
            std::mem::replace(&mut passed, next)
        })
    }
}

/// The latest `wanted` entries from `cursor` on that `keep` accepts, earliest first.
fn walk(
    snapshot: &Snapshot,
    mut cursor: Cursor,
    page_size: usize,
    wanted: usize,
    mut keep: impl FnMut(&EntryView) -> bool,
) -> Result<Vec<EntryView>> {
    let awaiting_erasure = snapshot.awaiting_erasure()?;
    let mut entries = Vec::new();
    while entries.len() < wanted {
        let page = snapshot.raw_page(Tag::Any, &mut cursor, page_size)?;
        if page.is_empty() {
            break;
        }
        let page = page.into_iter().map(|entry| {
            if awaiting_erasure.contains(&entry.id()) { entry.strip() } else { entry }
        });
        entries.extend(page.map(|entry| EntryView::placed(&entry)).filter(&mut keep));
    }
    entries.truncate(wanted);
    entries.reverse();
    Ok(entries)
}
