//! `holo inbox`: the part of the review queue that wakes have raised, and answering it.

use clap::Args;
use holo_agent::host::Snapshot;
use holo_agent::wake::{self, Question};
use holo_cycle::View;
use holo_ledger::Ledger;
use holo_ledger::review::{Answer, Group, Settled};

use super::engine::{how_to_turn_on, with_waker};
use crate::commands::maintain::{Topic, Walk, answered};
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::flags::AnswerCommand;
use crate::output::print;
use crate::render::{self, counted, hint};

/// A listed question shows this many of its claims.
const SHOWN_CLAIMS: usize = 10;

/// See and answer the questions that `holo wake` raised
///
/// They are the few groups of `holo review` that matter most, and take the same answers. On a
/// terminal it asks each in turn.
#[derive(Args)]
pub(crate) struct Inbox {
    #[command(subcommand)]
    answer: Option<AnswerCommand>,
    /// Only list them, even on a terminal
    #[arg(long)]
    list: bool,
}

impl Inbox {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let ledger = context.ledger()?;
        let home = wake::home(&ledger)?;
        if let Some(command) = self.answer {
            let (id, answer) = command.read()?;
            return answered(
                context,
                &with_waker(&ledger, &home, |waker| waker.answer(&id, answer))?,
            );
        }
        let snapshot = home.read()?;
        let view = snapshot.as_ref().map(Snapshot::view);
        let inbox = wake::Inbox::read(&ledger, view)?;
        if context.is_interactive() && !self.list && !inbox.questions.is_empty() {
            print(&unasked(&inbox))?;
            let read_again = || {
                let snapshot = home.read()?;
                Ok(topics(wake::Inbox::read(&ledger, snapshot.as_ref().map(Snapshot::view))?))
            };
            let walk = Walk { context, ledger: &ledger, read_again: &read_again, settle: &settle };
            return walk.through(topics(inbox));
        }
        let has_policy = view.map(View::policy).transpose()?.flatten().is_some();
        context.reply(&inbox, |inbox| listing(inbox, has_policy) + &unasked(inbox))
    }
}

fn topics(inbox: wake::Inbox) -> Vec<Topic> {
    inbox.questions.into_iter().map(|question| question.group.into()).collect()
}

fn settle(ledger: &Ledger, group: &Group, answer: &Answer) -> Result<Settled, Failure> {
    with_waker(ledger, &wake::home(ledger)?, |waker| waker.settle(group, answer, None))
}

fn listing(inbox: &wake::Inbox, has_policy: bool) -> String {
    let question = |Question { group, .. }: &Question| {
        render::group(group, SHOWN_CLAIMS) + &render::group_hint(group, "inbox")
    };
    match &inbox.questions[..] {
        [] if has_policy => "no question is waiting\n".to_owned(),
        [] => "no question is waiting\n".to_owned() + &hint(how_to_turn_on()),
        questions => questions.iter().map(question).collect::<Vec<_>>().join("\n"),
    }
}

fn unasked(inbox: &wake::Inbox) -> String {
    if inbox.unasked == 0 {
        return String::new();
    }
    let more = counted(inbox.unasked, "group of claims is", "groups of claims are");
    hint(&format!("{more} not in the inbox; `holo review` lists all"))
}
