//! Changes to the log that take effect together.
//!
//! The everyday write, a few lines for one segment, is appended in place. Anything larger is
//! prepared as whole files in `staging/`; renaming that directory to `committed/` is the commit,
//! and whoever next takes the lock finishes moving them into `log/`. An empty file is a removal.
//!
//! A single line that is cut short shows as torn. Several could be cut between two of them, so while
//! they are appended, `committed/` holds an order to cut the segment back: `<name>.<length>.cut`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use holo_disk::{Disk, Op};

use super::layout::Layout;
use super::log;
use super::log::{LogFile, SEGMENT_BYTES};
use crate::error::Result;
use crate::segment_name::is_private;

pub(crate) struct Batch {
    layout: Layout,
    tails: BTreeMap<String, Tail>,
    buffered: u64,
    staged: BTreeSet<String>,
}

/// Lines that are still in memory, and where in their segment they start.
struct Tail {
    offset: u64,
    bytes: Vec<u8>,
}

impl Batch {
    pub(crate) fn new(layout: Layout) -> Self {
        Self { layout, tails: BTreeMap::new(), buffered: 0, staged: BTreeSet::new() }
    }

    /// Moves committed segments into the log, also after a crash. Needs the exclusive lock.
    pub(crate) fn recover(layout: &Layout) -> Result<()> {
        let committed = layout.committed();
        if !committed.exists() {
            return Ok(());
        }
        let (disk, files) = (&layout.disk, log::list(&committed)?);
        // The commit itself must be certain before any of its consequences.
        disk.sync_parent(&committed)?;
        if files.iter().any(|file| is_private(&file.name)) {
            disk.create_private_dir(&layout.private())?;
        }
        for file in files {
            match (file.stamp.len, layout.segment(&file.name)) {
                (0, segment) => disk.remove(&segment)?,
                (_, segment) => disk.rename(&file.path, &segment)?,
            }
        }
        for entry in holo_disk::list(&committed)? {
            if let Some((name, len)) = entry.file_name().to_str().and_then(ordered_cut) {
                let segment = layout.segment(name);
                if segment.metadata().is_ok_and(|file| file.len() >= len) {
                    disk.truncate(&segment, len)?;
                }
            }
        }
        disk.sync_dir(&layout.log())?;
        if layout.private().exists() {
            disk.sync_dir(&layout.private())?;
        }
        remove_committed(disk, &committed)
    }

    /// Adds a line to the segment `name`, whose end is at `offset`.
    pub(crate) fn push(&mut self, name: &str, offset: u64, line: &str) -> Result<()> {
        if self.buffered > SEGMENT_BYTES {
            self.spill()?;
        }
        let tail = self.tails.entry(name.to_owned()).or_insert(Tail { offset, bytes: Vec::new() });
        tail.bytes.extend_from_slice(line.as_bytes());
        tail.bytes.push(b'\n');
        self.buffered += line.len() as u64 + 1;
        Ok(())
    }

    /// Replaces the whole segment `name`; with nothing, to remove it.
    pub(crate) fn put(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.stage(name)?;
        self.layout.disk.remove(&path)?;
        close_if_private(name, &path)?;
        Ok(self.layout.disk.append(&path, bytes)?)
    }

    /// The bytes from `offset` on in segment `name`, if they are still in memory.
    pub(crate) fn buffered(&self, name: &str, offset: u64) -> Option<&[u8]> {
        let tail = self.tails.get(name)?;
        tail.bytes.get(usize::try_from(offset.checked_sub(tail.offset)?).ok()?..)
    }

    /// The file that holds the rest of segment `name`.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        if self.staged.contains(name) {
            self.layout.staging().join(name)
        } else {
            self.layout.segment(name)
        }
    }

    /// The log as it would be after the commit.
    pub(crate) fn preview(&mut self) -> Result<Vec<LogFile>> {
        self.spill()?;
        let mut files = log::list_both(&self.layout)?;
        files.retain(|file| !self.staged.contains(&file.name));
        if !self.staged.is_empty() {
            files.extend(log::list(&self.layout.staging())?);
        }
        Ok(files)
    }

    /// Makes the changes durable. After an error they are all absent, or all there once recovered.
    pub(crate) fn commit(&mut self) -> Result<()> {
        if self.staged.is_empty() && self.tails.len() <= 1 {
            match self.tails.pop_first() {
                None => return Ok(()),
                Some((name, tail)) if tail.offset > 0 => return self.append_in_place(&name, &tail),
                Some((name, tail)) => self.tails.insert(name, tail),
            };
        }
        self.spill()?;
        let (staging, committed) = (self.layout.staging(), self.layout.committed());
        self.staged.iter().try_for_each(|name| self.layout.disk.sync(&staging.join(name)))?;
        self.layout.disk.sync_dir(&staging)?;
        self.layout.disk.rename(&staging, &committed)?;
        self.staged.clear();
        Self::recover(&self.layout)
    }

    fn append_in_place(&self, name: &str, tail: &Tail) -> Result<()> {
        let (disk, path) = (&self.layout.disk, self.layout.segment(name));
        let append = || disk.append(&path, &tail.bytes).and_then(|()| disk.sync(&path));
        if !log::without_newline(&tail.bytes).contains(&b'\n') {
            // If this fails too, the next writer finds a torn line.
            return Ok(append().inspect_err(|_| drop(disk.truncate(&path, tail.offset)))?);
        }
        let committed = self.layout.committed();
        let guarded = || {
            disk.create_dir(&committed)?;
            disk.append(&committed.join(format!("{name}.{}.cut", tail.offset)), b"")?;
            disk.sync_dir(&committed)?;
            append()?;
            remove_committed(disk, &committed)
        };
        guarded().inspect_err(|_| drop(Self::recover(&self.layout)))
    }

    fn spill(&mut self) -> Result<()> {
        self.buffered = 0;
        while let Some((name, tail)) = self.tails.pop_first() {
            let is_new = !self.staged.contains(&name);
            let path = self.stage(&name)?;
            close_if_private(&name, &path)?;
            if is_new && tail.offset > 0 {
                self.layout.disk.apply(Op::Copy(&self.layout.segment(&name), &path))?;
            }
            self.layout.disk.append(&path, &tail.bytes)?;
        }
        Ok(())
    }

    fn stage(&mut self, name: &str) -> Result<PathBuf> {
        let staging = self.layout.staging();
        if self.staged.is_empty() {
            self.layout.disk.remove(&staging)?;
            self.layout.disk.create_dir(&staging)?;
        }
        self.staged.insert(name.to_owned());
        Ok(staging.join(name))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        if !self.staged.is_empty() {
            // Only tidiness: the next writer discards it as well.
            let _ = self.layout.disk.remove(&self.layout.staging());
        }
    }
}

/// Others can look into `staging/`, so a private segment is closed to them from its first byte.
fn close_if_private(name: &str, path: &Path) -> Result<()> {
    if is_private(name) {
        holo_disk::create_private(path)?;
    }
    Ok(())
}

/// The segment and the length that a file in `committed/` orders it cut to.
fn ordered_cut(order: &str) -> Option<(&str, u64)> {
    let (name, len) = order.strip_suffix(".cut")?.rsplit_once('.')?;
    Some((name, len.parse().ok()?))
}

/// Removes `committed/`. It is durably empty before it goes, because an order that a power cut
/// brought back would undo later writes.
fn remove_committed(disk: &Disk, committed: &Path) -> Result<()> {
    holo_disk::list(committed)?.iter().try_for_each(|order| disk.remove(&order.path()))?;
    disk.sync_dir(committed)?;
    Ok(disk.remove(committed)?)
}
