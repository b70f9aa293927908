//! Checks one file of the log line by line, keeping only what linking needs: 32 bytes an entry.
//!
//! Segments are independent of each other, so they can be checked in parallel.

use crate::{ERASURE, Entry, EntryId, Fault, LOSS, Position};

/// One file of the log, as far as it has been read. Hand the finished ones to [`link`](crate::link).
#[derive(Debug, Default)]
pub struct Segment {
    pub(crate) name: String,
    pub(crate) runs: Vec<Run>,
    pub(crate) faults: Vec<(u64, Fault)>,
    /// Each `seen` link, with the line that makes it.
    pub(crate) seen: Vec<(u64, EntryId)>,
    pub(crate) stripped: Vec<StrippedEntry>,
    pub(crate) erased: Vec<EntryId>,
    pub(crate) lost: Vec<EntryId>,
    pub(crate) torn: Option<u64>,
    lines: u64,
    /// The position that the next line should have, if the last line was an entry.
    expected: Option<Position>,
}

/// Consecutive lines that each link to the one before. An undamaged segment is a single run.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) line: u64,
    pub(crate) start: Position,
    pub(crate) ids: Vec<EntryId>,
}

#[derive(Debug)]
pub(crate) struct StrippedEntry {
    pub(crate) line: u64,
    pub(crate) id: EntryId,
    pub(crate) erased_by: Vec<EntryId>,
}

impl Segment {
    /// Starts checking the file called `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Checks the next line, given with its newline, and returns it if it is an entry.
    ///
    /// Only a file's last line can lack the newline. If it does not parse, it is reported as torn.
    pub fn push(&mut self, line: &[u8]) -> Option<Entry> {
        self.lines += 1;
        let terminated = line.strip_suffix(b"\n");
        match Entry::parse(terminated.unwrap_or(line)) {
            Ok(entry) => {
                self.record(&entry);
                return Some(entry);
            }
            Err(_) if terminated.is_none() => self.torn = Some(self.lines),
            Err(error) => self.faults.push((self.lines, error.into())),
        }
        self.expected = None;
        None
    }

    fn record(&mut self, entry: &Entry) {
        let (line, id, header) = (self.lines, entry.id(), entry.header());
        match (self.expected.replace(entry.next()), self.runs.last_mut()) {
            (Some(expected), Some(run)) if expected == header.position() => run.ids.push(id),
            (expected, _) => {
                if let Some(expected) = expected {
                    let fault = Fault::BrokenLink { after: expected.seq - 1, found: header.seq };
                    self.faults.push((line, fault));
                }
                self.runs.push(Run { line, start: header.position(), ids: vec![id] });
            }
        }
        self.seen.extend(header.seen.iter().map(|&link| (line, link)));
        if entry.body().is_none() {
            self.stripped.push(StrippedEntry { line, id, erased_by: entry.erased_by().collect() });
        }
        match header.kind.as_str() {
            ERASURE => self.erased.extend(&header.refs.roots),
            LOSS => self.lost.extend(&header.refs.lost),
            _ => {}
        }
    }
}

impl Run {
    /// The entry numbered `seq` in the strand, if this run has it.
    pub(crate) fn at(&self, seq: u64) -> Option<EntryId> {
        self.ids.get(usize::try_from(seq.checked_sub(self.start.seq)?).ok()?).copied()
    }
}
