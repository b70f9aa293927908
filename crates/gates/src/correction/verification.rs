//! Verifies a transition by a run before it and a run after it, and the stages that follow.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use holo_chain::EntryId;
use holo_identity::Digest;
use holo_receipts::proposal::{Outcome, Run, Verification};
use serde::Serialize;

use super::{Baseline, Refusal, Transition};

/// An approver is shown every condition, so their number is limited.
pub const MAX_CONDITIONS: usize = 256;

/// For each corrected claim, the conditions it should fix. The rest guard against regression.
pub type Owners = BTreeMap<EntryId, BTreeSet<EntryId>>;

/// The result of verifying a transition: the first variant that applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CorrectionStatus {
    /// Some condition could not be checked.
    Unresolved,
    /// Some condition was met and no longer is. No gain offsets that.
    Regression,
    /// Some condition stays unmet, or a corrected claim gains none of its own.
    Insufficient,
    /// Every condition is met afterwards, so a permit may be asked for.
    Verified,
}

/// The result of [`verify`], which yields a [`Verified`] if the transition passed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    verdict: CorrectionStatus,
    subject: Verified,
}

/// A transition that passed [`verify`], with the run that it passed on. It grants nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verified {
    transition: Transition,
    after: Run,
}

/// The result of checking an applied correction again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reobservation {
    /// Some condition could not be checked.
    Unresolved,
    /// Some condition is not as it was.
    Changed,
    /// Every condition is as it was.
    Confirmed,
}

/// Judges `transition` by one run against the claims before it and another against those after.
pub fn verify(
    transition: &Transition,
    owners: &Owners,
    Verification { before, after }: &Verification,
) -> Result<Judgement, Refusal> {
    if before.outcomes.len() > MAX_CONDITIONS {
        return Err(Refusal::TooManyConditions);
    }
    if before.claims != transition.before().digest() {
        return Err(Refusal::OtherBaseline);
    }
    check_follows(after, before, transition.after())?;
    if !owners.keys().eq(transition.corrected()) || owners.values().any(BTreeSet::is_empty) {
        return Err(Refusal::Unowned);
    }
    let mut owned = BTreeSet::new();
    for &condition in owners.values().flatten() {
        if !before.outcomes.contains_key(&condition) {
            return Err(Refusal::Unowned);
        }
        if !owned.insert(condition) {
            return Err(Refusal::SharedCondition(condition));
        }
    }

    let step = |condition| [before.outcomes[condition], after.outcomes[condition]];
    let steps = || before.outcomes.keys().map(step);
    let gains = |own: &BTreeSet<_>| own.iter().any(|id| before.outcomes[id] == Outcome::Unmet);
    let verdict = if steps().any(|step| step.contains(&Outcome::Unavailable)) {
        CorrectionStatus::Unresolved
    } else if steps().any(|step| step == [Outcome::Met, Outcome::Unmet]) {
        CorrectionStatus::Regression
    } else if steps().any(|step| step == [Outcome::Unmet; 2]) || !owners.values().all(gains) {
        CorrectionStatus::Insufficient
    } else {
        CorrectionStatus::Verified
    };
    let subject = Verified { transition: transition.clone(), after: after.clone() };
    Ok(Judgement { verdict, subject })
}

/// The digest that an approver signs for a verified correction.
///
/// `records` are the entries that hold the proposal and its evidence. An id covers every byte of
/// its entry, so the signer commits to that evidence without a copy of it being made.
pub fn bind(verified: &Verified, records: &[EntryId]) -> Digest {
    // SHA-256("holo/verified-correction", 0x00, old baseline, new baseline, each record's id)
    let sides = [verified.transition.before().digest(), verified.transition.after().digest()];
    let parts = sides.iter().chain(records.iter().map(|id| &id.0));
    let bytes: Vec<_> = parts.flat_map(Digest::as_bytes).copied().collect();
    Digest::tagged("holo/verified-correction", &bytes)
}

/// The claims after `verified`, provided that it starts at `head`. Repeat to replay a history.
pub fn succeed(head: &Baseline, verified: &Verified) -> Result<Baseline, Refusal> {
    let transition = &verified.transition;
    if transition.before() != head {
        return Err(Refusal::NotTheHead);
    }
    Ok(transition.after().clone())
}

/// Compares a `fresh` run with the one that an applied correction was verified on.
pub fn reobserve(
    head: &Baseline,
    applied: &Verified,
    fresh: &Run,
) -> Result<Reobservation, Refusal> {
    if applied.transition.after() != head {
        return Err(Refusal::NotTheHead);
    }
    check_follows(fresh, &applied.after, head)?;
    Ok(if fresh.outcomes.values().any(|&outcome| outcome == Outcome::Unavailable) {
        Reobservation::Unresolved
    } else if fresh.outcomes == applied.after.outcomes {
        Reobservation::Confirmed
    } else {
        Reobservation::Changed
    })
}

impl Judgement {
    /// The result.
    pub fn verdict(&self) -> CorrectionStatus {
        self.verdict
    }

    /// The verified transition, or the result that explains why it did not pass.
    pub fn verified(self) -> Result<Verified, CorrectionStatus> {
        if self.verdict == CorrectionStatus::Verified {
            Ok(self.subject)
        } else {
            Err(self.verdict)
        }
    }
}

impl fmt::Display for CorrectionStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Reobservation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Refuses a `later` run that is not a new pass, against `claims`, over the same conditions.
fn check_follows(later: &Run, earlier: &Run, claims: &Baseline) -> Result<(), Refusal> {
    if later.claims != claims.digest() {
        Err(Refusal::OtherBaseline)
    } else if !later.outcomes.keys().eq(earlier.outcomes.keys()) {
        Err(Refusal::OtherConditions)
    } else if later.nonce == earlier.nonce || later.time < earlier.time {
        Err(Refusal::ReusedRun)
    } else {
        Ok(())
    }
}
