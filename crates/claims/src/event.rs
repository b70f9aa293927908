//! An event: a ledger entry with its body parsed and its place in causal order.

use holo_chain::{Entry, EntryId, Refs, Strand};
use holo_receipts::proposal::Review;
use holo_receipts::{Cause, Citation, Content, Kind, Provenance, Record, Scope};
use jiff::Timestamp;

/// One ledger entry, with its body parsed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    /// The entry's id.
    pub id: EntryId,
    /// The length of the longest chain of links that ends here.
    pub depth: u64,
    /// Its strand, which identifies the copy of the ledger that wrote it.
    pub strand: Strand,
    /// Whether it is in the private log, which is never sent.
    pub private: bool,
    /// Its kind, unless a newer release wrote it.
    pub kind: Option<Kind>,
    /// When it was written to the ledger.
    pub written: Timestamp,
    /// The entries that it refers to.
    pub refs: Refs,
    /// Its body.
    pub content: Content,
    /// Whether this copy's guards approve it. This never affects which versions are live.
    pub clearance: Clearance,
}

/// Whether an entry has the approval that a guard demands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Clearance {
    /// No guard requires approval.
    #[default]
    Unneeded,
    /// Approval is required, and was given.
    Given,
    /// Approval is required, and is missing.
    Lacking,
    /// It needs no permit to be written, but guards are set and nobody has approved it. It then has
    /// no effect on any claim or packet.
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

    /// The key that sorts events from earliest to latest, the same way on every copy.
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

    /// The version that it confirms, if it is a confirmation.
    pub fn confirmed(&self) -> Option<EntryId> {
        self.refs.about.first().copied().filter(|_| self.is(Kind::Confirmation))
    }

    /// Its record, if the body can be read.
    pub fn record(&self) -> Option<&Record> {
        self.content.body().map(|body| &body.record)
    }

    /// Who wrote it, if that can be read.
    pub fn by(&self) -> Option<&Provenance> {
        self.content.body().map(|body| &body.by)
    }

    /// The review that the entry says it had.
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

    /// The scope that it applies to.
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

    /// When its evidence expires.
    pub fn expires(&self) -> Option<Timestamp> {
        self.record()?.expires()
    }

    /// Whether it has a citation, a dependency or an expiry to check.
    pub fn is_checkable(&self) -> bool {
        !self.citations().is_empty() || !self.refs.depends.is_empty() || self.expires().is_some()
    }

    /// Why it replaced a version or its evidence.
    pub fn cause(&self) -> Option<Cause> {
        self.record()?.cause()
    }

    /// When it was first recorded: for an import, the source's time.
    pub fn time(&self) -> Timestamp {
        self.record().and_then(|record| record.origin()?.time).unwrap_or(self.written)
    }
}
