//! Finds the contradictions that are still open.

use holo_chain::EntryId;
use holo_claims::{Claim, Event};
use holo_gates::{Assessment, Contradiction};
use holo_receipts::Kind;
use holo_store::{Snapshot, Tag};
use jiff::Timestamp;

use super::lookup::load_claims;
use crate::error::Result;

/// The open contradictions that every copy can know of.
pub(crate) fn shared_contradictions(snapshot: &Snapshot) -> Result<Vec<EntryId>> {
    let mut shared = Vec::new();
    for Contradiction { id, .. } in open_contradictions(snapshot)? {
        if !snapshot.is_private(id)? {
            shared.push(id);
        }
    }
    Ok(shared)
}

/// The open contradictions, whatever this copy's guards make of them.
pub(crate) fn open_contradictions(snapshot: &Snapshot) -> Result<Vec<Contradiction>> {
    Ok(open_among(contradicted(snapshot)?))
}

/// Whether one is open turns on the entries alone, so neither the time nor evidence is supplied.
pub(crate) fn open_among(claims: Vec<Claim>) -> Vec<Contradiction> {
    Assessment::new(claims, Timestamp::UNIX_EPOCH, |_| Vec::new()).contradictions()
}

pub(crate) fn contradicted(snapshot: &Snapshot) -> Result<Vec<Claim>> {
    let recorded = snapshot.tagged(Tag::Kind(Kind::Contradiction))?;
    load_claims(snapshot, recorded.iter().flat_map(Event::roots).copied())
}
