//! Works out the status of claims, by examining their evidence in the workspace.
//!
//! This takes loaded claims, so that a caller can drop its snapshot, and with it the lock, before
//! files are examined. One that goes on reading or writing holds the lock throughout.

use std::cmp::Reverse;

use holo_chain::{EntryId, Strand};
use holo_claims::{Claim, Event};
use holo_evidence::{Cited, Work, WrittenBy};
use holo_gates::{Assessment, Mismatch};
use holo_receipts::{Arrival, Finding, Kind, Status};
use holo_store::Snapshot;

use super::ignored::withhold_local;
use crate::error::Result;
use crate::view::ClaimView;
use crate::{Error, Ledger};

impl Ledger {
    pub(crate) fn assess(&self, claims: Vec<Claim>) -> Assessment {
        self.assess_with(claims, |cited| self.workspace.examine(cited))
    }

    /// Loads the claim under `root` and assesses it, while the caller holds the lock.
    pub(crate) fn assess_claim(&self, snapshot: &Snapshot, root: EntryId) -> Result<Assessment> {
        Ok(self.assess(self.load(snapshot, [root])?))
    }

    pub(crate) fn assess_with(
        &self,
        claims: Vec<Claim>,
        examine: impl Fn(&[Cited<'_>]) -> Vec<Finding>,
    ) -> Assessment {
        let examine = |bindings: &[&Event]| {
            let cited = all_cited(bindings);
            let mut findings = examine(&cited);
            if self.is_shareable {
                let mut unshared = self.workspace.unshared();
                for (finding, cited) in findings.iter_mut().zip(&cited) {
                    withhold_local(finding, cited.citation, &mut unshared);
                }
            }
            findings
        };
        Assessment::with_history(claims, self.sources.now(), examine, |batch| self.trace(batch))
    }

    /// Judges `claims` against other files than this checkout's, of whose history nothing is known.
    pub(crate) fn assess_elsewhere(
        &self,
        claims: Vec<Claim>,
        examine: impl Fn(&[Cited<'_>]) -> Vec<Finding>,
    ) -> Assessment {
        Assessment::new(claims, self.sources.now(), |bindings| examine(&all_cited(bindings)))
    }

    /// Asks the workspace about each entry that was written on some commit.
    fn trace(&self, batch: &[Mismatch<'_>]) -> Vec<Arrival> {
        let own = self.store.own_strand();
        let work: Vec<_> = batch.iter().map(|mismatch| work(mismatch, own)).collect();
        let traceable: Vec<_> = work.iter().flatten().cloned().collect();
        let mut arrivals = self.workspace.arrivals(&traceable).into_iter();
        let arrival = |work: Option<_>| work.and_then(|_| arrivals.next()).unwrap_or_default();
        work.into_iter().map(arrival).collect()
    }
}

/// The citations of `binding`, each with the commit it was made on.
pub(crate) fn citations_of(binding: &Event) -> impl Iterator<Item = Cited<'_>> {
    let commit = binding.by().and_then(|by| by.commit.as_deref());
    binding.citations().iter().map(move |citation| Cited { citation, commit })
}

fn all_cited<'a>(bindings: &[&'a Event]) -> Vec<Cited<'a>> {
    bindings.iter().flat_map(|binding| citations_of(binding)).collect()
}

fn work<'a>(
    Mismatch { entry, citations, .. }: &Mismatch<'a>,
    own: Option<Strand>,
) -> Option<Work<'a>> {
    let by = entry.by()?;
    let writer = match entry.refs.origin {
        Some(_) => WrittenBy::Import,
        None if entry.private || Some(entry.strand) == own => WrittenBy::Here,
        None => WrittenBy::Elsewhere,
    };
    Some(Work {
        commit: by.commit.as_deref()?,
        branch: by.branch.as_deref(),
        second: entry.written.as_second(),
        writer,
        citations: citations.clone(),
        held: !entry.is(Kind::Retraction),
    })
}

/// The roots of the assessed claims, by their latest version.
pub(crate) fn latest_first(assessment: &Assessment) -> impl Iterator<Item = EntryId> {
    let mut claims: Vec<_> = assessment.iter().map(|(claim, _)| claim).collect();
    claims.sort_by_key(|claim| Reverse(claim.current().order()));
    claims.into_iter().map(Claim::root)
}

/// The versions under `root` that have `status`, or else the live ones.
pub(crate) fn version_views(
    assessment: &Assessment,
    root: EntryId,
    status: Option<Status>,
) -> Vec<ClaimView> {
    let Some((claim, sides)) = assessment.get(root) else { return Vec::new() };
    let is_wanted = |own: Status| status.map_or(own.is_live(), |status| status == own);
    if status == Some(Status::Superseded) {
        let all = claim.history().events().iter().rev().filter(|event| event.is_version());
        let views = all.filter_map(|version| version_view(assessment, version.id).ok());
        return views.filter(|view| is_wanted(view.status)).collect();
    }
    sides
        .iter()
        .filter(|side| is_wanted(side.status))
        .map(|side| ClaimView::new(claim, side))
        .collect()
}

/// One version of an assessed claim, live or not.
pub(crate) fn version_view(assessment: &Assessment, version: EntryId) -> Result<ClaimView> {
    let found = assessment.get(version).zip(assessment.standing(version));
    let ((claim, _), standing) =
        found.ok_or(Error::WrongKind { id: version, expected: "a claim" })?;
    Ok(ClaimView::new(claim, &standing))
}

/// Each side of an assessed claim, latest first: one, unless it was corrected in two ways.
pub(crate) fn side_views(
    assessment: &Assessment,
    root: EntryId,
) -> impl Iterator<Item = ClaimView> {
    let sides = assessment.get(root).into_iter();
    sides.flat_map(|(claim, sides)| sides.iter().map(|side| ClaimView::new(claim, side)))
}
