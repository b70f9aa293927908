//! The terms of a permit that only a ledger can check: its given claims, and its head.

use std::collections::{BTreeMap, BTreeSet};

use holo_chain::EntryId;
use holo_claims::Event;
use holo_gates::Assessment;
use holo_identity::Digest;
use holo_permits::Given;
use holo_receipts::{Kind, Status};
use holo_store::Snapshot;

use crate::Ledger;
use crate::error::Result;

/// Entries that say nothing of the world, and so do not move the head that a permit names.
const BOOKKEEPING: [Kind; 4] = [Kind::Merge, Kind::Redemption, Kind::Revocation, Kind::Verdict];

impl Ledger {
    /// Each of `versions` as a permit would be given it now, or else the status that rules it out.
    pub(crate) fn as_given(
        &self,
        snapshot: &Snapshot,
        versions: &[EntryId],
    ) -> Result<Vec<Result<Given, Status>>> {
        let mut roots = Vec::new();
        for &version in versions {
            roots.extend(snapshot.event(version)?.map(|event| event.roots()[0]));
        }
        let assessment = self.assess(self.load(snapshot, roots)?);
        let given = |&version| match assessment.standing(version).map(|standing| standing.status) {
            Some(status) if status.is_usable() => {
                Ok(Given { evidence: evidence(&assessment, version), version })
            }
            status => Err(status.unwrap_or(Status::Unknown)),
        };
        Ok(versions.iter().map(given).collect())
    }
}

/// Whether all of `head` is here, and nothing but bookkeeping has been added to it.
pub(crate) fn is_head_current(snapshot: &Snapshot, head: &[EntryId]) -> Result<bool> {
    for &id in head {
        if !snapshot.contains(id)? {
            return Ok(false);
        }
    }
    let is_bookkeeping = |event: &Event| BOOKKEEPING.iter().any(|&kind| event.is(kind));
    Ok(unseen_by(snapshot, head)?.iter().all(is_bookkeeping))
}

/// The shared entries that no entry of `head` had seen, latest first. It reads all of them.
fn unseen_by(snapshot: &Snapshot, head: &[EntryId]) -> Result<Vec<Event>> {
    // Deepest first: by the time an entry is taken, all that link to it have said if it was seen.
    let mut frontier = BTreeMap::new();
    let mut links: Vec<_> = snapshot.head().into_iter().map(|id| (id, false)).collect();
    links.extend(head.iter().map(|&id| (id, true)));
    let mut unseen = Vec::new();
    loop {
        for (id, seen) in links.drain(..) {
            if let Some(event) = snapshot.event(id)? {
                frontier.entry(event.order()).or_insert((event, seen)).1 |= seen;
            }
        }
        let is_open = frontier.values().any(|(_, seen)| !seen);
        let Some((_, (event, seen))) = frontier.pop_last().filter(|_| is_open) else {
            return Ok(unseen);
        };
        if let Some(entry) = snapshot.entry(event.id)? {
            links.extend(entry.header().links().map(|id| (id, seen)));
        }
        unseen.extend((!seen).then_some(event));
    }
}

// evidence = SHA-256("holo/given", 0x00, the bindings of a version and all below it, ascending)
fn evidence(assessment: &Assessment, version: EntryId) -> Digest {
    let (mut bindings, mut pending) = (BTreeSet::new(), vec![version]);
    while let Some(version) = pending.pop() {
        if let Some(((claim, _), standing)) =
            assessment.get(version).zip(assessment.standing(version))
            && bindings.insert(standing.binding)
            && let Some(binding) = claim.history().event(standing.binding)
        {
            pending.extend(&binding.refs.depends);
        }
    }
    let ids: Vec<_> = bindings.iter().flat_map(|id| *id.0.as_bytes()).collect();
    Digest::tagged("holo/given", &ids)
}
