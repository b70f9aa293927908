//! What the log says of a permit: its uses, whether it was revoked, and which entries it covers.

use holo_claims::Event;
use holo_identity::Digest;
use holo_permits::{Action, Permit, TrustedKeys};
use holo_receipts::authority::Redemption;
use holo_receipts::{Content, Kind, Record};
use holo_store::{Snapshot, Tag};

use crate::error::{AuthorityError, Result};
use crate::trust::Fate;

/// Whether `event` was written under a permit that a `trusted` key signed for exactly this action
/// and target. Any copy can tell; only the redeemer could check the time and the conditions.
pub(crate) fn was_permitted(
    snapshot: &Snapshot,
    trusted: &TrustedKeys,
    event: &Event,
    action: Action,
    target: Digest,
) -> Result<bool> {
    let Some(id) = event.refs.permit else { return Ok(false) };
    let events = entries_naming(snapshot, id)?;
    let permits = events
        .iter()
        .filter_map(redemption)
        .map(|redemption| redemption.envelope.clone().try_into());
    let mut permits = permits.flatten().filter(|permit: &Permit| permit.id() == id);
    let Some(genuine) = permits.find_map(|permit| permit.verify(trusted).ok()) else {
        return Ok(false);
    };
    // Naming a permit costs nothing, so it covers only as many entries as it has uses.
    let earlier =
        events.iter().filter(|other| other.kind == event.kind && other.order() < event.order());
    let terms = genuine.statement();
    Ok((terms.action, terms.target) == (action, target) && count(earlier) < terms.uses.get())
}

/// What the ledger says has become of `permit`.
pub(crate) fn logged_fate(snapshot: &Snapshot, permit: Digest) -> Result<Fate> {
    let events = entries_naming(snapshot, permit)?;
    if let Some(newer) = events.iter().find(|event| event.content == Content::Unknown) {
        return Err(AuthorityError::Newer(newer.id).into());
    }
    // A use counts even without its body, and a lost one shows in the numbers of later ones.
    let uses = count(events.iter().filter(|event| event.is(Kind::Redemption)));
    Ok(Fate {
        revoked: events.iter().any(|event| event.is(Kind::Revocation)),
        used: events
            .iter()
            .filter_map(redemption)
            .map(|redemption| redemption.number)
            .fold(uses, u32::max),
    })
}

pub(crate) fn entries_naming(snapshot: &Snapshot, permit: Digest) -> Result<Vec<Event>> {
    let mut events = snapshot.tagged(Tag::Permit(permit))?;
    events.retain(|event| event.refs.permit == Some(permit));
    Ok(events)
}

fn redemption(event: &Event) -> Option<&Redemption> {
    let Record::Redemption(redemption) = event.record()? else { return None };
    Some(redemption)
}

fn count(items: impl Iterator) -> u32 {
    items.count().try_into().unwrap_or(u32::MAX)
}
