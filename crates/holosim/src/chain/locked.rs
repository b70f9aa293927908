//! Adds an entry to a chain file, under holosim's own lock.

use std::path::Path;

use holo_disk::{Disk, Lock};
use jiff::Timestamp;

use super::entry::{isoformat, link};
use super::error::MAX_INFLATED_BYTES;
use super::head_file::HeadFile;
use super::read::{is_utf16, lacks_newline};
use super::{Chain, Entry, Error, Lineage, Warning};
use crate::json::{Escape, Object, Value};

/// holosim does not try to compress fewer characters, and cannot search more bytes.
const COMPRESSIBLE: std::ops::RangeInclusive<usize> = 128..=1 << 20;
/// zlib's default.
const COMPRESSION_LEVEL: u8 = 6;

/// A chain that has been verified, and that no other writer can add to until this is dropped.
#[derive(Debug)]
pub struct LockedChain<'a> {
    path: &'a Path,
    chain: Chain,
    bytes: Vec<u8>,
    _lock: Lock,
}

impl<'a> LockedChain<'a> {
    /// Locks and verifies the chain at `path`, which need not exist yet.
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        let missing = path.parent().filter(|dir| *dir != "" && !dir.exists());
        missing.into_iter().try_for_each(|dir| Disk::default().create_dir(dir))?;
        let lock = Lock::exclusive(&path.with_added_extension("lock"))?;
        let (chain, bytes) = match Chain::open_with_bytes(path) {
            Err(Error::NoFile(_)) => (Chain::default(), Vec::new()),
            opened => opened?,
        };
        if is_utf16(&bytes) {
            return Err(Error::Utf16);
        }
        Ok(Self { path, chain, bytes, _lock: lock })
    }

    /// The chain as it stands.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// Appends `text` durably, and returns its entry as stored, with the warnings about the chain.
    /// With `compress`, it is stored compressed where that is shorter.
    pub fn append(
        mut self,
        text: String,
        compress: bool,
        now: Timestamp,
    ) -> Result<(Value, Vec<Warning>), Error> {
        let idx = self.chain.entries.len() + 1;
        let (stored, hash) = self.entry(idx, text, compress, now);
        self.refuse_malformed_record(idx, &stored, &hash)?;
        write_line(&Disk::default(), self.path, &self.bytes, &stored.spaced(Escape::Raw))?;

        let mut warnings = self.chain.warnings;
        warnings.retain(|warning| *warning != Warning::NoFinalNewline);
        // The entry is durable, so this must not turn the append into a failure.
        if let Err(error) = HeadFile::write(self.path, idx, &hash) {
            warnings.push(Warning::Witness(error.path));
        }
        Ok((stored, warnings))
    }

    /// The line's fields, and its hash.
    fn entry(&self, idx: usize, text: String, compress: bool, now: Timestamp) -> (Value, String) {
        let (previous, size) = (self.chain.head_hash(), text.chars().count());
        let packed = (compress && COMPRESSIBLE.contains(&text.len()))
            .then(|| miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), COMPRESSION_LEVEL))
            .map(const_hex::encode)
            .filter(|packed| packed.len() < size);
        let (label, content) = packed.map_or(("plain", text), |packed| ("compressed", packed));
        let hashed = Object::new()
            .with("idx", idx)
            .with("timestamp", isoformat(now) + "Z")
            .with("content", content)
            .with("prev_hash", previous);
        let hash = link(previous, &hashed.clone().into());
        let entry = hashed.with("hash", hash.as_str()).with("type", label);
        (entry.with("original_size", size).into(), hash)
    }

    /// One malformed correction or revalidation fails holosim's own views for good.
    fn refuse_malformed_record(
        &mut self,
        idx: usize,
        stored: &Value,
        hash: &str,
    ) -> Result<(), Error> {
        let mut budget = MAX_INFLATED_BYTES;
        let entry = Entry::decode(idx, hash.into(), stored.clone(), &mut budget, &mut Vec::new());
        self.chain.entries.push(entry);
        match Lineage::of(&self.chain.entries).malformed.last() {
            Some(&Warning::Record(at, rule)) if at == idx => Err(Error::MalformedRecord(rule)),
            _ => Ok(()),
        }
    }
}

/// Adds `line` after the bytes `before`, on a line of its own and ended as theirs are.
fn write_line(disk: &Disk, path: &Path, before: &[u8], line: &str) -> Result<(), holo_disk::Error> {
    let first_line = before.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let newline = if first_line.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let lead = if lacks_newline(before) { newline } else { "" };
    let written = disk.append(path, format!("{lead}{line}{newline}").as_bytes());
    written.and_then(|()| disk.sync(path)).and_then(|()| disk.sync_parent(path)).inspect_err(|_| {
        // Half a line would stop every reader. If this fails too, `recover` remains.
        let _ = disk.truncate(path, before.len() as u64);
    })
}
