//! Decides whether a later snapshot justifies reopening an episode, and issues the receipt for it.

use std::collections::BTreeSet;

use holo_receipts::episode::Snapshot;
use holo_receipts::receipt::{Comparison, Completion, Condition, Reopen, Settled};

use super::compare;
use super::contract::check_snapshot;
use crate::receipt::{Receipt, ReceiptError, Recompute};

/// A comparison that starts exactly where a complete episode ended.
#[derive(Debug)]
pub struct SinceEpisode<'a> {
    certificate: &'a Receipt<Completion>,
    comparison: Comparison,
    trigger: &'a Snapshot,
}

/// Why a comparison cannot be used to reopen an episode.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BoundaryError {
    /// It does not start from the episode's last snapshot.
    #[error("the comparison does not start at the episode's last snapshot")]
    Start,
    /// It ends in another environment.
    #[error("the later snapshot is of another environment than the episode's")]
    Environment,
    /// It ends inside the window.
    #[error("the later snapshot was not taken after the episode ended")]
    Time,
    /// It ends at a snapshot of the episode itself.
    #[error("the later snapshot belongs to the episode itself")]
    SameEpisode,
}

/// Compares `trigger` with `from`, which must be the last snapshot of a complete certificate.
pub fn bind<'a>(
    certificate: &'a Receipt<Completion>,
    from: &Snapshot,
    trigger: &'a Snapshot,
) -> Result<SinceEpisode<'a>, ReceiptError> {
    if certificate.status != Settled::Complete {
        return Err(ReceiptError::NotComplete(certificate.status));
    }
    let rules = [
        (BoundaryError::Start, certificate.snapshots.last() == Some(from)),
        (BoundaryError::Environment, trigger.environment == from.environment),
        (BoundaryError::Time, trigger.time > from.time),
        (BoundaryError::SameEpisode, trigger.episode != from.episode),
    ];
    if let Some((mismatch, _)) = rules.into_iter().find(|(_, kept)| !kept) {
        return Err(mismatch.into());
    }
    check_snapshot(&certificate.contract, trigger)?;
    Ok(SinceEpisode { certificate, comparison: compare(from, trigger)?, trigger })
}

/// Issues a reopen receipt, if the comparison satisfies the condition that the contract declared.
pub fn reopen(
    bound: SinceEpisode<'_>,
    reasons: Vec<String>,
) -> Result<Receipt<Reopen>, ReceiptError> {
    if reasons.is_empty() {
        return Err(ReceiptError::Empty("list of reasons"));
    }
    reasons.iter().try_for_each(|reason| ReceiptError::require_text("reason", reason))?;
    if reasons.iter().collect::<BTreeSet<_>>().len() < reasons.len() {
        return Err(ReceiptError::RepeatedReason);
    }
    match bound.condition() {
        Condition::Satisfied => Receipt::issue(Reopen {
            certificate: bound.certificate.to_unchecked(),
            comparison: bound.comparison,
            reasons,
            trigger: bound.trigger.clone(),
        }),
        other => Err(ReceiptError::Condition(other)),
    }
}

impl SinceEpisode<'_> {
    /// What changed since the episode ended.
    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    /// Whether the changes meet the contract's condition for reopening.
    pub fn condition(&self) -> Condition {
        let contract = &self.certificate.contract;
        let triggers = contract.triggers();
        let among = |names: &[String]| triggers.iter().filter(|name| names.contains(name)).count();
        let surely = among(&self.comparison.changed);
        let possibly = triggers.len() - among(&self.comparison.kept);
        if surely as u64 >= contract.reopen_at {
            Condition::Satisfied
        } else if possibly as u64 >= contract.reopen_at {
            Condition::Unknown
        } else {
            Condition::NotSatisfied
        }
    }
}

impl Recompute for Reopen {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        let certificate = Receipt::check(&self.certificate)?;
        let last = certificate.snapshots.last().ok_or(ReceiptError::Empty("window"))?;
        reopen(bind(&certificate, last, &self.trigger)?, self.reasons.clone())
    }
}
