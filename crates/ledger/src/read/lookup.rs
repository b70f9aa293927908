//! Finds entries, histories and claims in a snapshot, by id.

use std::collections::{BTreeSet, HashSet};

use holo_chain::{EntryId, Refs};
use holo_claims::{Claim, Event, History};
use holo_gates::related;
use holo_identity::Digest;
use holo_receipts::Kind;
use holo_store::{Snapshot, Tag};

use crate::error::Result;
use crate::view::QuestionView;
use crate::{Error, Ledger};

impl Ledger {
    /// A view of the store as it stands, or as the entry `as_of` had seen it.
    pub(crate) fn snapshot(&self, as_of: Option<&str>) -> Result<Snapshot> {
        let mut snapshot = self.store.read()?;
        if let Some(id) = as_of {
            snapshot.rewind(resolve(&snapshot, id)?.id)?;
        }
        Ok(snapshot)
    }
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

/// The entries whose header names `origin`, latest first.
pub(crate) fn entries_from(snapshot: &Snapshot, origin: Digest) -> Result<Vec<Event>> {
    let mut events = snapshot.tagged(Tag::Origin(origin))?;
    events.retain(|event| event.refs.origin == Some(origin));
    Ok(events)
}

/// The history that `event` belongs to.
pub(crate) fn history_of(snapshot: &Snapshot, event: &Event) -> Result<History> {
    let found = snapshot.histories([event.roots()[0]])?.pop();
    found.ok_or_else(|| Error::UnknownId(event.id.to_string()))
}

/// The claim that `event` belongs to.
pub(crate) fn claim_of(snapshot: &Snapshot, event: &Event) -> Result<Claim> {
    Claim::fold(history_of(snapshot, event)?)
        .ok_or(Error::WrongKind { id: event.id, expected: "a claim" })
}

/// The claims under `roots`, and all others that their status can turn on.
pub(crate) fn load_claims(
    snapshot: &Snapshot,
    roots: impl IntoIterator<Item = EntryId>,
) -> Result<Vec<Claim>> {
    with_related(snapshot, fold_claims(snapshot.histories(roots)?))
}

pub(crate) fn fold_claims(histories: Vec<History>) -> Vec<Claim> {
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
            && let Some(claim) = Claim::fold(history_of(snapshot, &event)?)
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

pub(crate) fn refuse_cycle(snapshot: &Snapshot, root: EntryId, depends: &[EntryId]) -> Result<()> {
    let mut seen = HashSet::new();
    for &first in depends {
        let mut frontier = vec![first];
        while let Some(version) = frontier.pop() {
            let Some(event) = snapshot.event(version)? else { continue };
            if event.roots()[0] == root {
                return Err(Error::Circular(first));
            }
            if seen.insert(event.roots()[0]) {
                frontier.extend(holo_gates::dependencies(&claim_of(snapshot, &event)?));
            }
        }
    }
    Ok(())
}

/// The roots of the claims that have depended on any version of `claim`.
pub(crate) fn dependents_of(snapshot: &Snapshot, claim: &Claim) -> Result<Vec<EntryId>> {
    let mut roots = BTreeSet::new();
    for version in claim.history().events().iter().filter(|event| event.is_version()) {
        let dependents = snapshot.tagged(Tag::Depends(version.id))?;
        roots.extend(dependents.iter().map(|event| event.roots()[0]));
    }
    Ok(roots.into_iter().collect())
}

/// References that put an entry into the history of `root`.
pub(crate) fn under(root: EntryId) -> Refs {
    Refs { roots: vec![root], ..Refs::default() }
}

/// The questions under `tag`, latest first.
pub(crate) fn questions_tagged(snapshot: &Snapshot, tag: Tag<'_>) -> Result<Vec<QuestionView>> {
    let asked = snapshot.tagged(tag)?.into_iter().filter(|event| event.is(Kind::Question));
    asked.map(|event| question_of(snapshot, &event)).collect()
}

pub(crate) fn question_of(snapshot: &Snapshot, event: &Event) -> Result<QuestionView> {
    let question = QuestionView::new(&history_of(snapshot, event)?);
    question.ok_or(Error::WrongKind { id: event.id, expected: "a question" })
}
