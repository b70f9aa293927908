//! Computes the status of a set of claims from the findings about their evidence.

use std::collections::HashMap;

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_receipts::{Arrival, Finding, Kind, Status};
use jiff::Timestamp;

use crate::evidence::{Evidence, fallbacks};
use crate::judge::Judge;
use crate::{Contradiction, Mismatch, Reason, Standing};

/// A set of claims, each judged against one workspace at one time.
#[derive(Debug)]
pub struct Assessment {
    claims: Vec<Claim>,
    /// For each version, the index of its claim in `claims`.
    index_of: HashMap<EntryId, usize>,
    /// For each claim, the standing of each side, latest first.
    standings: Vec<Vec<Standing>>,
}

/// The versions of other claims that can affect the status of `claim`.
pub fn related(claim: &Claim) -> impl Iterator<Item = EntryId> {
    dependencies(claim).chain(claim.contradictions().map(|(_, other)| other))
}

impl Assessment {
    /// Judges `claims`, which should include everything [`related`] to them.
    ///
    /// `examine` returns one finding for each citation of the given events, in order.
    pub fn new(
        claims: Vec<Claim>,
        now: Timestamp,
        examine: impl FnMut(&[&Event]) -> Vec<Finding>,
    ) -> Self {
        Self::with_history(claims, now, examine, |_| Vec::new())
    }

