//! What the kernel calls, what it leaves alone, and what it does when its store or transport fails.

use std::sync::Mutex;
use std::{iter, thread};

use holo_budget::{
    Adapter, Ask, DeliveryError, Once, OutOfBand, Pack, Reason, Rounds, Route, Router, RunError,
    State, Status,
};

use super::*;

/// A seam that must not be used.
struct Untouchable;

impl Router for Untouchable {
    fn route<'a>(&'a self, _: &'a Item) -> Route<'a> {
        panic!("the router was called")
    }
}

impl OutOfBand for Untouchable {
    fn can_observe(&self) -> bool {
        false
    }

    fn is_resolved(&self, _: &Item) -> bool {
        panic!("a blind source was asked")
    }
}

struct AllResolved;

impl OutOfBand for AllResolved {
    fn can_observe(&self) -> bool {
        true
    }

    fn is_resolved(&self, _: &Item) -> bool {
        true
    }
}

/// A transport that does something, and then fails.
struct Down<F>(F);

impl<F: FnMut()> Transport for Down<F> {
    fn deliver(&mut self, _: &Ask<'_>) -> Result<(), DeliveryError> {
        self.0();
        Err(DeliveryError("no route".into()))
    }
}

struct FullDisk;

impl Store for FullDisk {
    type Error = &'static str;

    fn transact<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> Result<R, Self::Error> {
        change(&mut State::default());
        Err("the disk is full")
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_failed_delivery_costs_nothing_and_can_be_retried(
        asks in scoped(asks()),
        once in select(&[None, Some(Once::PerWindow), Some(Once::Ever)][..]),
    ) {
        let pack = Pack::new(Policy { once, ..Policy::naive() }).unwrap();
        let mut state = State::default();
        for (ask, path) in asks {
            let before = state.clone();
            let failed = judge(&mut Kernel::new(&pack, &mut state, Down(|| ())), &ask, path);
            prop_assert_eq!(&state, &before);
            let retried = judge(&mut Kernel::new(&pack, &mut state, Vec::new()), &ask, path);
            let undelivered = failed.status() == Status::Undelivered;
            prop_assert_eq!(retried.status() == Status::Escalated, undelivered);
        }
    }
}

#[test]
fn a_refund_takes_nothing_from_the_next_window() {
    let (pack, shared, urgent) = (Pack::naive(), Mutex::new(State::default()), item("a", 95, 0));
    let midnight = || {
        shared.lock().unwrap().roll_over(1);
        judge(&mut Kernel::new(&pack, &shared, Vec::new()), &urgent, "r");
    };
    judge(&mut Kernel::new(&pack, &shared, Down(midnight)), &urgent, "r");
    assert_eq!(shared.lock().unwrap().spent("r"), 1);
}

#[test]
fn threads_that_share_a_store_cannot_overspend() {
    let pack = Pack::new(Policy { hard_cap: Some(500), ..Policy::naive() }).unwrap();
    let shared = Mutex::new(State::default());
    let work = || {
        let mut kernel = Kernel::new(&pack, &shared, Vec::new());
        for _ in 0..400 {
            judge(&mut kernel, &item("a", 95, 0), "r/a");
        }
        kernel.transport.len()
    };
    let delivered = thread::scope(|threads| {
        [(); 4].map(|()| threads.spawn(work)).map(|worker| worker.join().unwrap())
    });
    assert_eq!(delivered.iter().sum::<usize>(), 500);
}

#[test]
fn nothing_is_delivered_unless_its_charge_was_saved() {
    let (pack, scope, urgent) = (Pack::naive(), Scope::default(), item("a", 95, 0));
    let mut kernel = Kernel::new(&pack, FullDisk, Vec::new());
    assert_eq!(kernel.evaluate(&urgent, Frame::new(&scope, 3)), Err("the disk is full"));
    assert_eq!(kernel.transport, []);
}

#[test]
fn the_first_discard_rule_wins_and_the_router_is_not_called() {
    let pack = Pack::naive().discard_when(|_| true).discard_when(|_| panic!("tried after a match"));
    let mut kernel = Kernel::in_memory(&pack).with_router(&Untouchable);
    assert_eq!(judge(&mut kernel, &item("a", 0, 0), "r").reason, Reason::Discarded(1));
}

#[test]
fn only_a_source_that_can_observe_resolves() {
    let (pack, urgent) = (Pack::naive(), item("a", 95, 0));
    let run = |source: &dyn OutOfBand| {
        let kernel = Kernel::in_memory(&pack).with_out_of_band(source);
        let mut adapter = Adapter { feed: iter::empty(), kernel, scope: Scope::default() };
        let outcome = judge(&mut adapter.kernel, &urgent, "r");
        let spent = adapter.kernel.store.spent("r");
        (outcome.status(), outcome.pack.is_some(), spent, adapter.detect_resolved(&urgent))
    };
    assert_eq!(run(&Untouchable), (Status::Escalated, true, 1, false));
    assert_eq!(run(&AllResolved), (Status::ResolvedOob, false, 0, true));
}

#[test]
fn the_adapter_stops_when_its_rounds_are_used_and_escalates_for_free() {
    let pack = Pack::naive();
    let (feed, kernel) = (iter::once(item("a", 70, 59)), Kernel::in_memory(&pack));
    let mut adapter = Adapter { feed, kernel, scope: Scope::default() };
    adapter.kernel.store.exclude_permanent("unknown");
    let item = adapter.ingest().next().unwrap();
    let run = |rounds| adapter.run_embedded(&item, rounds).unwrap().outcome;
    let outcomes = [2, 1].map(|remaining| Rounds { max: 2, remaining }).map(run);
    let efforts = outcomes.iter().map(|outcome| &*outcome.spend.as_ref().unwrap().effort);
    assert!(efforts.eq(["high", "medium"]));
    let spent = adapter.run_embedded(&item, Rounds { max: 2, remaining: 0 });
    assert_eq!(spent, Err(RunError::Exhausted(2)));

    adapter.escalate_async(outcomes[0].ask.as_ref().unwrap()).unwrap();
    assert_eq!((adapter.kernel.transport.len(), adapter.kernel.store.counters().count()), (1, 0));
}
