//! One claim in the queue, with what changed under it and the advice on it.

use holo_chain::EntryId;
use holo_identity::Digest;
use holo_notes::Change;
use holo_receipts::{Citation, Status};
use serde::Serialize;

use super::key::Key;
use crate::claims::{Correct, Grounds};
use crate::view::ClaimView;

/// A claim that needs a person.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// How it stands.
    #[serde(flatten)]
    pub claim: ClaimView,
    /// Names it alone, as it is shown here.
    pub key: Key,
    /// What happened to its evidence.
    pub changes: Vec<Change>,
    /// What to do about it, if that can be told.
    pub advice: Option<Advice>,
    /// For a side of a conflict: whether it withdraws its text instead of asserting it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub withdraws: bool,
    /// Stays the same until a version is replaced, or a stale one is bound to other evidence.
    #[serde(skip)]
    pub concern: Digest,
    #[serde(skip)]
    pub(super) basis: Basis,
}

/// What to do about one claim.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "action")]
#[non_exhaustive]
pub enum Advice {
    /// Take this drafted text.
    Correct {
        /// The draft.
        text: String,
        /// Whether it is sure enough to be applied unread.
        certain: bool,
        /// The open proposal that says the same, if one was filed.
        #[serde(skip_serializing_if = "Option::is_none")]
        proposal: Option<EntryId>,
    },
    /// Keep the text: only a name changed, which it does not spell.
    Follow,
    /// Withdraw it: a commit removed what it is about.
    Retract,
    /// Keep this side of the conflict: its evidence holds, and the others' does not.
    Keep,
}

/// What settling a claim takes, beyond what is shown.
#[derive(Debug, Clone, Default)]
pub(super) struct Basis {
    /// Its place in an order in which each claim comes after those that it depends on.
    pub(super) rank: usize,
    /// If it is stale only through others: the root of the claim where that starts.
    pub(super) through: Option<EntryId>,
    /// Whether today's evidence says otherwise than its text.
    pub(super) is_refuted: bool,
    /// The citations that go with the advice.
    pub(super) evidence: Option<Vec<Citation>>,
    /// What the history is told of its changes, if they may be stored there.
    pub(super) reason: Option<String>,
}

impl Item {
    /// The drafted text, if there is one.
    pub fn draft(&self) -> Option<&str> {
        match &self.advice {
            Some(Advice::Correct { text, .. }) => Some(text),
            _ => None,
        }
    }

    /// The open proposal that says what the draft does.
    pub fn proposal(&self) -> Option<EntryId> {
        match self.advice {
            Some(Advice::Correct { proposal, .. }) => proposal,
            _ => None,
        }
    }

    /// The correction that adopts the draft.
    pub fn correction(&self) -> Option<Correct> {
        Some(Correct {
            grounds: self.advised_grounds(),
            ..Correct::new(self.draft()?, self.reason())
        })
    }

    /// Whether its advice can be followed unread.
    pub fn is_certain(&self) -> bool {
        matches!(self.advice, Some(Advice::Correct { certain: true, .. } | Advice::Follow))
    }

    /// Whether calling it still true would settle it.
    pub(super) fn can_be_confirmed(&self) -> bool {
        !self.basis.is_refuted && self.basis.through.is_none()
    }

    /// `ids` are the entries that make it a concern.
    pub(super) fn new(claim: ClaimView, mut ids: Vec<EntryId>) -> Self {
        ids.sort_unstable();
        let ids: Vec<_> = ids.iter().flat_map(|id| *id.0.as_bytes()).collect();
        let concern = Digest::tagged("holo/concern", &ids);
        Self {
            claim,
            key: Key::of(&concern),
            changes: Vec::new(),
            advice: None,
            withdraws: false,
            concern,
            basis: Basis::default(),
        }
    }

    /// Makes its key cover the changes and the advice that it has been given.
    pub(super) fn sealed(self) -> Self {
        let shown = (self.concern, self.claim.id, &self.changes, self.draft(), self.is_certain());
        Self { key: Key::of(&shown), ..self }
    }

    pub(super) fn advised_grounds(&self) -> Grounds {
        Grounds { settles: true, captured: self.basis.evidence.clone(), ..Grounds::default() }
    }

    /// It quotes no other claim, as that would outlive the other's erasure.
    pub(super) fn reason(&self) -> String {
        let general = match self.basis.through {
            Some(_) => "a claim that it depends on changed",
            None if self.claim.status == Status::Stale => "it had gone stale",
            None => "settled in review",
        };
        self.basis.reason.clone().unwrap_or_else(|| general.to_owned())
    }
}
