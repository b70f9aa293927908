//! Showing the claim, question, handoff, proposal or episode that an id belongs to.

use holo_chain::EntryId;
use holo_claims::Claim;
use holo_receipts::Kind;
use serde::Serialize;

use crate::episode::{EpisodeStatus, EpisodeView};
use crate::error::Result;
use crate::read::{StoredProposal, dependents_of, history_of, resolve, side_views, with_related};
use crate::view::{ClaimView, EntryView, HandoffView, ProposalView, QuestionView};
use crate::{Error, Ledger};

/// What an id turned out to name.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Shown {
    /// A claim, by any entry of its history.
    Claim(Box<Lineage>),
    /// A question, or its answer.
    Question(QuestionView),
    /// A handoff.
    Handoff(HandoffView),
    /// A proposal.
    Proposal(Box<ProposalView>),
    /// An entry of an episode that has not been erased.
    Episode {
        /// The entry.
        #[serde(flatten)]
        entry: EntryView,
        /// How the episode stands.
        episode: Box<EpisodeView>,
    },
    /// Any other entry.
    Entry(EntryView),
}

/// A claim's latest version, and how it came about.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Lineage {
    /// The latest version.
    #[serde(flatten)]
    pub claim: ClaimView,
    /// Every entry about it, earliest first.
    pub history: Vec<EntryView>,
    /// The other live versions, if it was corrected in several ways.
    pub rivals: Vec<ClaimView>,
    /// The first versions of the claims that have depended on it.
    pub dependents: Vec<EntryId>,
    /// Whether an erasure hides its text, and waits for a person before destroying it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub erasure_waits: bool,
}

impl Ledger {
    /// The claim, question or handoff that the entry `id` belongs to.
    pub fn show(&self, id: &str) -> Result<Shown> {
        let snapshot = self.store.read()?;
        let named = resolve(&snapshot, id)?;
        if named.is(Kind::Proposal) {
            let view = ProposalView::new(&snapshot, &StoredProposal::read(&snapshot, &named)?)?;
            return Ok(Shown::Proposal(view.into()));
        }
        let history = history_of(&snapshot, &named)?;
        if let Some(question) = QuestionView::new(&history) {
            return Ok(Shown::Question(question));
        }
        if let Some(handoff) = history.latest(Kind::Handoff) {
            return Ok(Shown::Handoff(self.handoff_reader(&snapshot)?.view(handoff)?));
        }
        let entry = EntryView::new(history.event(named.id).unwrap_or(&named));
        if history.latest(Kind::Episode).is_some()
            && let Some(episode) = self.episode_of(&snapshot, &named)?
            && episode.status != EpisodeStatus::Erased
        {
            return Ok(Shown::Episode { entry, episode: episode.into() });
        }
        let Some(claim) = Claim::fold(history) else { return Ok(Shown::Entry(entry)) };

        let (root, dependents) = (claim.root(), dependents_of(&snapshot, &claim)?);
        let history = claim.history().events().iter().map(EntryView::new).collect();
        let claims = self.with_clearances(&snapshot, with_related(&snapshot, vec![claim])?)?;
        let erasure_waits = snapshot.held()?.contains(&root);
        drop(snapshot);
        let assessment = self.assess(claims);
        let mut sides = side_views(&assessment, root);
        let claim = sides.next().ok_or(Error::WrongKind { id: root, expected: "a claim" })?;
        let rivals = sides.collect();
        Ok(Shown::Claim(Lineage { claim, history, rivals, dependents, erasure_waits }.into()))
    }

    /// The latest version of the claim that the entry `id` belongs to.
    pub fn claim(&self, id: &str) -> Result<ClaimView> {
        let snapshot = self.store.read()?;
        self.current(&snapshot, &resolve(&snapshot, id)?)
    }
}
