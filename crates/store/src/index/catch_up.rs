//! Brings the index up to date with the log, reading only the segments that changed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use holo_chain::{Anchor, Entry, EntryId, Position};

use super::Index;
use super::insertion::LinkError;
use super::segment::IndexedSegment;
use crate::Progress;
use crate::error::Result;
use crate::files::log::{Lines, LogFile, without_newline};
use crate::progress::Step;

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
        let known = |file: &LogFile| self.segment_named(&file.name);
        let changed = files
            .iter()
            .filter(|file| known(file).is_none_or(|segment| segment.stamp != file.stamp));
        let readers: Vec<_> = changed.map(|file| Reader::new(file, known(file))).collect();
        // A writer that died may not have synced them, and a stamp cannot tell what a power cut tore.
        for reader in readers.iter().filter(|_| self.path.is_some()) {
            self.disk.sync(&reader.file.path)?;
        }
        let bytes = readers.iter().map(|reader| reader.file.stamp.len).sum();
        let step = Step::start(progress, "indexing", bytes);

        let absent = verified.map(|lost| still_absent(lost, files)).transpose()?;
        let mut queue = Queue::new(readers);
        while let Some(mut reader) = queue.next() {
            let wake = |id| queue.ready.extend(queue.waiting.remove(&id).into_iter().flatten());
            match reader.advance(self, absent.as_ref(), wake)? {
                Outcome::Done => {
                    step.advance(reader.file.stamp.len);
                    queue.follow(&reader);
                }
                Outcome::Waiting(link) => queue.waiting.entry(link).or_default().push(reader),
                Outcome::Unexpected => return Ok(false),
            }
        }
        if !queue.waiting.is_empty() {
            return Ok(false);
        }
        self.stamp(files);
        Ok(self.holds(anchors))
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
    /// The next entry links to this one, which is not indexed yet.
    Waiting(EntryId),
    Unexpected,
}

/// The order of reading. Strands link to each other, so each segment is read as far as it can go,
/// and then waits for the entry that it lacks.
struct Queue<'a> {
    ready: Vec<Reader<'a>>,
    waiting: HashMap<EntryId, Vec<Reader<'a>>>,
    /// Each strand's unread segments. Taking them in order bridges a gap from the same entry on
    /// every copy.
    later: BTreeMap<&'a str, VecDeque<Reader<'a>>>,
}

impl<'a> Queue<'a> {
    fn new(readers: Vec<Reader<'a>>) -> Self {
        let mut later: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
        for reader in readers {
            later.entry(reader.strand()).or_default().push_back(reader);
        }
        Self { ready: Vec::new(), waiting: HashMap::new(), later }
    }

    /// When none is ready, each strand's next segment gets its turn: at the start, and when one
    /// side of a fork waits for the other, which is further down the same strand.
    fn next(&mut self) -> Option<Reader<'a>> {
        if self.ready.is_empty() {
            self.ready.extend(self.later.values_mut().filter_map(VecDeque::pop_front));
        }
        self.ready.pop()
    }

    /// Readies the segment that comes after `done` in its strand.
    fn follow(&mut self, done: &Reader<'a>) {
        self.ready.extend(self.later.get_mut(done.strand()).and_then(VecDeque::pop_front));
    }
}

/// A place in one segment. Its file is shut while it waits, as thousands may wait at once.
struct Reader<'a> {
    file: &'a LogFile,
    /// What was indexed of it before, until that has been found unchanged.
    known: Option<IndexedSegment>,
    lines: Option<Lines>,
    /// How many bytes have been read.
    offset: u64,
    expected: Option<Position>,
    held_back: Option<Entry>,
}

impl<'a> Reader<'a> {
    fn new(file: &'a LogFile, known: Option<&IndexedSegment>) -> Self {
        let known = known.cloned();
        Self { file, known, lines: None, offset: 0, expected: None, held_back: None }
    }

    /// The strand that its file is named for.
    fn strand(&self) -> &'a str {
        self.file.name.split('-').next().unwrap_or_default()
    }

    /// Indexes as many entries as it can, and tells `indexed` of each.
    fn advance(
        &mut self,
        index: &mut Index,
        absent: Option<&BTreeSet<EntryId>>,
        mut indexed: impl FnMut(EntryId),
    ) -> Result<Outcome> {
        if let Some(known) = self.known.take()
            && !self.reread(&known)?
        {
            return Ok(Outcome::Unexpected);
        }
        loop {
            let next = self.held_back.take().map_or_else(|| self.next(), |entry| Ok(Ok(entry)));
            let entry = match next? {
                Ok(entry) => entry,
                Err(outcome) => return Ok(outcome),
            };
            // A missing body, a second copy or an entry that was lost takes the whole log to judge.
            if absent.is_none() && (entry.body().is_none() || index.knows_of(entry.id())?) {
                return Ok(Outcome::Unexpected);
            }
            match index.parents(&entry, |id| absent.is_some_and(|absent| absent.contains(&id)))? {
                Ok(parents) => indexed(index.insert(&entry, &self.file.name, &parents)?.id),
                Err(LinkError::Misplaced) => return Ok(Outcome::Unexpected),
                Err(LinkError::Unlinked(link)) => {
                    (self.held_back, self.lines) = (Some(entry), None);
                    return Ok(Outcome::Waiting(link));
                }
            }
        }
    }

    /// Whether the lines indexed before are still there, unchanged.
    fn reread(&mut self, known: &IndexedSegment) -> Result<bool> {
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
            unopened => unopened.insert(self.file.lines_from(self.offset)?),
        };
        let Some(line) = lines.next()? else { return Ok(Err(Outcome::Done)) };
        self.offset += line.len() as u64;
        Ok(match Entry::parse(without_newline(line)) {
            Ok(entry) if self.expected.is_none_or(|at| at == entry.header().position()) => {
                self.expected = Some(entry.next());
                Ok(entry)
            }
            Err(_) if !line.ends_with(b"\n") => Err(Outcome::Done),
            _ => Err(Outcome::Unexpected),
        })
    }
}
