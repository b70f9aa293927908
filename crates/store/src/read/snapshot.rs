//! A [`Snapshot`] is a consistent view of a store. The index finds its entries, and the log
//! supplies them.

use std::collections::HashSet;
use std::ops::ControlFlow;

use holo_chain::{Entry, EntryId, Strand};
use holo_claims::{Event, History};
use holo_disk::Lock;
use holo_identity::Digest;
use holo_receipts::Kind;
use rayon::prelude::*;

use super::ancestors::Ancestors;
use super::segment_reader::SegmentReader;
use crate::error::Result;
use crate::files::Batch;
use crate::files::log::LogFile;
use crate::index::{Index, PooledIndex, Row, Sketch, Tag, key};
use crate::segment_name::is_private;
use crate::store::Access;
use crate::{Error, Store};

/// Fewer rows than this are not worth handing to another thread.
const ROWS_PER_TASK: usize = 256;

/// A view of a store, with a lock that keeps it from changing.
pub struct Snapshot {
    pub(crate) store: Store,
    pub(crate) index: PooledIndex,
    /// What a writer has added and not yet committed, which it can already read.
    pub(crate) batch: Batch,
    rewound: Option<Ancestors>,
    /// Never set for a writer, which has to see all that is there.
    pub(crate) hides_private: bool,
    // Dropped last, after the index and the batch have tidied up.
    _lock: Lock,
}

/// How far a walk from the latest entry towards the earliest has come.
#[derive(Debug, Clone, Copy)]
pub struct Cursor(i64);

/// One strand of the log.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct StrandSummary {
    /// Its name.
    pub name: String,
    /// How many entries it has.
    pub entries: u64,
    /// Its last entry.
    pub last: EntryId,
}

impl Cursor {
    /// A walk that starts with the entries at this causal depth.
    pub fn at_depth(depth: u64) -> Self {
        Self(Row::first_number(depth + 1))
    }
}

impl Default for Cursor {
    fn default() -> Self {
        Self(i64::MAX)
    }
}

impl Snapshot {
    pub(crate) fn new(store: Store, index: Index, lock: Lock) -> Self {
        let index = store.pool.lend(index);
        let batch = Batch::new(store.layout.clone());
        Self { batch, store, index, rewound: None, hides_private: false, _lock: lock }
    }

    /// The shared entries that no shared entry links to, in ascending order.
    pub fn head(&self) -> Vec<EntryId> {
        if let Some(rewound) = &self.rewound {
            return vec![rewound.at.id];
        }
        let shared = self.index.head().into_iter().filter(|anchor| !is_private(&anchor.file));
        shared.map(|anchor| anchor.id).collect()
    }

    /// How many entries the whole log holds.
    pub fn entries(&self) -> u64 {
        self.index.len()
    }

    /// How many of them are of this kind; with `None`, of a kind that this release does not know.
    pub fn count(&self, kind: Option<Kind>) -> u64 {
        self.index.count(kind.map_or("unknown", Kind::name))
    }

    /// How many bytes the log holds.
    pub fn bytes(&self) -> u64 {
        self.index.segments().iter().map(|segment| segment.bytes).sum()
    }

    /// The strands of the whole log, by name.
    pub fn strands(&self) -> Vec<StrandSummary> {
        let mut segments: Vec<_> = self.index.segments().iter().collect();
        segments.sort_by_key(|segment| (&segment.strand, segment.seqs().end));
        let strands = segments.chunk_by(|a, b| a.strand == b.strand).filter_map(|strand| {
            let (last, entries) =
                (strand.last()?, strand.iter().map(|segment| segment.lines).sum());
            Some(StrandSummary { name: last.strand.clone(), entries, last: last.last_id })
        });
        strands.collect()
    }

    /// Narrows the view to what entry `id` had seen. Erasures are never hidden.
    pub fn rewind(&mut self, id: EntryId) -> Result<()> {
        self.rewound = self.find(id)?.map(|at| Ancestors::of(&self.index, at)).transpose()?;
        Ok(())
    }

