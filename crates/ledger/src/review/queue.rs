//! Everything that needs a person, in one list.

use std::collections::HashSet;

use holo_chain::EntryId;
use holo_evidence::Cited;
use holo_receipts::{Record, Status};
use jiff::SignedDuration;
use serde::Serialize;

use super::cause::GroupCause;
use super::group::{Group, find};
use super::item::Item;
use super::key::Key;
use super::survey::Survey;
use crate::Ledger;
use crate::claims::Filter;
use crate::episode::EpisodeView;
use crate::error::Result;
use crate::packet::Aside;
use crate::upkeep::HiddenText;
use crate::view::{ClaimView, ProposalView, QuestionView, Stage};

/// How long a claim that nothing checks stays out of the queue, unless another age is asked for.
pub const USUAL_MAX_AGE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The reply to [`Ledger::review`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Queue {
    /// The claims: unapproved ones, then what is stale or conflicted by how much it matters, then
    /// those that could not be checked, and those that nothing checks.
    pub groups: Vec<Group>,
    /// The open proposals.
    pub proposals: Vec<ProposalView>,
    /// The open questions.
    pub questions: Vec<QuestionView>,
    /// The erasures that arrived from another copy, and wait to be carried out.
    pub erasures: Vec<WaitingErasure>,
    /// The complete episodes that are disturbed.
    pub episodes: Vec<EpisodeView>,
    /// The entries that bear on no packet until they are approved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreviewed: Vec<Aside>,
}

/// An erasure that hides a text, and has not destroyed it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WaitingErasure {
    /// The first version of the claim.
    pub claim: EntryId,
    /// Who it says that it is by. Names are not authenticated.
    pub erased_by: Option<String>,
    /// The reason that it gives.
    pub reason: Option<String>,
}

impl Ledger {
    /// What needs a person. With a `max_age`, that includes the claims that nothing checks and that
    /// nobody has confirmed for so long. It runs no command, and writes nothing.
    pub fn review(&self, max_age: Option<SignedDuration>) -> Result<Queue> {
        let Survey { groups: stale, unknown, time, .. } = self.take_stock()?;
        // These two need not have evidence, so finding them reads every claim.
        let has_guards = self.guard_check(&self.store.read()?)?.is_some();
        let may_be_plain = has_guards || max_age.is_some();
        let mut claims = if may_be_plain { self.list(&Filter::default())? } else { Vec::new() };
        let unapproved = claims.extract_if(.., |view| view.status == Status::Unapproved).collect();
        claims.retain(|view| {
            let age = time.duration_since(view.confirmed.unwrap_or(view.time));
            view.status == Status::Unchecked && max_age.is_some_and(|max_age| age >= max_age)
        });
        let mut groups = Vec::from_iter(unadvised(GroupCause::Unapproved, unapproved));
        groups.extend(stale);
        groups.extend(unadvised(GroupCause::Unknown, unknown));
        groups.extend(unadvised(GroupCause::Unconfirmed, claims));

        let (unreviewed, mut questions) = (self.unreviewed()?, self.questions()?);
        questions.retain(|question| {
            question.is_open() && unreviewed.iter().all(|entry| entry.id() != question.id)
        });
        let mut erasures: Vec<_> =
            self.upkeep().hidden_texts()?.into_iter().map(WaitingErasure::of).collect();
        erasures.dedup();
        let mut proposals = self.proposals().list(Some(Stage::Open))?;
        self.flag_overtaken(&mut proposals)?;
        let episodes = self.disturbed_episodes()?;
        Ok(Queue { groups, proposals, questions, erasures, episodes, unreviewed })
    }

    /// Says of each proposal whose evidence has changed again that it would be stale at once.
    fn flag_overtaken(&self, proposals: &mut [ProposalView]) -> Result<()> {
        let snapshot = self.store.read()?;
        let mut cited = Vec::new();
        for (at, view) in proposals.iter().enumerate() {
            let Some(event) = snapshot.event(view.id)? else { continue };
            let Some(Record::Proposal(proposal)) = event.record() else { continue };
            let record = proposal.change.record();
            cited.extend(record.iter().flat_map(Record::citations).map(|own| (at, own.clone())));
        }
        drop(snapshot);
        let batch: Vec<_> = cited.iter().map(|(_, citation)| Cited::from(citation)).collect();
        for ((at, citation), finding) in cited.iter().zip(self.workspace.examine(&batch)) {
            if finding.status() == Status::Stale {
                proposals[*at].why.get_or_insert_with(|| {
                    format!("it would be stale at once, as {citation} is not as it cites it")
                });
            }
        }
        Ok(())
    }

    /// What [`Queue::find`] finds in today's queue. An id that no entry has is an error of its own.
    pub fn find_in_review(&self, id: &str, max_age: Option<SignedDuration>) -> Result<Group> {
        if !Key::is_meant_by(id) {
            self.claim(id)?;
        }
        // Most answers are to what is stale, which is found without reading every claim.
        self.take_stock()?.find(id).or_else(|_| self.review(max_age)?.find(id))
    }
}

impl Queue {
    /// The group whose key starts with `id`. The key or id of a claim gives a group of that claim
    /// alone, or its conflict with that side first.
    pub fn find(&self, id: &str) -> Result<Group> {
        find(&self.groups, id)
    }

    /// The open proposals, less those that a group shows as its drafts.
    pub fn other_proposals(&self) -> impl Iterator<Item = &ProposalView> {
        let items = self.groups.iter().flat_map(Group::items);
        let drafts: HashSet<_> = items.filter_map(Item::proposal).collect();
        self.proposals.iter().filter(move |proposal| !drafts.contains(&proposal.id))
    }
}

impl WaitingErasure {
    fn of(HiddenText { claim, erased_by, reason, .. }: HiddenText) -> Self {
        Self { claim, erased_by, reason }
    }
}

fn unadvised(cause: GroupCause, claims: Vec<ClaimView>) -> Option<Group> {
    let item = |view: ClaimView| {
        let ids = vec![view.id];
        Item::new(view, ids)
    };
    let items: Vec<_> = claims.into_iter().map(item).collect();
    (!items.is_empty()).then(|| Group::new(cause, items, Vec::new()))
}
