//! The engine as a host uses it: boot it, run cycles, and stop it.

use std::mem;

use holo_identity::Digest;
use serde::{Deserialize, Serialize};

use crate::bookkeeping::{Books, key};
use crate::kernel::Kernel;
use crate::policy::Allowance;
use crate::{
    Continuity, Cycle, DebtState, Debts, Error, Event, MAX_PAGE, Memory, Policy, Ran, Receipt,
    State, Store, Transaction, View,
};

/// The single writer of a [`Store`].
pub struct Engine<S> {
    kernel: Kernel<S>,
    interrupted: Vec<Receipt>,
}

/// How an engine starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Boot {
    /// On an empty store: create the root.
    Fresh,
    /// After a clean stop: write one marker, and carry on.
    #[default]
    PauseResume,
    /// After anything else: record unfinished cycles as halted, with their debts still open.
    Recover,
}

impl Boot {
    /// The mode that `state` calls for.
    pub fn fitting(state: &dyn State) -> Self {
        match state.get(key::STOPPED) {
            Some(_) => Self::PauseResume,
            None if state.page("", "", 1).is_empty() => Self::Fresh,
            None => Self::Recover,
        }
    }
}

impl<S: Store> Engine<S> {
    /// Starts on `store`. Only a fresh boot uses `seed`, which should be random outside tests.
    pub fn boot(store: S, mode: Boot, seed: [u8; 16]) -> Result<Self, Error> {
        let (view, fitting) = (View::of(&store), Boot::fitting(&store));
        let (continuity, books) = match mode {
            Boot::Fresh if fitting == Boot::Fresh => initial_records(seed),
            Boot::Fresh => return Err(Error::NotEmpty),
            Boot::PauseResume | Boot::Recover => (view.continuity()?, view.books()?),
        };
        let unfinished = match mode {
            Boot::Recover => view.open(DebtState::Running, None, MAX_PAGE)?,
            _ if mode == fitting => Vec::new(),
            _ => return Err(Error::NotStopped),
        };
        let (allowance, descendants) = (Allowance::default(), Vec::new());
        let kernel = Kernel { books, continuity, allowance, descendants, broken: None, store };
        let mut engine = Self { kernel, interrupted: Vec::new() };
        let mut marker = Transaction { events: vec![Event::Woke(mode)], ..Transaction::default() };
        marker.writes.insert(key::STOPPED.into(), None);
        match mode {
            Boot::Fresh => engine.kernel().commit(marker)?,
            Boot::PauseResume | Boot::Recover => engine.kernel().save(marker)?,
        }
        for debt in unfinished.into_iter().rev() {
            let receipt = engine.kernel().interrupt(debt)?;
            engine.interrupted.push(receipt);
        }
        Ok(engine)
    }

    /// Runs `cycle` as the root holon, under the standing policy as it is now.
    pub fn run<C: Cycle>(&mut self, cycle: &mut C) -> Result<Ran<C::Output>, Error> {
        let kernel = self.kernel();
        kernel.allowance = Allowance(kernel.view().policy()?);
        let (receipt, result) = kernel.run(cycle, None)?;
        Ok(Ran { receipt, result, descendants: mem::take(&mut kernel.descendants) })
    }

    /// Writes the stop marker. An engine that is dropped instead recovers at its next boot.
    pub fn stop(mut self) -> Result<S, Error> {
        let mut marker = Transaction { events: vec![Event::Stopped], ..Transaction::default() };
        marker.writes.insert(key::STOPPED.into(), Some(true.into()));
        self.kernel().save(marker)?;
        Ok(self.kernel.store)
    }

    /// Reads its state.
    pub fn view(&self) -> View<'_> {
        View::of(self.store())
    }

    /// The cycles that this boot found unfinished, innermost first.
    pub fn interrupted(&self) -> &[Receipt] {
        &self.interrupted
    }

    /// The store it writes.
    pub fn store(&self) -> &S {
        &self.kernel.store
    }

    pub(crate) fn kernel(&mut self) -> &mut Kernel {
        &mut self.kernel
    }
}

impl Engine<Memory> {
    /// A fresh engine with a fixed identity that keeps nothing, for tests and dry runs.
    #[expect(clippy::missing_panics_doc, reason = "an empty memory store cannot fail")]
    pub fn in_memory() -> Self {
        Self::boot(Memory::default(), Boot::Fresh, [0; 16]).expect("empty memory takes any commit")
    }

    /// Like [`in_memory`](Self::in_memory), with `policy` as the standing policy.
    pub fn in_memory_under(policy: &Policy) -> Self {
        let mut engine = Self::in_memory();
        engine.kernel.store.tree.apply([(key::POLICY.into(), Some(serde_json::json!(policy)))]);
        engine
    }
}

fn initial_records(seed: [u8; 16]) -> (Continuity, Books) {
    let id = Digest::tagged("holo/cycle/root", &seed);
    let secret = Digest::tagged("holo/cycle/secret", &seed);
    let books =
        Books { cycles: 0, debts: Debts::default(), recent: vec![], secret, trace: id, turns: 0 };
    (Continuity { id, last_integrated_cycle: None }, books)
}
