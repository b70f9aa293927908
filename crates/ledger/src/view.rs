//! Claims and entries as callers see them.

use holo_chain::{Entry, EntryId, Strand};
use holo_claims::{Claim, Event};
use holo_gates::{Assessment, Reason, Standing};
use holo_identity::Digest;
use holo_receipts::proposal::{Decision, Review};
use holo_receipts::{
    Cause, Citation, Finding, Kind, Origin, Provenance, Record, Scope, Status, WorkspacePath,
};
use jiff::Timestamp;
use serde::Serialize;

use crate::adopt_checks::lapse;
use crate::error::{Error, Result};

/// One version of a claim, as it stands in this workspace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClaimView {
    /// This version.
    pub id: EntryId,
    /// The claim's first version.
    pub claim: EntryId,
    /// What it says, or for a retraction what was withdrawn. Absent once erased.
    pub text: Option<String>,
    /// How it stands.
    pub status: Status,
    /// Why.
    pub reasons: Vec<String>,
    /// Its evidence.
    pub citations: Vec<CitationView>,
    /// Where it is filed.
    pub scope: Option<Scope>,
    /// The versions it depends on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<EntryId>,
    /// When it stops holding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
    /// Whether it comes first in packets.
    pub pinned: bool,
    /// Whether it is a private note, which is never sent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// When this version was recorded.
    pub time: Timestamp,
    /// When it was last confirmed, if ever.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<Timestamp>,
    /// Who recorded it, and where.
    #[serde(flatten)]
    pub by: Provenance,
    /// Who is said to have approved it. That grants nothing.
    #[serde(flatten)]
    pub review: Review,
    /// Where it was imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// For a pending correction: the earlier version that applies here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offered: Option<Box<ClaimView>>,
}

/// One citation, and what was found of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CitationView {
    /// What is cited, such as `config.toml#server.port`.
    pub cite: String,
    /// The kind of citation.
    pub kind: &'static str,
    /// The file or directory, from the workspace root.
    pub path: Option<WorkspacePath>,
    /// `holds`, `stale` or `unknown`. Absent on a version that is not live, which nobody checks.
    pub status: Option<Status>,
    /// What it was, if it changed or went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// What it is now, if it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// Where it went, unchanged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// Why it is gone, or could not be checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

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

/// A claim after a write.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// How it now stands.
    #[serde(flatten)]
    pub claim: ClaimView,
    /// What was cited because the text mentions it.
    pub auto_cited: Vec<String>,
    /// What the writer should know.
    pub warnings: Vec<String>,
}

impl ClaimView {
    pub(crate) fn new(claim: &Claim, standing: &Standing) -> Self {
        let event = |id| claim.history().event(id).unwrap_or(claim.current());
        let (version, binding) = (event(standing.version), event(standing.binding));
        let wording = claim.wording(version);
        let findings = standing.findings.iter().map(Some).chain(std::iter::repeat(None));
        let lapse = lapse(binding);
        let worded = |reason: &Reason| match (reason, lapse) {
            (Reason::Expired(at), Some(Origin { format, .. })) => {
                format!("failed its check in {format} at {at:.0}")
            }
            _ => reason.to_string(),
        };
        Self {
            id: version.id,
            claim: claim.root(),
            text: wording.text().map(str::to_owned),
            status: standing.status,
            reasons: standing.reasons.iter().map(worded).collect(),
            citations: binding.citations().iter().zip(findings).map(CitationView::new).collect(),
            scope: wording.scope().cloned(),
            depends: binding.refs.depends.clone(),
            expires: binding.expires(),
            pinned: claim.is_pinned(),
            private: version.private,
            time: version.time(),
            confirmed: (binding.is(Kind::Confirmation) && lapse.is_none()).then(|| binding.time()),
            by: version.by().cloned().unwrap_or_default(),
            review: version.review().cloned().unwrap_or_default(),
            origin: version.record().and_then(Record::origin).cloned(),
            offered: standing.offered.as_ref().map(|offered| Self::new(claim, offered).into()),
        }
    }
}

impl CitationView {
    /// Whether it cites `place`, something in it, or a whole directory that has it.
    pub fn overlaps(&self, place: &WorkspacePath) -> bool {
        self.path.as_ref().is_some_and(|path| {
            path.is_within(place) || self.kind == "directory" && place.is_within(path)
        })
    }

    fn new((citation, finding): (&Citation, Option<&Finding>)) -> Self {
        let unexamined = Self {
            cite: citation.to_string(),
            kind: citation.kind(),
            path: citation.path().cloned(),
            status: finding.map(Finding::status),
            was: None,
            now: None,
            moved_to: None,
            why: None,
        };
        match finding.cloned() {
            None | Some(Finding::Same) => unexamined,
            Some(Finding::Moved { to }) => Self { moved_to: Some(to), ..unexamined },
            Some(Finding::Changed { was, now }) => {
                Self { was: Some(was), now: Some(now), ..unexamined }
            }
            Some(Finding::Gone { was, why }) => {
                Self { was: Some(was), why: Some(why), ..unexamined }
            }
            Some(Finding::Unavailable { why } | Finding::Unreadable { why }) => {
                Self { why: Some(why), ..unexamined }
            }
        }
    }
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

/// One version of an assessed claim, live or not.
pub(crate) fn of_version(assessment: &Assessment, version: EntryId) -> Result<ClaimView> {
    let found = assessment.get(version).zip(assessment.standing(version));
    let ((claim, _), standing) =
        found.ok_or(Error::WrongKind { id: version, expected: "a claim" })?;
    Ok(ClaimView::new(claim, &standing))
}

/// Each side of an assessed claim, latest first: one, unless it was corrected in two ways.
pub(crate) fn of_sides(assessment: &Assessment, root: EntryId) -> impl Iterator<Item = ClaimView> {
    let sides = assessment.get(root).into_iter();
    sides.flat_map(|(claim, sides)| sides.iter().map(|side| ClaimView::new(claim, side)))
}
