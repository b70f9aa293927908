//! The rules that give one claim its status.

use holo_chain::EntryId;
use holo_claims::{Claim, Event, State};
use holo_receipts::{Arrival, Finding, Kind, Status};
use jiff::Timestamp;

use crate::assessment::reason_of;
use crate::evidence::{Evidence, fallbacks};
use crate::{Assessment, Reason, Standing};

/// Judges claims whose dependencies have been judged already.
pub(crate) struct Judge<'a> {
    pub(crate) assessment: &'a Assessment,
    pub(crate) evidence: &'a Evidence,
    pub(crate) now: Timestamp,
}

impl Judge<'_> {
    pub(crate) fn claim(&self, claim: &Claim) -> Vec<Standing> {
        let ended = |status, reason| Standing::unexamined(claim.current().id, status, vec![reason]);
        let mut sides = match claim.state() {
            State::Erased(by) => return vec![ended(Status::Erased, Reason::Erased(reason_of(by)))],
            State::Retracted(by) => {
                let retracted = || ended(Status::Retracted, Reason::Retracted(reason_of(by)));
                vec![self.despite_retraction(claim, by).unwrap_or_else(retracted)]
            }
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
            standing.status = standing.status.min(Status::Unknown);
        }
        let rivals = claim.sides().filter(|other| other.id != side.id);
        let mut conflicts: Vec<_> = rivals.map(|other| Reason::Rival(other.id)).collect();
        for (event, other) in self.assessment.open_contradictions(claim) {
            conflicts.push(Reason::Contradicts(other, reason_of(event)));
        }
        if !conflicts.is_empty() {
            if side.is(Kind::Retraction) {
                conflicts.push(Reason::Retracted(reason_of(side)));
            }
            standing.reasons.splice(..0, conflicts);
            standing.offered = None;
            standing.status = Status::Conflicted;
        }
        standing
    }

    /// Tries the binding in force, then earlier ones that may still hold in this checkout.
    fn in_this_checkout(&self, claim: &Claim, side: &Event) -> Standing {
        let in_force = claim.bindings(side).next().unwrap_or(side);
        let standing = self.binding(side, in_force);
        if !standing.outdated {
            return standing;
        }
        let earlier = || fallbacks(claim).map(|(version, binding)| self.binding(version, binding));
        let supported = earlier().find(|earlier| earlier.status.is_supported());
        if let Some(same_text) = supported.clone().filter(|earlier| earlier.version == side.id) {
            return same_text;
        }
        let branch = in_force.by().and_then(|by| by.branch.clone());
        if standing.status == Status::Pending {
            // The latest binding whose work has reached this checkout decides.
            return match earlier().find(|earlier| earlier.status != Status::Pending) {
                Some(own) if own.version == side.id => own,
                Some(own) if own.status.is_supported() => standing.offering(own),
                // That binding fails too, so the cause lies in this checkout.
                Some(own) if !own.status.is_usable() => Standing { version: side.id, ..own },
                _ => standing.because(Reason::Awaited(branch)),
            };
        }
        match (self.evidence.arrival(in_force), supported) {
            (Arrival::Presumed | Arrival::Unknown, Some(earlier)) => standing.offering(earlier),
            (Arrival::Unknown, None) => {
                Standing { status: Status::Unknown, ..standing }.because(Reason::Untraced(branch))
            }
            _ => standing,
        }
    }

    /// The version that still applies here, if `retraction` was for a change made elsewhere.
    fn despite_retraction(&self, claim: &Claim, retraction: &Event) -> Option<Standing> {
        let mut earlier = fallbacks(claim).map(|(version, binding)| self.binding(version, binding));
        let standing = earlier.find(|earlier| earlier.status.is_supported())?;
        let is_elsewhere = self.evidence.arrival(retraction) != Arrival::Arrived;
        (is_elsewhere && claim.doubt().is_none())
            .then(|| standing.because(Reason::RetractedElsewhere(retraction.id)))
    }

    /// The standing of `version`, judged by the evidence of one binding.
    fn binding(&self, version: &Event, binding: &Event) -> Standing {
        let findings = self.evidence.findings(binding);
        let cited = binding.citations().iter().zip(&findings).map(|(citation, finding)| {
            let reason = || Reason::Citation(citation.to_string(), finding.clone());
            (citation.status(finding), (*finding != Finding::Same).then(reason))
        });
        // An expiry that has not passed does not count as supporting evidence.
        let expired = binding.expires().filter(|&at| at <= self.now);
        let expiry = expired.map(|at| (Status::Stale, Some(Reason::Expired(at))));
        let depends = binding.refs.depends.iter().map(|&on| self.dependency(on));

        let mut checks: Vec<_> = cited.chain(expiry).chain(depends).collect();
        checks.sort_by_key(|&(status, _)| status);
        let worst = checks.first().map_or(Status::Unchecked, |&(status, _)| status);
        let is_awaited = self.evidence.arrival(binding) == Arrival::Awaited;
        let status = if is_awaited { Status::Pending } else { worst };
        Standing {
            version: version.id,
            status,
            reasons: checks.into_iter().filter_map(|(_, reason)| reason).collect(),
            binding: binding.id,
            findings,
            outdated: matches!(status, Status::Pending | Status::Stale),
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
            Some(standing) if standing.status.is_usable() => return (standing.status, None),
            Some(standing) if matches!(standing.status, Status::Pending | Status::Unknown) => {
                standing.status
            }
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
