//! The results of checking and applying a proposal, as text.

use holo_ledger::proposal::{
    Applied, Checked, Compared, Condition, CorrectionStatus, Outcome, Reobserved,
};

use crate::render::{self, details, hint, notes, observation, status_row};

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
    status_row(reply.id, &reply.status, &format!("the checks of {:.8}", reply.proposal))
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
    status_row(reply.proposal, &reply.status, "as two copies found it")
        + &details(reply.observations.iter().map(observation))
}

pub(crate) fn reobserved(reply: &Reobserved) -> String {
    status_row(reply.proposal, &reply.status, "on a fresh look")
        + &details(conditions(&reply.conditions, ["when signed", "now"]))
        + &commands(&reply.ran, &reply.not_allowed)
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