    /// Like [`new`](Self::new), for a checkout under version control. For each entry whose evidence
    /// differs here, `trace` says whether the work it was written on has reached this checkout.
    pub fn with_history(
        claims: Vec<Claim>,
        now: Timestamp,
        examine: impl FnMut(&[&Event]) -> Vec<Finding>,
        trace: impl FnMut(&[Mismatch<'_>]) -> Vec<Arrival>,
    ) -> Self {
        let evidence = Evidence::gather(&claims, examine, trace);
        let mut index_of = HashMap::with_capacity(claims.len());
        for (at, claim) in claims.iter().enumerate() {
            let versions = claim.history().events().iter().filter(|event| event.is_version());
            index_of.extend(versions.map(|version| (version.id, at)));
            index_of.insert(claim.root(), at);
        }
        let mut assessment = Self { standings: vec![Vec::new(); claims.len()], claims, index_of };
        for level in assessment.dependency_levels() {
            let judge = Judge { assessment: &assessment, evidence: &evidence, now };
            let judged: Vec<_> =
                level.iter().map(|&at| judge.claim(&assessment.claims[at])).collect();
            for (at, standings) in level.into_iter().zip(judged) {
                assessment.standings[at] = standings;
            }
        }
        assessment
    }

    /// Each claim with the standing of each of its sides, latest first.
    pub fn iter(&self) -> impl Iterator<Item = (&Claim, &[Standing])> {
        self.claims.iter().zip(self.standings.iter().map(Vec::as_slice))
    }

    /// The same, with each claim after those that it depends on.
    pub fn by_dependency(&self) -> impl Iterator<Item = (&Claim, &[Standing])> {
        let order = self.dependency_levels().into_iter().flatten();
        order.map(|at| (&self.claims[at], self.standings[at].as_slice()))
    }

    /// The claim that `version` belongs to, with the standing of each of its sides.
    pub fn get(&self, version: EntryId) -> Option<(&Claim, &[Standing])> {
        self.index_of.get(&version).map(|&at| (&self.claims[at], self.standings[at].as_slice()))
    }

    /// The standing of any version, live or not.
    pub fn standing(&self, version: EntryId) -> Option<Standing> {
        let (claim, standings) = self.get(version)?;
        let side = claim.side_of(claim.history().event(version)?).id;
        let applies = |own: &&Standing| own.version == side || own.status == Status::Erased;
        if let Some(standing) = standings.iter().find(applies) {
            return Some(Standing { version, ..standing.clone() });
        }
        if claim.is_retracted_for_change() && claim.is_live(version) {
            let reasons = vec![Reason::NotHereYet(standings.first()?.version)];
            return Some(Standing::unexamined(version, Status::Pending, reasons));
        }
        let successor = claim.successor(version)?;
        let reason = if successor.is(Kind::Retraction) {
            Reason::Retracted(reason_of(successor))
        } else {
            Reason::Replaced(successor.id, reason_of(successor))
        };
        Some(Standing::unexamined(version, Status::Superseded, vec![reason]))
    }

    /// The roots of the shared claims that stand but have no usable version in this checkout.
    /// Claims held back by this copy's guards are left out, since other copies do not know of that.
    pub fn unusable(&self) -> impl Iterator<Item = EntryId> {
        let is_unusable = |side: &Standing| {
            side.offered.is_none() && (Status::Conflicted..=Status::Unknown).contains(&side.status)
        };
        let shared = self.iter().filter(|(claim, _)| !claim.current().private);
        shared
            .filter(move |(_, sides)| sides.iter().any(is_unusable))
            .map(|(claim, _)| claim.root())
    }

    /// The recorded contradictions whose two sides both still stand, earliest first.
    pub fn contradictions(&self) -> Vec<Contradiction> {
        let open = self.claims.iter().flat_map(|claim| self.open_contradictions(claim));
        let mut open: Vec<_> = open.map(|(event, _)| event).collect();
        open.sort_by_key(|event| event.order());
        open.dedup_by_key(|event| event.id);
        let describe = |event: &Event| Contradiction {
            id: event.id,
            between: event.refs.about.clone(),
            reason: reason_of(event),
        };
        open.into_iter().map(describe).collect()
    }

    pub(crate) fn open_contradictions<'a>(
        &'a self,
        claim: &'a Claim,
    ) -> impl Iterator<Item = (&'a Event, EntryId)> {
        let stands = move |version: &EntryId| {
            self.get(*version).is_some_and(|(owner, _)| {
                owner.is_live(*version) && !matches!(owner.state(), State::Erased(_))
            })
        };
        claim.contradictions().filter(move |(event, _)| event.refs.about.iter().all(stands))
    }

    /// Groups the claims so that each depends only on earlier groups. Cycles, which only a merge
    /// can make, come last. There is no recursion, so a chain of dependencies can be of any depth.
    fn dependency_levels(&self) -> Vec<Vec<usize>> {
        let mut waiting_on = vec![0_usize; self.claims.len()];
        let mut dependents = vec![Vec::new(); self.claims.len()];
        for (at, claim) in self.claims.iter().enumerate() {
            for &on in dependencies(claim).filter_map(|version| self.index_of.get(&version)) {
                waiting_on[at] += 1;
                dependents[on].push(at);
            }
        }
        let mut levels = Vec::new();
        let mut level: Vec<_> = (0..self.claims.len()).filter(|&at| waiting_on[at] == 0).collect();
        while !level.is_empty() {
            let mut next = Vec::new();
            for &at in level.iter().flat_map(|&on| &dependents[on]) {
                waiting_on[at] -= 1;
                if waiting_on[at] == 0 {
                    next.push(at);
                }
            }
            levels.push(level);
            level = next;
        }
        levels.push((0..self.claims.len()).filter(|&at| waiting_on[at] > 0).collect());
        levels
    }
}

/// The versions that `claim` depends on, in this checkout or another.
pub fn dependencies(claim: &Claim) -> impl Iterator<Item = EntryId> {
    let has_dependencies =
        claim.history().events().iter().any(|event| !event.refs.depends.is_empty());
    let bindings = has_dependencies
        .then(|| claim.in_force().chain(fallbacks(claim).map(|(_, binding)| binding)));
    bindings.into_iter().flatten().flat_map(|binding| binding.refs.depends.iter().copied())
}

pub(crate) fn reason_of(event: &Event) -> String {
    event.reason().unwrap_or("the reason cannot be read").to_owned()
}
