//! Which guard covers which entry or change.

use holo_chain::Refs;
use holo_permits::Action;
use holo_receipts::Kind;
use holo_receipts::proposal::{Change, Proposal};

use super::guards::Guards;

/// The guard that covers an entry. New evidence can revive a claim, so it counts as a correction.
pub(crate) fn guarded_as(kind: Kind, refs: &Refs) -> Option<Action> {
    match kind {
        Kind::Claim => Some(Action::Remember),
        Kind::Correction | Kind::Confirmation => Some(Action::Correct),
        Kind::Retraction => Some(Action::Retract),
        Kind::Erasure => Some(Action::Erase),
        Kind::Handoff if !refs.about.is_empty() => Some(Action::Reopen),
        _ => None,
    }
}

/// The guards on what claims say. Under any of them, the entries that [`needs_review`] wait too.
pub(crate) const REVIEWED_UNDER: [Action; 3] = [Action::Remember, Action::Correct, Action::Retract];

/// Whether such an entry could lead a packet or push something out of it, though it is no claim.
pub(crate) fn needs_review(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Answer
            | Kind::Closing
            | Kind::Contradiction
            | Kind::Handoff
            | Kind::Pin
            | Kind::Question
    )
}

/// The action that a permit for `change` names, unless it is a verified correction.
pub(crate) fn action_of(change: &Change) -> Action {
    match change {
        Change::Accept | Change::Remember(_) => Action::Remember,
        Change::Confirm(_) | Change::Correct(_) => Action::Correct,
        Change::Erase(_) => Action::Erase,
        Change::Reopen(_) => Action::Reopen,
        Change::Retract(_) => Action::Retract,
    }
}

/// The guard that stands in the way of `proposal`, or of a retraction that comes with it.
pub(crate) fn guard_on(guards: &Guards, proposal: &Proposal) -> Option<Action> {
    let also = (!proposal.also.is_empty()).then_some(Action::Retract);
    [action_of(&proposal.change)]
        .into_iter()
        .chain(also)
        .find(|&action| guards.on(action).is_some())
}
