//! Gathers the evidence for an assessment: picks the citations to examine, and keeps the results.

use std::collections::HashMap;
use std::iter::{repeat, repeat_with};

use holo_chain::EntryId;
use holo_claims::{Claim, Clearance, Event, State};
use holo_receipts::{Arrival, Citation, Finding, Status};

use crate::moves::unless_left_behind;

/// Limits the earlier bindings tried, so that a claim confirmed daily for a year stays cheap to
/// check. The limit is per branch, so that a busy branch cannot crowd out the others.
const FALLBACKS_PER_BRANCH: usize = 8;

/// An entry whose evidence is different in this checkout from what its writer saw.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mismatch<'a> {
    /// The entry. The writer of a retraction saw the citations fail; any other saw them hold.
    pub entry: &'a Event,
    /// The citations that differ.
    pub citations: Vec<&'a Citation>,
}

/// The findings for each examined entry, and whether its work has reached this checkout.
#[derive(Default)]
pub(crate) struct Evidence {
    findings: HashMap<EntryId, Vec<Finding>>,
    arrivals: HashMap<EntryId, Arrival>,
}

impl Evidence {
    /// Examines the bindings in force, and then earlier ones only for claims that may need them.
    pub(crate) fn gather(
        claims: &[Claim],
        mut examine: impl FnMut(&[&Event]) -> Vec<Finding>,
        mut trace: impl FnMut(&[Mismatch<'_>]) -> Vec<Arrival>,
    ) -> Self {
        let mut evidence = Self::default();
        let in_force = claims.iter().flat_map(|claim| repeat(claim).zip(claim.in_force()));
        evidence.examine(in_force, &mut examine);

        let holds = |finding: &Finding| finding.status() == Status::Holds;
        let may_fail = |binding: &Event| {
            !binding.refs.depends.is_empty()
                || binding.expires().is_some()
                || !evidence.examined(binding).iter().all(holds)
        };
        let needs_fallback =
            |claim: &&Claim| claim.in_force().any(may_fail) || claim.is_retracted_for_change();
        let uncertain: Vec<_> = claims.iter().filter(needs_fallback).collect();
        let earlier = uncertain
            .iter()
            .flat_map(|&claim| fallbacks(claim).map(move |(_, binding)| (claim, binding)));
        evidence.examine(earlier, &mut examine);

        let latest = uncertain.iter().filter_map(|claim| evidence.latest_mismatch(claim)).collect();
        evidence.trace(latest, &mut trace);
        // If the latest binding's work has not reached this checkout, an earlier binding decides.
        let is_waiting = |claim: &&&Claim| {
            claim.in_force().any(|binding| {
                evidence.arrival(binding) == Arrival::Awaited || !binding.refs.depends.is_empty()
            })
        };
        let behind = uncertain.iter().filter(is_waiting).flat_map(|claim| fallbacks(claim));
        let behind = behind.filter_map(|(_, binding)| evidence.failure(binding)).collect();
        evidence.trace(behind, &mut trace);
        evidence
    }

    /// One finding for each citation of `binding`. One that was not examined is `Unavailable`.
    pub(crate) fn findings(&self, binding: &Event) -> Vec<Finding> {
        let unexamined = || Finding::Unavailable { why: "it was not examined".to_owned() };
        let found = self.examined(binding).iter().cloned().chain(repeat_with(unexamined));
        found.take(binding.citations().len()).collect()
    }

    pub(crate) fn arrival(&self, entry: &Event) -> Arrival {
        self.arrivals.get(&entry.id).copied().unwrap_or_default()
    }

    fn examined(&self, binding: &Event) -> &[Finding] {
        self.findings.get(&binding.id).map_or(&[], Vec::as_slice)
    }

    /// How the evidence of the latest entry on `claim` differs in this checkout, if it does.
    fn latest_mismatch<'a>(&self, claim: &'a Claim) -> Option<Mismatch<'a>> {
        let State::Retracted(entry) = claim.state() else {
            return self.failure(claim.in_force().next()?);
        };
        let mut earlier = fallbacks(claim).map(|(_, binding)| binding);
        let holding = earlier.find(|binding| self.failure(binding).is_none())?;
        Some(Mismatch { entry, citations: holding.citations().iter().collect() })
    }

    fn failure<'a>(&self, binding: &'a Event) -> Option<Mismatch<'a>> {
        let cited = binding.citations().iter().zip(self.examined(binding));
        let failing = cited.filter(|(_, finding)| finding.status() == Status::Stale);
        let citations: Vec<_> = failing.map(|(citation, _)| citation).collect();
        (!citations.is_empty()).then_some(Mismatch { entry: binding, citations })
    }

    fn examine<'a>(
        &mut self,
        pairs: impl Iterator<Item = (&'a Claim, &'a Event)>,
        examine: impl FnOnce(&[&Event]) -> Vec<Finding>,
    ) {
        let (claims, bindings): (Vec<_>, Vec<_>) = pairs.unzip();
        if bindings.iter().all(|binding| binding.citations().is_empty()) {
            return;
        }
        let mut findings = examine(&bindings).into_iter();
        for (claim, binding) in claims.into_iter().zip(bindings) {
            let text = || claim.text_bound_by(binding).unwrap_or_default();
            let own = binding.citations().iter().zip(findings.by_ref());
            let own = own.map(|(citation, finding)| unless_left_behind(finding, citation, text));
            self.findings.insert(binding.id, own.collect());
        }
    }

    fn trace(
        &mut self,
        batch: Vec<Mismatch<'_>>,
        trace: impl FnOnce(&[Mismatch<'_>]) -> Vec<Arrival>,
    ) {
        if !batch.is_empty() {
            let arrivals = trace(&batch);
            self.arrivals.extend(batch.into_iter().map(|mismatch| mismatch.entry.id).zip(arrivals));
        }
    }
}

/// The (version, binding) pairs to try when the latest one does not apply here, best first.
pub(crate) fn fallbacks(claim: &Claim) -> impl Iterator<Item = (&Event, &Event)> {
    let is_settled = claim.state() == State::Settled;
    let has_any = is_settled || claim.is_retracted_for_change();
    let current = is_settled.then(|| claim.current());
    let versions = current.into_iter().chain(claim.outdated()).filter(move |_| has_any);
    let pairs =
        versions.flat_map(|version| claim.bindings(version).map(move |binding| (version, binding)));
    let mut tried: HashMap<_, usize> = HashMap::new();
    pairs.skip(usize::from(is_settled)).filter(move |(version, binding)| {
        let count = tried.entry(binding.by().and_then(|by| by.branch.as_deref())).or_default();
        *count += 1;
        *count <= FALLBACKS_PER_BRANCH
            && ![version.clearance, binding.clearance].contains(&Clearance::Lacking)
    })
}
