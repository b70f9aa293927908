//! Claims, questions and ledger entries as text.

use anstyle::Style;
use holo_ledger::proposal::Review;
use holo_ledger::{
    ClaimView, EntryId, EntryView, HandoffPlan, Health, Provenance, QuestionView, Status, Written,
};
use holo_text::plain::{clip, line};

use super::list;
use super::style::{DIM, GREEN, RED, YELLOW, details, indented, notes};

pub(crate) fn written(reply: &Written) -> String {
    claim(&reply.claim) + &auto_cited(&reply.auto_cited) + &notes(&reply.warnings)
}

pub(crate) fn auto_cited(cites: &[String]) -> String {
    let note = || format!("cited from the text: {} (--no-cite turns this off)", cites.join(", "));
    notes((!cites.is_empty()).then(note).as_slice())
}

pub(crate) fn ids(ids: &[EntryId]) -> String {
    let short: Vec<_> = ids.iter().map(|id| format!("{id:.8}")).collect();
    if short.is_empty() { "none".to_owned() } else { short.join(" ") }
}

/// A listing shows this much of a text; `holo show` has all of it.
pub(crate) const LISTED_CHARS: usize = 400;

/// A claim in a listing: one row, and a line for each reason.
pub(crate) fn row(view: &ClaimView) -> String {
    let text = view.text.as_deref().map(|text| clip(text, LISTED_CHARS));
    let offered = offered(view).map(|text| clip(&text, LISTED_CHARS));
    heading(view, text.as_deref()) + &details(view.reasons.iter().cloned().chain(offered))
}

/// A claim in full, with what it rests on.
pub(crate) fn claim(view: &ClaimView) -> String {
    let cites = view.citations.iter().map(|citation| format!("cites {}", citation.cite));
    let depends = view.depends.iter().map(|id| format!("depends on {id:.8}"));
    let expires = view.expires.iter().map(|at| format!("expires {at:.0}"));
    let lines = cites
        .chain(depends)
        .chain(expires)
        .chain(review(&view.review))
        .chain(view.reasons.iter().cloned())
        .chain(offered(view));
    heading(view, view.text.as_deref()) + &details(lines)
}

/// Claims in a listing, or `empty` if there are none.
pub(crate) fn rows(views: &[ClaimView], empty: &str) -> String {
    list(views, row, empty)
}

pub(crate) fn entry(view: &EntryView) -> String {
    let mut lines: Vec<_> = view.act.iter().map(ToString::to_string).collect();
    lines.extend(view.text.clone());
    lines.extend(view.reason.iter().map(|reason| format!("because: {reason}")));
    lines.extend(view.replaces.iter().map(|id| format!("replaces {id:.8}")));
    lines.extend(view.about.iter().map(|id| format!("about {id:.8}")));
    lines.extend(view.verdict.iter().map(|status| format!("found {status}")));
    lines.extend(view.citations.iter().map(|cite| format!("cites {cite}")));
    lines.extend(view.permit.iter().map(|permit| format!("permit {permit:.8}")));
    lines.extend(review(&view.review));
    let when = format!("{:.0} {}", view.time, line(&who(&view.by)));
    let body = indented("    ", lines);
    format!(
        "{YELLOW}{:.8}{YELLOW:#} {:<13} {DIM}{}{DIM:#}\n{body}",
        view.id,
        view.kind,
        when.trim_end()
    )
}

/// Who wrote something, and where. It is not yet plain.
pub(crate) fn who(by: &Provenance) -> String {
    let names = [by.author.as_deref(), by.client.as_deref()].into_iter().flatten();
    let mut who = names.collect::<Vec<_>>().join(" via ");
    who.extend(by.branch.iter().flat_map(|branch| [" on ", branch]));
    who.extend(by.commit.iter().map(|commit| format!(" at {commit:.8}")));
    who.trim().to_owned()
}

/// Lines for [`details`]. Anyone can write these, and the wording says so.
pub(crate) fn review(review: &Review) -> impl Iterator<Item = String> {
    let reviewer = review.reviewer.iter().map(|name| format!("names as reviewer: {name}"));
    reviewer.chain(
        review.approval_reference.iter().map(|reference| format!("names as approval: {reference}")),
    )
}

/// Lines for [`details`]: a handoff's plan, less its objective.
pub(crate) fn plan_lines(plan: &HandoffPlan) -> Vec<String> {
    let mut lines: Vec<_> = plan.next.iter().map(|text| format!("next: {text}")).collect();
    for (label, items) in
        [("constraint", &plan.constraints), ("undecided", &plan.questions), ("done", &plan.done)]
    {
        lines.extend(items.iter().map(|text| format!("{label}: {text}")));
    }
    lines
}

pub(crate) fn question(view: &QuestionView) -> String {
    let text = line(view.text.as_deref().unwrap_or("(no text)"));
    format!("{YELLOW}{:.8}{YELLOW:#} {:<11} {text}\n", view.id, view.status)
        + &details(view.answer.iter().map(|answer| format!("answer: {answer}")))
        + &details(view.other_answers.iter().map(|answer| format!("also answered: {answer}")))
        + &notes(&view.warnings)
}

/// For a pending correction: what applies in this checkout instead.
fn offered(view: &ClaimView) -> Option<String> {
    Some(format!("here: {}", view.offered.as_ref()?.text.as_ref()?))
}

fn heading(view: &ClaimView, text: Option<&str>) -> String {
    let style = match view.status {
        Status::Holds | Status::Anchored => GREEN,
        Status::Stale | Status::Conflicted | Status::Unapproved => RED,
        Status::Unknown | Status::Pending => YELLOW,
        Status::Unchecked => Style::new(),
        Status::Erased | Status::Retracted | Status::Superseded => DIM,
    };
    let labels = view.scope.iter().map(|scope| line(scope.as_str()));
    let labels = labels.chain(view.pinned.then(|| "pinned".to_owned()));
    let labels = labels.chain(view.private.then(|| "private".to_owned()));
    let labels: Vec<_> = labels.map(|label| format!(" {DIM}[{label}]{DIM:#}")).collect();
    let (id, status, text) = (view.id, view.status, line(text.unwrap_or("(no text)")));
    format!("{YELLOW}{id:.8}{YELLOW:#} {style}{status:<11}{style:#} {text}{}\n", labels.concat())
}

/// How many claims have each status, as in `3 holds, 1 stale`.
pub(crate) fn claim_counts(health: &Health) -> String {
    let counts = health.claims.iter().filter(|&(_, &count)| count > 0);
    let counts: Vec<_> = counts.map(|(status, count)| format!("{count} {status}")).collect();
    if counts.is_empty() { "none".to_owned() } else { counts.join(", ") }
}
