//! The reply of `/api/show`: what an id names, and for a claim the claims linked to it.

use holo_agent::chat::Target;
use holo_ledger::proposal::ProposalView;
use holo_ledger::{ClaimView, EntryId, Error, HandoffView, Ledger, Lineage, QuestionView, Shown};
use serde::Serialize;

use crate::paging::Page;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Subject {
    Claim {
        claim: Box<Lineage>,
        /// The version that the id names, if it names one. It need not be the latest.
        version: Option<Box<ClaimView>>,
        /// What a change that is drafted on the page is bound to.
        target: Target,
        dependents: Page<ClaimView>,
    },
    Question(QuestionView),
    Handoff(HandoffView),
    Proposal {
        #[serde(flatten)]
        proposal: Box<ProposalView>,
        /// Whether applying it takes a permit, which the page cannot give.
        guarded: bool,
    },
    /// An entry that belongs to none of those.
    Other {
        entry: Shown,
    },
}

impl Subject {
    pub(crate) fn find(ledger: &Ledger, id: &str) -> Result<Self, Error> {
        Ok(match ledger.show(id)? {
            Shown::Claim(lineage) => Self::Claim {
                version: ledger.versions(&[id])?.pop().flatten().map(Box::new),
                target: Target::of(&lineage),
                dependents: claims(ledger, lineage.dependents.iter().copied())?,
                claim: lineage,
            },
            Shown::Question(question) => Self::Question(question),
            Shown::Handoff(handoff) => Self::Handoff(handoff),
            Shown::Proposal(proposal) => {
                let guards = ledger.guards()?;
                let guarded = proposal.action.is_some_and(|action| guards.on(action).is_some());
                Self::Proposal { proposal, guarded }
            }
            entry => Self::Other { entry },
        })
    }
}

/// The claims that the first page of `ids` belong to, as they stand now.
pub(crate) fn claims(
    ledger: &Ledger,
    ids: impl Iterator<Item = EntryId>,
) -> Result<Page<ClaimView>, Error> {
    let Page { items, more } = Page::of(ids);
    let views = items.iter().filter_map(|id| match ledger.claim(&id.to_string()) {
        // It was lost to damage, which the reasons of whatever names it already say.
        Err(Error::UnknownId(_) | Error::WrongKind { .. }) => None,
        found => Some(found),
    });
    Ok(Page { items: views.collect::<Result<_, _>>()?, more })
}
