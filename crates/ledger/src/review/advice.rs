//! Turns stale and conflicted claims into items of the queue, with the advice that can be given.
//!
//! `holo-notes` says what a change of evidence implies. This adds what only the ledger knows: the
//! claim's other troubles, its dependencies, and the drafts that were turned down.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use holo_chain::EntryId;
use holo_claims::{Claim, Event};
use holo_evidence::Unshared;
use holo_gates::{Assessment, Reason, Standing};
use holo_notes::{
    Change, ChangeKind, Diagnosis, Remedy, Resolver, Rewording, StaleNote, reword_dependent,
};
use holo_receipts::{Citation, Finding, Kind, Record, Status};
use holo_store::{Snapshot, Tag};

use super::cause::{GroupCause, summary};
use super::item::{Advice, Item};
use crate::Ledger;
use crate::error::Result;
use crate::read::{StoredProposal, citations_of};
use crate::view::{ClaimView, Stage};

/// A stale claim, and how it stands.
type Stale<'a> = (&'a Claim, &'a Standing);

/// The items made so far, by the roots of their claims.
#[derive(Default)]
pub(super) struct StaleItems(pub(super) HashMap<EntryId, (GroupCause, Item)>);

impl Ledger {
    /// An item for each stale claim, with its cause.
    pub(super) fn stale_items(&self, assessment: &Assessment) -> Result<StaleItems> {
        let first_sides = assessment.by_dependency().map(|(claim, sides)| (claim, &sides[0]));
        let stale: Vec<_> = first_sides.filter(|(_, side)| side.status == Status::Stale).collect();
        let diagnoses = self.diagnose(&stale);

        let (snapshot, mut items) = (self.store.read()?, StaleItems::default());
        let has_proposals = snapshot.count(Some(Kind::Proposal)) > 0;
        for (rank, (&(claim, standing), diagnosis)) in stale.iter().zip(diagnoses).enumerate() {
            let view = ClaimView::new(claim, standing);
            let mut item = Item::new(view, vec![standing.version, standing.binding]);
            item.basis.rank = rank;
            match diagnosis {
                Some(diagnosis) => item.take(diagnosis),
                None => item.changes = plain_changes((claim, standing)),
            }
            // While the latest text is another branch's, the evidence is that of an earlier one.
            let bound = claim.text_bound_by(binding_of((claim, standing)));
            if item.draft().is_none() && bound != item.claim.text.as_deref() {
                item.advice = None;
            }
            let cause = items.weigh(&mut item, standing, assessment);
            if has_proposals {
                note_proposal(&snapshot, &mut item, standing.binding)?;
            }
            items.0.insert(claim.root(), (cause, item.sealed()));
        }
        Ok(items)
    }

