//! A fault at every file operation, with and without a power cut after it.

use std::collections::{BTreeMap, BTreeSet};

use holo_agent::host::{Durability, Engine, Home};
use holo_cycle::{DebtState, Envelope, Halt, Phase};
use holo_disk::Op;
use holo_disk::simulator::{Fault, Simulator};
use holo_identity::Digest;
use tempfile::tempdir;

use crate::{Count, home};

/// The world outside: it knows a repeat by its key, as the ledger does by an entry's origin.
#[derive(Default)]
struct Outside {
    received: BTreeMap<Digest, u64>,
    acknowledged: bool,
}

impl Outside {
    fn work(&mut self, home: &Home) -> Result<(), Halt> {
        let mut engine = home.open()?;
        engine.run(&mut Count)?;
        self.acknowledged = true;
        self.drain(&mut engine)
    }

    fn drain(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        let take = |envelope: Envelope<u64>| {
            self.received.insert(envelope.key, envelope.payload);
            Ok(())
        };
        engine.drain("ledger", take).map(drop)
    }

    /// Reopens, checks, and returns the phase in which the cycle was found interrupted.
    fn recover(&mut self, home: &Home) -> Result<Option<Phase>, Halt> {
        let mut engine = home.open()?;
        let view = engine.view();
        let (published, kept) = (view.shared::<u64>("count")?, view.own::<u64>("count")?);
        let halted = view.open(DebtState::Halted, None, 9)?.pop().map(|debt| debt.phase);
        let debts = view.debts()?;
        assert_eq!(debts.flux, u64::from(kept.is_some() || halted.is_some()));
        assert_eq!(debts.coh, u64::from(published != kept));
        assert_eq!(halted == Some(Phase::Integrate), published != kept);
        assert!(kept.is_some() || !self.acknowledged);
        self.drain(&mut engine)?;
        assert_eq!(self.received.values().copied().collect::<Vec<_>>(), published.as_slice());
        home.read()?.unwrap().verify()?;
        Ok(halted)
    }
}

fn sweep(durability: Durability, shape: fn(Home) -> Home) -> BTreeSet<Option<Phase>> {
    let mut found = BTreeSet::new();
    for after in 0.. {
        let dir = tempdir().unwrap();
        let simulator = Simulator::new(dir.path(), after as u64).unwrap();
        let home = shape(home(dir.path())).on(simulator.disk()).durability(durability);
        let fault = Fault::each(after)[after % 6];
        simulator.inject(fault);
        let mut outside = Outside::default();
        let worked = outside.work(&home);
        if simulator.heal().is_none() {
            worked.unwrap();
            break;
        }
        if fault.lasting {
            simulator.cut_power().unwrap();
        }
        found.insert(outside.recover(&home).unwrap_or_else(|halt| panic!("{fault:?}: {halt:?}")));
    }
    found
}

#[test]
fn debts_and_their_writes_survive_together_and_results_arrive_once() {
    // Every commit begins a segment and drops one, so the faults strike that too.
    let found = sweep(Durability::Phases, |home| home.segment_bytes(1).segments_kept(1));
    assert_eq!(found, [None, Some(Phase::Run), Some(Phase::Integrate)].into());
}

#[test]
fn a_turn_survives_whole_or_not_at_all() {
    assert_eq!(sweep(Durability::Turns, |home| home), [None].into());
}

#[test]
fn a_journal_that_is_not_synced_does_not_survive() {
    let is_lost = |seed| {
        let dir = tempdir().unwrap();
        let simulator = Simulator::new(dir.path(), seed).unwrap();
        let home = home(dir.path()).on(simulator.disk());
        simulator.drop_silently(
            |op| matches!(op, Op::Sync(path) if path.extension().is_some_and(|it| it == "jsonl")),
        );
        Outside::default().work(&home).unwrap();
        simulator.cut_power().unwrap();
        home.read().unwrap().unwrap().verify().is_err()
    };
    assert!((0..16).any(is_lost));
}