    /// Whether the view has been narrowed, so that the counts exceed what it shows.
    pub fn is_rewound(&self) -> bool {
        self.rewound.is_some()
    }

    /// Runs `look` on what entry `id` had seen. Also returns how many entries in view it had not.
    pub fn looking_back<T>(
        &mut self,
        id: EntryId,
        look: impl FnOnce(&Self) -> T,
    ) -> Result<(u64, T)> {
        let hidden = |view: &Self| {
            view.rewound.as_ref().map_or(Ok(0), |ancestors| ancestors.beyond(&view.index))
        };
        let (before, outer) = (hidden(self)?, self.rewound.take());
        let seen =
            self.rewind(id).and_then(|()| Ok((hidden(self)?.saturating_sub(before), look(self))));
        self.rewound = outer;
        seen
    }

    /// Whether any entry, in view or not, is under `tag`.
    pub fn has(&self, tag: Tag<'_>) -> Result<bool> {
        self.index.has(tag)
    }

    /// Some of the ids that start with `prefix`, in lowercase hexadecimal: all, if there are few.
    pub fn resolve(&self, prefix: &str) -> Result<Vec<EntryId>> {
        let bound = |digit: &str| {
            let padding = digit.repeat(64_usize.saturating_sub(prefix.len()));
            format!("{prefix}{padding}").parse::<Digest>().map(|digest| key(&digest))
        };
        let (Ok(low), Ok(high)) = (bound("0"), bound("f")) else { return Ok(Vec::new()) };
        let rows = self.index.with_keys(low..=high)?.into_iter().filter(|row| self.sees(row));
        Ok(rows.map(|row| row.id).filter(|id| id.to_string().starts_with(prefix)).collect())
    }

    /// Whether the entry is in view.
    pub fn contains(&self, id: EntryId) -> Result<bool> {
        Ok(self.find(id)?.is_some())
    }

    /// Whether the entry is in the private log.
    pub fn is_private(&self, id: EntryId) -> Result<bool> {
        Ok(self.index.find(id)?.is_some_and(|row| self.index.is_private(&row)))
    }

    /// An entry exactly as stored.
    pub fn entry(&self, id: EntryId) -> Result<Option<Entry>> {
        Ok(self.load(self.find(id)?.as_slice(), |entry, _| entry)?.pop())
    }

    /// Those of the entries `ids` that are in view, exactly as stored.
    pub fn entries_named(&self, ids: &[EntryId]) -> Result<Vec<Entry>> {
        let rows = ids.iter().filter_map(|&id| self.find(id).transpose());
        self.load(&rows.collect::<Result<Vec<_>>>()?, |entry, _| entry)
    }

    /// The ids of the shared entries, by causal depth and then id. The log is not read.
    pub fn shared_ids(&self) -> Result<Vec<EntryId>> {
        let mut ids = Vec::new();
        self.index.scan(Tag::Any, self.row_limit(), |row| {
            if self.sees(&row) && !self.index.is_private(&row) {
                ids.push((row.depth(), row.id));
            }
            ControlFlow::Continue(())
        })?;
        ids.sort_unstable();
        Ok(ids.into_iter().map(|(_, id)| id).collect())
    }

    /// An entry with its body read.
    pub fn event(&self, id: EntryId) -> Result<Option<Event>> {
        Ok(self.events(self.find(id)?.as_slice())?.pop())
    }

    /// The entries at one place of a strand: more than one after a fork.
    pub fn at(&self, strand: Strand, seq: u64) -> Result<Vec<EntryId>> {
        let covers = |name: &str| {
            self.index.segment_named(name).is_some_and(|segment| {
                segment.strand == strand.to_string() && segment.seqs().contains(&seq)
            })
        };
        let mut found = Vec::new();
        for file in self.store.files()?.iter().filter(|file| covers(&file.name)) {
            file.for_each_entry(|entry| {
                found.extend((entry.header().seq == seq).then(|| entry.id()));
            })?;
        }
        Ok(found)
    }

