//! The journal: the engine's events as a hash chain, in a limited number of segment files.

use std::mem;
use std::path::PathBuf;

use holo_chain::{Draft, Entry, EntryError, EntryId, Position, Refs, Strand};
use holo_cycle::Event;
use holo_identity::{Digest, Hex, to_canonical};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::storage::Storage;

/// Where the committed journal ends. Being kept outside the journal, it exposes a cut tail.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tip {
    bytes: usize,
    head: Option<EntryId>,
    /// The first segment that is still kept.
    oldest: u64,
    seed: Hex<16>,
    segment: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Body {
    pub(super) event: Event,
    salt: Hex<16>,
}

pub(super) struct Journal {
    tip: Tip,
    next: Position,
    unwritten: String,
}

impl Journal {
    pub(super) fn start(storage: &Storage, seed: [u8; 16]) -> Result<Self, Error> {
        // A first boot that died leaves at most its marker. Anything more was once committed.
        let first = segment(storage, 1);
        let left = if first.exists() { holo_disk::read(&first)? } else { Vec::new() };
        let is_later = |path: PathBuf| path != first && path.extension() == first.extension();
        if left.split_inclusive(|&byte| byte == b'\n').count() > 1
            || holo_disk::list(&storage.journal())?.iter().any(|file| is_later(file.path()))
        {
            return Err(Error::damaged(&storage.dir, "it has a journal, but no checkpoint"));
        }
        let strand = Strand::from_bytes(derive("holo/journal/strand", &seed)).private();
        let tip = Tip { bytes: 0, head: None, oldest: 1, seed: Hex(seed), segment: 1 };
        Ok(Self { tip, next: Position::start(strand), unwritten: String::new() })
    }

    /// Checks the last segment against `tip`, and drops what was never committed.
    pub(super) fn resume(storage: &Storage, tip: Tip) -> Result<Self, Error> {
        let path = segment(storage, tip.segment);
        let last = tip.segments(storage).next().transpose()?.and_then(|mut entries| entries.pop());
        let last = last.ok_or_else(|| Error::damaged(&path, "it is empty"))?;
        storage.disk.truncate(&path, tip.bytes as u64)?;
        storage.disk.remove(&segment(storage, tip.segment + 1))?;
        Ok(Self { tip, next: last.next(), unwritten: String::new() })
    }

    pub(super) fn seed(&self) -> [u8; 16] {
        self.tip.seed.0
    }

    pub(super) fn push(&mut self, event: Event, time: Timestamp) -> Result<(), EntryError> {
        let kind = if event.is_marker() { "marker" } else { "cycle" };
        // Derived, not drawn, so that a reboot changes no later body.
        let salt = Hex(derive("holo/journal/salt", &to_canonical(&(self.tip.seed, &event))?));
        let body = to_canonical(&Body { event, salt })?;
        let draft = Draft { kind, time, refs: Refs::default(), body };
        let entry = Entry::seal(draft, self.next, Vec::new())?;
        self.next = entry.next();
        self.unwritten.extend([entry.line(), "\n"]);
        Ok(())
    }

    /// Makes what was pushed durable. It counts once a checkpoint holds the tip that this returns.
    pub(super) fn flush(&mut self, storage: &Storage) -> Result<Tip, Error> {
        if self.tip.bytes >= storage.segment_bytes {
            self.turn_over(storage)?;
        }
        let (path, lines) = (segment(storage, self.tip.segment), mem::take(&mut self.unwritten));
        let is_new = self.tip.bytes == 0;
        if is_new {
            storage.disk.remove(&path)?;
        }
        storage.disk.append(&path, lines.as_bytes())?;
        storage.disk.sync(&path)?;
        if is_new {
            storage.disk.sync_parent(&path)?;
        }
        self.tip = Tip { bytes: self.tip.bytes + lines.len(), head: self.next.prev(), ..self.tip };
        Ok(self.tip)
    }

    /// Begins a segment, and gives up the oldest if there are too many. Its file goes only at the
    /// next turn-over: until then a reader, or the checkpoint before, may still count on it.
    fn turn_over(&mut self, storage: &Storage) -> Result<(), Error> {
        let Tip { oldest, segment: last, .. } = self.tip;
        if oldest > 1 {
            storage.disk.remove(&segment(storage, oldest - 1))?;
        }
        let oldest = oldest + u64::from(last + 1 >= oldest.saturating_add(storage.segments_kept));
        self.tip = Tip { bytes: 0, oldest, segment: last + 1, ..self.tip };
        Ok(())
    }
}

impl Tip {
    /// The segments that are kept, from the newest back, each checked link by link from the head.
    pub(super) fn segments(
        self,
        storage: &Storage,
    ) -> impl Iterator<Item = Result<Vec<Entry>, Error>> {
        let mut expected = self.head;
        (self.oldest..=self.segment).rev().map(move |number| {
            let path = segment(storage, number);
            if !path.exists() {
                return Err(Error::damaged(&path, "it is missing"));
            }
            let bytes = holo_disk::read(&path)?;
            let len = if number == self.segment { self.bytes } else { bytes.len() };
            let lines = bytes.get(..len).and_then(|bytes| bytes.strip_suffix(b"\n"));
            let lines = lines.ok_or_else(|| Error::damaged(&path, "its end is not as written"))?;
            let at = |index: usize, why: &dyn std::fmt::Display| {
                Error::damaged(&path, &format!("line {}: {why}", index + 1))
            };
            let parse = |(index, line)| Entry::parse(line).map_err(|error| at(index, &error));
            let entries = lines.split(|&byte| byte == b'\n').enumerate().map(parse);
            let entries = entries.collect::<Result<Vec<_>, _>>()?;
            for (index, entry) in entries.iter().enumerate().rev() {
                if mem::replace(&mut expected, entry.header().prev) != Some(entry.id()) {
                    return Err(at(index, &"it is not the entry that the next one follows"));
                }
            }
            if number == 1 && expected.is_some() {
                return Err(at(0, &"the entries before it are missing"));
            }
            Ok(entries)
        })
    }
}

fn segment(storage: &Storage, number: u64) -> PathBuf {
    storage.journal().join(format!("{number:08}.jsonl"))
}

fn derive<const N: usize>(domain: &str, from: &[u8]) -> [u8; N] {
    let digest = Digest::tagged(domain, from);
    std::array::from_fn(|index| digest.as_bytes()[index])
}
