//! A claim and its citations, as callers see them.

use holo_chain::EntryId;
use holo_claims::Claim;
use holo_gates::{Reason, Standing};
use holo_receipts::proposal::Review;
use holo_receipts::{
    Citation, CitationKind, Finding, Kind, Origin, Provenance, Record, Scope, Status, WorkspacePath,
};
use jiff::Timestamp;
use serde::Serialize;

use super::entry::lapse;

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
    pub kind: CitationKind,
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

    /// Whether its evidence overlaps `place`, or has moved there.
    pub(crate) fn cites(&self, place: &WorkspacePath) -> bool {
        let moved_there = |to: &str| {
            let rest = to.strip_prefix(place.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '#']))
        };
        self.all_citations().any(|citation| {
            citation.overlaps(place) || citation.moved_to.as_deref().is_some_and(moved_there)
        })
    }

    /// Its citations, and those of the version that is offered in its place.
    pub(crate) fn all_citations(&self) -> impl Iterator<Item = &CitationView> {
        self.citations.iter().chain(self.offered.iter().flat_map(|offered| &offered.citations))
    }
}

impl CitationView {
    /// Whether it cites `place`, something in it, or a directory that has it.
    pub fn overlaps(&self, place: &WorkspacePath) -> bool {
        let is_whole = matches!(self.kind, CitationKind::Directory | CitationKind::Exists);
        self.path
            .as_ref()
            .is_some_and(|path| path.is_within(place) || is_whole && place.is_within(path))
    }

    fn new((citation, finding): (&Citation, Option<&Finding>)) -> Self {
        let mut view = Self {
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
            None | Some(Finding::Same) => {}
            Some(Finding::Moved { to }) => view.moved_to = Some(to),
            Some(Finding::Changed { was, now }) => (view.was, view.now) = (Some(was), Some(now)),
            Some(Finding::Gone { was, why }) => (view.was, view.why) = (Some(was), Some(why)),
            Some(Finding::Unavailable { why } | Finding::Unreadable { why }) => {
                view.why = Some(why);
            }
        }
        view
    }
}
