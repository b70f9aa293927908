//! Runs a cycle through its six phases. No other code opens or closes a debt.

use std::any::Any;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use holo_identity::Digest;
use serde::Serialize;
use serde_json::json;

use crate::bookkeeping::{Books, key};
use crate::lease::{Lease, PhaseEffects};
use crate::policy::Allowance;
use crate::{
    Cause, Continuity, Cycle, CycleId, Debt, DebtState, Error, Event, Halt, Outcome, Phase,
    Receipt, Stop, Store, Transaction, View,
};

/// The holon that top-level cycles run as.
pub(crate) const ROOT: &str = "root";

/// How many receipts the projection shows.
const RECENT_RECEIPTS: usize = 8;

pub(crate) struct Kernel<S: ?Sized = dyn Store> {
    pub(crate) books: Books,
    pub(crate) continuity: Continuity,
    pub(crate) allowance: Allowance,
    pub(crate) descendants: Vec<(Receipt, Option<Stop>)>,
    /// After a failed commit, memory may be ahead of the store.
    pub(crate) broken: Option<Error>,
    pub(crate) store: S,
}

/// One cycle on its way through the phases.
struct Pass<'k> {
    kernel: &'k mut Kernel,
    current: Debt,
    /// The debt as last recorded, if it is open.
    recorded: Option<Debt>,
    pending: Transaction,
}

type Ended<T> = (Receipt, Result<T, Stop>);

impl Kernel {
    pub(crate) fn run<C: Cycle>(
        &mut self,
        cycle: &mut C,
        parent: Option<&Debt>,
    ) -> Result<Ended<C::Output>, Error> {
        self.check()?;
        let mut pass = Pass::begin(self, cycle.kind(), parent);
        let result = pass.run_phases(cycle);
        let phase = pass.current.phase;
        let outcome = result.as_ref().err().map_or(Outcome::Completed, |stop| stop.outcome(phase));
        Ok((pass.end(outcome)?, result))
    }

    /// Records as halted a cycle that was running when the process ended.
    pub(crate) fn interrupt(&mut self, debt: Debt) -> Result<Receipt, Error> {
        let outcome = Outcome::Halted { cause: Cause::Interrupted, phase: debt.phase };
        let pending = Transaction::default();
        Pass { kernel: self, recorded: Some(debt.clone()), current: debt, pending }.end(outcome)
    }

    /// Commits `transaction` together with the totals that it changed.
    pub(crate) fn commit(&mut self, mut transaction: Transaction) -> Result<(), Error> {
        for event in transaction.events.iter().filter(|event| !event.is_marker()) {
            self.books.trace = digest("holo/cycle/trace", &(self.books.trace, event));
        }
        let root = format!("{}{}", key::ROOTS, self.continuity.id);
        transaction.writes.insert(root, Some(json!(self.continuity)));
        transaction.writes.insert(key::BOOKS.into(), Some(json!(self.books)));
        self.save(transaction)
    }

    pub(crate) fn save(&mut self, transaction: Transaction) -> Result<(), Error> {
        self.check()?;
        self.broken = self.store.commit(transaction).err().map(Error::Store);
        self.check()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.broken.clone().map_or(Ok(()), Err)
    }

    pub(crate) fn view(&self) -> View<'_> {
        View::of(&self.store)
    }

    pub(crate) fn keyed_digest(&self, bytes: &[u8]) -> Digest {
        Digest::tagged("holo/cycle/keyed", &[self.books.secret.as_bytes(), bytes].concat())
    }
}

impl<'k> Pass<'k> {
    fn begin(kernel: &'k mut Kernel, kind: &str, parent: Option<&Debt>) -> Self {
        kernel.books.cycles += 1;
        let current = Debt {
            before: kernel.books.debts,
            coh: false,
            cycle: CycleId(kernel.books.cycles),
            holon: parent.map_or(ROOT.into(), |parent| format!("{}/{kind}", parent.holon)),
            kind: kind.into(),
            parent: parent.map(|parent| parent.cycle),
            phase: Phase::Fit,
            read_back: kernel.continuity.last_integrated_cycle,
            state: DebtState::Running,
        };
        Self { kernel, current, recorded: None, pending: Transaction::default() }
    }

