//! The tools that list the review queue, and settle a group of it.

use holo_ledger::episode::EpisodeView;
use holo_ledger::proposal::{Backing, ProposalView};
use holo_ledger::review::{
    Advice, Answer, Change, Group, Item, Key, Queue, USUAL_MAX_AGE, WaitingErasure,
};
use holo_ledger::{EntryId, Error, Ledger, QuestionView, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grounds::Grounds;
use super::tool::Call;
use crate::render;
use crate::reply::Reply;

/// List the claims that are stale or conflicted, grouped by the commit or change that caused it,
/// with what changed and a drafted correction where the change implies one. Also lists open
/// proposals and questions, and disturbed episodes. Answer a group with `settle`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Review {}

/// Give one answer to a group that `review` listed, or to one claim of it. Where nothing is
/// recommended, read the change and the code first: `confirm` only what is still true.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Settle {
    /// The group's key, or one claim's id. The first 8 characters are enough.
    id: String,
    /// One of the group's options, such as `adopt`, `confirm`, `correct` or `retract`.
    option: String,
    /// For `correct`, which takes one claim: the whole new claim.
    text: Option<String>,
    /// Why, if there is more to say than what changed.
    reason: Option<String>,
    #[serde(flatten)]
    grounds: Grounds,
}

/// The queue, with no more of each claim than an answer takes, so that much of it fits in a reply.
#[derive(Serialize)]
struct QueueSummary<'a> {
    groups: Vec<GroupSummary<'a>>,
    proposals: Vec<&'a ProposalView>,
    questions: &'a [QuestionView],
    erasures: &'a [WaitingErasure],
    episodes: Vec<EpisodeSummary<'a>>,
}

#[derive(Serialize)]
struct EpisodeSummary<'a> {
    id: EntryId,
    name: Option<&'a str>,
    disturbed: &'a [String],
}

#[derive(Serialize)]
struct GroupSummary<'a> {
    key: String,
    title: &'a str,
    changes: Vec<&'a Change>,
    claims: Vec<ClaimSummary<'a>>,
    dependents: Vec<ClaimSummary<'a>>,
    options: Vec<&'a str>,
    recommended: Option<&'a str>,
}

#[derive(Serialize)]
struct ClaimSummary<'a> {
    id: EntryId,
    text: Option<&'a str>,
    status: Status,
    advice: Option<&'a Advice>,
}

impl Call for Review {
    const READ_ONLY: bool = true;

    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let queue = ledger.review(Some(USUAL_MAX_AGE))?;
        let summary = QueueSummary {
            groups: queue.groups.iter().map(GroupSummary::of).collect(),
            proposals: queue.other_proposals().collect(),
            questions: &queue.questions,
            erasures: &queue.erasures,
            episodes: queue.episodes.iter().map(EpisodeSummary::of).collect(),
        };
        Ok(Reply::new(&summary, text(&queue)))
    }
}

impl Call for Settle {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let group = ledger.find_in_review(&self.id, Some(USUAL_MAX_AGE))?;
        let mut answer = Answer::new(group.choose(&self.option)?);
        // Models that fill in every argument leave these blank.
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        (answer.text, answer.reason) = (given(self.text), given(self.reason));
        answer.grounds = self.grounds.into();
        let settled = ledger.backed(Backing::default()).settle(&group, &answer)?;
        let cautions = settled.claims.iter().filter_map(render::caution);
        Ok(Reply::new(&settled, render::list("Settled", &settled.claims)).warn(cautions))
    }
}

impl<'a> GroupSummary<'a> {
    fn of(group: &'a Group) -> Self {
        Self {
            key: short(group.key),
            title: &group.title,
            changes: group.by_change().flat_map(|claims| &claims[0].changes).collect(),
            claims: group.claims.iter().map(ClaimSummary::of).collect(),
            dependents: group.dependents.iter().map(ClaimSummary::of).collect(),
            options: group.options.iter().map(|option| option.name.as_str()).collect(),
            recommended: group.recommended.as_deref(),
        }
    }
}

impl<'a> ClaimSummary<'a> {
    fn of(Item { claim, advice, .. }: &'a Item) -> Self {
        let (text, advice) = (claim.text.as_deref(), advice.as_ref());
        Self { id: claim.id, text, status: claim.status, advice }
    }
}

impl<'a> EpisodeSummary<'a> {
    fn of(EpisodeView { id, name, disturbed, .. }: &'a EpisodeView) -> Self {
        Self { id: *id, name: name.as_deref(), disturbed }
    }
}

fn text(queue: &Queue) -> String {
    let groups = queue.groups.iter().map(|group| format!("Group {}: {group}", short(group.key)));
    let mut text: String = groups.collect();
    text.extend(queue.other_proposals().map(render::proposal));
    text.extend(queue.questions.iter().map(render::question));
    let erasure = |waiting: &WaitingErasure| {
        format!("- [{:.8} erased in another copy] only the user can decide this\n", waiting.claim)
    };
    text.extend(queue.erasures.iter().map(erasure));
    text.extend(queue.episodes.iter().map(|episode| {
        episode.packet_line() + "  next: the user can reopen or dismiss it in `holo review`\n"
    }));
    if text.is_empty() { "Nothing needs review.\n".to_owned() } else { text }
}

fn short(key: Key) -> String {
    format!("{key:.12}")
}
