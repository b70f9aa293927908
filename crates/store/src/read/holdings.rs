//! Works out which entries another copy lacks, at a cost that grows with the difference and not
//! with the ledger.
//!
//! An id vouches for its whole strand up to there, so a few runs describe all that a copy holds.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use holo_chain::{Entry, EntryId, MAX_ENTRY_BYTES, Strand};
use holo_receipts::Kind;
use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use crate::Error;
use crate::error::{During, Result};
use crate::files::log::without_newline;
use crate::index::IndexedSegment;

/// A run of consecutive entries of one strand, each linked to the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Run {
    // In this order, so that runs sort along their strands.
    strand: Strand,
    first: u64,
    last: u64,
    prev: Option<EntryId>,
    tip: EntryId,
}

/// The shared entries that a copy holds: one run for each strand, and more after a fork or a loss.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holdings(Vec<Run>);

/// Places in one segment.
struct Span {
    segment: usize,
    seqs: Range<u64>,
}

impl Run {
    /// The run of one entry.
    pub fn of(entry: &Entry) -> Self {
        let (header, tip) = (entry.header(), entry.id());
        Self { strand: header.strand, first: header.seq, last: header.seq, prev: header.prev, tip }
    }

    /// Its last entry, whose id vouches for the others.
    pub fn tip(&self) -> EntryId {
        self.tip
    }

    /// How many entries it has.
    pub fn entries(&self) -> u64 {
        self.last.saturating_add(1).saturating_sub(self.first)
    }

    /// Extends the run with `next` if that directly follows it, and says whether it did.
    pub fn join(&mut self, next: Self) -> bool {
        let place = (self.strand, self.last.saturating_add(1), Some(self.tip));
        let follows = place == (next.strand, next.first, next.prev);
        if follows {
            (self.last, self.tip) = (next.last, next.tip);
        }
        follows
    }
}

impl Holdings {
    /// These and `more` together.
    pub fn with(self, more: impl IntoIterator<Item = Run>) -> Self {
        let sorted: BTreeSet<_> = self.into_iter().chain(more).collect();
        let mut runs: Vec<Run> = Vec::new();
        for run in sorted {
            let mut strand =
                runs.iter_mut().rev().take_while(|earlier| earlier.strand == run.strand);
            if !strand.any(|earlier| earlier.join(run)) {
                runs.push(run);
            }
        }
        Self(runs)
    }

    /// Whether some run has the place that `entry` stands at.
    pub fn covers(&self, entry: &Entry) -> bool {
        let (strand, seq) = (entry.header().strand, entry.header().seq);
        self.0.iter().any(|run| run.strand == strand && (run.first..=run.last).contains(&seq))
    }
}

