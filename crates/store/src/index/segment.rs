//! What the index knows of each segment, and so of the head.

use holo_chain::{Anchor, EntryId};
use holo_identity::Digest;
use rusqlite::{Connection, params};

use super::Index;
use crate::error::{During, Result};
use crate::layout::{Layout, is_private};
use crate::log::{LogFile, Stamp};

/// The indexed part of one segment: at least one entry.
#[derive(Debug, Clone)]
pub(crate) struct Indexed {
    pub(crate) name: String,
    pub(crate) strand: String,
    pub(crate) first_seq: u64,
    pub(crate) lines: u64,
    /// The length of those lines, each with a newline. A file of another length has a ragged end.
    pub(crate) bytes: u64,
    /// How many of them lack a body: the one thing about them that `last_id` does not fix.
    pub(super) stripped: u64,
    pub(crate) last_id: EntryId,
    pub(crate) last_n: i64,
    pub(super) head: bool,
    pub(super) stamp: Stamp,
}

impl Indexed {
    pub(super) fn load_all(db: &Connection) -> rusqlite::Result<Vec<Self>> {
        let read = |row: &rusqlite::Row| {
            Ok(Self {
                name: row.get(1)?,
                strand: row.get(2)?,
                first_seq: row.get(3)?,
                lines: row.get(4)?,
                bytes: row.get(5)?,
                stripped: row.get(6)?,
                last_id: EntryId(Digest::from_bytes(row.get(7)?)),
                last_n: row.get(8)?,
                head: row.get(9)?,
                stamp: Stamp { len: row.get(10)?, modified: row.get(11)? },
            })
        };
        db.prepare("SELECT * FROM segments ORDER BY id")?.query_map([], read)?.collect()
    }

    pub(super) fn save(&self, db: &Connection, id: usize) -> rusqlite::Result<usize> {
        let sql = "REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        db.prepare_cached(sql)?.execute(params![
            id,
            self.name,
            self.strand,
            self.first_seq,
            self.lines,
            self.bytes,
            self.stripped,
            self.last_id.0.as_bytes(),
            self.last_n,
            self.head,
            self.stamp.len,
            self.stamp.modified,
        ])
    }

    pub(crate) fn is_private(&self) -> bool {
        is_private(&self.name)
    }

    /// The places in its strand that it covers.
    pub(crate) fn seqs(&self) -> std::ops::Range<u64> {
        self.first_seq..self.first_seq + self.lines
    }
}

impl Index {
    /// The heads of both logs, by ascending id. Each is the last of its segment.
    pub(crate) fn head(&self) -> Vec<Anchor> {
        let anchor =
            |it: &Indexed| Anchor { file: it.name.clone(), id: it.last_id, line: it.lines };
        let mut head: Vec<_> = self.segments.iter().filter(|it| it.head).map(anchor).collect();
        head.sort_by_key(|anchor| anchor.id);
        head
    }

    pub(crate) fn segment_named(&self, name: &str) -> Option<usize> {
        self.segments.iter().rposition(|segment| segment.name == name)
    }

    /// Whether the index describes exactly these files, and holds what is anchored.
    pub(crate) fn is_current(&self, files: &[LogFile], anchors: &[Anchor]) -> bool {
        let mut known: Vec<_> = self.segments.iter().map(|it| (&it.name, it.stamp)).collect();
        known.sort_by_key(|&(name, _)| name);
        known.into_iter().eq(files.iter().map(|file| (&file.name, file.stamp)))
            && self.holds(anchors)
    }

    /// Notes that these files have been indexed as they are now.
    pub(super) fn stamp(&mut self, files: &[LogFile]) {
        for (id, segment) in self.segments.iter_mut().enumerate() {
            if let Ok(at) = files.binary_search_by(|file| file.name.cmp(&segment.name))
                && segment.stamp != files[at].stamp
            {
                segment.stamp = files[at].stamp;
                self.changed.insert(id);
            }
        }
    }

    /// The same for the segments that a writer has just grown or mended.
    pub(crate) fn restamp(&mut self, layout: &Layout) -> Result<()> {
        let segments = self.segments.iter_mut().enumerate();
        for (id, segment) in segments.filter(|(_, it)| it.stamp.len != it.bytes) {
            let path = layout.segment(&segment.name);
            segment.stamp = Stamp::of(&path.metadata().during("read", &path)?);
            self.changed.insert(id);
        }
        Ok(())
    }

    pub(super) fn holds(&self, anchors: &[Anchor]) -> bool {
        let is_known = |id| -> Result<bool> {
            Ok(self.find(id)?.is_some() || self.has(super::Tag::Lost(id))?)
        };
        anchors.iter().all(|anchor| is_known(anchor.id).unwrap_or(false))
    }
}
