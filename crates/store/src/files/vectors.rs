//! The file of vectors: a cache of what the embedding model made of each version.
//!
//! It is apart from the index because it takes minutes to make again, where the index takes
//! seconds. Records are appended and never synced. Each is a vector, and then the key of its version
//! plus a checksum of the vector, so that a record which a crash has damaged belongs to no version.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::layout::Layout;
use crate::error::Result;

/// One text's vector, in a form that only its [`Embedder`](crate::Embedder) reads.
pub type Embedding = [u8; 388];

const RECORD_BYTES: usize = size_of::<Embedding>() + size_of::<i64>();

/// What this process has read of the file, and what it could not write there.
#[derive(Default)]
pub(crate) struct Vectors {
    all: Vec<Embedding>,
    /// The key of the version that each belongs to, and the other way round.
    keys: Vec<i64>,
    slots: foldhash::HashMap<i64, usize>,
    file: Option<String>,
    bytes_read: u64,
}

impl Vectors {
    pub(crate) fn all(&self) -> &[Embedding] {
        &self.all
    }

    pub(crate) fn slot(&self, key: i64) -> Option<usize> {
        self.slots.get(&key).copied()
    }

    /// [`slot`](Self::slot), for keys that mostly come in the order in which they were added.
    /// Looking at the next slot first spares a cache miss for each.
    pub(crate) fn slots_in_order(&self) -> impl FnMut(i64) -> Option<usize> {
        let mut next = 0;
        move |key| {
            let slot = if self.keys.get(next) == Some(&key) { next } else { self.slot(key)? };
            next = slot + 1;
            Some(slot)
        }
    }

    /// Reads what has been appended. What cannot be read is computed again.
    pub(crate) fn refresh(&mut self, layout: &Layout) {
        let path = layout.vectors();
        let (file, len) =
            (holo_disk::identify(&path), path.metadata().map_or(0, |file| file.len()));
        if file != self.file || len < self.bytes_read {
            *self = Self { file, ..Self::default() };
        }
        if len > self.bytes_read {
            let _ = self.read_on(&path, len);
        }
    }

    /// The caller holds the store's lock, which keeps an erasure out.
    pub(crate) fn add(&mut self, layout: &Layout, vectors: &[(i64, Embedding)]) {
        let records: Vec<_> =
            vectors.iter().flat_map(|(key, vector)| record(*key, vector)).collect();
        // In a read-only store they serve this process all the same.
        if append(&layout.vectors(), &records).is_err() {
            for (key, vector) in vectors {
                self.insert(*key, vector);
            }
        }
    }

    fn read_on(&mut self, path: &Path, len: u64) -> io::Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        file.seek(SeekFrom::Start(self.bytes_read))?;
        let records = usize::try_from(len - self.bytes_read).unwrap_or(0) / RECORD_BYTES;
        self.all.reserve(records);
        self.slots.reserve(records);
        let mut record = [0; RECORD_BYTES];
        for _ in 0..records {
            file.read_exact(&mut record)?;
            let (key, vector) = parse(&record);
            self.insert(key, vector);
            self.bytes_read += RECORD_BYTES as u64;
        }
        Ok(())
    }

    fn insert(&mut self, key: i64, vector: &Embedding) {
        self.slots.insert(key, self.all.len());
        self.keys.push(key);
        self.all.push(*vector);
    }
}

/// Durably destroys this user's vectors, but for those of the versions that are `kept`.
pub(crate) fn retain(layout: &Layout, kept: &foldhash::HashSet<i64>) -> Result<()> {
    let path = layout.vectors();
    let Some(bytes) = holo_disk::read_if_present(&path)? else { return Ok(()) };
    let records = bytes.as_chunks().0.iter().filter(|record| kept.contains(&parse(record).0));
    let remaining: Vec<_> = records.collect();
    if remaining.len() * RECORD_BYTES < bytes.len() {
        layout
            .disk
            .private()
            .replace(&path, |_| remaining.into_iter().flatten().copied().collect())?;
    }
    Ok(layout.disk.sync_parent(&path)?)
}

fn append(path: &Path, records: &[u8]) -> io::Result<()> {
    holo_disk::create_private(path).map_err(io::Error::other)?;
    let mut file = File::options().write(true).open(path)?;
    // Readers of the store share its lock, and any of them may be here.
    file.lock()?;
    let len = file.metadata()?.len();
    file.seek(SeekFrom::Start(len - len % RECORD_BYTES as u64))?;
    file.write_all(records)
}

fn record(key: i64, vector: &Embedding) -> impl Iterator<Item = u8> {
    vector.iter().copied().chain(key.wrapping_add(checksum(vector)).to_le_bytes())
}

fn parse(record: &[u8; RECORD_BYTES]) -> (i64, &Embedding) {
    let vector = record.first_chunk().expect("a record starts with a vector");
    let sealed = record.last_chunk().expect("a record ends with a key");
    (i64::from_le_bytes(*sealed).wrapping_sub(checksum(vector)), vector)
}

fn checksum(vector: &Embedding) -> i64 {
    vector.as_chunks().0.iter().map(|&word| i64::from(u32::from_le_bytes(word))).sum()
}
