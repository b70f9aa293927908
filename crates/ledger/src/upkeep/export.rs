//! Exporting the whole ledger as one stream, and restoring it with the same ids.
//!
//! An export is an opening line, the log's own lines in causal order, and a closing line. Each entry
//! has its own hash; the closing line shows that none was left out, moved or stripped on the way.

use std::collections::BTreeSet;
use std::io;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::time::{Duration, Instant};

use holo_chain::{Entry, EntryId, MAX_ENTRY_BYTES};
use holo_identity::Digest;
use holo_receipts::Kind;
use holo_store::{AcceptedErasures, Snapshot, Store, Tag};
use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::handle::Upkeep;
use crate::Error;
use crate::import::{Import, Imported};
use crate::write::Settled;

const VERSION: u32 = 1;

/// How many entries are in memory at a time.
const PAGE: usize = 1 << 11;

/// How much is written between two looks for an erasure.
const BLOCK_BYTES: usize = 8 << 10;

/// A write that took this long was held up by its reader, and anything may have happened meanwhile.
const PAUSE: Duration = Duration::from_millis(100);

/// A longer export waits in a file with no name until it is merged.
const IN_MEMORY_BYTES: usize = 8 << 20;

/// Why a ledger could not be exported or restored. Nothing was restored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The store failed or refused, or the input could not be read.
    #[error(transparent)]
    Ledger(#[from] Error),
    /// The destination failed.
    #[error("cannot write the export: {0}")]
    Output(#[from] io::Error),
    /// The input does not open as an export does.
    #[error("line 1: not the opening line of a holo export")]
    NotAnExport,
    /// The input is in a form that this release does not know.
    #[error("the export is of version {0}, and was written by a newer holo")]
    Newer(u32),
    /// The input ends before its closing line.
    #[error("the export is cut short: it ends at line {0}, without its closing line")]
    Truncated(u64),
    /// The input is not what was exported.
    #[error("line {line}: the export was altered: {why}")]
    Altered {
        /// Where that showed.
        line: u64,
        /// How.
        why: String,
    },
}

#[derive(Serialize, Deserialize)]
struct Opening {
    holo_export: u32,
    /// What loss entries admit to be gone. They come after the gaps they explain, too late to help.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    lost: BTreeSet<EntryId>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Closing {
    digest: Digest,
    entries: u64,
}

/// An export on its way out. It holds no lock while it writes, so it has to watch for erasures.
struct ExportWriter<'a, W> {
    store: &'a Store,
    out: W,
    block: Vec<u8>,
    /// How many erasures there were at the start.
    erasures: u64,
    /// The store's head when that was last found true, and when.
    checked: (Vec<EntryId>, Instant),
}

impl Upkeep<'_> {
    /// Writes every shared entry to `out`, and returns how many. Copies that hold the same entries
    /// write the same bytes.
    ///
    /// Writers go on meanwhile, and what they add is left out. An erasure stops the export with
    /// [`Error::Overtaken`], before its closing line.
    pub fn export(&self, out: impl Write) -> Result<u64, ExportError> {
        let snapshot = self.ledger.store.read()?;
        let losses = snapshot.tagged(Tag::Kind(Kind::Loss))?;
        let lost = losses
            .into_iter()
            .filter(|loss| !loss.private)
            .flat_map(|loss| loss.refs.lost)
            .collect();
        // An erasure that waits, or was interrupted, leaves text behind which must not travel.
        let awaiting_erasure = snapshot.awaiting_erasure()?;
        let ids = snapshot.shared_ids()?;
        let mut writer = ExportWriter::new(&self.ledger.store, &snapshot, out);
        drop(snapshot);

        writer.write_json(&Opening { holo_export: VERSION, lost })?;
        let mut closing = Closing::new();
        for page in ids.chunks(PAGE) {
            let entries = writer.look()?.entries_named(page)?;
            if entries.len() < page.len() {
                return Err(Error::Overtaken.into());
            }
            for entry in entries {
                let entry =
                    if awaiting_erasure.contains(&entry.id()) { entry.strip() } else { entry };
                writer.write_line(entry.line())?;
                closing.add(&entry);
            }
        }
        writer.write_json(&closing)?;
        writer.flush()?;
        Ok(closing.entries)
    }

    /// Merges an export into this ledger: every entry that it lacks, or none. The store is locked
    /// only once `source` has been read to its end.
    ///
    /// Erasures on either side take effect, or wait as they would in a sync. Of `how`, only `dry_run` applies.
    pub fn restore(&self, source: impl Read, how: &Import) -> Result<Imported, ExportError> {
        let mut spool = BufWriter::new(SpooledTempFile::new_in(IN_MEMORY_BYTES, self.ledger.dir()));
        let lost = Lines::new(holo_text::Reader::new(source)).check(&mut spool)?;
        let mut spool = spool.into_inner().map_err(|error| Error::Scratch(error.into()))?;
        spool.rewind().map_err(Error::Scratch)?;
        let mut lines = Lines::new(BufReader::new(spool));

        let mut writer = self.ledger.store.write(self.ledger.fresh_strand())?;
        let mut tally = Imported::default();
        while let Some(line) = lines.next()? {
            let entry = Entry::parse(line).map_err(Error::from)?;
            match writer.merge(&entry, &lost) {
                Ok(true) => tally.imported += 1,
                Ok(false) => tally.skip("already here"),
                Err(error) => return Err(lines.blame(error)),
            }
        }

        let Settled { erased, held } =
            self.ledger.settle_erasures(&mut writer, AcceptedErasures::None)?;
        let counts = [
            ("erasures that come with it and apply here too", erased.len()),
            (
                "erasures that hide their text, and wait for a person (`holo sync --show-erased`)",
                held,
            ),
        ];
        let notes = counts.iter().filter(|(_, count)| *count > 0);
        tally.warnings.extend(notes.map(|(what, count)| format!("{what}: {count}")));
        if !how.dry_run {
            let mended = writer.commit().map_err(|error| lines.blame(error))?;
            tally.warnings.extend(mended.iter().map(ToString::to_string));
        }
        Ok(tally)
    }
}