    /// Every entry under `tag`, latest first.
    pub fn tagged(&self, tag: Tag<'_>) -> Result<Vec<Event>> {
        self.page(tag, &mut Cursor::default(), usize::MAX)
    }

    /// Like [`tagged`](Self::tagged), with only the ids. The log is not read.
    pub fn tagged_ids(&self, tag: Tag<'_>) -> Result<Vec<EntryId>> {
        Ok(self.rows(tag, &mut Cursor::default(), usize::MAX)?.iter().map(|row| row.id).collect())
    }

    /// Like [`tagged`](Self::tagged), with the entries exactly as stored.
    pub fn raw_tagged(&self, tag: Tag<'_>) -> Result<Vec<Entry>> {
        self.raw_page(tag, &mut Cursor::default(), usize::MAX)
    }

    /// The entries that are erased, yet still have their body. Strip them before showing them.
    pub fn awaiting_erasure(&self) -> Result<HashSet<EntryId>> {
        Ok(self.tagged(Tag::AwaitingErasure)?.iter().map(|event| event.id).collect())
    }

    /// About `size` more entries under `tag`, latest first; none once the walk is over.
    pub fn page(&self, tag: Tag<'_>, cursor: &mut Cursor, size: usize) -> Result<Vec<Event>> {
        self.events(&self.rows(tag, cursor, size)?)
    }

    /// Like [`page`](Self::page), with the entries exactly as stored.
    pub fn raw_page(&self, tag: Tag<'_>, cursor: &mut Cursor, size: usize) -> Result<Vec<Entry>> {
        self.load(&self.rows(tag, cursor, size)?, |entry, _| entry)
    }

    /// The whole history under each of `roots`, by ascending root.
    pub fn histories(&self, roots: impl IntoIterator<Item = EntryId>) -> Result<Vec<History>> {
        let roots: HashSet<_> = roots.into_iter().collect();
        let mut rows = Vec::new();
        for &root in &roots {
            rows.extend(self.find(root)?);
            rows.extend(self.rows(Tag::Root(root), &mut Cursor::default(), usize::MAX)?);
            rows.extend(self.hidden_erasures(Tag::Erased(root))?);
        }
        rows.sort_by_key(|row| (row.segment, row.offset));
        let mut histories = History::group(self.events(&rows)?);
        histories.retain(|history| roots.contains(&history.root()));
        Ok(histories)
    }

    /// The histories, less their verdicts, of all but the claims that are one unchecked entry.
    pub fn eventful(&self) -> Result<Vec<History>> {
        self.histories_under(Tag::Eventful)
    }

    /// A cheaper form of [`eventful`](Self::eventful), in two parts: the histories that have more
    /// to them than one entry with citations, and sketches of the rest, latest first.
    pub fn eventful_in_brief(&self) -> Result<(Vec<History>, Vec<Sketch>)> {
        let histories = self.histories_under(Tag::Unsketched)?;
        let is_read = |id| histories.binary_search_by_key(&id, History::root).is_ok();
        let sketches = self.index.sketches(|row| self.sees(row) && !is_read(row.id))?;
        Ok((histories, sketches))
    }

    fn histories_under(&self, tag: Tag<'_>) -> Result<Vec<History>> {
        let mut rows = self.rows(tag, &mut Cursor::default(), usize::MAX)?;
        rows.extend(self.hidden_erasures(Tag::Kind(Kind::Erasure))?);
        rows.sort_by_key(|row| (row.segment, row.offset));
        let mut events = self.events(&rows)?;

        let mut loaded: HashSet<_> = rows.iter().map(|row| row.id).collect();
        let named = events.iter().flat_map(|event| &event.refs.roots);
        let plain = named.filter(|&&root| loaded.insert(root)).map(|&root| self.find(root));
        let plain: Vec<_> = plain.filter_map(Result::transpose).collect::<Result<_>>()?;
        events.extend(self.events(&plain)?);
        Ok(History::group(events))
    }