    fn run_phases<C: Cycle>(&mut self, cycle: &mut C) -> Result<C::Output, Stop> {
        self.phase(Phase::Fit, |lease| cycle.fit(lease))?;
        self.phase(Phase::Offer, |lease| cycle.offer(lease))?;
        self.record_debt(Some(self.current.clone()));
        self.phase(Phase::Accept, |lease| cycle.accept(lease))?;
        self.commit_before(Phase::Run)?;
        let output = self.phase(Phase::Run, |lease| cycle.run(lease))?;
        self.phase(Phase::Publish, |lease| {
            cycle.publish(lease, &output)?;
            lease.publish_output(&output)
        })?;
        self.current.coh = true;
        self.commit_before(Phase::Integrate)?;
        self.phase(Phase::Integrate, |lease| cycle.integrate(lease, &output))?;
        self.current.coh = false;
        Ok(output)
    }

    /// Runs one phase with its lease, and keeps its writes only if it succeeds.
    fn phase<P, T, E: Into<Stop>>(
        &mut self,
        phase: Phase,
        work: impl FnOnce(&mut Lease<'_, P>) -> Result<T, E>,
    ) -> Result<T, Stop> {
        self.current.phase = phase;
        let mut lease = Lease::new(self.kernel, &self.current);
        let done = catch_unwind(AssertUnwindSafe(|| work(&mut lease)));
        let value = done.map_err(|payload| panicked(&*payload))?.map_err(Into::into)?;
        let PhaseEffects { writes, notes, folded, .. } = lease.effects;
        let cycle = self.current.cycle;
        self.pending.writes.extend(writes);
        if matches!(phase, Phase::Offer | Phase::Accept | Phase::Publish) {
            self.pending.events.push(Event::Passed { cycle, notes, phase });
        }
        for debt in folded {
            self.close(&debt);
            self.pending.events.push(Event::Folded { by: cycle, cycle: debt.cycle });
            let last = &mut self.kernel.continuity.last_integrated_cycle;
            *last = Some(debt.cycle).max(*last);
        }
        Ok(value)
    }

    fn commit_before(&mut self, next: Phase) -> Result<(), Error> {
        self.current.phase = next;
        self.record_debt(Some(self.current.clone()));
        self.kernel.commit(Transaction { mid_cycle: true, ..mem::take(&mut self.pending) })
    }

    fn end(mut self, outcome: Outcome) -> Result<Receipt, Error> {
        let state = match outcome {
            Outcome::Completed => Some(DebtState::Completed),
            Outcome::Halted { .. } if self.recorded.is_some() => Some(DebtState::Halted),
            Outcome::Halted { .. } | Outcome::Refused { .. } => None,
        };
        self.record_debt(state.map(|state| Debt { state, ..self.current.clone() }));
        let Debt { before, cycle, holon, kind, parent, read_back, .. } = self.current;
        let (books, continuity) = (&mut self.kernel.books, self.kernel.continuity.id);
        let (after, regression) = (books.debts, books.debts.total() > before.total());
        let receipt = Receipt {
            after,
            before,
            continuity,
            cycle,
            holon,
            kind,
            outcome,
            parent,
            read_back,
            regression,
        };
        books.turns += u64::from(parent.is_none());
        books.recent.insert(0, receipt.clone());
        books.recent.truncate(RECENT_RECEIPTS);
        self.pending.events.push(Event::Ended(receipt.clone()));
        self.kernel.commit(Transaction { mid_cycle: parent.is_some(), ..self.pending })?;
        Ok(receipt)
    }

    /// Replaces this cycle's debt in the books.
    fn record_debt(&mut self, debt: Option<Debt>) {
        if let Some(old) = self.recorded.take() {
            self.close(&old);
        }
        if let Some(new) = &debt {
            self.kernel.books.debts.flux += 1;
            self.kernel.books.debts.coh += u64::from(new.coh);
            self.pending.writes.insert(new.key(), Some(json!(new)));
        }
        self.recorded = debt;
    }

    fn close(&mut self, debt: &Debt) {
        let totals = &mut self.kernel.books.debts;
        totals.flux = totals.flux.saturating_sub(1);
        totals.coh = totals.coh.saturating_sub(debt.coh.into());
        self.pending.writes.insert(debt.key(), None);
    }
}

/// The digest of one of the engine's own records.
pub(crate) fn digest(domain: &str, record: &impl Serialize) -> Digest {
    let bytes = holo_identity::to_canonical(record).expect("records hold only small numbers");
    Digest::tagged(domain, &bytes)
}

fn panicked(payload: &(dyn Any + Send)) -> Halt {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let message = owned.or_else(|| payload.downcast_ref().copied()).unwrap_or("a phase panicked");
    Halt { cause: Cause::Panicked, error: message.into() }
}
