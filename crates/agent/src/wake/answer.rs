//! Carrying out a person's answer, as a cycle of its own.

use holo_chain::EntryId;
use holo_codes::ErrorClass;
use holo_cycle::{Cycle, Halt, Publish, Run};
use holo_identity::Digest;
use holo_ledger::Grounds;
use holo_ledger::authority::Permit;
use holo_ledger::review::{self, Choice, Group, Settled};
use jiff::Timestamp;

use super::doors::Doors;
use super::error::Error;
use super::inbox::dismissible;
use super::questions::{QUESTIONS, Questions};
use super::waker::Waker;

/// What a person says to a question.
#[derive(Debug, Clone, Default)]
pub struct Answer {
    /// An option's name or number, or `recommended`. `keep` keeps the side that was named.
    pub option: String,
    /// The wording, for `correct`.
    pub text: Option<String>,
    /// Why, if there is more to say than what changed.
    pub reason: Option<String>,
    /// New evidence for `confirm` or `correct`.
    pub grounds: Grounds,
    /// For a change that a guard covers.
    pub permit: Option<Permit>,
}

/// Writes an answer to the ledger. A refusal is an outcome, and leaves the engine no debt.
struct Settle<F> {
    write: F,
    outcome: Option<Result<Settled, holo_ledger::Error>>,
}

struct Dismiss<'g>(&'g Group, Timestamp);

impl Answer {
    /// What it means for `group`.
    pub fn to(&self, group: &Group) -> Result<review::Answer, holo_ledger::Error> {
        let mut answer = review::Answer::new(group.choose(&self.option)?);
        (answer.text, answer.reason) = (self.text.clone(), self.reason.clone());
        answer.grounds = self.grounds.clone();
        Ok(answer)
    }
}

impl Waker<'_> {
    /// Applies `answer` to the group whose key is `id`, or to the one claim whose id it is, raised
    /// or not.
    pub fn answer(&mut self, id: &str, answer: Answer) -> Result<Settled, Error> {
        // A question leaves out what was dismissed, so its key may be no group's in the queue.
        let mut survey = self.ledger.take_stock()?;
        survey.groups = self.questions()?.undismissed(&survey).collect();
        let group = survey.find(id).or_else(|_| self.ledger.find_in_review(id, None))?;
        let group = dismissible(group);
        self.settle(&group, &answer.to(&group)?, answer.permit)
    }

    /// Applies `answer` to `group`, provided that it is still as it was shown.
    pub fn settle(
        &mut self,
        group: &Group,
        answer: &review::Answer,
        permit: Option<Permit>,
    ) -> Result<Settled, Error> {
        let backed = Doors::new(self.ledger, permit).backed();
        if answer.choice == Choice::Dismiss {
            let unchanged = backed.settle(group, answer)?;
            self.engine.run(&mut Dismiss(group, Timestamp::now()))?.result?;
            return Ok(unchanged);
        }
        let mut cycle = Settle { write: || backed.settle(group, answer), outcome: None };
        self.engine.run(&mut cycle)?.result?;
        Ok(cycle.outcome.ok_or_else(|| Error::Halted("it did not run".into()))??)
    }
}

impl<F: Fn() -> Result<Settled, holo_ledger::Error>> Cycle for Settle<F> {
    type Output = Option<EntryId>;

    fn kind(&self) -> &'static str {
        "answer"
    }

    fn run(&mut self, _: &mut Run) -> Result<Option<EntryId>, Halt> {
        let outcome = match (self.write)() {
            Err(error) if error.class() == ErrorClass::Environment => return Err(error.into()),
            outcome => self.outcome.insert(outcome),
        };
        Ok(match outcome {
            Ok(settled) => settled.claims.first().map(|claim| claim.id),
            Err(refusal) => refusal.proposals().first().map(|proposal| proposal.id),
        })
    }
}

impl Cycle for Dismiss<'_> {
    type Output = Digest;

    fn kind(&self) -> &'static str {
        "dismiss"
    }

    fn run(&mut self, _: &mut Run) -> Result<Digest, Halt> {
        Ok(self.0.claims[0].concern)
    }

    fn publish(&mut self, lease: &mut Publish, _: &Digest) -> Result<(), Halt> {
        let mut questions: Questions = lease.shared(QUESTIONS)?.unwrap_or_default();
        questions.dismiss(self.0, self.1);
        lease.share(QUESTIONS, &questions)
    }
}