impl IntoIterator for Holdings {
    type Item = Run;
    type IntoIter = std::vec::IntoIter<Run>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Snapshot {
    /// All the shared entries.
    pub fn holdings(&self) -> Result<Holdings> {
        let run = |(_, segment): (_, &IndexedSegment)| {
            let strand = segment.strand.parse().map_err(|_| self.index_mismatch())?;
            let (first, last) = (segment.first_seq, segment.seqs().end - 1);
            Ok(Run { strand, first, last, prev: self.before(segment)?, tip: segment.last_id })
        };
        Ok(Holdings::default().with(self.shared().map(run).collect::<Result<Vec<_>>>()?))
    }

    /// Whether every entry of `run` is here.
    pub fn holds(&self, run: Run) -> Result<bool> {
        Ok(self.trace(run)?.last().is_some_and(|(span, _)| span.seqs.start == run.first))
    }

    /// Of each run of `theirs` whose tip is here, the end that is here without a gap.
    pub fn common(&self, theirs: &Holdings) -> Result<Holdings> {
        let mut runs = Vec::new();
        for &run in &theirs.0 {
            let first = self.trace(run)?.last().map(|(span, _)| span.seqs.start);
            runs.extend(first.map(|first| Run { first, prev: None, ..run }));
        }
        Ok(Holdings(runs))
    }

    /// How many entries [`beyond`](Self::beyond) would visit.
    pub fn count_beyond(&self, theirs: &Holdings) -> Result<u64> {
        Ok(self.lacking(theirs)?.iter().map(|(span, _)| span.seqs.end - span.seqs.start).sum())
    }

    /// Visits the shared entries outside `theirs`, segment by segment. A run whose tip is not here
    /// says nothing of what is. Each entry is durable, and has no text that an erasure hides.
    pub fn beyond<E: From<Error>>(
        &self,
        theirs: &Holdings,
        mut visit: impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let hidden = self.awaiting_erasure()?;
        // A writer that died may have left whole lines that it never synced.
        let is_head_unrecorded = self.index.head() != self.store.anchors();
        for (Span { segment, seqs }, offset) in self.lacking(theirs)? {
            let segment = &self.index.segments()[segment];
            if is_head_unrecorded {
                let path = self.batch.path(&segment.name);
                self.store.disk().sync(&path).map_err(Error::from)?;
            }
            for (seq, entry) in seqs.zip(self.read_on(segment, offset)?) {
                let entry = entry?;
                if entry.header().seq != seq || !self.contains(entry.id())? {
                    return Err(self.index_mismatch().into());
                }
                visit(if hidden.contains(&entry.id()) { entry.strip() } else { entry })?;
            }
        }
        Ok(())
    }

    /// Each shared strand that has two entries at one place, with the first such place.
    pub fn forks(&self) -> BTreeSet<(String, u64)> {
        let mut segments: Vec<_> = self.shared().map(|(_, segment)| segment).collect();
        segments.sort_by_key(|segment| (&segment.strand, segment.first_seq));
        let fork = |strand: &[&IndexedSegment]| {
            let pair = strand.windows(2).find(|pair| pair[1].first_seq < pair[0].seqs().end)?;
            Some((pair[1].strand.clone(), pair[1].first_seq))
        };
        segments.chunk_by(|a, b| a.strand == b.strand).filter_map(fork).collect()
    }

    fn shared(&self) -> impl Iterator<Item = (usize, &IndexedSegment)> {
        self.index.segments().iter().enumerate().filter(|(_, segment)| !segment.is_private())
    }

    /// What `theirs` leaves out, each span with the offset at which it starts.
    fn lacking(&self, theirs: &Holdings) -> Result<Vec<(Span, u64)>> {
        let mut covered = vec![Vec::new(); self.index.segments().len()];
        for &run in &theirs.0 {
            for (span, end) in self.trace(run)? {
                covered[span.segment].push((span.seqs.start, span.seqs.end, end));
            }
        }
        let mut lacking = Vec::new();
        for (id, segment) in self.shared() {
            let whole = segment.seqs();
            covered[id].push((whole.end, whole.end, segment.bytes));
            covered[id].sort_unstable();
            let (mut next, mut offset) = (whole.start, 0);
            for &(start, end, end_offset) in &covered[id] {
                if next < start {
                    lacking.push((Span { segment: id, seqs: next..start }, offset));
                }
                (next, offset) = (next, offset).max((end, end_offset));
            }
        }
        Ok(lacking)
    }

    /// Where `run` lies, from its tip back to its start or to a gap, each span with the offset at
    /// which it ends.
    fn trace(&self, run: Run) -> Result<Vec<(Span, u64)>> {
        let (mut spans, mut tip) = (Vec::new(), Some(run.tip));
        while let Some(id) = tip.take()
            && let Some(row) = self.index.find(id)?
        {
            let segment = &self.index.segments()[row.segment];
            let end = if id == segment.last_id {
                segment.seqs().end
            } else {
                self.entry(id)?.ok_or_else(|| self.index_mismatch())?.header().seq + 1
            };
            let seqs = run.first.max(segment.first_seq)..end;
            spans.push((Span { segment: row.segment, seqs }, row.offset + row.len as u64 + 1));
            if run.first < segment.first_seq {
                tip = self.before(segment)?;
            }
        }
        Ok(spans)
    }

    /// The entry that the first of `segment` follows. Only a fork or a loss makes it worth reading.
    fn before(&self, segment: &IndexedSegment) -> Result<Option<EntryId>> {
        if segment.first_seq == 1 {
            return Ok(None);
        }
        let place = segment.first_seq - 1;
        let covers = |other: &&IndexedSegment| {
            other.seqs().contains(&place) && other.strand == segment.strand
        };
        match self.index.segments().iter().filter(covers).collect::<Vec<_>>()[..] {
            [only] if only.seqs().end == place + 1 && self.count(Some(Kind::Loss)) == 0 => {
                Ok(Some(only.last_id))
            }
            _ => {
                let first = self.read_on(segment, 0)?.next().transpose()?;
                Ok(first.and_then(|first| first.header().prev))
            }
        }
    }

    /// The entries of `segment` from `offset` on. To read past the last is an error.
    fn read_on(
        &self,
        segment: &IndexedSegment,
        offset: u64,
    ) -> Result<impl Iterator<Item = Result<Entry>>> {
        let path = self.batch.path(&segment.name);
        let mut file = BufReader::new(File::open(&path).during("open", &path)?);
        file.seek(SeekFrom::Start(offset)).during("read", &path)?;
        let mut line = Vec::new();
        Ok(std::iter::repeat_with(move || {
            line.clear();
            let mut bounded = (&mut file).take(MAX_ENTRY_BYTES as u64 + 1);
            bounded.read_until(b'\n', &mut line).during("read", &path)?;
            Entry::parse(without_newline(&line)).map_err(|_| self.index_mismatch())
        }))
    }
}
