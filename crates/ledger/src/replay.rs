//! Reading the log entry by entry.

use std::collections::HashSet;

use holo_claims::normalize;
use holo_receipts::Content;
use holo_store::{Cursor, Tag};

use crate::error::Result;
use crate::{EntryView, Ledger};

const PAGE: usize = 1 << 12;

impl Ledger {
    /// The `last` entries, or all, in causal order. With `search`, only those whose text or reason
    /// contains it, case and spacing aside. This is history: replaced text is shown as written.
    pub fn replay(&self, last: Option<usize>, search: Option<&str>) -> Result<Vec<EntryView>> {
        let snapshot = self.store.read()?;
        let doomed: HashSet<_> = snapshot.tagged(Tag::Doomed)?.iter().map(|it| it.id).collect();
        let (wanted, search) = (last.unwrap_or(usize::MAX), search.map(normalize));
        let size = if search.is_some() { PAGE } else { wanted.min(PAGE) };
        let (mut entries, mut cursor) = (Vec::new(), Cursor::default());
        while entries.len() < wanted {
            let page = snapshot.page(Tag::Any, &mut cursor, size)?;
            if page.is_empty() {
                break;
            }
            for mut event in page {
                if doomed.contains(&event.id) {
                    event.content = Content::Stripped;
                }
                let mut texts = event.text().into_iter().chain(event.reason()).map(normalize);
                if search.as_ref().is_none_or(|search| texts.any(|text| text.contains(search))) {
                    entries.push(EntryView::new(&event));
                }
            }
        }
        entries.truncate(wanted);
        entries.reverse();
        Ok(entries)
    }
}
