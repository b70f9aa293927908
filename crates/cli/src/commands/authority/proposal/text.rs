//! Proposals and their checks, for people.

use holo_ledger::proposal::{
    Applied, ChangeKind, Checked, Compared, Condition, CorrectionStatus, Observation, Outcome,
    ProposalView, Reobserved,
};
use holo_ledger::{Cause, EntryId, EntryView};
use holo_text::plain::{clip, line};

use crate::render;
use crate::render::{DIM, LISTED_CHARS, YELLOW, details, hint, notes};

/// A proposal in a listing.
pub(crate) fn row(view: &ProposalView) -> String {
    let text = view.text.as_ref().or(view.targets.first().and_then(|it| it.text.as_ref()));
    let text = text.map(|text| clip(text, LISTED_CHARS));
    let reason = view.reason.iter().map(|it| format!("because: {}", clip(it, LISTED_CHARS)));
    heading(view, text.as_deref()) + &details(reason.chain(why(view)))
}

/// All that a proposal would write. A person signs on this, so nothing is cut.
pub(crate) fn full(view: &ProposalView) -> String {
    let verb = match view.change {
        Some(ChangeKind::Confirm) => "confirms",
        Some(ChangeKind::Retract) => "retracts",
        Some(ChangeKind::Erase) => "destroys",
        Some(ChangeKind::Reopen) => "reopens",
        Some(ChangeKind::Accept) => "accepts",
        _ => "replaces",
    };
    let mut lines: Vec<_> = view.targets.iter().flat_map(|it| target(verb, it)).collect();
    lines.extend(view.also.iter().flat_map(|it| target("also retracts", it)));
    lines.extend(view.reason.iter().map(|reason| format!("because: {reason}")));
    let is_wrong = view.cause == Some(Cause::Wrong);
    lines.extend(is_wrong.then(|| "calls the old version wrong on every branch".to_owned()));
    lines.extend(view.citations.iter().map(|cite| format!("cites {cite}")));
    lines.extend(view.depends.iter().map(|id| format!("depends on {id:.8}")));
    lines.extend(view.expires.iter().map(|at| format!("expires {at:.0}")));
    lines.extend(view.plan.iter().flat_map(render::plan));
    lines.extend(view.keep.iter().map(|id| format!("{id:.8} must keep holding")));
    lines.push(format!("proposed {:.0} {}", view.time, render::who(&view.by)).trim_end().into());
    lines.extend(render::review(&view.review));
    lines.extend(view.observations.iter().map(observation));
    lines.extend(view.written.iter().map(|id| format!("wrote {id:.8}")));
    let permit = view.permit.zip(view.action);
    lines.extend(permit.map(|(permit, action)| format!("on permit {permit:.8}, for {action}")));
    heading(view, view.text.as_deref()) + &details(lines.into_iter().chain(why(view)))
}

pub(crate) fn applied(reply: &Applied) -> String {
    let view = &reply.proposal;
    let how = view.action.map(|action| format!(" on a permit for {action}")).unwrap_or_default();
    let mut text = format!("applied proposal {:.8}{how}\n", view.id);
    match (&reply.result, view.written) {
        (Some(claim), _) => text += &render::claim(claim),
        (None, written) => text.extend(written.map(|id| format!("wrote {id:.8}\n"))),
    }
    text + &notes(&reply.warnings)
}

/// The checks, as a person is shown them before signing.
pub(crate) fn checked(reply: &Checked) -> String {
    let table = conditions(&reply.conditions, ["before", "after"]);
    outcome(reply.id, &reply.status, &format!("the checks of {:.8}", reply.proposal))
        + &details(table)
        + &commands(&reply.ran, &reply.not_allowed)
}

pub(crate) fn verified(reply: &Checked) -> String {
    let next = match reply.status {
        CorrectionStatus::Verified => {
            format!("`holo proposal approve {:.8}` signs and applies it", reply.proposal)
        }
        _ if !reply.not_allowed.is_empty() => "`holo allow COMMAND`, then verify again".to_owned(),
        CorrectionStatus::Unresolved => {
            "both versions need evidence that can be checked here".to_owned()
        }
        CorrectionStatus::Regression => {
            "correct the claims that would stop holding, too".to_owned()
        }
        CorrectionStatus::Insufficient => {
            "the old version's evidence must fail, and everything must hold after".to_owned()
        }
    };
    checked(reply) + &hint(&next)
}

pub(crate) fn compared(reply: &Compared) -> String {
    outcome(reply.proposal, &reply.status, "as two copies found it")
        + &details(reply.observations.iter().map(observation))
}

pub(crate) fn reobserved(reply: &Reobserved) -> String {
    outcome(reply.proposal, &reply.status, "on a fresh look")
        + &details(conditions(&reply.conditions, ["when signed", "now"]))
        + &commands(&reply.ran, &reply.not_allowed)
}

fn heading(view: &ProposalView, text: Option<&str>) -> String {
    let labels = view.scope.iter().map(|scope| line(scope.as_str()));
    let flags = [(view.private, "private"), (view.needs_verification, "must verify")];
    let labels = labels.chain(flags.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    let labels: Vec<_> = labels.map(|label| format!(" {DIM}[{label}]{DIM:#}")).collect();
    let change = view.change.map(|change| change.to_string());
    let what = [change.as_deref(), text].into_iter().flatten().collect::<Vec<_>>().join(": ");
    let what = if what.is_empty() { "(no text)".to_owned() } else { line(&what) };
    outcome(view.id, &view.status, &(what + &labels.concat()))
}

fn outcome(id: EntryId, status: &dyn ToString, text: &str) -> String {
    format!("{YELLOW}{id:.8}{YELLOW:#} {:<11} {text}\n", status.to_string())
}

fn why(view: &ProposalView) -> Option<String> {
    Some(format!("{}: {}", view.status, view.why.as_ref()?))
}

fn target(verb: &str, entry: &EntryView) -> Vec<String> {
    let said = entry.text.as_ref().or(entry.reason.as_ref()).map(|text| format!(": {text}"));
    let first = format!("{verb} {} {:.8}{}", entry.kind, entry.id, said.unwrap_or_default());
    let cites = entry.citations.iter().filter(|_| verb == "accepts");
    [first].into_iter().chain(cites.map(|cite| format!("  which cites {cite}"))).collect()
}

fn observation(seen: &Observation) -> String {
    let Observation { observer, status, mark, .. } = seen;
    format!("copy {observer} found {status} ({mark}) {}", render::who(&seen.by)).trim_end().into()
}

fn conditions(conditions: &[Condition], [first, second]: [&str; 2]) -> Vec<String> {
    let word = |outcome| match outcome {
        Outcome::Met => "holds",
        Outcome::Unmet => "fails",
        Outcome::Unavailable => "cannot be checked",
    };
    let mut lines = Vec::new();
    for Condition { claim, before, after, before_reasons, after_reasons, .. } in conditions {
        lines.push(format!("{claim:.8} {} {first}, {} {second}", word(*before), word(*after)));
        lines.extend(before_reasons.iter().map(|reason| format!("  {first}: {reason}")));
        lines.extend(after_reasons.iter().map(|reason| format!("  {second}: {reason}")));
    }
    lines
}

fn commands(ran: &[String], not_allowed: &[String]) -> String {
    let refused = not_allowed.iter().map(|command| format!("not allowed, so not run: {command}"));
    details(ran.iter().map(|command| format!("ran {command}")).chain(refused))
}
