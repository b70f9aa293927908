//! Second looks at a correction: another copy's before it is applied, and a later one after.

use holo_chain::{EntryId, Strand};
use holo_claims::{Claim, Event};
use holo_gates::correction::{
    self, Comparison, Consensus, Mark, Reobservation, Report, Verdict, compare,
};
use holo_receipts::proposal::Outcome;
use holo_receipts::{Kind, Observational, Provenance};
use holo_store::Snapshot;
use jiff::Timestamp;
use serde::Serialize;

use super::filed::runs;
use super::{Condition, Filed, ProposalError};
use crate::Ledger;
use crate::assess::resolve;
use crate::error::{Error, Result};
use crate::recheck::Commands;

/// What one copy of the ledger found when it verified a proposal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Observation {
    /// The entry that records it.
    pub id: EntryId,
    /// The copy.
    pub observer: Strand,
    /// What its checks came to.
    pub status: Verdict,
    /// What that makes of the claim: `support`, `correction` or `unknown`.
    pub mark: &'static str,
    /// When it looked.
    pub time: Timestamp,
    /// Who had it look, and where.
    #[serde(flatten)]
    pub by: Provenance,
}

/// The reply to [`Ledger::compare_observers`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// The proposal.
    pub proposal: EntryId,
    /// What the two findings come to.
    pub status: Consensus,
    /// The findings, latest first.
    pub observations: Vec<Observation>,
    /// It grants nothing.
    #[serde(flatten)]
    pub marks: Observational,
}

/// The reply to [`Ledger::reobserve`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Reobserved {
    /// The proposal.
    pub proposal: EntryId,
    /// What a fresh look found.
    pub status: Reobservation,
    /// Each condition: `before` is what was signed, and `after` what is found now.
    pub conditions: Vec<Condition>,
    /// The commands that were run.
    pub ran: Vec<String>,
    /// The commands that nobody has allowed here, and that were not run.
    pub not_allowed: Vec<String>,
    /// It grants nothing.
    #[serde(flatten)]
    pub marks: Observational,
}

impl Ledger {
    /// Compares the findings of the two copies that verified a proposal last. It writes nothing.
    pub fn compare_observers(&self, id: &str) -> Result<Compared> {
        let snapshot = self.store.read()?;
        let filed = Filed::named(&snapshot, id)?;
        let pair = last_two(&snapshot, &filed)?;
        let status = comparison(&snapshot, &filed, pair)?.consensus();
        let mut observations = observations(&snapshot, &filed)?;
        observations.truncate(2);
        Ok(Compared { proposal: filed.id(), status, observations, marks: Observational::default() })
    }

    /// Checks the conditions of an applied, verified correction afresh. It writes nothing to the log.
    ///
    /// `id` names the proposal, or the version that it wrote.
    pub fn reobserve(&self, id: &str) -> Result<Reobserved> {
        let snapshot = self.store.read()?;
        let named = resolve(&snapshot, id)?;
        let filed = Filed::read(&snapshot, &Filed::behind(&snapshot, &named)?.unwrap_or(named))?;
        let evidence = filed.decision().map(|it| filed.evidence(it)).unwrap_or_default();
        let not_verified = || ProposalError::NotVerified(filed.id());
        let first = evidence.first().ok_or_else(not_verified)?;
        let applied = filed.judge(first)?.verified().map_err(|_| not_verified())?;
        let roots = filed.proposal()?.keep.iter().copied().chain(filed.root());
        let claims = self.load(&snapshot, roots)?;
        drop(snapshot);

        let own = claims.iter().filter(|claim| Some(claim.root()) == filed.root());
        let in_force: Vec<_> = own.flat_map(Claim::in_force).map(|event| event.id).collect();
        let is_head = filed.written().is_some_and(|written| in_force == [written]);
        let head = if is_head { filed.replacement() } else { filed.resting_on(&in_force) };
        let Commands { ran, not_allowed } =
            if is_head { self.run_checks(&claims)? } else { Commands::default() };
        let found = self.conditions(&filed, claims)?;
        let status = correction::reobserve(&head, &applied, &self.run_against(&head, &found))?;
        let condition = |(claim, after, after_reasons)| Condition {
            claim,
            before: Outcome::Met,
            after,
            before_reasons: Vec::new(),
            after_reasons,
        };
        let (conditions, marks) =
            (found.into_iter().map(condition).collect(), Observational::default());
        Ok(Reobserved { proposal: filed.id(), status, conditions, ran, not_allowed, marks })
    }
}

/// The latest findings of each copy, latest first.
pub(super) fn observations(snapshot: &Snapshot, filed: &Filed) -> Result<Vec<Observation>> {
    let observation = |(observer, event): (Strand, &Event)| {
        Ok(Observation {
            id: event.id,
            observer,
            status: filed.judge(event)?.verdict(),
            mark: mark(filed, event)?.name(),
            time: event.written,
            by: event.by().cloned().unwrap_or_default(),
        })
    };
    latest_by_copy(snapshot, filed)?.into_iter().map(observation).collect()
}

/// The verifications of the two copies that looked last, latest first.
pub(super) fn last_two<'a>(snapshot: &Snapshot, filed: &'a Filed) -> Result<[&'a Event; 2]> {
    match latest_by_copy(snapshot, filed)?[..] {
        [(_, latest), (_, other), ..] => Ok([latest, other]),
        _ => Err(ProposalError::OneObserver(filed.id()).into()),
    }
}

/// Refuses two verifications unless they come from two copies and justify this very correction.
pub(super) fn agree(snapshot: &Snapshot, filed: &Filed, pair: [&Event; 2]) -> Result<()> {
    let comparison = comparison(snapshot, filed, pair)?;
    if comparison.consensus() != Consensus::Justified {
        return Err(ProposalError::NoConsensus(comparison.consensus()).into());
    }
    correction::propose(&comparison, filed.transition()?.before(), &filed.replacement())?;
    Ok(())
}

fn comparison(snapshot: &Snapshot, filed: &Filed, pair: [&Event; 2]) -> Result<Comparison> {
    let report = |event: &Event| -> Result<Report> {
        let marks = [(filed.history.root(), mark(filed, event)?)].into();
        Ok(Report { baseline: runs(event)?.before.claims, marks, observer: copy(snapshot, event)? })
    };
    Ok(compare(filed.transition()?.before(), [&report(pair[0])?, &report(pair[1])?])?)
}

fn mark(filed: &Filed, verification: &Event) -> Result<Mark> {
    let before = runs(verification)?.before.outcomes.get(&filed.history.root());
    Ok(match filed.judge(verification)?.verdict() {
        Verdict::Verified => {
            Mark::Correction { evidence: Some(verification.id), value: filed.id().0 }
        }
        _ if before == Some(&Outcome::Met) => Mark::Support,
        _ => Mark::Unknown,
    })
}

/// A verification that is erased, or about other claims, is no observation.
fn latest_by_copy<'a>(snapshot: &Snapshot, filed: &'a Filed) -> Result<Vec<(Strand, &'a Event)>> {
    let mut latest: Vec<(Strand, &Event)> = Vec::new();
    for event in filed.about(Kind::Verification).filter(|event| filed.judge(event).is_ok()) {
        let observer = copy(snapshot, event)?;
        if latest.iter().all(|&(known, _)| known != observer) {
            latest.push((observer, event));
        }
    }
    Ok(latest)
}

fn copy(snapshot: &Snapshot, event: &Event) -> Result<Strand> {
    let entry = snapshot.entry(event.id)?.ok_or_else(|| Error::UnknownId(event.id.to_string()))?;
    Ok(entry.header().strand)
}
