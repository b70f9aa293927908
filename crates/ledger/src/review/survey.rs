//! Finds the claims that are stale or conflicted, and sorts them into groups.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use holo_chain::EntryId;
use holo_claims::{Claim, Event};
use holo_gates::{Assessment, Standing};
use holo_notes::{Change, ChangeKind};
use holo_receipts::{Citation, Status};
use jiff::Timestamp;

use super::advice::{StaleItems, conflict_items};
use super::cause::GroupCause;
use super::group::{Group, find};
use super::item::{Advice, Item};
use super::stakes::Reliance;
use crate::Ledger;
use crate::error::Result;
use crate::read::{latest_first, version_views};
use crate::view::ClaimView;

/// The reply to [`Ledger::take_stock`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Survey {
    /// What is stale or conflicted, the most consequential first.
    pub groups: Vec<Group>,
    /// The allowed commands that have no result for today's files, each with a claim that cites it.
    pub due: Vec<(EntryId, Citation)>,
    /// The claims that could not be checked.
    pub unknown: Vec<ClaimView>,
    /// When it was made.
    pub time: Timestamp,
}

/// The sorts of advice. Only claims with the same sort can share an answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outlook {
    Certain,
    Drafted,
    ToRetract,
    /// No advice, and the text cannot stay.
    Refuted,
    /// No advice, and some of the evidence is gone.
    Gone,
    Open,
}

/// A group that is being filled.
struct Gathering {
    cause: GroupCause,
    claims: Vec<Item>,
    dependents: Vec<Item>,
}

impl Ledger {
    /// Examines every claim that can go wrong. It runs no command, and writes nothing.
    pub fn take_stock(&self) -> Result<Survey> {
        let mut snapshot = self.store.read()?;
        let claims = self.load_eventful(&snapshot)?;
        let handoff = self.latest_handoff(&mut snapshot)?;
        drop(snapshot);
        let carried = handoff.iter().flat_map(|stored| &stored.record.carried);
        let assessment = self.assess(claims);
        let reliance = Reliance::new(&assessment, carried.map(|carried| carried.claim).collect());

        let weighed = |Gathering { cause, claims, dependents }| Group {
            why: reliance.weights(&claims),
            ..Group::new(cause, claims, dependents)
        };
        let gathered = gather(&assessment, self.stale_items(&assessment)?);
        let mut groups: Vec<_> = gathered.into_iter().map(weighed).collect();
        groups.sort_by_key(|group| Reverse((group.stakes(), group.items().count())));
        let unknown = latest_first(&assessment)
            .flat_map(|root| version_views(&assessment, root, Some(Status::Unknown)))
            .collect();
        Ok(Survey { groups, due: self.due(&assessment)?, unknown, time: self.sources.now() })
    }

    fn due(&self, assessment: &Assessment) -> Result<Vec<(EntryId, Citation)>> {
        let (mut due, mut listed) = (Vec::new(), HashSet::new());
        for (claim, sides) in latest_first(assessment).filter_map(|root| assessment.get(root)) {
            let checks = sides.iter().flat_map(|side| unrun(claim, side));
            let new = checks.filter(|&check| listed.insert(check));
            due.extend(new.map(|check| (claim.root(), check.clone())));
        }
        let may_run = !due.is_empty() && self.workspace.config_dir().is_some();
        let allowed = if may_run { self.workspace.allowed()? } else { Vec::new() };
        due.retain(|(_, check)| {
            matches!(check, Citation::Check { argv, .. }
                if allowed.contains(&holo_evidence::command_line(argv)))
        });
        Ok(due)
    }
}

impl Survey {
    /// As [`Queue::find`](super::Queue::find).
    pub fn find(&self, id: &str) -> Result<Group> {
        find(&self.groups, id)
    }
}

/// The groups, by their latest claim. What one commit did is one cause.
fn gather(assessment: &Assessment, StaleItems(mut stale): StaleItems) -> Vec<Gathering> {
    let mut groups: Vec<Gathering> = Vec::new();
    let (mut by_cause, mut by_root, mut dependents) = (HashMap::new(), HashMap::new(), Vec::new());
    let open = |groups: &mut Vec<Gathering>, cause, claims| {
        groups.push(Gathering { cause, claims, dependents: Vec::new() });
        groups.len() - 1
    };
    for (claim, sides) in latest_first(assessment).filter_map(|root| assessment.get(root)) {
        match stale.remove(&claim.root()) {
            Some((cause, item)) if item.basis.through.is_some() => dependents.push((cause, item)),
            Some((cause, item)) => {
                let cause = widest(cause);
                let shared = by_cause.entry((cause.clone(), Outlook::of(&item)));
                let at = *shared.or_insert_with(|| open(&mut groups, cause, Vec::new()));
                by_root.insert(claim.root(), at);
                groups[at].claims.push(item);
            }
            None if sides[0].status != Status::Conflicted => {}
            None if by_root.contains_key(&claim.root()) => {}
            None => {
                let sides = conflict_items(assessment, claim, sides);
                by_root.extend(sides.iter().map(|side| (side.claim.claim, groups.len())));
                open(&mut groups, GroupCause::Conflict, sides);
            }
        }
    }
    dependents.sort_by_key(|(_, item)| item.basis.rank);
    for (cause, item) in dependents {
        match item.basis.through.and_then(|root| by_root.get(&root)) {
            Some(&at) => groups[at].dependents.push(item),
            None => drop(open(&mut groups, cause, vec![item])),
        }
    }
    for group in groups.iter_mut().filter(|group| group.cause != GroupCause::Conflict) {
        group.claims.sort_by_cached_key(|item| {
            item.changes.iter().map(|change| change.place.clone()).collect::<Vec<_>>()
        });
    }
    groups
}

/// The commit that made a change, if one did.
fn widest(cause: GroupCause) -> GroupCause {
    match cause {
        GroupCause::Change(Change { commit: Some(commit), .. }) => GroupCause::Commit(commit),
        other => other,
    }
}

impl Outlook {
    fn of(item: &Item) -> Self {
        match item.advice {
            _ if item.is_certain() => Self::Certain,
            Some(Advice::Correct { .. }) => Self::Drafted,
            Some(Advice::Retract) => Self::ToRetract,
            _ if item.basis.is_refuted => Self::Refuted,
            _ if item.changes.iter().any(|change| change.kind == ChangeKind::Removed) => Self::Gone,
            _ => Self::Open,
        }
    }
}

fn unrun<'a>(claim: &'a Claim, side: &'a Standing) -> impl Iterator<Item = &'a Citation> {
    let citations = claim.history().event(side.binding).into_iter().flat_map(Event::citations);
    citations.zip(&side.findings).filter_map(|(citation, finding)| {
        let is_check = matches!(citation, Citation::Check { .. });
        (is_check && finding.status() == Status::Unknown).then_some(citation)
    })
}
