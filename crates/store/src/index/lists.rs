//! Named lists of numbers that only grow. They are the postings of search.
//!
//! A list is stored in blocks, so that reading 100,000 items is a few hundred rows and adding one
//! rewrites a single row. FTS5 hands out a row for each match, which is too slow to rank them all.

use std::cell::RefMut;

use super::Index;
use super::words::Token;
use crate::error::Result;

/// With its name, a full block stays under the size at which SQLite gives a row a page of its own.
const BLOCK_ITEMS: usize = 112;

/// Bounds the memory of a bulk import.
const MAX_PENDING_ITEMS: usize = 1 << 22;

/// The items that have been added and are not in the database yet.
#[derive(Default)]
pub(super) struct Pending {
    lists: foldhash::HashMap<Token, Vec<u64>>,
    items: usize,
}

impl Pending {
    pub(super) fn push(&mut self, name: &Token, item: u64) {
        match self.lists.get_mut(name) {
            Some(list) => list.push(item),
            None => self.lists.extend([(name.clone(), vec![item])]),
        }
        self.items += 1;
    }
}

impl Index {
    /// About the last `most` items of a list, in the order they were added, and how long it is.
    pub(crate) fn list_end(&self, name: &str, most: usize) -> Result<(Vec<u64>, usize)> {
        self.store_lists()?;
        let Some((last, _)) = self.last_block(name)? else { return Ok((Vec::new(), 0)) };
        let first = last.saturating_sub(most / BLOCK_ITEMS);
        let sql = "SELECT items FROM lists WHERE name = ? AND block >= ? ORDER BY block";
        let items = self.items(sql, (name, first))?;
        let len = first * BLOCK_ITEMS + items.len();
        Ok((items, len))
    }

    /// A whole list.
    pub(crate) fn list(&self, name: &str) -> Result<Vec<u64>> {
        Ok(self.list_end(name, usize::MAX)?.0)
    }

    /// The items of all the lists whose names begin with `start` and sort after `after`.
    pub(crate) fn lists_starting_with(&self, start: &str, after: &str) -> Result<Vec<u64>> {
        self.store_lists()?;
        let sql = "SELECT items FROM lists WHERE name > ? AND name < ?";
        self.items(sql, (after, format!("{start}{}", char::MAX)))
    }

    /// Where to add items. They can be read at once.
    pub(super) fn pending_lists(&self) -> Result<RefMut<'_, Pending>> {
        if self.pending.borrow().items >= MAX_PENDING_ITEMS {
            self.store_lists()?;
        }
        Ok(self.pending.borrow_mut())
    }

    pub(super) fn store_lists(&self) -> Result<()> {
        let mut lists: Vec<_> = self.pending.take().lists.into_iter().collect();
        // In the table's order, each page is visited once.
        lists.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        for (name, items) in lists {
            let (first, mut bytes) = match self.last_block(&name)? {
                Some((block, bytes)) if bytes.len() < 8 * BLOCK_ITEMS => (block, bytes),
                Some((block, _)) => (block + 1, Vec::new()),
                None => (0, Vec::new()),
            };
            bytes.extend(items.into_iter().flat_map(u64::to_le_bytes));
            for (block, bytes) in (first..).zip(bytes.chunks(8 * BLOCK_ITEMS)) {
                self.execute("REPLACE INTO lists VALUES (?, ?, ?)", (&*name, block, bytes))?;
            }
        }
        Ok(())
    }

    fn last_block(&self, name: &str) -> Result<Option<(usize, Vec<u8>)>> {
        let sql = "SELECT block, items FROM lists WHERE name = ? ORDER BY block DESC LIMIT 1";
        Ok(self.collect(sql, [name], |row| row.try_into())?.pop())
    }

    fn items(&self, sql: &str, params: impl rusqlite::Params) -> Result<Vec<u64>> {
        let mut items = Vec::new();
        self.collect(sql, params, |row| {
            let (block, _) = row.get_ref(0)?.as_blob()?.as_chunks();
            items.extend(block.iter().copied().map(u64::from_le_bytes));
            Ok(())
        })?;
        Ok(items)
    }
}
