//! Computes the status of claims from what was found of their evidence.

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
    /// Finds the claim of any version.
    owners: HashMap<EntryId, usize>,
    /// For each claim, the standing of each side, latest first.
    standings: Vec<Vec<Standing>>,
}

/// The versions of other claims that the status of `claim` can turn on.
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

    /// The same in a checkout that has a history. For each entry whose evidence is otherwise
    /// here, `trace` says whether the work that it was written on has arrived.
    pub fn with_history(
        claims: Vec<Claim>,
        now: Timestamp,
        examine: impl FnMut(&[&Event]) -> Vec<Finding>,
        trace: impl FnMut(&[Mismatch<'_>]) -> Vec<Arrival>,
    ) -> Self {
        let evidence = Evidence::gather(&claims, examine, trace);
        let mut owners = HashMap::with_capacity(claims.len());
        for (at, claim) in claims.iter().enumerate() {
            let versions = claim.history().events().iter().filter(|event| event.is_version());
            owners.extend(versions.map(|version| (version.id, at)));
            owners.insert(claim.root(), at);
        }
        let mut assessment = Self { standings: vec![Vec::new(); claims.len()], claims, owners };
        for wave in assessment.waves() {
            let judge = Judge { assessment: &assessment, evidence: &evidence, now };
            let judged: Vec<_> =
                wave.iter().map(|&at| judge.claim(&assessment.claims[at])).collect();
            for (at, standings) in wave.into_iter().zip(judged) {
                assessment.standings[at] = standings;
            }
        }
        assessment
    }

    /// Each claim with the standing of each of its sides, latest first.
    pub fn iter(&self) -> impl Iterator<Item = (&Claim, &[Standing])> {
        self.claims.iter().zip(self.standings.iter().map(Vec::as_slice))
    }

    /// The claim that `version` belongs to, with the standing of each of its sides.
    pub fn get(&self, version: EntryId) -> Option<(&Claim, &[Standing])> {
        self.owners.get(&version).map(|&at| (&self.claims[at], self.standings[at].as_slice()))
    }

    /// The standing of any version, live or not.
    pub fn standing(&self, version: EntryId) -> Option<Standing> {
        let (claim, standings) = self.get(version)?;
        let side = claim.side_of(claim.history().event(version)?).id;
        let judged = standings.iter().find(|it| it.version == side || it.status == Status::Erased);
        if let Some(standing) = judged {
            return Some(Standing { version, ..standing.clone() });
        }
        if claim.is_outgrown() && claim.is_live(version) {
            let reasons = vec![Reason::NotHereYet(standings.first()?.version)];
            return Some(Standing::unexamined(version, Status::Pending, reasons));
        }
        let successor = claim.successor(version)?;
        let reason = if successor.is(Kind::Retraction) {
            Reason::Retracted(why(successor))
        } else {
            Reason::Replaced(successor.id, why(successor))
        };
        Some(Standing::unexamined(version, Status::Superseded, vec![reason]))
    }

    /// The roots of the shared claims that stand, yet of which no version can be relied on here.
    /// What this copy's guards hold back is left out, as other copies know nothing of that.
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
            reason: why(event),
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
    fn waves(&self) -> Vec<Vec<usize>> {
        let mut waiting_on = vec![0_usize; self.claims.len()];
        let mut dependents = vec![Vec::new(); self.claims.len()];
        for (at, claim) in self.claims.iter().enumerate() {
            for &on in dependencies(claim).filter_map(|version| self.owners.get(&version)) {
                waiting_on[at] += 1;
                dependents[on].push(at);
            }
        }
        let mut waves = Vec::new();
        let mut wave: Vec<_> = (0..self.claims.len()).filter(|&at| waiting_on[at] == 0).collect();
        while !wave.is_empty() {
            let freed = wave.iter().flat_map(|&on| &dependents[on]).copied().filter(|&at| {
                waiting_on[at] -= 1;
                waiting_on[at] == 0
            });
            let next = freed.collect();
            waves.push(std::mem::replace(&mut wave, next));
        }
        waves.push((0..self.claims.len()).filter(|&at| waiting_on[at] > 0).collect());
        waves
    }
}

/// The versions that `claim` depends on, in this checkout or another.
pub fn dependencies(claim: &Claim) -> impl Iterator<Item = EntryId> {
    let any = claim.history().events().iter().any(|event| !event.refs.depends.is_empty());
    let bindings =
        any.then(|| claim.in_force().chain(fallbacks(claim).map(|(_, binding)| binding)));
    bindings.into_iter().flatten().flat_map(|binding| binding.refs.depends.iter().copied())
}

pub(crate) fn why(event: &Event) -> String {
    event.reason().unwrap_or("the reason cannot be read").to_owned()
}
