//! `holo review`: the one queue of what needs a person. It lists it, or asks about each part.

mod decision;
mod drafts;
mod editor;
mod keys;
mod listing;
mod topic;
mod walk;

use clap::Args;
use holo_ledger::proposal::Backing;
use holo_ledger::review::{Answer, Group, Settled, USUAL_MAX_AGE};
use holo_ledger::{ClaimView, Ledger};
use jiff::SignedDuration;
use serde::Serialize;
pub(crate) use topic::Topic;
pub(crate) use walk::Walk;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::AnswerCommand;
use crate::output::print;
use crate::render;

/// Settle what is stale or waiting, with drafted corrections
///
/// Claims that one commit or one change made stale are one group, and one answer settles them. On a
/// terminal it asks about each group, proposal, question and disturbed episode in turn.
#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Review {
    #[command(subcommand)]
    answer: Option<AnswerCommand>,
    /// Include a claim with no evidence after this many days
    #[arg(long, global = true, value_name = "N", default_value_t = USUAL_MAX_AGE.as_hours() / 24)]
    #[arg(value_parser = clap::value_parser!(i64).range(0..=i64::from(u32::MAX)))]
    days: i64,
    /// Only list the queue, even on a terminal
    #[arg(long)]
    list: bool,
    /// Apply the drafts that are certain, and ask nothing
    #[arg(long, conflicts_with = "list")]
    accept_drafts: bool,
}

/// Scripts get the first claim as usual, and all of them under `claims`.
#[derive(Serialize)]
struct AnswerReply<'a> {
    #[serde(flatten)]
    first: Option<&'a ClaimView>,
    #[serde(flatten)]
    settled: &'a Settled,
}

impl Review {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (ledger, max_age) =
            (context.ledger()?, Some(SignedDuration::from_hours(24 * self.days)));
        if let Some(command) = self.answer {
            let (id, given) = command.read()?;
            let group = ledger.find_in_review(&id, max_age)?;
            let (answer, mut backing) = (given.to(&group)?, Backing::default());
            backing.permit = given.permit;
            return answered(context, &ledger.backed(backing).settle(&group, &answer)?);
        }
        if self.accept_drafts {
            return drafts::accept(context, &ledger);
        }
        let queue = ledger.review(max_age)?;
        let is_asking = context.is_interactive() && !self.list;
        let topics = if is_asking { Topic::all_of(&queue, &ledger)? } else { Vec::new() };
        if topics.is_empty() {
            return listing::reply(context, &queue);
        }
        print(&listing::notices(&queue))?;
        let read_again = || Topic::all_of(&ledger.review(max_age)?, &ledger);
        Walk { context, ledger: &ledger, read_again: &read_again, settle: &settle }.through(topics)
    }
}

/// The reply to `review answer` and `inbox answer`. It exits 1 if a claim was left out.
pub(crate) fn answered(context: &Context, settled: &Settled) -> Outcome {
    let reply = AnswerReply { first: settled.claims.first(), settled };
    context.verdict(settled.refused.is_empty(), &reply, |_| render::settled(settled))
}

fn settle(ledger: &Ledger, group: &Group, answer: &Answer) -> Result<Settled, Failure> {
    Ok(ledger.backed(Backing::default()).settle(group, answer)?)
}
