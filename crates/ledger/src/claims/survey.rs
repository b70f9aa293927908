//! Lists the claims that need attention, each with the claims that depend on it.

use std::collections::{HashMap, HashSet};

use holo_chain::EntryId;
use holo_claims::{Claim, Event};
use holo_gates::{Assessment, Reason, Standing};
use holo_identity::Digest;
use holo_receipts::{Citation, Kind, Record, Status};
use holo_store::{Snapshot, Tag};
use jiff::Timestamp;

use crate::Ledger;
use crate::error::Result;
use crate::read::latest_first;
use crate::view::ClaimView;

/// Counting stops here, so that a long chain of stale claims is not walked once for each.
const MOST_DEPENDENTS: usize = 1000;

/// The reply to [`Ledger::take_stock`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Survey {
    /// What is stale or conflicted, latest first. A conflict is listed once.
    pub concerns: Vec<Concern>,
    /// The allowed commands that have no result for today's files, each with a claim that cites it.
    pub due: Vec<(EntryId, Citation)>,
    /// How many claims could not be checked.
    pub unknown: usize,
    /// When it was made.
    pub time: Timestamp,
}

/// A stale claim, or the sides of a conflict.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Concern {
    /// Stays the same until a side is replaced, or a stale one is bound to other evidence.
    pub key: Digest,
    /// The versions at issue: one, unless they conflict.
    pub sides: Vec<Side>,
    /// Whether it is stale only through a claim that is a concern itself.
    pub inherited: bool,
    /// Whether a side is pinned.
    pub pinned: bool,
    /// Whether the latest handoff carries a side.
    pub carried: bool,
    /// How many live claims depend on it, at any depth, up to 1,000.
    pub dependents: usize,
    /// Whether one of those is pinned.
    pub bears_pinned: bool,
    /// The corrections proposed for a stale claim on its present evidence, with their texts.
    pub proposed: Vec<(EntryId, String)>,
}

/// One version at issue.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Side {
    /// How it stands.
    pub claim: ClaimView,
    /// Whether it withdraws its text instead of asserting it.
    pub withdraws: bool,
}

/// For the root of each claim, the live claims that depend on it directly.
struct Dependents<'a>(HashMap<EntryId, Vec<&'a Claim>>);

impl Ledger {
    /// Examines every claim that can go wrong. It runs no command, and writes nothing.
    pub fn take_stock(&self) -> Result<Survey> {
        let mut snapshot = self.store.read()?;
        let claims = self.load_eventful(&snapshot)?;
        let handoff = self.latest_handoff(&mut snapshot)?;
        drop(snapshot);
        let carried =
            handoff.iter().flat_map(|stored| &stored.record.carried).map(|carried| carried.claim);
        let carried: HashSet<_> = carried.collect();
        let assessment = self.assess(claims);
        let dependents = Dependents::of(&assessment);

        let snapshot = self.store.read()?;
        let has_proposals = snapshot.count(Some(Kind::Proposal)) > 0;
        let (mut concerns, mut due, mut unknown) = (Vec::new(), Vec::new(), 0);
        let (mut raised, mut listed) = (HashSet::new(), HashSet::new());
        for root in latest_first(&assessment) {
            let Some((claim, sides @ [first, ..])) = assessment.get(root) else { continue };
            let new = sides.iter().flat_map(|side| unrun(claim, side));
            due.extend(
                new.filter(|&check| listed.insert(check)).map(|check| (root, check.clone())),
            );
            match first.status {
                Status::Unknown => unknown += 1,
                Status::Stale | Status::Conflicted if !raised.contains(&root) => {
                    let mut concern =
                        Concern::new(&assessment, claim, sides, &dependents, &carried);
                    if has_proposals && !concern.is_conflict() {
                        concern.proposed = proposed(&snapshot, first, root)?;
                    }
                    raised.extend(concern.sides.iter().map(|side| side.claim.claim));
                    concerns.push(concern);
                }
                _ => {}
            }
        }
        drop(snapshot);
        let may_run = !due.is_empty() && self.workspace.config_dir().is_some();
        let allowed = if may_run { self.workspace.allowed()? } else { Vec::new() };
        due.retain(|(_, check)| {
            matches!(check, Citation::Check { argv, .. }
                if allowed.contains(&holo_evidence::command_line(argv)))
        });
        Ok(Survey { concerns, due, unknown, time: self.sources.now() })
    }
}

impl Concern {
    /// The version that it is known by.
    pub fn claim(&self) -> &ClaimView {
        &self.sides[0].claim
    }

    /// Whether it is a conflict.
    pub fn is_conflict(&self) -> bool {
        self.claim().status == Status::Conflicted
    }

