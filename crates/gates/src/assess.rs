//! Computes the status of claims from what was found of their evidence.

use std::collections::HashMap;

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_receipts::{Finding, Kind, Status};
use jiff::Timestamp;

use crate::evidence::{Evidence, fallbacks};
use crate::{Contradiction, Reason, Standing};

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
        let evidence = Evidence::gather(&claims, examine);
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
        let successor = claim.successor(version)?;
        let reason = if successor.is(Kind::Retraction) {
            Reason::Retracted(why(successor))
        } else {
            Reason::Replaced(successor.id, why(successor))
        };
        Some(Standing::unexamined(version, Status::Superseded, vec![reason]))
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

    fn open_contradictions<'a>(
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

/// Judges claims whose dependencies have been judged already.
struct Judge<'a> {
    assessment: &'a Assessment,
    evidence: &'a Evidence,
    now: Timestamp,
}

impl Judge<'_> {
    fn claim(&self, claim: &Claim) -> Vec<Standing> {
        let ended = |status, reason| Standing::unexamined(claim.current().id, status, vec![reason]);
        let mut sides = match claim.state() {
            State::Erased(by) => return vec![ended(Status::Erased, Reason::Erased(why(by)))],
            State::Retracted(by) => vec![ended(Status::Retracted, Reason::Retracted(why(by)))],
            State::Conflicted | State::Settled => {
                claim.sides().map(|side| self.side(claim, side)).collect()
            }
        };
        for event in claim.unapproved() {
            for side in &mut sides {
                side.reasons.splice(..0, event.kind.map(|kind| Reason::Unapproved(event.id, kind)));
                (side.status, side.offered) = (Status::Unapproved, None);
            }
        }
        sides
    }

    fn side(&self, claim: &Claim, side: &Event) -> Standing {
        let mut standing = self.in_this_checkout(claim, side);
        if let Some(doubt) = claim.doubt() {
            standing.reasons.push(Reason::Doubt(doubt));
            standing.offered = None;
            standing.status = if standing.outdated { Status::Stale } else { Status::Unknown };
        }
        let rivals = claim.sides().filter(|other| other.id != side.id);
        let contradictions = self.assessment.open_contradictions(claim);
        let mut conflicts: Vec<_> = rivals
            .map(|other| Reason::Rival(other.id))
            .chain(contradictions.map(|(event, other)| Reason::Contradicts(other, why(event))))
            .collect();
        if !conflicts.is_empty() {
            conflicts.extend(side.is(Kind::Retraction).then(|| Reason::Retracted(why(side))));
            standing.reasons.splice(..0, conflicts);
            standing.offered = None;
            standing.status = Status::Conflicted;
        }
        standing
    }

    /// Tries the evidence in force, then what was bound before the world changed elsewhere.
    fn in_this_checkout(&self, claim: &Claim, side: &Event) -> Standing {
        let mut standing = self.binding(side, claim.bindings(side).next().unwrap_or(side));
        if !standing.outdated {
            return standing;
        }
        let mut earlier = fallbacks(claim).map(|(version, binding)| self.binding(version, binding));
        match earlier.find(|earlier| earlier.status.is_supported()) {
            Some(earlier) if earlier.version == side.id => earlier,
            Some(mut offered) => {
                offered.reasons.insert(0, Reason::StillApplies(side.id));
                standing.reasons.insert(0, Reason::NotHereYet(offered.version));
                Standing { status: Status::Pending, offered: Some(offered.into()), ..standing }
            }
            None => standing,
        }
    }

    /// How `version` stands on the evidence of one binding.
    fn binding(&self, version: &Event, binding: &Event) -> Standing {
        let findings = self.evidence.findings(binding);
        let cited = binding.citations().iter().zip(&findings).map(|(citation, finding)| {
            let reason = || Reason::Citation(citation.to_string(), finding.clone());
            (citation.status(finding), (*finding != Finding::Same).then(reason))
        });
        let expiry = binding.expires().map(|at| {
            if self.now < at {
                (Status::Holds, None)
            } else {
                (Status::Stale, Some(Reason::Expired(at)))
            }
        });
        let depends = binding.refs.depends.iter().map(|&on| self.dependency(on));

        let mut checks: Vec<_> = cited.chain(expiry).chain(depends).collect();
        checks.sort_by_key(|&(status, _)| status);
        let status = checks.first().map_or(Status::Unchecked, |&(status, _)| status);
        Standing {
            version: version.id,
            status,
            reasons: checks.into_iter().filter_map(|(_, reason)| reason).collect(),
            binding: binding.id,
            findings,
            outdated: status == Status::Stale,
            offered: None,
        }
    }

    fn dependency(&self, on: EntryId) -> (Status, Option<Reason>) {
        let sides = self.assessment.get(on).map_or(&[][..], |(_, sides)| sides);
        let mut offered = sides.iter().filter_map(|side| side.offered.as_deref());
        if let Some(offered) = offered.find(|old| old.version == on) {
            return (offered.status, None);
        }
        let standing = self.assessment.standing(on).filter(|_| !sides.is_empty());
        let status = match &standing {
            Some(standing) if standing.status == Status::Anchored => {
                return (standing.status, None);
            }
            Some(standing) if standing.status.is_usable() => return (Status::Holds, None),
            Some(standing) if standing.outdated || !standing.status.is_live() => Status::Stale,
            _ => Status::Unknown,
        };
        let (root, cause) = match standing.and_then(|standing| standing.reasons.into_iter().next())
        {
            Some(Reason::Dependency { root, cause, .. }) => (root, cause),
            own => (on, own.unwrap_or(Reason::Unresolved).into()),
        };
        (status, Some(Reason::Dependency { on, root, cause }))
    }
}

/// The versions that `claim` depends on, in this checkout or another.
pub fn dependencies(claim: &Claim) -> impl Iterator<Item = EntryId> {
    let any = claim.history().events().iter().any(|event| !event.refs.depends.is_empty());
    let bindings =
        any.then(|| claim.in_force().chain(fallbacks(claim).map(|(_, binding)| binding)));
    bindings.into_iter().flatten().flat_map(|binding| binding.refs.depends.iter().copied())
}

fn why(event: &Event) -> String {
    event.reason().unwrap_or("the reason cannot be read").to_owned()
}
