//! The whole queue as one reply, for `--list`, a pipe or a script.

use holo_ledger::proposal::ProposalView;
use holo_ledger::review::{Group, Queue, WaitingErasure};
use holo_ledger::{Aside, ClaimView, QuestionView};
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::render::{self, WAITING_HINT, counted, details, hint, status_row};

#[derive(Serialize)]
struct QueueReply<'a> {
    /// Every claim of every group, by status.
    claims: Vec<HintedClaim<'a>>,
    #[serde(flatten)]
    queue: &'a Queue,
}

#[derive(Serialize)]
struct HintedClaim<'a> {
    #[serde(flatten)]
    claim: &'a ClaimView,
    hint: String,
}

pub(super) fn reply(context: &Context, queue: &Queue) -> Outcome {
    let mut claims: Vec<_> = queue.groups.iter().flat_map(hinted).collect();
    claims.sort_by_key(|hinted| hinted.claim.status);
    context.reply(&QueueReply { claims, queue }, |_| text(queue))
}

/// What waits for a person, and cannot be settled by an answer.
pub(super) fn notices(queue: &Queue) -> String {
    let mut text: String = queue.erasures.iter().map(erasure).collect();
    if !text.is_empty() {
        text += &hint(WAITING_HINT);
    }
    text
}

fn hinted(group: &Group) -> impl Iterator<Item = HintedClaim<'_>> {
    let own = group.claims.iter().map(|item| HintedClaim {
        claim: &item.claim,
        hint: render::next_step(group, &format!("{:.8}", item.claim.id), "review"),
    });
    own.chain(group.dependents.iter().map(|item| HintedClaim {
        claim: &item.claim,
        hint: render::next_step(group, &format!("{:.8}", group.key), "review"),
    }))
}

fn text(queue: &Queue) -> String {
    let group = |group| render::group(group, usize::MAX) + &render::group_hint(group, "review");
    let mut parts: Vec<_> = queue.groups.iter().map(group).collect();
    parts.push(queue.other_proposals().map(proposal).collect());
    parts.push(queue.unreviewed.iter().filter_map(unreviewed).collect());
    parts.push(queue.questions.iter().map(question).collect());
    let episodes: String = queue.episodes.iter().map(render::episode_row).collect();
    parts.push(episodes + &render::episode_hint(&queue.episodes));
    parts.push(notices(queue));
    let certain = queue.groups.iter().filter(|group| group.is_certain());
    match certain.map(|group| group.claims.len()).sum() {
        0_usize => {}
        count => {
            let drafts = counted(count, "draft that is", "drafts that are");
            parts
                .push(hint(&format!("`holo review --accept-drafts` applies the {drafts} certain")));
        }
    }
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() { "nothing needs review\n".to_owned() } else { parts.join("\n") }
}

fn proposal(view: &ProposalView) -> String {
    let hint = format!("hint: `holo proposal approve {:.8}`, or `holo proposal reject`", view.id);
    render::proposal_row(view) + &details([hint])
}

fn unreviewed(entry: &Aside) -> Option<String> {
    let Aside::Unreviewed { id, kind } = entry else { return None };
    let hint = format!("hint: `holo proposal approve {id:.8}` shows it, and lets it into packets");
    Some(status_row(*id, &"unreviewed", &kind.to_string()) + &details([hint]))
}

fn question(view: &QuestionView) -> String {
    render::question(view) + &details([format!("hint: `holo answer {:.8} TEXT`", view.id)])
}

fn erasure(WaitingErasure { claim, erased_by, reason, .. }: &WaitingErasure) -> String {
    let by = erased_by.iter().map(|name| format!("by {name}"));
    status_row(*claim, &"erasure", "another copy erased it, and this one still has its text")
        + &details(by.chain(reason.iter().map(|reason| format!("because: {reason}"))))
}
