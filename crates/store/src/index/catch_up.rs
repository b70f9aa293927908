//! Brings the index level with the log, reading only the segments that changed.

use std::collections::{BTreeSet, HashSet};

use holo_chain::{Anchor, Entry, EntryId, Position};

use super::{Index, Indexed, Refusal, Tag};
use crate::error::Result;
use crate::log::{Lines, LogFile, chomp};
use crate::progress::{Progress, Step};

impl Index {
    /// Indexes what was appended to `files`. Returns false, leaving the index unusable, if anything
    /// else happened to them: then the log needs verifying, and a new index.
    ///
    /// `verified` says that this has just been done, and holds the entries known to be lost.
    pub(crate) fn catch_up(
        &mut self,
        files: &[LogFile],
        anchors: &[Anchor],
        verified: Option<&BTreeSet<EntryId>>,
        progress: &dyn Progress,
    ) -> Result<bool> {
        let names: HashSet<_> = files.iter().map(|file| &file.name).collect();
        if !self.segments.iter().all(|segment| names.contains(&segment.name)) {
            return Ok(false);
        }
        let known = |file: &LogFile| self.segment_named(&file.name).map(|id| &self.segments[id]);
        let changed =
            files.iter().filter(|file| known(file).is_none_or(|it| it.stamp != file.stamp));
        let mut readers: Vec<_> = changed.map(|file| Reader::new(file, known(file))).collect();
        // A writer that died may not have synced them, and a stamp cannot tell what a power cut tore.
        for reader in readers.iter().filter(|_| self.path.is_some()) {
            self.disk.sync(&reader.file.path)?;
        }
        let step =
            Step::start(progress, "indexing", readers.iter().map(|it| it.file.stamp.len).sum());

        // Strands link to each other, so each is read as far as it can go, in rounds.
        let absent = verified.map(|lost| still_absent(lost, files)).transpose()?;
        let mut in_order = true;
        while !readers.is_empty() {
            let before = (self.len(), readers.len());
            let mut waiting = Vec::new();
            for mut reader in readers {
                if in_order && waiting.iter().any(|earlier| reader.continues(earlier)) {
                    waiting.push(reader);
                    continue;
                }
                match reader.advance(self, absent.as_ref())? {
                    Outcome::Done => step.advance(reader.file.stamp.len),
                    Outcome::Waiting => waiting.push(reader),
                    Outcome::Unexpected => return Ok(false),
                }
            }
            readers = waiting;
            let stuck = before == (self.len(), readers.len());
            if stuck && !in_order {
                return Ok(false);
            }
            // One side of a fork can wait for the other, which is further down the same strand.
            in_order = !stuck;
        }
        self.stamp(files);
        Ok(self.holds(anchors))
    }

    fn knows_of(&self, id: EntryId) -> Result<bool> {
        Ok(self.find(id)?.is_some() || self.has(Tag::Lost(id))?)
    }

    pub(crate) fn len(&self) -> u64 {
        self.segments.iter().map(|segment| segment.lines).sum()
    }
}

/// The lost entries that are not in the log. Others lost only their body, or came back.
fn still_absent(lost: &BTreeSet<EntryId>, files: &[LogFile]) -> Result<BTreeSet<EntryId>> {
    let mut absent = lost.clone();
    for file in files.iter().take_while(|_| !lost.is_empty()) {
        file.for_each_entry(|entry| {
            absent.remove(&entry.id());
        })?;
    }
    Ok(absent)
}

enum Outcome {
    Done,
    /// The next entry links to one that is not indexed yet.
    Waiting,
    Unexpected,
}

/// A place in one segment.
struct Reader<'a> {
    file: &'a LogFile,
    /// What was indexed of it before, until that has been found unchanged.
    known: Option<Indexed>,
    lines: Option<Lines>,
    expected: Option<Position>,
    held_back: Option<Entry>,
}

impl<'a> Reader<'a> {
    fn new(file: &'a LogFile, known: Option<&Indexed>) -> Self {
        Self { file, known: known.cloned(), lines: None, expected: None, held_back: None }
    }

    /// Whether this segment carries on the strand that `earlier` is waiting in. Leaving it shut
    /// keeps few files open, and bridges a gap from the same entry on every copy.
    fn continues(&self, earlier: &Self) -> bool {
        let waiting = earlier.held_back.as_ref().map(|entry| entry.header().strand.to_string());
        self.lines.is_none() && waiting.is_some_and(|strand| self.file.name.starts_with(&strand))
    }

    fn advance(
        &mut self,
        index: &mut Index,
        absent: Option<&BTreeSet<EntryId>>,
    ) -> Result<Outcome> {
        if let Some(known) = self.known.take()
            && !self.reread(&known)?
        {
            return Ok(Outcome::Unexpected);
        }
        loop {
            let entry = match self.held_back.take().map_or_else(|| self.next(), |it| Ok(Ok(it)))? {
                Ok(entry) => entry,
                Err(outcome) => return Ok(outcome),
            };
            // A missing body, a second copy or an entry that was lost takes the whole log to judge.
            if absent.is_none() && (entry.body().is_none() || index.knows_of(entry.id())?) {
                return Ok(Outcome::Unexpected);
            }
            match index.parents(&entry, |id| absent.is_some_and(|absent| absent.contains(&id)))? {
                Ok(parents) => drop(index.insert(&entry, &self.file.name, &parents)?),
                Err(Refusal::Misplaced) => return Ok(Outcome::Unexpected),
                Err(Refusal::Unlinked(_)) => {
                    self.held_back = Some(entry);
                    return Ok(Outcome::Waiting);
                }
            }
        }
    }

    /// Whether the lines indexed before are still there, unchanged.
    fn reread(&mut self, known: &Indexed) -> Result<bool> {
        let (mut last, mut stripped) = (None, 0);
        for _ in 0..known.lines {
            let Ok(entry) = self.next()? else { return Ok(false) };
            stripped += u64::from(entry.body().is_none());
            last = Some(entry.id());
        }
        Ok(last == Some(known.last_id) && stripped == known.stripped)
    }

    fn next(&mut self) -> Result<Result<Entry, Outcome>> {
        let lines = match &mut self.lines {
            Some(lines) => lines,
            unopened => unopened.insert(self.file.lines()?),
        };
        let Some(line) = lines.next()? else { return Ok(Err(Outcome::Done)) };
        Ok(match Entry::parse(chomp(line)) {
            Ok(entry) if self.expected.is_none_or(|at| at == entry.header().position()) => {
                self.expected = Some(entry.next());
                Ok(entry)
            }
            Err(_) if !line.ends_with(b"\n") => Err(Outcome::Done),
            _ => Err(Outcome::Unexpected),
        })
    }
}
