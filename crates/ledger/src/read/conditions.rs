//! The before and after checks of a proposed correction. holo makes them itself, in this workspace.
//!
//! A condition is that some claim holds. The claims are judged as they are, and again with the
//! correction folded in; nothing is written to find out.

use std::collections::BTreeMap;

use holo_chain::{EntryId, Refs};
use holo_claims::{Claim, Clearance, Event, History};
use holo_gates::correction::Baseline;
use holo_gates::{Assessment, Standing};
use holo_identity::{Digest, Hex};
use holo_receipts::proposal::{Outcome, Run, Verification};
use holo_receipts::{Body, Content, Record, Retraction, Status};
use holo_store::Snapshot;
use serde::Serialize;

use super::lookup::{fold_claims, under};
use super::proposal::StoredProposal;
use crate::Ledger;
use crate::error::Result;

/// Whether one claim holds on either side of a correction.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// The claim's first version.
    pub claim: EntryId,
    /// What was found first.
    pub before: Outcome,
    /// What was found then.
    pub after: Outcome,
    /// Why it was not met before.
    pub before_reasons: Vec<String>,
    /// Why it is not met after.
    pub after_reasons: Vec<String>,
}

/// Both runs, and the same in words.
pub(crate) struct Sides {
    pub(crate) runs: Verification,
    pub(crate) conditions: Vec<Condition>,
}

/// What was found of each condition, and why.
pub(crate) type Found = Vec<(EntryId, Outcome, Vec<String>)>;

impl Ledger {
    /// Looks at the evidence on both sides. It runs no command.
    pub(crate) fn examine_sides(
        &self,
        snapshot: &Snapshot,
        stored: &StoredProposal,
    ) -> Result<Sides> {
        let transition = stored.transition()?;
        let [before, after] = self.both_sides(snapshot, stored)?;
        let (before, after) = (self.conditions(stored, before)?, self.conditions(stored, after)?);
        let first = self.run_against(transition.before(), &before);
        let runs =
            Verification { after: self.run_against(transition.after(), &after), before: first };
        let condition = |((claim, before, before_reasons), (_, after, after_reasons))| Condition {
            claim,
            before,
            after,
            before_reasons,
            after_reasons,
        };
        Ok(Sides { runs, conditions: before.into_iter().zip(after).map(condition).collect() })
    }

    /// How the conditions of `stored` stand among `claims`.
    pub(crate) fn conditions(&self, stored: &StoredProposal, claims: Vec<Claim>) -> Result<Found> {
        let assessment = self.assess(claims);
        let own = outcome(&assessment, stored.history.root(), of_corrected);
        let kept = stored.proposal()?.keep.iter().map(|&root| outcome(&assessment, root, of_kept));
        Ok([own].into_iter().chain(kept).collect())
    }

    pub(crate) fn run_against(&self, claims: &Baseline, found: &Found) -> Run {
        let outcomes: BTreeMap<_, _> =
            found.iter().map(|&(id, outcome, _)| (id, outcome)).collect();
        let (nonce, time) = (Hex(self.sources.random()), self.sources.now());
        Run { claims: claims.digest(), nonce, outcomes, time }
    }

    /// The claims that bear on the conditions: as they are, and as they would be.
    pub(crate) fn both_sides(
        &self,
        snapshot: &Snapshot,
        stored: &StoredProposal,
    ) -> Result<[Vec<Claim>; 2]> {
        let proposal = stored.proposal()?;
        let mut roots: Vec<_> = proposal.keep.iter().copied().chain(stored.root()).collect();
        let mut entries: Vec<_> = proposal.entry(stored.root()).into_iter().collect();
        for &id in proposal.depends.iter().chain(&proposal.also) {
            let Some(root) = snapshot.event(id)?.map(|event| event.roots()[0]) else { continue };
            roots.push(root);
            let refs = Refs { replaces: vec![id], ..under(root) };
            let retraction = Record::Retraction(Retraction::new("it contradicts the correction"));
            entries.extend(proposal.also.contains(&id).then_some((retraction, refs)));
        }
        let before = self.load(snapshot, roots)?;
        let known = before.iter().flat_map(|claim| claim.history().events()).cloned();
        let imagined = (0..).zip(entries).map(|(n, entry)| imagine(&stored.event, n, entry));
        let after = fold_claims(History::group(known.chain(imagined)));
        Ok([before, after])
    }
}

/// The `n`th entry that applying `proposal` would write, as the latest of all.
fn imagine(proposal: &Event, n: u8, (record, refs): (Record, Refs)) -> Event {
    let by = proposal.by().cloned().unwrap_or_default();
    Event {
        id: EntryId(Digest::tagged("holo/imagined", &[n])),
        depth: u64::MAX,
        kind: Some(record.kind()),
        refs,
        content: Content::Known(Body::new(by, record, [0; 16])),
        clearance: Clearance::Given,
        ..proposal.clone()
    }
}

fn outcome(
    assessment: &Assessment,
    root: EntryId,
    judge: fn(&Standing) -> Outcome,
) -> (EntryId, Outcome, Vec<String>) {
    let Some((_, [side, ..])) = assessment.get(root) else {
        return (root, Outcome::Unavailable, vec!["it is not in this ledger".to_owned()]);
    };
    let outcome = judge(side);
    let mut reasons: Vec<_> = side.reasons.iter().map(ToString::to_string).collect();
    if outcome == Outcome::Met {
        reasons.clear();
    } else if side.status == Status::Unchecked {
        reasons.push("it cites nothing that can be checked".to_owned());
    }
    (root, outcome, reasons)
}

/// Where nothing can be checked, nothing shows the old version wrong or the new one right.
fn of_corrected(side: &Standing) -> Outcome {
    match side.status {
        Status::Holds | Status::Anchored => Outcome::Met,
        Status::Unknown | Status::Unchecked => Outcome::Unavailable,
        _ => Outcome::Unmet,
    }
}

fn of_kept(side: &Standing) -> Outcome {
    if side.status == Status::Unchecked { Outcome::Met } else { of_corrected(side) }
}
