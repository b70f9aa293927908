//! Reads the segments of a log.

use std::fs::{File, Metadata};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Take};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use holo_chain::{Anchor, Entry, MAX_ENTRY_BYTES, Report, Segment};
use rayon::prelude::*;

use super::layout::Layout;
use crate::Progress;
use crate::error::{During, Result};
use crate::progress::Step;

/// Small enough to rewrite or recheck at once; large enough that listing them all costs little.
pub(crate) const SEGMENT_BYTES: u64 = if cfg!(test) { 4 << 10 } else { 8 << 20 };

/// One file of a log.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LogFile {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) stamp: Stamp,
}

/// Tells cheaply that a file needs reading again. An edit that fakes it is caught by the hashes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) len: u64,
    pub(crate) modified: i64,
}

/// The segments of the shared log and of the private one, by name.
pub(crate) fn list_both(layout: &Layout) -> Result<Vec<LogFile>> {
    let mut files = list(&layout.log())?;
    files.extend(list(&layout.private())?);
    files.retain(|file| file.path == layout.segment(&file.name));
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// The segments in `dir`, by name: each strand's in order.
pub(crate) fn list(dir: &Path) -> Result<Vec<LogFile>> {
    let mut files = Vec::new();
    for entry in holo_disk::list(dir)? {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            let stamp = Stamp::of(&path.metadata().during("read", &path)?);
            files.push(LogFile { name: entry.file_name().to_string_lossy().into(), path, stamp });
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Verifies every byte and link of `files`, streaming them on all cores.
pub(crate) fn verify(
    files: &[LogFile],
    anchors: &[Anchor],
    progress: &dyn Progress,
) -> Result<Report> {
    let step = Step::start(progress, "verifying", files.iter().map(|file| file.stamp.len).sum());
    let check = |file: &LogFile| {
        let (mut lines, mut segment) = (file.lines()?, Segment::new(&file.name));
        while let Some(line) = lines.next()? {
            segment.push(line);
        }
        step.advance(file.stamp.len);
        Ok(segment)
    };
    let segments: Vec<_> = files.par_iter().with_max_len(1).map(check).collect::<Result<_>>()?;
    Ok(holo_chain::link(&segments, anchors))
}

impl LogFile {
    pub(crate) fn lines(&self) -> Result<Lines> {
        self.lines_from(0)
    }

    /// Its lines from the byte `offset` on, up to the length that it had when it was listed.
    pub(crate) fn lines_from(&self, offset: u64) -> Result<Lines> {
        let mut file = File::open(&self.path).during("read", &self.path)?;
        file.seek(SeekFrom::Start(offset)).during("read", &self.path)?;
        let rest = file.take(self.stamp.len.saturating_sub(offset));
        let reader = BufReader::with_capacity(1 << 16, rest);
        Ok(Lines { reader, path: self.path.clone(), line: Vec::new() })
    }

    /// Visits the lines that are entries, passing over any that are not.
    pub(crate) fn for_each_entry(&self, mut visit: impl FnMut(Entry)) -> Result<()> {
        let mut lines = self.lines()?;
        while let Some(line) = lines.next()? {
            Entry::parse(without_newline(line)).into_iter().for_each(&mut visit);
        }
        Ok(())
    }
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let age = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let modified = age.and_then(|age| age.as_nanos().try_into().ok()).unwrap_or(0);
        Self { len: metadata.len(), modified }
    }
}

/// Reads lines without ever holding more of one than an entry may have.
pub(crate) struct Lines {
    reader: BufReader<Take<File>>,
    path: PathBuf,
    line: Vec<u8>,
}

impl Lines {
    /// The next line, with its newline if it has one. An overlong line comes cut, yet overlong.
    ///
    /// A power cut can keep the end of an unfinished line and leave zeros before it. So a last line
    /// with a zero byte, which no entry has, comes without its newline: as torn.
    pub(crate) fn next(&mut self) -> Result<Option<&[u8]>> {
        const OVERLONG: u64 = MAX_ENTRY_BYTES as u64 + 2;
        self.line.clear();
        let read = (&mut self.reader).take(OVERLONG).read_until(b'\n', &mut self.line);
        if read.during("read", &self.path)? as u64 == OVERLONG && !self.line.ends_with(b"\n") {
            self.reader.skip_until(b'\n').during("read", &self.path)?;
            self.line.push(b'\n');
        }
        if self.reader.fill_buf().during("read", &self.path)?.is_empty() && self.line.contains(&0) {
            self.line.pop_if(|&mut byte| byte == b'\n');
        }
        Ok(Some(self.line.as_slice()).filter(|line| !line.is_empty()))
    }
}

/// `line` without its newline.
pub(crate) fn without_newline(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

/// The last line of `bytes`, with its newline if it has one.
pub(crate) fn last_line(bytes: &[u8]) -> &[u8] {
    bytes.split_inclusive(|&byte| byte == b'\n').next_back().unwrap_or_default()
}
