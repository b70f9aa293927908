//! One entry of the log, as callers see it.

use holo_chain::{Entry, EntryId, Strand};
use holo_claims::Event;
use holo_identity::Digest;
use holo_receipts::proposal::{Decision, Review};
use holo_receipts::{Cause, Confirmation, Kind, Origin, Provenance, Record, Status};
use jiff::Timestamp;
use serde::Serialize;

/// The failed check that `event` stands for, if it is a lapse.
pub(crate) fn lapse(event: &Event) -> Option<&Origin> {
    match event.record()? {
        Record::Confirmation(Confirmation { expires: Some(_), origin, .. }) => origin.as_deref(),
        _ => None,
    }
}

/// The reason of a correction that leaves a note's own words as they were.
pub(crate) const MOVED: &str = "its heading, parent or number at the source changed";

/// One entry of the log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntryView {
    /// The entry.
    pub id: EntryId,
    /// Its kind; `unknown` if a newer release wrote it.
    pub kind: &'static str,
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
    /// For a proposal, its change; for a decision, `applied`, `rejected` or `restored`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub act: Option<&'static str>,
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

impl EntryView {
    pub(crate) fn new(event: &Event) -> Self {
        Self {
            id: event.id,
            kind: kind_of(event),
            claim: event.roots()[0],
            text: event.text().map(str::to_owned),
            reason: event.reason().map(str::to_owned),
            time: event.time(),
            by: event.by().cloned().unwrap_or_default(),
            review: event.review().cloned().unwrap_or_default(),
            permit: event.refs.permit,
            act: match event.record() {
                Some(Record::Proposal(proposal)) => Some(proposal.change.name()),
                Some(Record::Decision(Decision::Applied { .. })) => Some("applied"),
                Some(Record::Decision(Decision::Rejected { .. })) => Some("rejected"),
                Some(Record::Decision(Decision::Restored)) => Some("restored"),
                _ => None,
            },
            citations: event.citations().iter().map(ToString::to_string).collect(),
            replaces: event.refs.replaces.clone(),
            about: event.refs.about.clone(),
            cause: event.cause(),
            verdict: match event.record() {
                Some(Record::Verdict(verdict)) => Some(verdict.status),
                _ => None,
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

/// What to call an entry. Two kinds can say the opposite of their name.
pub(crate) fn kind_of(event: &Event) -> &'static str {
    match event.record() {
        Some(Record::Pin(pin)) if !pin.pinned => "unpin",
        _ if lapse(event).is_some() => "lapse",
        _ => event.kind.map_or("unknown", Kind::name),
    }
}
