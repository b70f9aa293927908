//! The tools that record or close a handoff, and resume from one.

use holo_codes::ErrorCode;
use holo_identity::Digest;
use holo_ledger::{
    EntryId, Error, Focus, GateStatus, HandoffPlan, HandoffRef, HandoffStatus, Ledger,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tool::Call;
use crate::refusal::Refusal;
use crate::reply::Reply;

/// Leaves room in a reply for JSON's escapes.
const MAX_BUDGET: usize = 16_000;

/// Call this before starting work. Returns the project's memory, checked against the files now:
/// the latest handoff, the claims that are usable, those that need a recheck and why, open
/// questions, and what was found untrue.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Resume {
    /// The task at hand, so that the claims that are relevant to it come first.
    about: Option<String>,
    /// The most characters: 8000 unless given, and at most 16000.
    budget: Option<usize>,
    /// The id of a handoff to continue from. The call fails, saying what changed, unless
    /// everything that it relied on is as it was.
    handoff: Option<String>,
    /// With `handoff`: count anything written since as a change.
    #[serde(default)]
    strict: bool,
}

/// Record where the work stands, before leaving it unfinished. The next `resume` shows it, and
/// says whether the claims that it relied on have changed since. Put lasting facts in `remember`.
/// Once the work of a handoff is finished, call this with only `close`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Handoff {
    /// What the work is for. Required, unless you `close`.
    objective: Option<String>,
    /// The next action.
    next: Option<String>,
    /// What is finished.
    #[serde(default)]
    done: Vec<String>,
    /// What must be respected.
    #[serde(default)]
    constraints: Vec<String>,
    /// What is still undecided.
    #[serde(default)]
    questions: Vec<String>,
    /// The id of a handoff whose work is finished, so that `resume` no longer shows it.
    close: Option<String>,
}

/// The packet's text has its claims, so they are not repeated as lists.
#[derive(Serialize)]
struct ResumeReply<'a> {
    packet_id: Digest,
    text: &'a str,
    handoff: Option<HandoffId>,
    gate: Option<GateSummary>,
    omitted: u64,
}

#[derive(Serialize)]
struct HandoffId {
    id: EntryId,
}

#[derive(Serialize)]
struct GateSummary {
    status: GateStatus,
}

impl Call for Resume {
    const READ_ONLY: bool = true;

    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let mut focus = Focus::default();
        let budget = self.budget.filter(|&budget| budget > 0).unwrap_or(focus.budget);
        (focus.about, focus.budget) = (self.about, budget.min(MAX_BUDGET));
        let packet = match &self.handoff {
            Some(id) => ledger.resume_handoff(HandoffRef::Id(id), self.strict, &focus)?,
            None => ledger.resume(&focus)?,
        };

        let status = packet.gate.as_ref().map(|gate| gate.status);
        let data = ResumeReply {
            packet_id: packet.packet_id,
            text: &packet.text,
            handoff: packet.handoff.map(|handoff| HandoffId { id: handoff.id }),
            gate: status.map(|status| GateSummary { status }),
            omitted: packet.omitted,
        };
        let reply = Reply::new(&data, packet.text.clone()).warn(status.and_then(caution));
        let is_blocked = self.handoff.is_some() && status != Some(GateStatus::Current);
        Ok(if is_blocked { reply.refused() } else { reply })
    }
}

impl Call for Handoff {
    fn run(self, ledger: &Ledger) -> Result<Reply, Error> {
        let mut plan = HandoffPlan::new(self.objective.unwrap_or_default());
        (plan.next, plan.done) = (self.next, self.done);
        (plan.constraints, plan.questions) = (self.constraints, self.questions);
        let refuse = |why| Ok(Refusal::new(ErrorCode::BadArguments, why).into());
        match self.close {
            Some(id) if plan == HandoffPlan::default() => close(ledger, &id),
            Some(_) => refuse("give `close` alone, and record any new handoff in another call"),
            None if plan.objective.is_empty() => refuse("give an `objective`, or an id to `close`"),
            None => record(ledger, &plan),
        }
    }
}

fn record(ledger: &Ledger, plan: &HandoffPlan) -> Result<Reply, Error> {
    let done = ledger.handoff(plan, &Focus::default())?;
    let text = format!("Recorded handoff {:.8}. Claims carried: {}.\n", done.id, done.carried);
    Ok(Reply::new(&done, text))
}

fn close(ledger: &Ledger, id: &str) -> Result<Reply, Error> {
    let reply = ledger.close_handoff(HandoffRef::Id(id))?;
    let is_closed = reply.handoff.status == HandoffStatus::Closed;
    let state = if is_closed { "closed" } else { "not closed until the user approves" };
    Ok(Reply::new(&reply, format!("Handoff {:.8} is {state}.\n", reply.handoff.id)))
}

fn caution(status: GateStatus) -> Option<&'static str> {
    match status {
        GateStatus::Current => None,
        GateStatus::Stale => Some(
            "the handoff is stale: deal with what changed, then record a new one with `handoff`",
        ),
        GateStatus::Closed => {
            Some("the handoff is closed: its work is finished, so do not continue it")
        }
        GateStatus::Invalid => Some("the handoff is invalid: do not continue from it"),
        GateStatus::Unknown => {
            Some("this store cannot check the handoff: call `resume` without it to see the latest")
        }
    }
}
