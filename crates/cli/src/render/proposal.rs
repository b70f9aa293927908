//! Proposals as text.

use holo_ledger::proposal::{ChangeKind, Observation, ProposalView};
use holo_ledger::{Cause, EntryId, EntryView};
use holo_text::plain::{clip, line};

use super::claim::{self, LISTED_CHARS};
use super::style::{DIM, YELLOW, details};

/// A proposal in a listing.
pub(crate) fn proposal_row(view: &ProposalView) -> String {
    let text = view.text.as_ref().or(view.targets.first().and_then(|target| target.text.as_ref()));
    let text = text.map(|text| clip(text, LISTED_CHARS));
    let reason =
        view.reason.iter().map(|reason| format!("because: {}", clip(reason, LISTED_CHARS)));
    heading(view, text.as_deref()) + &details(reason.chain(why(view)))
}

/// All that a proposal would write. A person signs on this, so nothing is cut.
pub(crate) fn proposal_in_full(view: &ProposalView) -> String {
    let verb = match view.change {
        Some(ChangeKind::Confirm) => "confirms",
        Some(ChangeKind::Retract) => "retracts",
        Some(ChangeKind::Erase) => "destroys",
        Some(ChangeKind::Reopen) => "reopens",
        Some(ChangeKind::Accept) => "accepts",
        _ => "replaces",
    };
    let mut lines: Vec<_> = view.targets.iter().flat_map(|entry| target(verb, entry)).collect();
    lines.extend(view.ends.iter().flat_map(|entry| target("keeps out of packets the", entry)));
    lines.extend(view.also.iter().flat_map(|entry| target("also retracts", entry)));
    lines.extend(view.reason.iter().map(|reason| format!("because: {reason}")));
    let is_wrong = view.cause == Some(Cause::Wrong);
    lines.extend(is_wrong.then(|| "calls the old version wrong on every branch".to_owned()));
    lines.extend(view.citations.iter().map(|cite| format!("cites {cite}")));
    lines.extend(view.depends.iter().map(|id| format!("depends on {id:.8}")));
    lines.extend(view.expires.iter().map(|at| format!("expires {at:.0}")));
    lines.extend(view.plan.iter().flat_map(claim::plan_lines));
    lines.extend(view.keep.iter().map(|id| format!("{id:.8} must keep holding")));
    lines.push(format!("proposed {:.0} {}", view.time, claim::who(&view.by)).trim_end().into());
    lines.extend(claim::review(&view.review));
    lines.extend(view.observations.iter().map(observation));
    lines.extend(view.written.iter().map(|id| format!("wrote {id:.8}")));
    let permit = view.permit.zip(view.action);
    lines.extend(permit.map(|(permit, action)| format!("on permit {permit:.8}, for {action}")));
    heading(view, view.text.as_deref()) + &details(lines.into_iter().chain(why(view)))
}

fn heading(view: &ProposalView, text: Option<&str>) -> String {
    let labels = view.scope.iter().map(|scope| line(scope.as_str()));
    let flags = [(view.private, "private"), (view.needs_verification, "must verify")];
    let labels = labels.chain(flags.iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned()));
    let labels: Vec<_> = labels.map(|label| format!(" {DIM}[{label}]{DIM:#}")).collect();
    let change = view.change.map(|change| change.to_string());
    let what = [change.as_deref(), text].into_iter().flatten().collect::<Vec<_>>().join(": ");
    let what = if what.is_empty() { "(no text)".to_owned() } else { line(&what) };
    status_row(view.id, &view.status, &(what + &labels.concat()))
}

pub(crate) fn status_row(id: EntryId, status: &dyn ToString, text: &str) -> String {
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

pub(crate) fn observation(seen: &Observation) -> String {
    let Observation { observer, status, mark, .. } = seen;
    format!("copy {observer} found {status} ({mark}) {}", claim::who(&seen.by)).trim_end().into()
}