    /// A row number above that of every entry in view.
    pub(crate) fn row_limit(&self) -> i64 {
        self.rewound.as_ref().map_or(i64::MAX, |rewound| rewound.at.n + 1)
    }

    pub(crate) fn sees(&self, row: &Row) -> bool {
        let is_hidden = self.hides_private && self.index.is_private(row);
        !is_hidden && self.rewound.as_ref().is_none_or(|rewound| rewound.contains(row))
    }

    pub(crate) fn events(&self, rows: &[Row]) -> Result<Vec<Event>> {
        self.load(rows, |entry, row| Event::new(&entry, row.depth()))
    }

    /// A page ends between two depths, so that it is the same whatever order entries arrived in.
    pub(crate) fn rows(&self, tag: Tag<'_>, cursor: &mut Cursor, size: usize) -> Result<Vec<Row>> {
        let mut rows: Vec<Row> = Vec::new();
        self.index.scan(tag, cursor.0.min(self.row_limit()), |row| {
            if rows.len() >= size && rows.last().is_some_and(|last| last.depth() != row.depth()) {
                return ControlFlow::Break(());
            }
            rows.extend(self.sees(&row).then_some(row));
            ControlFlow::Continue(())
        })?;
        cursor.0 = rows.last().map_or(0, |row| row.n);
        rows.sort_by_key(|row| std::cmp::Reverse((row.depth(), row.id)));
        Ok(rows)
    }

    /// Looking back must not show erased text, nor pass its absence off as damage.
    fn hidden_erasures(&self, tag: Tag<'_>) -> Result<Vec<Row>> {
        if self.rewound.is_some() { self.index.all(tag) } else { Ok(Vec::new()) }
    }

    fn find(&self, id: EntryId) -> Result<Option<Row>> {
        self.store.progress.heartbeat.beat();
        Ok(self.index.find(id)?.filter(|row| self.sees(row)))
    }

    fn load<T: Send>(&self, rows: &[Row], map: impl Fn(Entry, &Row) -> T + Sync) -> Result<Vec<T>> {
        let (segments, batch) = (self.index.segments(), &self.batch);
        let heartbeat = &self.store.progress.heartbeat;
        let read = |rows: &[Row]| {
            heartbeat.beat();
            let mut segment = SegmentReader::new(batch);
            let read = |row: &Row| {
                let entry = segment.read(&segments.get(row.segment)?.name, row).ok()?;
                entry.filter(|entry| entry.id() == row.id).map(|entry| map(entry, row))
            };
            rows.iter().map(read).collect::<Option<Vec<T>>>()
        };
        let loaded = if rows.len() <= ROWS_PER_TASK {
            read(rows)
        } else {
            let tasks: Option<Vec<_>> = rows.par_chunks(ROWS_PER_TASK).map(read).collect();
            tasks.map(|tasks| tasks.into_iter().flatten().collect())
        };
        loaded.ok_or_else(|| self.index_mismatch())
    }

    /// The log is not what the index says. Finds out which of them is wrong.
    pub(crate) fn index_mismatch(&self) -> Error {
        let _ = self.index.distrust();
        let stale = || Error::Index("it did not match the log, and will be rebuilt".to_owned());
        self.store.verified().err().unwrap_or_else(stale)
    }
}

impl Store {
    pub(crate) fn read_files(&self) -> Result<Snapshot> {
        let lock = self.wait_for(Access::Read)?;
        if !self.layout.committed().exists()
            && let Some(index) = self.open_index()
            && index.is_current(&self.files()?, &self.anchors())
        {
            return Ok(Snapshot::new(self.clone(), index, lock));
        }
        drop(lock);
        Ok(self.exclusive()?.0)
    }

    /// A view under the exclusive lock, and the files that it has indexed.
    pub(crate) fn exclusive(&self) -> Result<(Snapshot, Vec<LogFile>)> {
        let (lock, files) = (self.lock()?, self.files()?);
        Ok((Snapshot::new(self.clone(), self.current_index(&files)?, lock), files))
    }
}
