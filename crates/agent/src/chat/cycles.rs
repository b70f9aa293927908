//! The cycles that call the model and save a turn. The engine gets ids and keyed digests, never text.

use holo_cycle::{Cycle, Halt, Integrate, Offer, Publish, Run, Stop};
use holo_ledger::EntryId;
use holo_model::Reply;
use holo_receipts::Kind;
use holo_store::Snapshot;

use super::conversation::Conversation;
use super::error::Error;
use super::turn::{SavedSource, Turn};

/// One reply from the model.
pub(super) struct Round<F> {
    pub(super) ask: F,
    pub(super) reply: Reply,
}

/// Adds an answered turn to its conversation. Until its Publish, the history is untouched.
pub(super) struct SaveTurn<'a> {
    pub(super) conversation: &'a Conversation<'a>,
    pub(super) began: LedgerPosition,
    pub(super) turn: Turn<SavedSource>,
    pub(super) is_kept: bool,
}

/// Where the ledger stood.
#[derive(PartialEq, Eq)]
pub(super) struct LedgerPosition {
    head: Vec<EntryId>,
    erasures: u64,
}

impl LedgerPosition {
    pub(super) fn of(snapshot: &Snapshot) -> Self {
        Self { head: snapshot.head(), erasures: snapshot.count(Some(Kind::Erasure)) }
    }
}

impl<F: FnMut() -> Result<Reply, Error>> Cycle for Round<F> {
    /// How many calls the server recognised.
    type Output = usize;

    fn kind(&self) -> &'static str {
        "chat_round"
    }

    fn run(&mut self, _: &mut Run) -> Result<usize, Halt> {
        self.reply = (self.ask)()?;
        Ok(self.reply.calls.len())
    }
}

impl SaveTurn<'_> {
    fn keep(&mut self) -> Result<(), Error> {
        let snapshot = self.conversation.ledger.store().read()?;
        let now = LedgerPosition::of(&snapshot);
        if now.erasures != self.began.erasures {
            return Err(Error::Erased);
        }
        self.turn.ledger_changed = now != self.began;
        self.conversation.append(&snapshot, self.turn.clone())?;
        self.is_kept = true;
        Ok(())
    }
}

impl Cycle for SaveTurn<'_> {
    /// The versions behind the answer.
    type Output = Vec<EntryId>;

    fn kind(&self) -> &'static str {
        "chat_turn"
    }

    fn offer(&mut self, lease: &mut Offer) -> Result<(), Stop> {
        Ok(lease.emit("turn", lease.digest(&(&self.turn.question, &self.turn.answer))?)?)
    }

    fn run(&mut self, _: &mut Run) -> Result<Vec<EntryId>, Halt> {
        Ok(self.turn.sources.iter().map(|seen| seen.version).collect())
    }

    fn publish(&mut self, _: &mut Publish, _: &Vec<EntryId>) -> Result<(), Halt> {
        Ok(self.keep()?)
    }

    fn integrate(&mut self, lease: &mut Integrate, _: &Vec<EntryId>) -> Result<(), Halt> {
        let turns: u64 = lease.own("turns")?.unwrap_or(0);
        lease.keep("turns", &(turns + 1))
    }
}