impl From<holo_store::Error> for ExportError {
    fn from(error: holo_store::Error) -> Self {
        Self::Ledger(error.into())
    }
}

impl Closing {
    fn new() -> Self {
        Self { digest: Digest::of(b""), entries: 0 }
    }

    // digest = SHA-256("holo/export", 0x00, previous digest, id, 0x01 if it has its body else 0x00)
    fn add(&mut self, entry: &Entry) {
        let (id, has_body) = (entry.id().0, [u8::from(entry.body().is_some())]);
        let bytes = [&self.digest.as_bytes()[..], id.as_bytes(), &has_body].concat();
        self.digest = Digest::tagged("holo/export", &bytes);
        self.entries += 1;
    }
}

impl<'a, W: Write> ExportWriter<'a, W> {
    fn new(store: &'a Store, start: &Snapshot, out: W) -> Self {
        let erasures = start.count(Some(Kind::Erasure));
        let checked = (store.recorded_head(), Instant::now());
        Self { store, out, block: Vec::new(), erasures, checked }
    }

    /// The store as it is now, unless something has been erased since the start.
    fn look(&mut self) -> Result<Snapshot, Error> {
        let snapshot = self.store.read()?;
        self.checked = (self.store.recorded_head(), Instant::now());
        if snapshot.count(Some(Kind::Erasure)) == self.erasures {
            Ok(snapshot)
        } else {
            Err(Error::Overtaken)
        }
    }

    fn write_json(&mut self, value: &impl Serialize) -> Result<(), ExportError> {
        self.write_line(&serde_json::to_string(value).map_err(io::Error::from)?)
    }

    fn write_line(&mut self, line: &str) -> Result<(), ExportError> {
        self.block.extend_from_slice(line.as_bytes());
        self.block.push(b'\n');
        if self.block.len() < BLOCK_BYTES { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<(), ExportError> {
        // Another host's write to a database does not show in this one's record of the head.
        let (head, when) = &self.checked;
        if when.elapsed() >= PAUSE || *head != self.store.recorded_head() {
            self.look()?;
        }
        self.out.write_all(&self.block)?;
        self.block.clear();
        Ok(self.out.flush()?)
    }
}

/// The lines of an export that are not blank.
struct Lines<R> {
    source: R,
    line: Vec<u8>,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    fn new(source: R) -> Self {
        Self { source, line: Vec::new(), number: 0 }
    }

    /// Checks that this is a whole export, and returns what it admits to be lost. Its entries are
    /// copied to `spool`, each on the line that it had.
    fn check(mut self, spool: &mut impl Write) -> Result<BTreeSet<EntryId>, ExportError> {
        let opening = self.next()?.and_then(|line| serde_json::from_slice(line).ok());
        let Opening { holo_export, lost } = opening.ok_or(ExportError::NotAnExport)?;
        if holo_export != VERSION {
            return Err(ExportError::Newer(holo_export));
        }
        let (mut found, mut spooled_lines) = (Closing::new(), 0);
        let closing: Closing = loop {
            let Some(line) = self.next()? else { return Err(self.truncated()) };
            let entry = match Entry::parse(line) {
                Ok(entry) => entry,
                Err(error) => match serde_json::from_slice(line) {
                    Ok(closing) => break closing,
                    Err(_) if self.is_cut()? => return Err(self.truncated()),
                    Err(_) => return Err(self.altered(&error)),
                },
            };
            found.add(&entry);
            let mut blank_lines = io::repeat(b'\n').take(self.number - spooled_lines - 1);
            io::copy(&mut blank_lines, spool).map_err(Error::Scratch)?;
            writeln!(spool, "{}", entry.line()).map_err(Error::Scratch)?;
            spooled_lines = self.number;
        };
        if closing != found {
            return Err(self.altered(&"its entries are not those that its closing line sums up"));
        }
        if self.next()?.is_some() {
            return Err(self.altered(&"it goes on after its closing line"));
        }
        Ok(lost)
    }

    fn next(&mut self) -> Result<Option<&[u8]>, ExportError> {
        loop {
            self.line.clear();
            let mut bounded = (&mut self.source).take(MAX_ENTRY_BYTES as u64 + 1);
            let read = bounded.read_until(b'\n', &mut self.line);
            if matches!(read, Ok(0)) {
                return Ok(None);
            }
            self.number += 1;
            read.map_err(|error| match error.kind() {
                io::ErrorKind::InvalidData => self.altered(&error),
                _ => Error::Input(error).into(),
            })?;
            if !self.line.trim_ascii().is_empty() {
                return Ok(Some(self.line.trim_ascii()));
            }
        }
    }

    /// Whether the input ends within the current line.
    fn is_cut(&mut self) -> Result<bool, Error> {
        Ok(!self.line.ends_with(b"\n") && self.source.fill_buf().map_err(Error::Input)?.is_empty())
    }

    fn truncated(&self) -> ExportError {
        ExportError::Truncated(self.number)
    }

    fn altered(&self, why: &dyn ToString) -> ExportError {
        ExportError::Altered { line: self.number, why: why.to_string() }
    }

    /// An entry that does not fit is the export's fault. Anything else is the store's.
    fn blame(&self, error: holo_store::Error) -> ExportError {
        if error.is_caused_by_entry() { self.altered(&error) } else { error.into() }
    }
}