    /// None for a claim whose draft would take content out of a file that git does not carry.
    fn diagnose(&self, stale: &[Stale<'_>]) -> Vec<Option<Diagnosis>> {
        let mut unshared = self.workspace.unshared();
        let mut may_read = |claim: &Claim, citations: &[Citation]| {
            claim.current().private && !self.is_shareable || are_shared(citations, &mut unshared)
        };
        let notes: Vec<_> = stale
            .iter()
            .map(|&(claim, standing)| {
                let binding = binding_of((claim, standing));
                let text = claim.text_bound_by(binding)?;
                let evidence = citations_of(binding).zip(&standing.findings).collect();
                may_read(claim, binding.citations()).then_some(StaleNote { text, evidence })
            })
            .collect();
        let readable: Vec<_> = notes.iter().flatten().cloned().collect();
        let mut diagnoses = Resolver::new(&self.workspace).diagnose(&readable).into_iter();
        let diagnosis = |(note, (claim, _)): (&Option<_>, &Stale<'_>)| {
            let diagnosis = note.as_ref().and_then(|_| diagnoses.next())?;
            match &diagnosis.remedy {
                Some(Remedy::Reword(_, cited) | Remedy::Rebind(cited)) => may_read(claim, cited),
                Some(Remedy::Withdraw) | None => true,
            }
            .then_some(diagnosis)
        };
        notes.iter().zip(stale).map(diagnosis).collect()
    }
}

impl StaleItems {
    /// Fits the advice on `item` to its expiry and its dependencies, and returns its cause.
    fn weigh(&self, item: &mut Item, standing: &Standing, assessment: &Assessment) -> GroupCause {
        let has_expired = standing.reasons.iter().any(|why| matches!(why, Reason::Expired(_)));
        let failing = failing_dependencies(standing, assessment);
        if let Some(change) = item.changes.first().cloned() {
            let shares_its_cause = |on: &ClaimView| {
                let upstream = self.0.get(&on.claim).filter(|_| on.status == Status::Stale);
                upstream.is_some_and(|(_, upstream)| {
                    upstream.is_certain()
                        && !upstream.changes.is_empty()
                        && upstream.changes.iter().all(|change| item.changes.contains(change))
                })
            };
            if has_expired || !failing.iter().all(shares_its_cause) {
                item.doubt();
            }
            return GroupCause::Change(change);
        }
        let replaced = failing.iter().find(|on| !on.status.is_live());
        let Some(on) = replaced.or(failing.first()).filter(|_| !has_expired) else {
            return GroupCause::Expired;
        };
        let mut now = None;
        if replaced.is_some() {
            now = current_text(on, assessment);
            item.advice = item.reworded_after(on.text.as_deref(), now.as_deref());
        } else {
            self.follow_root(item, on);
        }
        if failing.len() > 1 {
            item.doubt();
        }
        GroupCause::Dependency { id: on.id, was: on.text.clone(), now }
    }

    /// Ties `item`, which is stale only through `on`, to the claim where that starts.
    fn follow_root(&self, item: &mut Item, on: &ClaimView) {
        let upstream = self.0.get(&on.claim).map(|(_, upstream)| upstream);
        let through = upstream.and_then(|upstream| upstream.basis.through).unwrap_or(on.claim);
        item.basis.through = Some(through);
        let Some((_, root)) = self.0.get(&through) else { return };
        let is_rename = |change: &Change| change.kind == ChangeKind::Renamed;
        let was_renamed =
            root.is_certain() && !root.changes.is_empty() && root.changes.iter().all(is_rename);
        let reworded = item.reworded_after(root.claim.text.as_deref(), root.draft());
        item.advice = reworded.or(was_renamed.then_some(Advice::Follow));
    }
}

impl Item {
    fn take(&mut self, Diagnosis { changes, remedy, is_refuted, .. }: Diagnosis) {
        self.basis.is_refuted = is_refuted;
        let summaries: Vec<_> = changes.iter().map(summary).collect();
        self.basis.reason = (!summaries.is_empty()).then(|| summaries.join("; "));
        self.changes = changes;
        (self.advice, self.basis.evidence) = match remedy {
            Some(Remedy::Reword(rewording, cited)) => (Some(rewording.into()), Some(cited)),
            Some(Remedy::Rebind(cited)) => (Some(Advice::Follow), Some(cited)),
            Some(Remedy::Withdraw) => (Some(Advice::Retract), None),
            None => (None, None),
        };
    }

    /// Something else is wrong with it too, so no advice to keep it is certain.
    fn doubt(&mut self) {
        match &mut self.advice {
            Some(Advice::Correct { certain, .. }) => *certain = false,
            Some(Advice::Follow) => self.advice = None,
            Some(Advice::Retract | Advice::Keep) | None => {}
        }
    }

