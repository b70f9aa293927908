//! A group of the review queue as text: what changed, the claims that it touches, and their drafts.

use holo_ledger::review::{
    Advice, AnswerOption, Change, ChangeKind, Choice, Commit, Group, GroupCause, Item, Settled,
};
use holo_ledger::{CitationKind, Status};
use holo_text::plain::{clip, line};

use super::claim::{LISTED_CHARS, claim, row};
use super::diff;
use super::style::{BOLD, DIM, GREEN, YELLOW, counted, hint, notes};

/// Lines up with the text after a claim's id.
const INDENT: &str = "           ";

/// `group`, with no more than about `most` of its claims.
pub(crate) fn group(group: &Group, most: usize) -> String {
    let mut rows = vec![heading(group)];
    if let GroupCause::Dependency { was: Some(was), now, .. } = &group.cause {
        rows.extend(indent(diff::lines(was, now.as_deref().unwrap_or_default())));
    }
    // A long run of claims leaves room for the changes after it.
    let (mut room, share) = (most, (most / group.by_change().count()).max(1));
    for claims in group.by_change() {
        if room > 0 {
            rows.extend(claims[0].changes.iter().flat_map(|change| evidence(change, group)));
        }
        let is_cut = group.claims.len() > most;
        let shown = if is_cut { &claims[..share.min(room).min(claims.len())] } else { claims };
        rows.extend(shown.iter().flat_map(|item| claim_rows(item, group)));
        room -= shown.len();
    }
    let mut unshown = group.claims.len() - (most - room);
    if !group.dependents.is_empty() {
        rows.push(format!("  {DIM}stale only because they depend on the above:{DIM:#}"));
        rows.extend(group.dependents.iter().take(most).flat_map(|item| claim_rows(item, group)));
        unshown += group.dependents.len().saturating_sub(most);
    }
    if unshown > 0 {
        rows.push(format!("  {DIM}… and {unshown} more{DIM:#}"));
    }
    rows.join("\n") + "\n"
}

/// How to answer `group` by `command`, such as `review`.
pub(crate) fn group_hint(group: &Group, command: &str) -> String {
    hint(&next_step(group, &format!("{:.8}", group.key), command))
}

/// What can be done about `group`, or the claim of it that `id` names.
pub(crate) fn next_step(group: &Group, id: &str, command: &str) -> String {
    let names = group.options.iter().map(|option| option.name.as_str());
    let answer = match group.recommended.as_deref().zip(group.because) {
        Some((best, because)) => {
            let others: Vec<_> = names.filter(|&name| name != best).collect();
            format!("`holo {command} answer {id} {best}`, as {because}; or {}", others.join(", "))
        }
        None => format!("`holo {command} answer {id} {}`", names.collect::<Vec<_>>().join("|")),
    };
    let mut citations = group.claims.iter().flat_map(|item| &item.claim.citations);
    match group.cause {
        GroupCause::Unapproved => format!("`holo proposal approve ID` accepts one; else {answer}"),
        GroupCause::Unknown if citations.any(|cited| cited.kind == CitationKind::Check) => {
            format!("`holo allow` the command, then `holo recheck`; else {answer}")
        }
        _ => answer,
    }
}

/// What an answer came to: one claim in full, or a row for each.
pub(crate) fn settled(Settled { answer, claims, warnings, .. }: &Settled) -> String {
    let mut text = match &claims[..] {
        [only] => claim(only),
        several => several.iter().map(row).collect(),
    };
    if answer == "dismiss" {
        text += &notes(&["it will not be asked again; `holo review` still lists it".into()]);
    }
    text + &notes(warnings)
}

fn heading(group: &Group) -> String {
    let mut facts = Vec::new();
    if let GroupCause::Commit(Commit { date, .. }) = &group.cause {
        facts.push(date.clone());
    }
    if group.is_several() {
        facts.push(counted(group.claims.len(), "claim", "claims"));
    }
    if group.cause != GroupCause::Conflict {
        facts.extend(group.why.iter().map(ToString::to_string));
    }
    let title = line(&clip(&group.title, LISTED_CHARS));
    let heading = format!("{YELLOW}{:.8}{YELLOW:#} {BOLD}{title}{BOLD:#}", group.key);
    if facts.is_empty() { heading } else { format!("{heading} {DIM}({}){DIM:#}", facts.join("; ")) }
}

/// One change as a diff, less what the group's heading has said.
fn evidence(change: &Change, group: &Group) -> Vec<String> {
    let Change { kind, place, was, now, commit, .. } = change;
    let mut rows = Vec::new();
    if !matches!(&group.cause, GroupCause::Change(own) if own == change) {
        let what = match kind {
            ChangeKind::Removed => " is gone",
            ChangeKind::Renamed => " was renamed",
            ChangeKind::Value | ChangeKind::Edited => "",
        };
        rows.push(format!("  {}{what}", line(place)));
    }
    let is_named =
        |commit: &&Commit| matches!(&group.cause, GroupCause::Commit(own) if own == *commit);
    if let Some(Commit { id, date, subject, .. }) = commit.as_ref().filter(|own| !is_named(own)) {
        let subject = line(&clip(subject, LISTED_CHARS));
        rows.push(format!("  {DIM}in commit {id:.8} of {date}: {subject}{DIM:#}"));
    }
    if now.is_some() || !place.starts_with(was) {
        rows.extend(indent(diff::lines(was, now.as_deref().unwrap_or_default())));
    }
    rows
}

fn claim_rows(item: &Item, group: &Group) -> Vec<String> {
    let (view, text) = (&item.claim, item.claim.text.as_deref().unwrap_or("(no text)"));
    let [was, now] = match item.draft() {
        Some(draft) => diff::words(text, draft),
        None => [line(&clip(text, LISTED_CHARS)), String::new()],
    };
    let keeps_it = |option: &AnswerOption| option.choice == Choice::Keep { version: view.id };
    let side = group.options.iter().position(keeps_it);
    let number = side.map(|at| format!("{BOLD}{}{BOLD:#} ", at + 1)).unwrap_or_default();
    let verb = if item.withdraws { "(a retraction of) " } else { "" };
    let private = if view.private { format!(" {DIM}[private]{DIM:#}") } else { String::new() };
    let mut rows = vec![format!("  {YELLOW}{:.8}{YELLOW:#} {number}{verb}{was}{private}", view.id)];

    let arrow = format!("{}{GREEN}→{GREEN:#}", &INDENT[2..]);
    match item.advice {
        Some(Advice::Correct { certain: true, .. }) => rows.push(format!("{arrow} {now}")),
        Some(Advice::Correct { .. }) => rows.push(format!("{arrow} {now} {DIM}(uncertain){DIM:#}")),
        Some(Advice::Follow) => rows.push(format!("{arrow} {DIM}the text stays{DIM:#}")),
        _ => {}
    }
    // The diff and the heading say why a claim is stale, unless there is more to it.
    let is_explained = view.status == Status::Stale
        && group.cause != GroupCause::Expired
        && view.reasons.len() <= item.changes.len().max(1);
    let reasons = view.reasons.iter().filter(|_| !is_explained);
    rows.extend(
        reasons.map(|why| format!("{INDENT}{DIM}{}{DIM:#}", line(&clip(why, LISTED_CHARS)))),
    );
    rows
}

fn indent(rows: Vec<String>) -> impl Iterator<Item = String> {
    rows.into_iter().map(|row| format!("    {row}"))
}
