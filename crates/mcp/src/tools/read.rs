//! Tools that look claims up.

use holo_ledger::{ClaimView, Error, Ledger, Lineage, Scope, Shown};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use crate::render;
use crate::reply::Reply;

const USUAL_HITS: usize = 10;
/// More would not fit in a reply.
const MOST_HITS: usize = 100;

/// Find claims by their words, best first, each checked against the files now. Status `holds`
/// means that its evidence is unchanged, `anchored` only that what it names still exists, and
/// `unchecked` that it has no evidence. Do not rely on one that is `stale`, `unknown`, `pending`,
/// `unapproved` or `conflicted` without checking it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Search {
    /// A few plain words. There are no operators.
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

impl Call for Search {
    const READ_ONLY: bool = true;

    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let limit = self.limit.filter(|&limit| limit > 0).unwrap_or(USUAL_HITS).min(MOST_HITS);
        let found = ledger.search(&self.query, self.scope.as_ref(), limit)?;

        let mut text: String = found.hits.iter().map(render::row).collect();
        text.extend(found.hits.is_empty().then_some("No claim matches.\n"));
        let hits: Vec<_> = found.hits.iter().map(hit).collect();
        let data = json!({"hits": hits, "partial": found.partial, "capped": found.capped});
        Ok(Reply::new(&data, text)
            .warn(found.partial.then_some("no claim has all the words; these have only some"))
            .warn(found.capped.then_some("only the latest matches were ranked; add a rarer word"))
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
            Shown::Entry(entry) => (render::entry(entry), None),
            other => (holo_text::plain::line(&json!(other).to_string()) + "\n", None),
        };
        Ok(Reply::new(&shown, text).warn(caution))
    }
}

/// Who wrote a claim, when and where would double the cost of a hit; `show` has that.
fn hit(view: &ClaimView) -> Value {
    let ClaimView { id, claim, text, status, reasons, citations, scope, offered, .. } = view;
    let mut hit = json!({
        "id": id, "claim": claim, "text": text, "status": status,
        "reasons": reasons, "citations": citations, "scope": scope,
    });
    if let Some(offered) = offered {
        hit["offered"] = self::hit(offered);
    }
    hit
}

fn lineage(lineage: &Lineage) -> String {
    let mut text = render::claim(&lineage.claim);
    text.extend((!lineage.rivals.is_empty()).then_some("In conflict with:\n"));
    text.extend(lineage.rivals.iter().map(render::row));
    text.push_str("History, latest first:\n");
    text.extend(lineage.history.iter().rev().map(render::entry));
    text
}