    /// The draft for it, given that a claim that it depends on goes from `was` to `now`.
    fn reworded_after(&self, was: Option<&str>, now: Option<&str>) -> Option<Advice> {
        reword_dependent(self.claim.text.as_deref()?, [was?, now?]).map(Advice::from)
    }
}

impl From<Rewording> for Advice {
    fn from(Rewording { text, is_certain, .. }: Rewording) -> Self {
        Self::Correct { text, certain: is_certain, proposal: None }
    }
}

/// The sides of the conflict that `claim` is in: the one to keep first, if the evidence decides.
pub(super) fn conflict_items(
    assessment: &Assessment,
    claim: &Claim,
    own: &[Standing],
) -> Vec<Item> {
    let opposed = claim.contradictions().filter_map(|(_, version)| {
        let standing = assessment.standing(version)?;
        (standing.status == Status::Conflicted).then_some((assessment.get(version)?.0, standing))
    });
    let mut seen = HashSet::new();
    let sides = own.iter().map(|side| (claim, side.clone())).chain(opposed);
    let sides: Vec<_> = sides.filter(|(_, side)| seen.insert(side.version)).collect();

    let is_refuted = |(_, side): &&(&Claim, Standing)| {
        let is_changed = |finding: &Finding| matches!(finding, Finding::Changed { .. });
        let is_elsewhere = |why: &Reason| {
            matches!(why, Reason::Awaited(_) | Reason::Untraced(_) | Reason::NotHereYet(_))
        };
        side.findings.iter().any(is_changed) && !side.reasons.iter().any(is_elsewhere)
    };
    let is_last_standing = sides.iter().filter(is_refuted).count() == sides.len() - 1;
    let first = Item::new(ClaimView::new(claim, &own[0]), seen.into_iter().collect());
    let item = |(claim, side): &(&Claim, Standing)| Item {
        claim: ClaimView::new(claim, side),
        changes: plain_changes((claim, side)),
        advice: (is_last_standing && holds((claim, side))).then_some(Advice::Keep),
        withdraws: claim.history().event(side.version).is_some_and(|own| own.is(Kind::Retraction)),
        ..first.clone()
    };
    let mut items: Vec<_> = sides.iter().map(item).map(Item::sealed).collect();
    items.sort_by_key(|item| Reverse(item.advice.is_some()));
    items
}

/// Whether its evidence would make it hold, were it not in conflict.
fn holds((claim, side): Stale<'_>) -> bool {
    let cited = binding_of((claim, side)).citations().iter().zip(&side.findings);
    let statuses = cited.map(|(citation, finding)| citation.status(finding));
    statuses.min() == Some(Status::Holds) && !side.outdated
}

fn binding_of((claim, standing): Stale<'_>) -> &Event {
    claim.history().event(standing.binding).unwrap_or(claim.current())
}

fn plain_changes((claim, standing): Stale<'_>) -> Vec<Change> {
    let cited = binding_of((claim, standing)).citations().iter().zip(&standing.findings);
    cited.filter_map(|(citation, finding)| Change::of(citation, finding)).collect()
}

fn are_shared(citations: &[Citation], unshared: &mut Unshared<'_>) -> bool {
    !citations.iter().filter_map(Citation::path).any(|path| unshared.contains(path))
}

/// The versions that it depends on and that make it stale.
fn failing_dependencies(standing: &Standing, assessment: &Assessment) -> Vec<ClaimView> {
    let failing = standing.reasons.iter().filter_map(|reason| {
        let Reason::Dependency { on, .. } = reason else { return None };
        let standing = assessment.standing(*on)?;
        let fails = standing.outdated || !standing.status.is_live();
        fails.then_some(ClaimView::new(assessment.get(*on)?.0, &standing))
    });
    failing.collect()
}

/// What the claim of a replaced `version` says today, if it says one thing.
fn current_text(version: &ClaimView, assessment: &Assessment) -> Option<String> {
    let (claim, [side]) = assessment.get(version.id)? else { return None };
    ClaimView::new(claim, side).text.filter(|_| side.status.is_live())
}

/// Names the open proposal that says what the draft does, and drops a draft that was rejected.
fn note_proposal(snapshot: &Snapshot, item: &mut Item, binding: EntryId) -> Result<()> {
    let Some(Advice::Correct { text, proposal, .. }) = &mut item.advice else { return Ok(()) };
    let says_it = |event: &&Event| {
        let Some(Record::Proposal(filed)) = event.record() else { return false };
        event.refs.about.contains(&binding) && filed.change.text() == Some(text)
    };
    let events = snapshot.tagged(Tag::Root(item.claim.claim))?;
    let Some(filed) = events.iter().find(says_it) else { return Ok(()) };
    match StoredProposal::read(snapshot, filed)?.decided() {
        Stage::Rejected => item.advice = None,
        _ => *proposal = Some(filed.id),
    }
    Ok(())
}