    fn new(
        assessment: &Assessment,
        claim: &Claim,
        own: &[Standing],
        dependents: &Dependents<'_>,
        carried: &HashSet<EntryId>,
    ) -> Self {
        let opposed = claim.contradictions().filter_map(|(_, version)| {
            let standing = assessment.standing(version)?;
            (standing.status == Status::Conflicted)
                .then_some((assessment.get(version)?.0, standing))
        });
        let mut seen = HashSet::new();
        let all = own.iter().map(|side| (claim, side.clone())).chain(opposed);
        let all: Vec<_> = all.filter(|(_, side)| seen.insert(side.version)).collect();

        let (first, is_stale) = (&own[0], own[0].status == Status::Stale);
        let mut ids: Vec<_> = all.iter().map(|(_, side)| side.version).collect();
        ids.extend(is_stale.then_some(first.binding));
        ids.sort_unstable();
        let ids: Vec<_> = ids.iter().flat_map(|id| *id.0.as_bytes()).collect();
        let above = dependents.above(all.iter().map(|(claim, _)| claim.root()));
        Self {
            key: Digest::tagged("holo/concern", &ids),
            inherited: is_stale && is_inherited(assessment, first),
            pinned: all.iter().any(|(claim, _)| claim.is_pinned()),
            carried: all.iter().any(|(claim, _)| carried.contains(&claim.root())),
            dependents: above.len(),
            bears_pinned: above.iter().any(|claim| claim.is_pinned()),
            proposed: Vec::new(),
            sides: all.iter().map(|(claim, standing)| Side::new(claim, standing)).collect(),
        }
    }
}

impl Side {
    fn new(claim: &Claim, standing: &Standing) -> Self {
        let version = claim.history().event(standing.version);
        let withdraws = version.is_some_and(|version| version.is(Kind::Retraction));
        Self { claim: ClaimView::new(claim, standing), withdraws }
    }
}

impl<'a> Dependents<'a> {
    fn of(assessment: &'a Assessment) -> Self {
        let mut direct: HashMap<_, Vec<_>> = HashMap::new();
        for root in latest_first(assessment) {
            let Some((claim, _)) = assessment.get(root).filter(|assessed| assessed.0.stands())
            else {
                continue;
            };
            for (on, _) in holo_gates::dependencies(claim).filter_map(|on| assessment.get(on)) {
                direct.entry(on.root()).or_default().push(claim);
            }
        }
        Self(direct)
    }

    fn above(&self, roots: impl Iterator<Item = EntryId>) -> Vec<&'a Claim> {
        let mut frontier: Vec<_> = roots.collect();
        let (mut seen, mut found): (HashSet<_>, _) = (frontier.iter().copied().collect(), vec![]);
        while let Some(root) = frontier.pop() {
            for &claim in self.0.get(&root).into_iter().flatten() {
                if found.len() == MOST_DEPENDENTS {
                    return found;
                }
                if seen.insert(claim.root()) {
                    frontier.push(claim.root());
                    found.push(claim);
                }
            }
        }
        found
    }
}

fn unrun<'a>(claim: &'a Claim, side: &'a Standing) -> impl Iterator<Item = &'a Citation> {
    let citations = claim.history().event(side.binding).into_iter().flat_map(Event::citations);
    citations.zip(&side.findings).filter_map(|(citation, finding)| {
        let is_check = matches!(citation, Citation::Check { .. });
        (is_check && finding.status() == Status::Unknown).then_some(citation)
    })
}

fn is_inherited(assessment: &Assessment, side: &Standing) -> bool {
    let is_broken = |on| {
        assessment
            .standing(on)
            .is_some_and(|standing| matches!(standing.status, Status::Stale | Status::Conflicted))
    };
    side.findings.iter().all(|finding| finding.status() != Status::Stale)
        && !side.reasons.iter().any(|reason| matches!(reason, Reason::Expired(_)))
        && side
            .reasons
            .iter()
            .any(|reason| matches!(reason, Reason::Dependency { on, .. } if is_broken(*on)))
}

/// Only plain corrections: what retracts others on the way, or must be verified, is no draft.
fn proposed(snapshot: &Snapshot, side: &Standing, root: EntryId) -> Result<Vec<(EntryId, String)>> {
    let mut events = snapshot.tagged(Tag::Root(root))?;
    events.retain(|event| event.refs.about.contains(&side.binding));
    let corrections = events.iter().rev().filter_map(|event| {
        let Record::Proposal(proposal) = event.record()? else { return None };
        let is_plain = proposal.also.is_empty() && !proposal.verified;
        Some((event.id, proposal.change.text().filter(|_| is_plain)?.to_owned()))
    });
    Ok(corrections.collect())
}
