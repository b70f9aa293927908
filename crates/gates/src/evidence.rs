//! Chooses which citations to have examined, and keeps what was found.

use std::collections::HashMap;

use holo_chain::EntryId;
use holo_claims::{Claim, Clearance, Event, State};
use holo_receipts::{Finding, Status};

// A claim confirmed every day for a year must not cost a year of citations on each look.
const MAX_FALLBACKS: usize = 16;

/// The findings for the citations of each binding that was examined.
#[derive(Default)]
pub(crate) struct Evidence(HashMap<EntryId, Vec<Finding>>);

impl Evidence {
    /// Examines the bindings in force, and then earlier ones only for claims that may need them.
    pub(crate) fn gather(
        claims: &[Claim],
        mut examine: impl FnMut(&[&Event]) -> Vec<Finding>,
    ) -> Self {
        let mut evidence = Self::default();
        let in_force: Vec<_> = claims.iter().flat_map(Claim::in_force).collect();
        evidence.record(&in_force, &mut examine);

        let may_fail = |binding: &Event| {
            !binding.refs.depends.is_empty()
                || binding.expires().is_some()
                || evidence.of(binding).iter().any(|finding| finding.status() != Status::Holds)
        };
        let failing = claims.iter().filter(|claim| claim.in_force().any(may_fail));
        let earlier: Vec<_> = failing.flat_map(fallbacks).map(|(_, binding)| binding).collect();
        evidence.record(&earlier, &mut examine);
        evidence
    }

    /// One finding for each citation of `binding`. What was not examined is never a pass.
    pub(crate) fn findings(&self, binding: &Event) -> Vec<Finding> {
        let unexamined = || Finding::Unavailable { why: "it was not examined".to_owned() };
        let found = self.of(binding).iter().cloned().chain(std::iter::repeat_with(unexamined));
        found.take(binding.citations().len()).collect()
    }

    fn of(&self, binding: &Event) -> &[Finding] {
        self.0.get(&binding.id).map_or(&[], Vec::as_slice)
    }

    fn record(&mut self, bindings: &[&Event], examine: impl FnOnce(&[&Event]) -> Vec<Finding>) {
        if bindings.iter().all(|binding| binding.citations().is_empty()) {
            return;
        }
        let mut findings = examine(bindings).into_iter();
        self.0.extend(bindings.iter().map(|binding| {
            (binding.id, findings.by_ref().take(binding.citations().len()).collect())
        }));
    }
}

/// The (version, binding) pairs that may hold where the binding in force does not, best first.
pub(crate) fn fallbacks(claim: &Claim) -> impl Iterator<Item = (&Event, &Event)> {
    let settled = claim.state() == State::Settled;
    let versions = [claim.current()].into_iter().chain(claim.outdated()).filter(move |_| settled);
    let pairs = versions.flat_map(|version| claim.bindings(version).map(move |it| (version, it)));
    let is_cleared = |&(version, binding): &(&Event, &Event)| {
        ![version.clearance, binding.clearance].contains(&Clearance::Lacking)
    };
    pairs.skip(1).filter(is_cleared).take(MAX_FALLBACKS)
}
