//! Writes replies as text for a model. Stored text is always quoted, so that it cannot be mistaken
//! for part of the reply itself.

use holo_ledger::proposal::ProposalView;
use holo_ledger::{ClaimView, EntryView, HandoffView, QuestionView, Status};
use holo_text::plain::{clip, line, quote};

/// How much of a text is shown in a list, and how much when it alone was asked for.
const LISTED_CHARS: usize = 400;
const FULL_CHARS: usize = 12_000;

/// A claim in a list, or one that the caller has just written.
pub(crate) fn row(view: &ClaimView) -> String {
    clipped_claim(view, LISTED_CHARS)
}

/// Claims under a heading, or nothing if there are none.
pub(crate) fn list(heading: &str, views: &[ClaimView]) -> String {
    let rows: String = views.iter().map(row).collect();
    if rows.is_empty() { rows } else { format!("{heading}:\n{rows}") }
}

pub(crate) fn claim(view: &ClaimView) -> String {
    clipped_claim(view, FULL_CHARS)
}

/// What to do about a claim that cannot be relied on as it stands.
pub(crate) fn caution(view: &ClaimView) -> Option<String> {
    let advice = match view.status {
        Status::Unapproved => "do not rely on it until the user has approved it",
        Status::Stale => "check it, then `confirm`, `correct` or `retract` it",
        Status::Unknown => "its evidence could not be checked, so check it before relying on it",
        Status::Conflicted => "read each side with `show`, then `correct` or `retract` one",
        Status::Pending => "it describes work that is not merged into this checkout yet",
        _ => return None,
    };
    Some(format!("{:.8} is {}: {advice}", view.id, view.status))
}

pub(crate) fn entry(view: &EntryView) -> String {
    let mut parts = vec![format!("- [{:.8} {}] {:.0}", view.id, view.kind, view.time)];
    parts.extend(view.act.map(|act| act.to_string()));
    parts.extend(view.by.author.iter().map(|author| format!("by {}", listed(author))));
    parts.extend(view.by.client.iter().map(|client| format!("via {}", listed(client))));
    parts.extend(view.text.as_deref().map(listed));
    parts.extend(view.reason.iter().map(|reason| format!("because {}", listed(reason))));
    parts.join(" ") + "\n"
}

pub(crate) fn proposal(view: &ProposalView) -> String {
    let (change, quoted) = (
        view.change.map_or("change".into(), |change| change.to_string()),
        stored(view.text.as_deref(), FULL_CHARS),
    );
    let mut text = format!("- [{:.8} proposal, {}] to {change} {quoted}\n", view.id, view.status);
    text.extend(view.claim.iter().map(|id| detail("about", &format!("{id:.8}"))));
    text.extend(view.reason.iter().map(|reason| detail("because", &listed(reason))));
    text.extend(view.why.iter().map(|why| detail("why", &listed(why))));
    text.extend(view.written.iter().map(|id| detail("wrote", &format!("{id:.8}"))));
    text
}

pub(crate) fn question(view: &QuestionView) -> String {
    let answer =
        view.answer.iter().map(|answer| detail("answer", &stored(Some(answer), FULL_CHARS)));
    let text = stored(view.text.as_deref(), FULL_CHARS);
    format!("- [{:.8} {}] {text}\n", view.id, view.status) + &answer.collect::<String>()
}

pub(crate) fn handoff(view: &HandoffView) -> String {
    let plan = &view.plan;
    let parts = [
        ("objective", std::slice::from_ref(&plan.objective)),
        ("next", plan.next.as_slice()),
        ("constraint", &plan.constraints),
        ("undecided", &plan.questions),
        ("done", &plan.done),
    ];
    let mut text = format!("- [{:.8} handoff, {}] {:.0}\n", view.id, view.status, view.time);
    for (label, items) in parts {
        text.extend(items.iter().map(|item| detail(label, &stored(Some(item), FULL_CHARS))));
    }
    text
}

fn clipped_claim(view: &ClaimView, chars: usize) -> String {
    let scope = view.scope.as_ref().map(|scope| format!("in {}: ", quote(scope.as_str())));
    let (scope, quoted) = (scope.unwrap_or_default(), stored(view.text.as_deref(), chars));
    let private = if view.private { ", private" } else { "" };
    let mut text = format!("- [{:.8} {}{private}] {scope}{quoted}\n", view.id, view.status);
    let fact = |label, fact: &str| detail(label, &line(&clip(fact, LISTED_CHARS)));
    text.extend(view.reasons.iter().map(|reason| fact("why", reason)));
    text.extend(view.offered.iter().map(|old| detail("here", &stored(old.text.as_deref(), chars))));
    text.extend(view.citations.iter().map(|citation| fact("cites", &citation.cite)));
    text.extend(view.depends.iter().map(|id| detail("depends on", &format!("{id:.8}"))));
    text.extend(view.expires.iter().map(|at| detail("expires", &format!("{at:.0}"))));
    text
}

fn detail(label: &str, text: &str) -> String {
    format!("  {label}: {text}\n")
}

fn listed(text: &str) -> String {
    stored(Some(text), LISTED_CHARS)
}

fn stored(text: Option<&str>, chars: usize) -> String {
    text.map_or("(no text)".to_owned(), |text| quote(&clip(text, chars)))
}
