//! The tools that record a handoff and resume from one.

use holo_identity::Digest;
use holo_ledger::{EntryId, Error, Focus, GateStatus, HandoffPlan, HandoffRef, Ledger};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tool::Call;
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
#[derive(Deserialize, JsonSchema)]
pub(super) struct Handoff {
    /// What the work is for.
    objective: String,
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
        let mut plan = HandoffPlan::new(self.objective);
        (plan.next, plan.done) = (self.next, self.done);
        (plan.constraints, plan.questions) = (self.constraints, self.questions);
        let done = ledger.handoff(&plan, &Focus::default())?;
        let text = format!("Recorded handoff {:.8}. Claims carried: {}.\n", done.id, done.carried);
        Ok(Reply::new(&done, text))
    }
}

fn caution(status: GateStatus) -> Option<&'static str> {
    match status {
        GateStatus::Current => None,
        GateStatus::Stale => Some(
            "the handoff is stale: deal with what changed, then record a new one with `handoff`",
        ),
        GateStatus::Invalid => Some("the handoff is invalid: do not continue from it"),
        GateStatus::Unknown => {
            Some("this store cannot check the handoff: call `resume` without it to see the latest")
        }
    }
}
