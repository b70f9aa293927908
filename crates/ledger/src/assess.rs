//! Loads claims from the store, and has them judged against the workspace.
//!
//! The two steps are apart so that a caller can drop its snapshot, and with it the lock, before
//! files are examined. One that goes on reading or writing holds the lock throughout.

use std::collections::HashSet;

use holo_chain::{EntryId, Strand};
use holo_claims::{Claim, Event, History};
use holo_evidence::{Cited, Work, Writer};
use holo_gates::{Assessment, Mismatch, related};
use holo_receipts::{Arrival, Finding, Kind};
use holo_store::Snapshot;

use crate::Ledger;
use crate::error::{Error, Result};
use crate::ignored::withhold_local;

impl Ledger {
    pub(crate) fn assess(&self, claims: Vec<Claim>) -> Assessment {
        self.assess_with(claims, |cited| self.workspace.examine(cited))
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

    /// A view of the store as it stands, or as the entry `as_of` had seen it.
    pub(crate) fn snapshot(&self, as_of: Option<&str>) -> Result<Snapshot> {
        let mut snapshot = self.store.read()?;
        if let Some(id) = as_of {
            snapshot.rewind(resolve(&snapshot, id)?.id)?;
        }
        Ok(snapshot)
    }
}

/// The citations of `binding`, each with the commit it was made on.
pub(crate) fn cited(binding: &Event) -> impl Iterator<Item = Cited<'_>> {
    let commit = binding.by().and_then(|by| by.commit.as_deref());
    binding.citations().iter().map(move |citation| Cited { citation, commit })
}

fn all_cited<'a>(bindings: &[&'a Event]) -> Vec<Cited<'a>> {
    bindings.iter().flat_map(|binding| cited(binding)).collect()
}

fn work<'a>(
    Mismatch { entry, citations, .. }: &Mismatch<'a>,
    own: Option<Strand>,
) -> Option<Work<'a>> {
    let by = entry.by()?;
    let writer = match entry.refs.origin {
        Some(_) => Writer::Import,
        None if entry.private || Some(entry.strand) == own => Writer::Here,
        None => Writer::Elsewhere,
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

/// The one entry whose id starts with `prefix`.
pub(crate) fn resolve(snapshot: &Snapshot, prefix: &str) -> Result<Event> {
    let prefix = prefix.trim().to_ascii_lowercase();
    let unknown = || Error::UnknownId(holo_text::plain::clip(&prefix, 80));
    match snapshot.resolve(&prefix)?[..] {
        _ if prefix.is_empty() => Err(Error::Empty("id")),
        [] => Err(unknown()),
        [id] => snapshot.event(id)?.ok_or_else(unknown),
        ref ids => Err(Error::AmbiguousId { prefix, ids: ids.to_vec() }),
    }
}

/// The history that `event` belongs to.
pub(crate) fn history(snapshot: &Snapshot, event: &Event) -> Result<History> {
    let found = snapshot.histories([event.roots()[0]])?.pop();
    found.ok_or_else(|| Error::UnknownId(event.id.to_string()))
}

/// The claim that `event` belongs to.
pub(crate) fn claim(snapshot: &Snapshot, event: &Event) -> Result<Claim> {
    Claim::fold(history(snapshot, event)?)
        .ok_or(Error::WrongKind { id: event.id, expected: "a claim" })
}

/// The claims under `roots`, and all others that their status can turn on.
pub(crate) fn load(
    snapshot: &Snapshot,
    roots: impl IntoIterator<Item = EntryId>,
) -> Result<Vec<Claim>> {
    with_related(snapshot, fold(snapshot.histories(roots)?))
}

/// Every claim that can be anything but `unchecked`, and what their status can turn on.
pub(crate) fn load_eventful(snapshot: &Snapshot) -> Result<Vec<Claim>> {
    with_related(snapshot, fold(snapshot.eventful()?))
}

pub(crate) fn fold(histories: Vec<History>) -> Vec<Claim> {
    histories.into_iter().filter_map(Claim::fold).collect()
}

pub(crate) fn with_related(snapshot: &Snapshot, mut claims: Vec<Claim>) -> Result<Vec<Claim>> {
    let mut wanted: Vec<_> = claims.iter().flat_map(related).collect();
    if wanted.is_empty() {
        return Ok(claims);
    }
    let mut known: HashSet<_> = claims.iter().flat_map(ids).collect();
    while let Some(version) = wanted.pop() {
        if known.insert(version)
            && let Some(event) = snapshot.event(version)?
            && let Some(claim) = Claim::fold(history(snapshot, &event)?)
        {
            known.extend(ids(&claim));
            wanted.extend(related(&claim));
            claims.push(claim);
        }
    }
    Ok(claims)
}

fn ids(claim: &Claim) -> impl Iterator<Item = EntryId> {
    claim.history().events().iter().map(|event| event.id)
}
