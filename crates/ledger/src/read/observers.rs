//! Compares what different copies of the ledger found when they verified a proposal.

use holo_chain::Strand;
use holo_claims::Event;
use holo_gates::correction;
use holo_gates::correction::{Comparison, Consensus, CorrectionStatus, Mark, Report, compare};
use holo_receipts::Kind;
use holo_receipts::proposal::Outcome;
use holo_store::Snapshot;

use super::proposal::{StoredProposal, runs_of};
use crate::Error;
use crate::error::{ProposalError, Result};
use crate::view::{Observation, ObserverMark};

/// The latest findings of each copy, latest first.
pub(crate) fn observations_of(
    snapshot: &Snapshot,
    stored: &StoredProposal,
) -> Result<Vec<Observation>> {
    let observation = |(observer, event): (Strand, &Event)| {
        Ok(Observation {
            id: event.id,
            observer,
            status: stored.judge(event)?.verdict(),
            mark: match mark(stored, event)? {
                Mark::Support => ObserverMark::Support,
                Mark::Correction { .. } => ObserverMark::Correction,
                Mark::Extension { .. } | Mark::Unknown => ObserverMark::Unknown,
            },
            time: event.written,
            by: event.by().cloned().unwrap_or_default(),
        })
    };
    latest_by_copy(snapshot, stored)?.into_iter().map(observation).collect()
}

/// The verifications of the two copies that looked last, latest first.
pub(crate) fn last_two<'a>(
    snapshot: &Snapshot,
    stored: &'a StoredProposal,
) -> Result<[&'a Event; 2]> {
    match latest_by_copy(snapshot, stored)?[..] {
        [(_, latest), (_, other), ..] => Ok([latest, other]),
        _ => Err(ProposalError::OneObserver(stored.id()).into()),
    }
}

/// Refuses two verifications unless they come from two copies and justify this very correction.
pub(crate) fn require_agreement(
    snapshot: &Snapshot,
    stored: &StoredProposal,
    pair: [&Event; 2],
) -> Result<()> {
    let comparison = comparison(snapshot, stored, pair)?;
    if comparison.consensus() != Consensus::Justified {
        return Err(ProposalError::NoConsensus(comparison.consensus()).into());
    }
    correction::propose(&comparison, stored.transition()?.before(), &stored.replacement())?;
    Ok(())
}

pub(crate) fn comparison(
    snapshot: &Snapshot,
    stored: &StoredProposal,
    pair: [&Event; 2],
) -> Result<Comparison> {
    let report = |event: &Event| -> Result<Report> {
        let marks = [(stored.history.root(), mark(stored, event)?)].into();
        Ok(Report {
            baseline: runs_of(event)?.before.claims,
            marks,
            observer: observer_of(snapshot, event)?,
        })
    };
    Ok(compare(stored.transition()?.before(), [&report(pair[0])?, &report(pair[1])?])?)
}

fn mark(stored: &StoredProposal, verification: &Event) -> Result<Mark> {
    let before = runs_of(verification)?.before.outcomes.get(&stored.history.root());
    Ok(match stored.judge(verification)?.verdict() {
        CorrectionStatus::Verified => {
            Mark::Correction { evidence: Some(verification.id), value: stored.id().0 }
        }
        _ if before == Some(&Outcome::Met) => Mark::Support,
        _ => Mark::Unknown,
    })
}

/// A verification that is erased, or about other claims, is no observation.
fn latest_by_copy<'a>(
    snapshot: &Snapshot,
    stored: &'a StoredProposal,
) -> Result<Vec<(Strand, &'a Event)>> {
    let mut latest: Vec<(Strand, &Event)> = Vec::new();
    for event in stored.about(Kind::Verification).filter(|event| stored.judge(event).is_ok()) {
        let observer = observer_of(snapshot, event)?;
        if latest.iter().all(|&(known, _)| known != observer) {
            latest.push((observer, event));
        }
    }
    Ok(latest)
}

fn observer_of(snapshot: &Snapshot, event: &Event) -> Result<Strand> {
    let entry = snapshot.entry(event.id)?.ok_or_else(|| Error::UnknownId(event.id.to_string()))?;
    Ok(entry.header().strand)
}
