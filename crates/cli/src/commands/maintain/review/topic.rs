//! One thing that a person is asked about.

use holo_ledger::episode::EpisodeView;
use holo_ledger::proposal::ProposalView;
use holo_ledger::review::{Group, Queue};
use holo_ledger::{Aside, EntryId, Ledger, QuestionView, Shown};

use crate::failure::Failure;
use crate::render;

/// A group shows this many of its claims. Splitting it shows the rest.
const SHOWN_CLAIMS: usize = 40;

pub(crate) enum Topic {
    Claims(Box<Group>),
    Proposal(Box<ProposalView>),
    /// An entry that bears on no packet until it is approved, and all that it says.
    Unreviewed(EntryId, Box<Shown>),
    Question(Box<QuestionView>),
    Episode(Box<EpisodeView>),
}

impl Topic {
    pub(super) fn all_of(queue: &Queue, ledger: &Ledger) -> Result<Vec<Self>, Failure> {
        let mut unreviewed = Vec::new();
        for id in queue.unreviewed.iter().map(Aside::id) {
            unreviewed.push(Self::Unreviewed(id, ledger.show(&id.to_string())?.into()));
        }
        let proposals = queue.other_proposals().map(|view| Self::Proposal(view.clone().into()));
        let questions = queue.questions.iter().map(|view| Self::Question(view.clone().into()));
        let episodes = queue.episodes.iter().map(|view| Self::Episode(view.clone().into()));
        let groups = queue.groups.iter().cloned().map(Self::from);
        Ok(groups.chain(proposals).chain(unreviewed).chain(questions).chain(episodes).collect())
    }

    /// The entries that it is about.
    pub(super) fn ids(&self) -> Vec<EntryId> {
        match self {
            Self::Claims(group) => group.claims.iter().map(|item| item.claim.id).collect(),
            Self::Proposal(view) => vec![view.id],
            Self::Unreviewed(id, _) => vec![*id],
            Self::Question(view) => vec![view.id],
            Self::Episode(view) => vec![view.id],
        }
    }

    /// Its group, if the advice on that can be followed unread.
    pub(super) fn certain(&self) -> Option<&Group> {
        match self {
            Self::Claims(group) if group.is_certain() => Some(group),
            _ => None,
        }
    }

    pub(super) fn text(&self) -> String {
        match self {
            Self::Claims(group) => render::group(group, SHOWN_CLAIMS),
            Self::Proposal(view) => render::proposal_in_full(view),
            Self::Unreviewed(_, entry) => {
                render::shown(entry) + &render::note("no packet has this until it is approved")
            }
            Self::Question(view) => render::question(view),
            Self::Episode(view) => render::episode_row(view),
        }
    }
}

impl From<Group> for Topic {
    fn from(group: Group) -> Self {
        Self::Claims(group.into())
    }
}
