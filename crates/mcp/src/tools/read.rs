//! The tools that search for claims and show them.

use holo_ledger::{CitationView, ClaimView, EntryId, Error, Ledger, Lineage, Scope, Shown, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tool::Call;
use crate::render;
use crate::reply::Reply;

const DEFAULT_HITS: usize = 10;
/// More would not fit in a reply.
const MAX_HITS: usize = 100;

/// Find claims, best first, each checked against the files now. Status `holds`
/// means that its evidence is unchanged, `anchored` only that what it names still exists, and
/// `unchecked` that it has no evidence. Do not rely on one that is `stale`, `unknown`, `pending`,
/// `unapproved` or `conflicted` without checking it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Search {
    /// A question, or a few words or names. There are no operators.
    query: String,
    /// The most hits: 10 unless given, and at most 100.
    limit: Option<usize>,
    /// Only claims filed in or under this scope.
    scope: Option<Scope>,
}

/// Show one claim with its status, its evidence and its history: each version, who wrote it, and
/// why. Also shows a question, a handoff or a proposal.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Show {
    /// The id of any version, or its first 8 characters.
    id: String,
}

#[derive(Serialize)]
struct SearchReply<'a> {
    hits: Vec<Hit<'a>>,
    partial: bool,
    semantic: bool,
}

/// A claim without who wrote it, when and where, which would double its cost. `show` has those.
#[derive(Serialize)]
struct Hit<'a> {
    id: EntryId,
    claim: EntryId,
    text: Option<&'a str>,
    status: Status,
    reasons: &'a [String],
    citations: &'a [CitationView],
    scope: Option<&'a Scope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offered: Option<Box<Self>>,
}

impl Call for Search {
    const READ_ONLY: bool = true;

    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let limit = self.limit.filter(|&limit| limit > 0).unwrap_or(DEFAULT_HITS).min(MAX_HITS);
        let found = ledger.search(&self.query, self.scope.as_ref(), limit)?;

        let text = if found.hits.is_empty() {
            "No claim matches.\n".to_owned()
        } else {
            found.hits.iter().map(render::row).collect()
        };
        let hits = found.hits.iter().map(Hit::of).collect();
        let data = SearchReply { hits, partial: found.partial, semantic: found.semantic };
        Ok(Reply::new(&data, text)
            .warn(found.partial.then_some("no claim has all the words; these come closest"))
            .warn(found.warnings.clone())
            .warn(found.hits.iter().filter_map(render::caution)))
    }
}

impl Call for Show {
    const READ_ONLY: bool = true;

    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let shown = ledger.show(&self.id)?;
        let (text, caution) = match &shown {
            Shown::Claim(claim) => (lineage(claim), render::caution(&claim.claim)),
            Shown::Question(question) => (render::question(question), None),
            Shown::Handoff(handoff) => (render::handoff(handoff), None),
            Shown::Proposal(proposal) => (render::proposal(proposal), None),
            Shown::Episode { entry, episode } => {
                (episode.packet_line() + &render::entry(entry), None)
            }
            Shown::Entry(entry) => (render::entry(entry), None),
            other => (
                holo_text::plain::line(&serde_json::to_string(other).unwrap_or_default()) + "\n",
                None,
            ),
        };
        Ok(Reply::new(&shown, text).warn(caution))
    }
}

impl<'a> Hit<'a> {
    fn of(view: &'a ClaimView) -> Self {
        let &ClaimView { id, claim, status, .. } = view;
        let ClaimView { text, reasons, citations, scope, .. } = view;
        let offered = view.offered.as_deref().map(Self::of).map(Box::new);
        Self {
            id,
            claim,
            text: text.as_deref(),
            status,
            reasons,
            citations,
            scope: scope.as_ref(),
            offered,
        }
    }
}

fn lineage(lineage: &Lineage) -> String {
    let mut text = render::claim(&lineage.claim);
    text += &render::list("In conflict with", &lineage.rivals);
    text.push_str("History, latest first:\n");
    text.extend(lineage.history.iter().rev().map(render::entry));
    text
}
