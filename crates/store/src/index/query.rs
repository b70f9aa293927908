//! The queries that find entries by id, tag or link.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};

use holo_chain::EntryId;
use holo_identity::Digest;
use rusqlite::Params;

use super::Index;
use super::tag::{Tag, key};
use crate::error::Result;

/// Leaves room in a row number for a million entries at the same causal depth.
pub(crate) const DEPTH_SHIFT: u32 = 20;

/// Where one entry is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) n: i64,
    pub(crate) id: EntryId,
    pub(crate) segment: usize,
    pub(crate) offset: u64,
    pub(crate) len: usize,
}

impl Row {
    /// The lowest number that a row at `depth` can have.
    pub(crate) fn first_number(depth: u64) -> i64 {
        (depth << DEPTH_SHIFT).cast_signed()
    }

    pub(crate) fn depth_of(n: i64) -> u64 {
        (n >> DEPTH_SHIFT).cast_unsigned()
    }

    pub(crate) fn depth(&self) -> u64 {
        Self::depth_of(self.n)
    }

    pub(crate) fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let (n, id, segment, offset, len) = row.try_into()?;
        Ok(Self { n, id: EntryId(Digest::from_bytes(id)), segment, offset, len })
    }
}

impl Index {
    pub(crate) fn find(&self, id: EntryId) -> Result<Option<Row>> {
        let key = key(&id.0);
        Ok(self.with_keys(key..=key)?.into_iter().find(|row| row.id == id))
    }

    /// A few of the entries whose keys lie in `keys`.
    pub(crate) fn with_keys(&self, keys: RangeInclusive<i64>) -> Result<Vec<Row>> {
        let sql = "SELECT n, id, segment, offset, len FROM entries
                   WHERE key BETWEEN ? AND ? ORDER BY key LIMIT 16";
        self.collect(sql, keys.into_inner(), Row::read)
    }

    pub(crate) fn row(&self, n: i64) -> Result<Option<Row>> {
        let sql = "SELECT n, id, segment, offset, len FROM entries WHERE n = ?";
        Ok(self.collect(sql, [n], Row::read)?.pop())
    }

    pub(crate) fn has(&self, tag: Tag<'_>) -> Result<bool> {
        let sql = "SELECT 1 FROM tags WHERE tag = ? LIMIT 1";
        Ok(!self.collect(sql, [tag.key()], |_| Ok(()))?.is_empty())
    }

    /// Visits the rows under `tag` that lie below `before`, latest first.
    pub(crate) fn scan(
        &self,
        tag: Tag<'_>,
        before: i64,
        mut visit: impl FnMut(Row) -> ControlFlow<()>,
    ) -> Result<()> {
        let sql = if matches!(tag, Tag::Any) {
            "SELECT n, id, segment, offset, len FROM entries WHERE n < ?2 ORDER BY n DESC"
        } else {
            "SELECT n, id, segment, offset, len FROM tags CROSS JOIN entries USING (n)
             WHERE tag = ?1 AND n < ?2 ORDER BY n DESC"
        };
        self.visit(sql, (tag.key(), before), |row| Row::read(row).map(&mut visit))
    }

    /// All the rows under `tag`, latest first.
    pub(crate) fn all(&self, tag: Tag<'_>) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.scan(tag, i64::MAX, |row| {
            rows.push(row);
            ControlFlow::Continue(())
        })?;
        Ok(rows)
    }

    /// The keys of all tags on the rows that are `chosen`. This reads the whole table.
    pub(crate) fn tags_of(&self, chosen: impl Fn(i64) -> bool) -> Result<HashSet<i64>> {
        let mut keys = HashSet::new();
        self.visit("SELECT tag, n FROM tags", [], |row| {
            let (tag, n): (i64, i64) = row.try_into()?;
            keys.extend(chosen(n).then_some(tag));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(keys)
    }

    /// The rows linked to from those numbered `rows` in `segment`, other than within it.
    pub(crate) fn links(&self, segment: usize, rows: RangeInclusive<i64>) -> Result<Vec<Row>> {
        let sql = "SELECT entries.n, id, entries.segment, offset, len
                   FROM links CROSS JOIN entries ON entries.n = target
                   WHERE links.segment = ? AND links.n BETWEEN ? AND ?";
        self.collect(sql, (segment, rows.start(), rows.end()), Row::read)
    }

    /// How many entries of `segment` lie after row `n`.
    pub(crate) fn count_after(&self, segment: usize, n: i64) -> Result<u64> {
        let sql = "SELECT count(*) FROM entries WHERE n > ? AND n <= ? AND segment = ?";
        let bounds = (n, self.segments[segment].last_n, segment);
        Ok(self.collect(sql, bounds, |row| row.get(0))?.pop().unwrap_or(0))
    }

    /// The rows that the strand of row `n` wrote just before and after it, with nothing seen between.
    pub(crate) fn neighbours(&self, n: i64) -> Result<Vec<i64>> {
        let sql = "SELECT n, id, segment, offset, len FROM entries WHERE n >= ? AND n < ?";
        let depths = (Row::depth_of(n).saturating_sub(1), Row::depth_of(n) + 2);
        let near = self.collect(
            sql,
            (Row::first_number(depths.0), Row::first_number(depths.1)),
            Row::read,
        )?;
        let strand = |row: &Row| &self.segments[row.segment].strand;
        let own = near.iter().find(|row| row.n == n).map(strand);
        Ok(near
            .iter()
            .filter(|row| row.n != n && Some(strand(row)) == own)
            .map(|row| row.n)
            .collect())
    }

    pub(crate) fn collect<T>(
        &self,
        sql: &str,
        params: impl Params,
        mut read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.visit(sql, params, |row| {
            all.push(read(row)?);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }

    fn visit(
        &self,
        sql: &str,
        params: impl Params,
        mut visit: impl FnMut(&rusqlite::Row) -> rusqlite::Result<ControlFlow<()>>,
    ) -> Result<()> {
        let run = || {
            let mut statement = self.db.prepare_cached(sql)?;
            let mut rows = statement.query(params)?;
            while let Some(row) = rows.next()?
                && visit(row)?.is_continue()
            {}
            Ok(())
        };
        run().map_err(|error| self.failed(error))
    }
}
