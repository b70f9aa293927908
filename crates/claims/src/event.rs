//! An entry as the fold sees it: parsed, and placed in causal order.

use holo_chain::{Entry, EntryId, Refs, Strand};
use holo_receipts::proposal::Review;
use holo_receipts::{Cause, Citation, Content, Kind, Provenance, Record, Scope};
use jiff::Timestamp;

/// One entry, with its body read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    /// The entry's id.
    pub id: EntryId,
    /// The length of the longest chain of links that ends here.
    pub depth: u64,
    /// The strand that it is in, which tells the copy that wrote it.
    pub strand: Strand,
    /// Whether it is in the private log, which is never sent.
    pub private: bool,
    /// Its kind, unless a newer release wrote it.
    pub kind: Option<Kind>,
    /// When it was written to the ledger.
    pub written: Timestamp,
    /// The entries it speaks of.
    pub refs: Refs,
    /// Its body.
    pub content: Content,
    /// What this copy's guards make of it. Which versions are live never turns on this.
    pub clearance: Clearance,
}

/// Whether an entry has the approval that a guard demands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Clearance {
    /// No guard demands any.
    #[default]
    Unneeded,
    /// It has it.
    Given,
    /// It does not.
    Lacking,
    /// It needs no permit to be written, but guards are set and nobody has approved it. It then
    /// has no bearing on any claim or packet.
    Unreviewed,
}

impl Event {
    /// Reads `entry`, which lies at causal `depth`.
    pub fn new(entry: &Entry, depth: u64) -> Self {
        let header = entry.header();
        Self {
            id: entry.id(),
            depth,
            strand: header.strand,
            private: header.strand.is_private(),
            kind: Kind::of(entry),
            written: header.time,
            refs: header.refs.clone(),
            content: Content::of(entry),
            clearance: Clearance::Unneeded,
        }
    }

    /// Sorts events from earliest to latest, the same way on every copy.
    pub fn order(&self) -> (u64, EntryId) {
        (self.depth, self.id)
    }

    /// The roots of the histories it belongs to: its own id, if it names none.
    pub fn roots(&self) -> &[EntryId] {
        match self.refs.roots.as_slice() {
            [] => std::slice::from_ref(&self.id),
            roots => roots,
        }
    }

    /// Whether it is of this kind.
    pub fn is(&self, kind: Kind) -> bool {
        self.kind == Some(kind)
    }

    /// Whether it is a version of a claim: the original, a correction or a retraction.
    pub fn is_version(&self) -> bool {
        matches!(self.kind, Some(Kind::Claim | Kind::Correction | Kind::Retraction))
    }

    /// What it says, if that can be read.
    pub fn record(&self) -> Option<&Record> {
        self.content.body().map(|body| &body.record)
    }

    /// Who wrote it, if that can be read.
    pub fn by(&self) -> Option<&Provenance> {
        self.content.body().map(|body| &body.by)
    }

    /// Who is said to have approved it.
    pub fn review(&self) -> Option<&Review> {
        self.content.body()?.review.as_deref()
    }

    /// What it asserts or asks.
    pub fn text(&self) -> Option<&str> {
        self.record()?.text()
    }

    /// Why it was written.
    pub fn reason(&self) -> Option<&str> {
        self.record()?.reason()
    }

    /// Where it is filed.
    pub fn scope(&self) -> Option<&Scope> {
        self.record()?.scope()
    }

    /// The document that it was imported from, and its line or name there.
    pub fn place(&self) -> Option<(&str, &str)> {
        self.record()?.origin()?.id.as_ref()?.rsplit_once(':')
    }

    /// The evidence it cites.
    pub fn citations(&self) -> &[Citation] {
        self.record().map_or(&[], Record::citations)
    }

    /// When that evidence stops counting.
    pub fn expires(&self) -> Option<Timestamp> {
        self.record()?.expires()
    }

    /// Whether anything in it can be checked.
    pub fn is_checkable(&self) -> bool {
        !self.citations().is_empty() || !self.refs.depends.is_empty() || self.expires().is_some()
    }

    /// Why it replaced a version or its evidence.
    pub fn cause(&self) -> Option<Cause> {
        match self.record()? {
            Record::Correction(correction) => Some(correction.cause),
            Record::Confirmation(confirmation) => Some(confirmation.cause),
            Record::Retraction(retraction) => retraction.cause,
            _ => None,
        }
    }

    /// When it was first recorded: for an import, the source's time.
    pub fn time(&self) -> Timestamp {
        self.record().and_then(|record| record.origin()?.time).unwrap_or(self.written)
    }
}
