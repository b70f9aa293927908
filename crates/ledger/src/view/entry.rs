//! One entry of the log, as callers see it.

use std::fmt;

use holo_chain::{Entry, EntryId, Strand};
use holo_claims::Event;
use holo_identity::Digest;
use holo_receipts::proposal::{ChangeKind, Decision, Review};
use holo_receipts::{Cause, Kind, Origin, Provenance, Record, Status};
use jiff::Timestamp;
use serde::Serialize;

/// The reason of an imported correction that leaves a note's own words as they were.
pub(crate) const MOVED: &str = "its heading, parent or number at the source changed";

/// One entry of the log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntryView {
    /// The entry.
    pub id: EntryId,
    /// Its kind.
    pub kind: EntryKind,
    /// The first entry of the claim, question or handoff it belongs to.
    pub claim: EntryId,
    /// What it asserts, asks or answers.
    pub text: Option<String>,
    /// Why it was written.
    pub reason: Option<String>,
    /// When it was recorded.
    pub time: Timestamp,
    /// Who wrote it, and where.
    #[serde(flatten)]
    pub by: Provenance,
    /// Who is said to have approved it. That grants nothing.
    #[serde(flatten)]
    pub review: Review,
    /// The permit that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permit: Option<Digest>,
    /// What a proposal asks for, or what a decision did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub act: Option<EntryAct>,
    /// What it cites.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub citations: Vec<String>,
    /// The versions it replaces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<EntryId>,
    /// The versions it speaks of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<EntryId>,
    /// Whether what it replaced was outdated or wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The status that a verdict recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Status>,
    /// In a replay: the strand it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strand: Option<Strand>,
    /// In a replay: its place there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// In a replay: the entries it links to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<EntryId>,
}

/// What to call an entry. Two kinds can say the opposite of their name, and then have another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// A pin that takes an earlier one back.
    Unpin,
    /// A confirmation which records that a check failed in the system it was imported from.
    Lapse,
    /// A newer release wrote it.
    Unknown,
    /// Any other, by the kind in its header.
    #[serde(untagged)]
    Known(Kind),
}

/// What a proposal asks for, or what a decision did with one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryAct {
    /// It was carried out.
    Applied,
    /// It was turned down.
    Rejected,
    /// Its rejection was taken back.
    Restored,
    /// This change was proposed.
    #[serde(untagged)]
    Proposed(ChangeKind),
}

impl EntryView {
    pub(crate) fn new(event: &Event) -> Self {
        Self {
            id: event.id,
            kind: EntryKind::of(event),
            claim: event.roots()[0],
            text: event.text().map(str::to_owned),
            reason: event.reason().map(str::to_owned),
            time: event.time(),
            by: event.by().cloned().unwrap_or_default(),
            review: event.review().cloned().unwrap_or_default(),
            permit: event.refs.permit,
            act: event.record().and_then(EntryAct::of),
            citations: event.citations().iter().map(ToString::to_string).collect(),
            replaces: event.refs.replaces.clone(),
            about: event.refs.about.clone(),
            cause: event.cause(),
            verdict: if let Some(Record::Verdict(found)) = event.record() {
                Some(found.status)
            } else {
                None
            },
            strand: None,
            seq: None,
            links: Vec::new(),
        }
    }

    /// With its place in the log.
    pub(crate) fn placed(entry: &Entry) -> Self {
        let header = entry.header();
        let (strand, seq) = (Some(header.strand), Some(header.seq));
        Self { strand, seq, links: header.links().collect(), ..Self::new(&Event::new(entry, 0)) }
    }
}

impl EntryKind {
    pub(crate) fn of(event: &Event) -> Self {
        if matches!(event.record(), Some(Record::Pin(pin)) if !pin.pinned) {
            Self::Unpin
        } else if lapse(event).is_some() {
            Self::Lapse
        } else {
            event.kind.map_or(Self::Unknown, Self::Known)
        }
    }
}

impl EntryAct {
    fn of(record: &Record) -> Option<Self> {
        if let Record::Proposal(proposal) = record {
            return Some(Self::Proposed(proposal.change.kind()));
        }
        let Record::Decision(decision) = record else { return None };
        Some(match decision {
            Decision::Applied { .. } => Self::Applied,
            Decision::Rejected { .. } => Self::Rejected,
            Decision::Restored => Self::Restored,
        })
    }
}

impl fmt::Display for EntryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for EntryAct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The failed check that `event` stands for, if it is a lapse.
pub(crate) fn lapse(event: &Event) -> Option<&Origin> {
    let Record::Confirmation(confirmation) = event.record()? else { return None };
    confirmation.expires.and(confirmation.origin.as_deref())
}
