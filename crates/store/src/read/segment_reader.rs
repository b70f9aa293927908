//! Fetches single entries from where the index says they are.

use std::fs::File;
use std::io;
use std::io::{BufReader, Read};

use holo_chain::Entry;

use crate::files::Batch;
use crate::index::Row;

/// A few entries' worth: enough for neighbours, and little to waste on scattered ones.
const READ_AHEAD: usize = 4 << 10;

/// Reads entries, keeping the last segment open since neighbours tend to follow.
pub(crate) struct SegmentReader<'a> {
    batch: &'a Batch,
    /// The segment, its file, and the offset that reading has reached.
    open: Option<(usize, BufReader<File>, u64)>,
}

impl<'a> SegmentReader<'a> {
    pub(crate) fn new(batch: &'a Batch) -> Self {
        Self { batch, open: None }
    }

    /// The entry at `row` of the segment `name`, if those bytes are one.
    pub(crate) fn read(&mut self, name: &str, row: &Row) -> io::Result<Option<Entry>> {
        if let Some(bytes) = self.batch.buffered(name, row.offset) {
            return Ok(bytes.get(..row.len).and_then(|line| Entry::parse(line).ok()));
        }
        let (_, file, at) = match &mut self.open {
            Some(open) if open.0 == row.segment => open,
            other => other.insert((
                row.segment,
                BufReader::with_capacity(READ_AHEAD, File::open(self.batch.path(name))?),
                0,
            )),
        };
        let mut line = vec![0; row.len.min(holo_chain::MAX_ENTRY_BYTES)];
        file.seek_relative(row.offset.cast_signed() - at.cast_signed())?;
        file.read_exact(&mut line)?;
        *at = row.offset + line.len() as u64;
        Ok(Entry::parse(&line).ok())
    }
}
