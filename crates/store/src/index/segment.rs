//! The index's record of one segment file.

use holo_chain::EntryId;
use holo_identity::Digest;
use rusqlite::{Connection, params};

use crate::files::log::Stamp;
use crate::segment_name::is_private;

/// The indexed part of one segment: at least one entry.
#[derive(Debug, Clone)]
pub(crate) struct IndexedSegment {
    pub(crate) name: String,
    pub(crate) strand: String,
    pub(crate) first_seq: u64,
    pub(crate) lines: u64,
    /// The length of those lines, each with a newline. A file of another length has a torn or
    /// unfinished last line.
    pub(crate) bytes: u64,
    /// How many of them lack a body: the one thing about them that `last_id` does not fix.
    pub(super) stripped: u64,
    pub(crate) last_id: EntryId,
    pub(crate) last_n: i64,
    pub(super) head: bool,
    pub(super) stamp: Stamp,
}

impl IndexedSegment {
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
