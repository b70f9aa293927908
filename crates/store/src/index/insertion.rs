//! Adds one entry to the index, after everything it links to.

use holo_chain::{Entry, EntryId};
use holo_claims::Event;
use holo_receipts::Kind;

use super::query::DEPTH_SHIFT;
use super::segment::IndexedSegment;
use super::tag::{Tag, key};
use super::{Index, tag};
use crate::error::Result;
use crate::files::log::Stamp;

/// Why an entry cannot be indexed yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkError {
    /// It links to this entry, which is neither indexed nor known to be lost.
    Unlinked(EntryId),
    /// Its `prev` is not the place before it in its strand.
    Misplaced,
}

/// An indexed entry that another one follows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Parent {
    segment: usize,
    n: i64,
}

impl Index {
    /// The entries that `entry` links to. Where a link `is_lost`, the strand's order stands in for it.
    pub(crate) fn parents(
        &self,
        entry: &Entry,
        is_lost: impl Fn(EntryId) -> bool,
    ) -> Result<Result<Vec<Parent>, LinkError>> {
        let header = entry.header();
        let strand = header.strand.to_string();
        let mut parents = Vec::new();
        for link in header.links() {
            let is_prev = Some(link) == header.prev;
            let Some(row) = self.parent(link)? else {
                if !is_lost(link) {
                    return Ok(Err(LinkError::Unlinked(link)));
                }
                parents.extend(self.before_gap(&strand, header.seq).filter(|_| is_prev));
                continue;
            };
            let segment = &self.segments[row.segment];
            let follows = segment.strand == strand
                && (row.n != segment.last_n || segment.seqs().end == header.seq);
            if is_prev && !follows {
                return Ok(Err(LinkError::Misplaced));
            }
            parents.push(row);
        }
        Ok(Ok(parents))
    }

    /// Indexes `entry` as the next line of the segment `name`.
    pub(crate) fn insert(
        &mut self,
        entry: &Entry,
        name: &str,
        parents: &[Parent],
    ) -> Result<Event> {
        self.begin()?;
        let depth = 1 + parents.iter().map(|parent| parent.n >> DEPTH_SHIFT).max().unwrap_or(0);
        let n = self.number_at(depth)?;
        let (id, offset) = self.extend_segment(entry, name, n);
        let erasable = entry.body().is_some() && entry.erased_by().next().is_some();
        let digest = entry.id().0;
        self.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
            (n, key(&digest), digest.as_bytes(), id, offset, entry.line().len(), erasable),
        )?;
        for parent in parents.iter().filter(|parent| parent.segment != id) {
            self.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", (id, n, parent.n))?;
            let segment = &mut self.segments[parent.segment];
            let is_same_log = segment.is_private() == entry.header().strand.is_private();
            if is_same_log && entry.header().links().any(|link| link == segment.last_id) {
                segment.head = false;
                self.changed.insert(parent.segment);
            }
        }
        let event = Event::new(entry, depth.cast_unsigned());
        tag::tags(&event).into_iter().try_for_each(|tag| self.tag(tag, n))?;
        self.tag_erased(entry, n)?;
        self.sketch(&event, n)?;
        self.index_words(&event, n)?;
        self.add_to_count(event.kind.map_or("unknown", Kind::name), 1);
        Ok(event)
    }

    fn parent(&self, id: EntryId) -> Result<Option<Parent>> {
        // Nearly every link is to the end of a segment, which needs no query.
        match self.segments.iter().rposition(|segment| segment.last_id == id) {
            Some(segment) => Ok(Some(Parent { segment, n: self.segments[segment].last_n })),
            None => Ok(self.find(id)?.map(|row| Parent { segment: row.segment, n: row.n })),
        }
    }

    /// The last surviving entry of `strand` before place `seq`.
    fn before_gap(&self, strand: &str, seq: u64) -> Option<Parent> {
        let segments = self.segments.iter().enumerate();
        let earlier =
            segments.filter(|(_, segment)| segment.strand == strand && segment.seqs().end <= seq);
        let (segment, last) =
            earlier.max_by_key(|(_, segment)| (segment.seqs().end, segment.last_id))?;
        Some(Parent { segment, n: last.last_n })
    }

    fn number_at(&self, depth: i64) -> Result<i64> {
        let first = depth << DEPTH_SHIFT;
        if self.segments.iter().all(|segment| segment.last_n < first) {
            return Ok(first);
        }
        let sql = "SELECT n FROM entries WHERE n >= ? AND n < ? ORDER BY n DESC LIMIT 1";
        let taken = self.collect(sql, (first, first + (1 << DEPTH_SHIFT)), |row| row.get(0))?;
        Ok(taken.first().map_or(first, |n: &i64| n + 1))
    }

    /// Returns the segment's id, and the offset at which the entry starts.
    fn extend_segment(&mut self, entry: &Entry, name: &str, n: i64) -> (usize, u64) {
        let known = self.segments.iter().rposition(|segment| segment.name == name);
        let id = known.unwrap_or_else(|| {
            self.segments.push(IndexedSegment {
                name: name.to_owned(),
                strand: entry.header().strand.to_string(),
                first_seq: entry.header().seq,
                lines: 0,
                bytes: 0,
                stripped: 0,
                last_id: entry.id(),
                last_n: n,
                head: true,
                stamp: Stamp::default(),
            });
            self.segments.len() - 1
        });
        let segment = &mut self.segments[id];
        let offset = segment.bytes;
        segment.lines += 1;
        segment.bytes += entry.line().len() as u64 + 1;
        segment.stripped += u64::from(entry.body().is_none());
        (segment.last_id, segment.last_n, segment.head) = (entry.id(), n, true);
        self.changed.insert(id);
        (id, offset)
    }

    /// Marks the bodies that an erasure covers, whichever of the two arrived first.
    fn tag_erased(&self, entry: &Entry, n: i64) -> Result<()> {
        for &root in &entry.header().refs.roots {
            if entry.header().kind == holo_chain::ERASURE {
                let sql = "INSERT OR IGNORE INTO tags SELECT ?1, n FROM entries WHERE erasable
                           AND (key = ?2 AND id = ?3 OR n IN (SELECT n FROM tags WHERE tag = ?4))";
                let under = Tag::Root(root).key();
                self.execute(
                    sql,
                    (Tag::AwaitingErasure.key(), key(&root.0), root.0.as_bytes(), under),
                )?;
            } else if entry.body().is_some() && self.has(Tag::Erased(root))? {
                self.tag(Tag::AwaitingErasure, n)?;
            }
        }
        Ok(())
    }

    pub(super) fn add_to_count(&mut self, name: &str, more: u64) {
        match self.counts.get_mut(name) {
            Some(count) => *count += more,
            None => self.counts.extend([(name.to_owned(), more)]),
        }
    }

    fn tag(&self, tag: Tag<'_>, n: i64) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO tags VALUES (?, ?)", (tag.key(), n))
    }
}
