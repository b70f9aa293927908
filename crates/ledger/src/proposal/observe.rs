//! Checking a correction a second time: by another copy before it is applied, or later on.

use holo_chain::EntryId;
use holo_claims::Claim;
use holo_gates::correction;
use holo_gates::correction::{Consensus, Reobservation};
use holo_receipts::Observational;
use holo_receipts::proposal::Outcome;
use serde::Serialize;

use super::handle::Proposals;
use crate::error::{ProposalError, Result};
use crate::read::{
    Commands, Condition, StoredProposal, comparison, last_two, observations_of, resolve,
};
use crate::view::Observation;

/// The reply to [`Proposals::compare_observers`].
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

/// The reply to [`Proposals::reobserve`].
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

impl Proposals<'_> {
    /// Compares the findings of the two copies that verified a proposal last. It writes nothing.
    pub fn compare_observers(&self, id: &str) -> Result<Compared> {
        let snapshot = self.ledger.store.read()?;
        let stored = StoredProposal::named(&snapshot, id)?;
        let pair = last_two(&snapshot, &stored)?;
        let status = comparison(&snapshot, &stored, pair)?.consensus();
        let mut observations = observations_of(&snapshot, &stored)?;
        observations.truncate(2);
        let marks = Observational::default();
        Ok(Compared { proposal: stored.id(), status, observations, marks })
    }

    /// Checks the conditions of an applied, verified correction afresh. It writes nothing to the log.
    ///
    /// `id` names the proposal, or the version that it wrote.
    pub fn reobserve(&self, id: &str) -> Result<Reobserved> {
        let snapshot = self.ledger.store.read()?;
        let named = resolve(&snapshot, id)?;
        let entry = StoredProposal::behind(&snapshot, &named)?.unwrap_or(named);
        let stored = StoredProposal::read(&snapshot, &entry)?;
        let evidence =
            stored.decision().map(|decision| stored.evidence(decision)).unwrap_or_default();
        let not_verified = || ProposalError::NotVerified(stored.id());
        let first = evidence.first().ok_or_else(not_verified)?;
        let applied = stored.judge(first)?.verified().map_err(|_| not_verified())?;
        let roots = stored.proposal()?.keep.iter().copied().chain(stored.root());
        let claims = self.ledger.load(&snapshot, roots)?;
        drop(snapshot);

        let own = claims.iter().filter(|claim| Some(claim.root()) == stored.root());
        let in_force: Vec<_> = own.flat_map(Claim::in_force).map(|event| event.id).collect();
        let is_head = stored.written().is_some_and(|written| in_force == [written]);
        let head = if is_head { stored.replacement() } else { stored.resting_on(&in_force) };
        let Commands { ran, not_allowed } =
            if is_head { self.ledger.run_checks(&claims)? } else { Commands::default() };
        let found = self.ledger.conditions(&stored, claims)?;
        let status =
            correction::reobserve(&head, &applied, &self.ledger.run_against(&head, &found))?;
        let condition = |(claim, after, after_reasons)| Condition {
            claim,
            before: Outcome::Met,
            after,
            before_reasons: Vec::new(),
            after_reasons,
        };
        let (conditions, marks) =
            (found.into_iter().map(condition).collect(), Observational::default());
        Ok(Reobserved { proposal: stored.id(), status, conditions, ran, not_allowed, marks })
    }
}
