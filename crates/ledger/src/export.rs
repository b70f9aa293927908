//! The whole ledger as one stream, and back again with the same ids.
//!
//! An opening line, the log's own lines in causal order, and a closing line. Each entry vouches for
//! its own bytes; the closing line shows that none was left out, moved or stripped on the way.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, BufRead, Read, Write};

use holo_chain::{Entry, EntryId, MAX_ENTRY_BYTES};
use holo_evidence::text;
use holo_identity::Digest;
use holo_receipts::Kind;
use holo_store::{Cursor, Snapshot, Tag};
use serde::{Deserialize, Serialize};

use crate::sync::{Erasures, Settled};
use crate::{Error, Import, Imported, Ledger};

const VERSION: u32 = 1;
/// How many entries are in memory at a time.
const PAGE: usize = 1 << 11;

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

impl Ledger {
    /// Writes every shared entry to `out`, and returns how many. Copies that hold the same entries write
    /// the same bytes. Writers wait until it is done.
    pub fn export(&self, mut out: impl Write) -> Result<u64, ExportError> {
        let snapshot = self.store.read()?;
        let losses = snapshot.tagged(Tag::Kind(Kind::Loss))?;
        let lost = losses
            .into_iter()
            .filter(|loss| !loss.private)
            .flat_map(|loss| loss.refs.lost)
            .collect();
        // An erasure that was interrupted leaves text behind, which must not travel.
        let doomed: HashSet<_> = snapshot.tagged(Tag::Doomed)?.iter().map(|it| it.id).collect();

        write_line(&mut out, &Opening { holo_export: VERSION, lost })?;
        let mut closing = Closing::new();
        for mut cursor in pages(&snapshot)?.into_iter().rev() {
            for entry in snapshot.raw_page(Tag::Any, &mut cursor, PAGE)?.into_iter().rev() {
                if entry.header().strand.is_private() {
                    continue;
                }
                let entry = if doomed.contains(&entry.id()) { entry.strip() } else { entry };
                writeln!(out, "{}", entry.line())?;
                closing.add(&entry);
            }
        }
        write_line(&mut out, &closing)?;
        out.flush()?;
        Ok(closing.entries)
    }

    /// Merges an export into this ledger: every entry that it lacks, or none.
    ///
    /// Erasures on either side take effect, or wait as they would in a sync. Of `how`, only `dry_run` applies.
    pub fn restore(&self, source: impl Read, how: &Import) -> Result<Imported, ExportError> {
        let mut lines = Lines { source: text::Reader::new(source), line: Vec::new(), number: 0 };
        let opening = lines.next()?.and_then(|line| serde_json::from_slice(line).ok());
        let Opening { holo_export, lost } = opening.ok_or(ExportError::NotAnExport)?;
        if holo_export != VERSION {
            return Err(ExportError::Newer(holo_export));
        }

        let mut writer = self.store.write(self.fresh_strand())?;
        let mut erasures = Erasures::default();
        let (mut tally, mut found) = (Imported::default(), Closing::new());
        let closing: Closing = loop {
            let Some(line) = lines.next()? else { return Err(lines.truncated()) };
            let entry = match Entry::parse(line) {
                Ok(entry) => entry,
                Err(error) => match serde_json::from_slice(line) {
                    Ok(closing) => break closing,
                    Err(_) if lines.is_cut()? => return Err(lines.truncated()),
                    Err(_) => return Err(lines.altered(&error)),
                },
            };
            found.add(&entry);
            match erasures.merge(&mut writer, &entry, &lost) {
                Ok(true) => tally.imported += 1,
                Ok(false) => tally.skip("already here"),
                Err(error) => return Err(lines.blame(error)),
            }
        };
        if closing != found {
            return Err(lines.altered(&"its entries are not those that its closing line sums up"));
        }
        if lines.next()?.is_some() {
            return Err(lines.altered(&"it goes on after its closing line"));
        }

        let Settled { erased, held } = erasures.settle(&mut writer, false, self)?;
        let counts = [
            ("erasures that come with it and apply here too", erased.len()),
            ("erasures that hide their text, and wait for `holo erase` to destroy it", held),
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

/// Where each page of the log starts, latest first. The store walks in that direction only.
fn pages(snapshot: &Snapshot) -> Result<Vec<Cursor>, Error> {
    let (mut starts, mut cursor) = (vec![Cursor::default()], Cursor::default());
    while snapshot.raw_page(Tag::Any, &mut cursor, PAGE)?.len() >= PAGE {
        starts.push(cursor);
    }
    Ok(starts)
}

fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// The lines of an export that are not blank.
struct Lines<R> {
    source: R,
    line: Vec<u8>,
    number: u64,
}

impl<R: BufRead> Lines<R> {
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
        if is_misfit(&error) { self.altered(&error) } else { error.into() }
    }
}

/// Whether a merge failed for what was offered, and not for the store that it was offered to.
pub(crate) fn is_misfit(error: &holo_store::Error) -> bool {
    use holo_store::Error::{Private, Unlinked, Unsound};
    matches!(error, Unlinked { .. } | Unsound(_) | Private(_))
}
