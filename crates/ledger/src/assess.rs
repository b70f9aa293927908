//! Loads claims from the store, and has them judged against the workspace.
//!
//! The two steps are apart so that a caller can drop its snapshot, and with it the lock, before
//! files are examined. One that goes on reading or writing holds the lock throughout.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_claims::{Claim, Event, History};
use holo_evidence::Cited;
use holo_gates::{Assessment, related};
use holo_receipts::Finding;
use holo_store::Snapshot;

use crate::Ledger;
use crate::error::{Error, Result};

impl Ledger {
    pub(crate) fn assess(&self, claims: Vec<Claim>) -> Assessment {
        self.assess_with(claims, |cited| self.workspace.examine(cited))
    }

    pub(crate) fn assess_with(
        &self,
        claims: Vec<Claim>,
        examine: impl Fn(&[Cited<'_>]) -> Vec<Finding>,
    ) -> Assessment {
        Assessment::new(claims, self.sources.now(), |bindings| {
            let cited: Vec<_> = bindings.iter().flat_map(|binding| cited(binding)).collect();
            examine(&cited)
        })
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

/// The one entry whose id starts with `prefix`.
pub(crate) fn resolve(snapshot: &Snapshot, prefix: &str) -> Result<Event> {
    let prefix = prefix.trim().to_ascii_lowercase();
    let unknown = || Error::UnknownId(crate::plain::clip(&prefix, 80));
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
