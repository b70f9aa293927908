//! Entries in transit, in chunks: in memory while they are few, and then in a file with no name.

use std::io;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use holo_chain::Entry;
use holo_receipts::Kind;
use holo_store::{Holdings, Run, Snapshot};
use tempfile::SpooledTempFile;

use crate::SyncError;
use crate::error::Result;

/// A chunk is closed once it is this long. An erasure rewrites whole chunks.
pub(super) const CHUNK_BYTES: usize = 512 << 10;
const IN_MEMORY_BYTES: usize = 8 << 20;

pub(super) struct Parcel {
    pub(super) chunks: Vec<Chunk>,
    spool: BufReader<SpooledTempFile>,
    /// Where the next read would start, if a seek can be spared.
    at: Option<u64>,
}

/// The lines of one run, and where they are in their parcel.
#[derive(Debug, Clone)]
pub(super) struct Chunk {
    pub(super) run: Run,
    pub(super) bytes: Range<u64>,
    pub(super) claims: u64,
    /// Whether some entry lacks its body.
    pub(super) lacks_bodies: bool,
}

impl Parcel {
    /// An empty parcel, which overflows into `dir`.
    pub(super) fn new(dir: &Path) -> Self {
        let spool = BufReader::new(SpooledTempFile::new_in(IN_MEMORY_BYTES, dir));
        Self { chunks: Vec::new(), spool, at: None }
    }

    pub(super) fn entries(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.run.entries()).sum()
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Run> {
        self.chunks.iter().map(|chunk| chunk.run)
    }

    /// Adds what `from` has beyond `theirs`.
    pub(super) fn pack(&mut self, from: &Snapshot, theirs: &Holdings) -> Result<()> {
        let (mut entries, mut bytes) = (Vec::<Entry>::new(), 0);
        let mut open: Option<Run> = None;
        from.beyond(theirs, |entry| -> Result<()> {
            let next = Run::of(&entry);
            if !open.as_mut().is_some_and(|run| bytes < CHUNK_BYTES && run.join(next)) {
                open.replace(next).into_iter().try_for_each(|run| self.add(run, &entries))?;
                entries.clear();
                bytes = 0;
            }
            bytes += entry.line().len() + 1;
            entries.push(entry);
            Ok(())
        })?;
        open.into_iter().try_for_each(|run| self.add(run, &entries))
    }

    /// Adds one chunk: `entries`, which make up `run`.
    pub(super) fn add(&mut self, run: Run, entries: &[Entry]) -> Result<()> {
        let lines: String = entries.iter().flat_map(|entry| [entry.line(), "\n"]).collect();
        self.at = None;
        let start = self.spool.seek(SeekFrom::End(0)).map_err(SyncError::Scratch)?;
        self.spool.get_mut().write_all(lines.as_bytes()).map_err(SyncError::Scratch)?;
        self.chunks.push(Chunk {
            run,
            bytes: start..start + lines.len() as u64,
            claims: entries.iter().filter(|entry| Kind::of(entry) == Some(Kind::Claim)).count()
                as u64,
            lacks_bodies: entries.iter().any(|entry| entry.body().is_none()),
        });
        Ok(())
    }

    /// Takes the first entry off `rest`, which is the end of a chunk.
    pub(super) fn next(&mut self, rest: &mut Range<u64>) -> Result<Option<Entry>> {
        if rest.is_empty() {
            return Ok(None);
        }
        let mut line = Vec::new();
        let read = self.seek(rest.start).and_then(|spool| spool.read_until(b'\n', &mut line));
        rest.start += read.map_err(SyncError::Scratch)? as u64;
        self.at = Some(rest.start);
        let entry = Entry::parse(line.trim_ascii_end()).map_err(io::Error::other);
        Ok(Some(entry.map_err(SyncError::Scratch)?))
    }

    pub(super) fn entries_in(&mut self, mut bytes: Range<u64>) -> Result<Vec<Entry>> {
        std::iter::from_fn(|| self.next(&mut bytes).transpose()).collect()
    }

    pub(super) fn copy(&mut self, bytes: &Range<u64>, out: &mut impl Write) -> io::Result<()> {
        io::copy(&mut self.seek(bytes.start)?.take(bytes.end - bytes.start), out).map(drop)
    }

    fn seek(&mut self, to: u64) -> io::Result<&mut BufReader<SpooledTempFile>> {
        if self.at.take() != Some(to) {
            self.spool.seek(SeekFrom::Start(to))?;
        }
        Ok(&mut self.spool)
    }
}
